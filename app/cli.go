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

	Run       runCmd       `cmd:"" group:"start" forgiving:"" help:"Run an agent, and see which skills it really used."`
	Scan      scanCmd      `cmd:"" group:"start" help:"Show every skill's fires, cost and status."`
	Dormancy  dormancyCmd  `cmd:"" group:"start" help:"List the unused skills, dearest first."`
	Prescribe prescribeCmd `cmd:"" group:"start" help:"Rank the fixes worth making, with their evidence."`
	Why       whyCmd       `cmd:"" group:"start" help:"Say why a skill does not fire, and how to fix it."`

	Lint   lintCmd   `cmd:"" group:"fix" help:"Check skill files against the specification and each agent's loader."`
	Budget budgetCmd `cmd:"" group:"fix" help:"Show each agent's listing against its limit, and how to fit."`
	Off    offCmd    `cmd:"" group:"fix" help:"Switch skills off, with each agent's own switch."`
	On     onCmd     `cmd:"" group:"fix" help:"Switch skills back on."`
	Match  matchCmd  `cmd:"" group:"fix" help:"Rank the installed skills for a prompt."`
	Missed missedCmd `cmd:"" group:"fix" help:"List past prompts that a skill fitted and missed."`
	Test   testCmd   `cmd:"" group:"fix" help:"Test which prompts fire a skill, offline or live."`
	Report reportCmd `cmd:"" group:"fix" help:"Write a Markdown report on all skills, to share."`

	Runs    runsCmd    `cmd:"" group:"runs" help:"List the traced runs."`
	Show    showCmd    `cmd:"" group:"runs" help:"Show a run's matrix and timeline, or any logged session's."`
	Compare compareCmd `cmd:"" group:"runs" help:"Set runs side by side."`
	Watch   watchCmd   `cmd:"" group:"runs" forgiving:"" help:"Trace a project until Ctrl-C."`
	Rm      rmCmd      `cmd:"" group:"runs" help:"Remove runs."`

	History historyCmd `cmd:"" group:"history" help:"List a skill's activations over time."`
	Today   todayCmd   `cmd:"" group:"history" help:"List the day's runs of skills, with totals."`
	Detail  detailCmd  `cmd:"" group:"history" help:"Show one skill's runs, success rate and errors."`
	Session sessionCmd `cmd:"" group:"history" help:"Show a session's tree of skills, subagents and tools."`
	Cron    cronCmd    `cmd:"" group:"history" help:"Show scheduled jobs, their runs and their success rates."`
	Memory  memoryCmd  `cmd:"" group:"history" help:"List who changed which memory file, and when."`
	Record  recordCmd  `cmd:"" group:"history" help:"Report a run of a skill or job, or a memory change."`
	Exec    execCmd    `cmd:"" group:"history" help:"Run a command, and report how it went."`
	Inject  injectCmd  `cmd:"" group:"history" help:"Keep run statistics, and a request to report, in each SKILL.md."`

	Share    shareCmd    `cmd:"" group:"write" help:"Link a skill into your other agents."`
	Unshare  unshareCmd  `cmd:"" group:"write" help:"Remove the links to a skill."`
	Publish  publishCmd  `cmd:"" group:"write" help:"Push a skill to a new branch of a git repository."`
	Find     findCmd     `cmd:"" group:"write" help:"Search the installed skills and your catalogues."`
	Team     teamCmd     `cmd:"" group:"write" help:"Share counts with a team, and see which of its skills anybody uses."`
	Patterns patternsCmd `cmd:"" group:"write" help:"Find the workflows that you repeat, and turn them into skills."`

	Demo       demoCmd       `cmd:"" group:"setup" help:"Try st on sample data, with no agent installed."`
	TUI        tuiCmd        `cmd:"" name:"tui" group:"setup" help:"Open the interactive view, as a bare st does."`
	Install    installCmd    `cmd:"" group:"setup" help:"Register st with your agents, to save their history."`
	Uninstall  uninstallCmd  `cmd:"" group:"setup" help:"Take st out of your agents' settings."`
	Doctor     doctorCmd     `cmd:"" group:"setup" forgiving:"" help:"Check that st and your agents are set up well."`
	Serve      serveCmd      `cmd:"" group:"setup" help:"Answer an agent's questions about its skills, over MCP."`
	Export     exportCmd     `cmd:"" group:"setup" help:"Write your history to a file, for another machine."`
	Import     importCmd     `cmd:"" group:"setup" help:"Merge the history that other machines exported."`
	Origins    originsCmd    `cmd:"" group:"setup" help:"List the machines whose history is on record."`
	Forget     forgetCmd     `cmd:"" group:"setup" help:"Remove stored history for good."`
	Completion completionCmd `cmd:"" group:"setup" help:"Print the tab completion for bash, zsh or fish."`

	Mcp       mcpCmd       `cmd:"" hidden:"" help:"Serve a traced agent its MCP tools."`
	DemoAgent demoAgentCmd `cmd:"" hidden:""`
	Complete  completeCmd  `cmd:"" hidden:"" whole:"" forgiving:""`
}

func cliOptions(command string) []kong.Option {
	return []kong.Option{
		kong.Name("st"),
		kong.Description("See which skills your coding agent used, what they cost, and why one never fires."),
		helpVars(command),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true}),
		kong.ExplicitGroups([]kong.Group{
			{Key: "start", Title: "Start here:"},
			{Key: "fix", Title: "Fix and test skills:"},
			{Key: "runs", Title: "Traced runs:"},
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

// withAgent puts an agent's name in place of each AGENT in an example.
func withAgent(example string) string {
	names, _ := registry.Names()
	return strings.ReplaceAll(example, "AGENT", names[0])
}
