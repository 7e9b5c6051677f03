package copilot

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/disk"
	"example.com/st/agents/install"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/runlog"
	"example.com/st/agents/shell"
	"example.com/st/evidence/wording"
)

// Every word that belongs to no flag is a subcommand, so only the flags that take several values need naming.
var syntax = argv.Syntax{
	Value: "-p --prompt -i --interactive", Optional: argv.Others,
	List: "--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url",
	Bare: "-h --help -v --version -s --silent --continue --yolo --allow-all --allow-all-tools --experimental --no-color --no-auto-update",
}

// StartsNoSession implements agents.Tracer. A session that it connects to lives elsewhere.
func (*Agent) StartsNoSession(args []string) bool {
	line := syntax.Parse(args)
	return len(line.Words) > 0 || line.Has("-h --help -v --version --connect")
}

// IsHeadless implements agents.Tracer.
func (*Agent) IsHeadless(args []string) bool { return syntax.Parse(args).Has("-p --prompt") }

// OpensSkills implements agents.Tracer.
func (*Agent) OpensSkills() bool { return true }

// RequestCost implements agents.Tracer.
func (*Agent) RequestCost(instructions string, tools []string) int {
	return tokens(instructions+strings.Join(tools, "")) + 10*len(tools)
}

const instructionsVariable = "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"

// Instrument implements agents.Tracer. Each flag that it adds merges with the user's own.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	line := launch.Line(syntax)
	in := agents.Instrumentation{Args: launch.Args, Mode: launch.Mode, QuietServer: true, InstructsByFile: true, Fallback: launch.Args}
	if launch.Wrapped {
		in.TracePassively("Copilot CLI takes st's tools only by flags, which a wrapper script cannot be given, so the run is traced passively.")
		return in, nil
	}
	in.Fresh, in.OwnHooks, in.Sessions = !line.Has("-r --resume --continue --session-id"), true, line.Values("--session-id")
	if reason := a.keepsServerOut(line); reason != "" {
		in.TracePassively(reason + ", so the run is traced passively.")
	}
	// The CLI makes a folder for each plugin's data, under a new name in every run.
	command := quietly(wording.ShellCommand(launch.Hook...)) + "; " + quietly(`rmdir "$COPILOT_PLUGIN_DATA"`)
	added, files := []string{"--plugin-dir=" + filepath.Join(launch.Scratch, "plugin")}, map[string]string{
		"plugin/plugin.json": jsonl.Encode(map[string]string{"name": agents.ServerName}),
		"plugin/hooks.json":  hookFile(command, slices.Concat(stopEvents, toolEvents, []string{"sessionStart", "userPromptSubmitted"})),
	}
	if in.Mode.Instructs() {
		servers := map[string]map[string]install.Server{"mcpServers": {agents.ServerName: {Command: launch.Server[0], Args: launch.Server[1:]}}}
		added = append(added, "--additional-mcp-config="+jsonl.Encode(servers), "--allow-tool="+agents.ServerName)
		// The CLI takes a server's own instructions only with those of all other servers.
		files["told/st.instructions.md"] = launch.Instructions
		in.Env = []string{instructionsVariable + "=" + strings.TrimPrefix(a.env.Getenv(instructionsVariable)+","+filepath.Join(launch.Scratch, "told"), ",")}
	}
	in.Args, in.Refusal = slices.Concat(added, launch.Args), func() string { return missingFlag(launch.Output("--help"), added) }
	start := launch.Dir
	if dir := line.Last("-C"); dir != "" {
		start = shell.Abs(dir, start, a.env.Home)
		in.Roots = agents.Paths(start, projectFolders...)
	}
	for flag, folder := range map[string]string{"--add-dir": projectFolders[0], "--plugin-dir": "skills"} {
		for _, dir := range line.Values(flag) {
			in.Roots = append(in.Roots, filepath.Join(shell.Abs(dir, start, a.env.Home), folder))
		}
	}
	return in, disk.WriteFiles(launch.Scratch, files)
}

// keepsServerOut says, in a clause, why the model would not get st's tools or be told of them.
func (a *Agent) keepsServerOut(line argv.Line) string {
	names := func(flags string) bool {
		return slices.Contains(strings.Split(strings.Join(line.Values(flags), ","), ","), agents.ServerName)
	}
	switch server := a.server(nil); {
	case line.Has("--no-custom-instructions"):
		return "--no-custom-instructions drops st's instructions"
	case line.Has("--available-tools") && !names("--available-tools"), names("--excluded-tools --deny-tool --disable-mcp-server"):
		return "Your flags leave st's tools out"
	case server.Taken():
		return server.File.Path() + " has another MCP server named " + agents.ServerName
	}
	return ""
}

// missingFlag names a flag that a version's help does not know.
func missingFlag(help string, added []string) string {
	for _, arg := range added {
		if flag, _, _ := strings.Cut(arg, "="); help != "" && !strings.Contains(help, flag) {
			return "this version has no " + flag
		}
	}
	return ""
}

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(run agents.RunSessions) []agents.RunLog {
	var sources []logfile.Source
	if len(run.Sessions) == 0 {
		sources, _ = a.Logs() // a log that cannot be listed counts as not found
	}
	for _, session := range run.Sessions {
		found, _ := logfile.FindFiles(filepath.Dir(a.logOf(session.ID)), isEvents, func(string) bool { return true })
		if len(found) > 0 && !slices.Contains(sources, found[0]) {
			sources = append(sources, found...)
		}
	}
	return runlog.Since(sources, run.Started)
}
