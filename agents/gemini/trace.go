package gemini

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/runlog"
)

// OpensSkills implements agents.Tracer: a skill's body is served from memory.
func (*Agent) OpensSkills() bool { return false }

// passedOn starts the names of the variables that hooks and servers get even where the CLI withholds the rest.
const passedOn = "GEMINI_CLI_"

// Instrument implements agents.Tracer. No flag gives the CLI a hook or a server, so a run
// has those of `st install` or none, and the arguments stay as they are.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	line := launch.Line(syntax)
	in := agents.Instrumentation{
		Args: launch.Args, Mode: launch.Mode, Fresh: !launch.Wrapped && !line.Has("-r --resume --session-file"),
		Env: []string{passedOn + agents.RunVariable + "=" + launch.Run, passedOn + agents.HomeVariable + "=" + launch.Store},
	}
	registration, err := a.Registration(launch.Dir)
	blocks := a.blockers(launch.Dir, line)
	in.HooksSuffice = err == nil && registration.Tools && registration.Complete() && len(blocks.both)+len(blocks.hook) == 0
	const passive = "The run is traced passively. "
	switch server := slices.Concat(blocks.both, blocks.server); {
	case err != nil:
		in.TracePassively(passive + err.Error())
	case len(server) > 0:
		in.TracePassively(passive + server[0].Evidence + " " + server[0].Fix)
	case !disk.Exists(registration.Server):
		in.Unregistered = launch.Mode.Instructs()
		in.TracePassively(passive + "Gemini CLI takes st's tools only from its settings; `st install --agent gemini` puts them there.")
	}
	return in, nil
}

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(sessions agents.RunSessions) []agents.RunLog {
	var folders []string
	for _, session := range sessions.Sessions {
		if filepath.IsAbs(session.Log) {
			folders = append(folders, filepath.Dir(session.Log))
		}
	}
	if len(folders) == 0 {
		projects, _ := a.projectFolders() // a log that cannot be listed counts as not found
		for _, folder := range projects {
			if a.startFolder(folder) == sessions.Dir {
				folders = append(folders, filepath.Join(folder, chatsFolder))
			}
		}
	}
	slices.Sort(folders)
	var logs []agents.RunLog
	for _, folder := range slices.Compact(folders) {
		sources, _ := logfile.FindFiles(folder, isChat, nil)
		logs = append(logs, runlog.Since(sources, sessions.Started)...)
	}
	return slices.DeleteFunc(logs, func(log agents.RunLog) bool {
		return len(sessions.Sessions) > 0 && !slices.ContainsFunc(sessions.Sessions, func(s agents.RunSession) bool { return holds(s, log.Key) })
	})
}

// holds reports whether a log is a session's or one of its subagents'. Resuming a
// whole-file log goes on in a twin, whose name has one more letter.
func holds(session agents.RunSession, log string) bool {
	if session.Log == "" {
		return filepath.Base(filepath.Dir(log)) == session.ID || strings.Contains(filepath.Base(log), "-"+session.ID[:min(8, len(session.ID))]+".json")
	}
	return log == session.Log || log == session.Log+"l" || filepath.Dir(log) == filepath.Join(filepath.Dir(session.Log), session.ID)
}

// RequestCost implements agents.Tracer. The CLI adds a parameter of its own to each tool.
func (*Agent) RequestCost(instructions string, tools []string) int {
	return tokens(instructions+strings.Join(tools, "")) + 70*len(tools)
}
