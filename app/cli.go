package app

import (
	"strings"

	"github.com/alecthomas/kong"

	"example.com/st/agents/registry"
	"example.com/st/agents/standalone"
	"example.com/st/app/engine"
)

// cli is the command line. A command's type, in its own file, has its flags, a Help
// method that gives an example, and Run(*console).
type cli struct {
	Version kong.VersionFlag `help:"Print st's version."`

	Demo      demoCmd      `cmd:"" group:"start" help:"Try st on sample data, with no agent installed."`
	Scan      scanCmd      `cmd:"" group:"start" help:"Show how often each skill fires, and what it costs."`
	Run       runCmd       `cmd:"" group:"start" forgiving:"" help:"Run an agent, and see which skills it really used."`
	Why       whyCmd       `cmd:"" group:"start" help:"Say why a skill does not fire, and how to fix it."`
	Prescribe prescribeCmd `cmd:"" group:"start" help:"Suggest the fixes that are worth making."`
	Off       offCmd       `cmd:"" group:"start" help:"Switch off skills that you do not use."`
	Lint      lintCmd      `cmd:"" group:"start" help:"Check skill files for mistakes."`
	Install   installCmd   `cmd:"" group:"start" help:"Save your agents' history before they delete it."`

	Dormancy dormancyCmd `cmd:"" group:"fix" help:"List the unused skills, the most costly first."`
	Budget   budgetCmd   `cmd:"" group:"fix" help:"Show whether all skills fit in what the model is sent."`
	On       onCmd       `cmd:"" group:"fix" help:"Switch skills back on."`
	Match    matchCmd    `cmd:"" group:"fix" help:"Show which installed skills match a prompt."`
	Missed   missedCmd   `cmd:"" group:"fix" help:"List past prompts that matched a skill and did not fire it."`
	Test     testCmd     `cmd:"" group:"fix" help:"Test which prompts fire a skill."`
	Report   reportCmd   `cmd:"" group:"fix" help:"Write a Markdown report on all skills, to share."`

	Runs    runsCmd    `cmd:"" group:"runs" help:"List the recorded runs."`
	Show    showCmd    `cmd:"" group:"runs" help:"Show which skills a run used, with its timeline."`
	Compare compareCmd `cmd:"" group:"runs" help:"Compare runs side by side."`
	Watch   watchCmd   `cmd:"" group:"runs" forgiving:"" help:"Record the agents that work in a project, until Ctrl-C."`
	Rm      rmCmd      `cmd:"" group:"runs" help:"Remove recorded runs."`

	History historyCmd `cmd:"" group:"history" help:"List when and where skills were used."`
	Today   todayCmd   `cmd:"" group:"history" help:"List today's uses of skills, with totals."`
	Detail  detailCmd  `cmd:"" group:"history" help:"Show one skill's success rate, errors and tools."`
	Session sessionCmd `cmd:"" group:"history" help:"Show a session as a tree of skills, subagents and tools."`
	Cron    cronCmd    `cmd:"" group:"history" help:"Show scheduled jobs, and how often they succeed."`
	Memory  memoryCmd  `cmd:"" group:"history" help:"List who changed which memory file, and when."`
	Record  recordCmd  `cmd:"" group:"history" help:"Tell st that a skill or job ran, or a memory file changed."`
	Exec    execCmd    `cmd:"" group:"history" help:"Run a command, and record how it went."`
	Inject  injectCmd  `cmd:"" group:"history" help:"Add usage statistics to a project's SKILL.md files."`

	Share    shareCmd    `cmd:"" group:"write" help:"Link a skill into your other agents."`
	Unshare  unshareCmd  `cmd:"" group:"write" help:"Remove the links to a skill."`
	Publish  publishCmd  `cmd:"" group:"write" help:"Push a skill to a new branch of a git repository."`
	Find     findCmd     `cmd:"" group:"write" help:"Search for a skill, installed or in your catalogues."`
	Team     teamCmd     `cmd:"" group:"write" help:"See which of a team's skills anybody uses."`
	Patterns patternsCmd `cmd:"" group:"write" help:"Find the steps that you repeat, and turn them into skills."`

	TUI        tuiCmd        `cmd:"" name:"tui" group:"setup" help:"Open the interactive view, as st alone does."`
	Doctor     doctorCmd     `cmd:"" group:"setup" forgiving:"" help:"Check that st and your agents are set up well."`
	Uninstall  uninstallCmd  `cmd:"" group:"setup" help:"Take st out of your agents' settings."`
	Serve      serveCmd      `cmd:"" group:"setup" help:"Let an agent ask st about its skills, over MCP."`
	Export     exportCmd     `cmd:"" group:"setup" help:"Write your history to a file, for another machine."`
	Import     importCmd     `cmd:"" group:"setup" help:"Add the history that other machines exported."`
	Origins    originsCmd    `cmd:"" group:"setup" help:"List the machines whose history st has."`
	Forget     forgetCmd     `cmd:"" group:"setup" help:"Remove stored history for good."`
	Completion completionCmd `cmd:"" group:"setup" help:"Print the tab completion for bash, zsh or fish."`
	Help       helpCmd       `cmd:"" group:"setup" whole:"" help:"Show a command's help, or list all commands."`

	Mcp       mcpCmd       `cmd:"" hidden:"" help:"Serve a traced agent its MCP tools."`
	DemoAgent demoAgentCmd `cmd:"" hidden:""`
	Complete  completeCmd  `cmd:"" hidden:"" whole:"" forgiving:""`
}

func cliOptions(command string) []kong.Option {
	return []kong.Option{
		kong.Name("st"),
		helpVars(command),
		kong.Help(printHelp),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.ValueFormatter(flagHelp),
		kong.ExplicitGroups([]kong.Group{
			{Key: firstGroup, Title: "Start here:"},
			{Key: "fix", Title: "Fix and test skills:"},
			{Key: "runs", Title: "Recorded runs:"},
			{Key: "history", Title: "History and activity:"},
			{Key: "write", Title: "Write and share skills:"},
			{Key: "setup", Title: "Set-up:"},
		}),
	}
}

// helpVars are the values that the grammar's tags refer to. kong expands each for every
// flag, so the commands that agents wait for, which use none, go without.
func helpVars(command string) kong.Vars {
	if command == "record" || command == "exec" || command == "mcp" {
		return kong.Vars{}
	}
	names, hosts := registry.Names()
	return kong.Vars{
		"version": "st " + engine.Version(), "agents": strings.Join(names, ", "), "hosts": strings.Join(hosts, ", "),
		"profiles": strings.Join(standalone.Profiles(), ", "),
	}
}
