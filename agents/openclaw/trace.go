package openclaw

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/disk"
	"example.com/st/agents/runlog"
	"example.com/st/evidence"
)

// anySession stands for the session of a run whose arguments do not say which it is,
// and noSession for that of a run which leaves none in this state folder.
const anySession, noSession = "any", "none"

// OpensSkills implements agents.Tracer: the model loads a skill by reading it.
func (*Agent) OpensSkills() bool { return true }

// ReadHook implements agents.Tracer. OpenClaw writes its transcript as it goes, so its only
// hook is that of the installed plugin.
func (*Agent) ReadHook(input string) (agents.Hook, bool) {
	return agents.Hook{Kind: agents.HookStop, Event: "agent_end"}, input == stopEvent
}

// AnswerHook implements agents.Tracer.
func (*Agent) AnswerHook(agents.Hook, string) string { return "" }

// Instrument implements agents.Tracer. Only a turn that runs in the launched process can
// be given a server and instructions; a gateway has read its configuration long before.
func (a *Agent) Instrument(launch *agents.Launch) (agents.Instrumentation, error) {
	config := a.readConfig(&evidence.Inventory{})
	line := launch.Line(syntax)
	in := agents.Instrumentation{Args: launch.Args, Mode: launch.Mode, QuietServer: true, Sessions: []string{sessionOf(line, config)}}
	passively := func(why string) (agents.Instrumentation, error) {
		in.Mode, in.Notices = evidence.ModePassive, append(in.Notices, why)
		return in, nil
	}
	oneOff := line.Is(0, "agent") && line.Is(1, "exec")
	if oneOff {
		in.Sessions, in.Notices = []string{noSession}, []string{"`agent exec` keeps no transcript, so only the probe and the model's word show what it used."}
	}
	switch {
	case line.Has("--profile --dev --container"):
		in.Sessions = []string{noSession}
		return passively("--profile, --dev and --container move OpenClaw's state out of st's sight, so its log is not read. Set OPENCLAW_STATE_DIR instead.")
	case !oneOff && (a.gatewayRuns() || line.Is(0, "agent") && !line.Has("--local")):
		return passively("The turn runs in OpenClaw's gateway, which st cannot instrument, so it is observed passively. For a full trace, stop the gateway and add --local.")
	case !launch.Mode.Instructs():
		return in, nil
	case !launch.Wrapped && !line.Is(0, "agent"):
		return passively("OpenClaw's terminal interface is observed passively. For a full trace, use `openclaw agent --local`.")
	case line.Has("--config --isolated"):
		return passively("--config and --isolated leave no way to add st's server, so the run is observed passively.")
	case config.Get("plugins.enabled").Type == gjson.False || slices.Contains(words(config.Get("plugins.deny")), pluginID):
		return passively("OpenClaw's plugins are switched off, and st's instructions come in one, so the run is observed passively.")
	case a.managed != a.state && (disk.IsDir(filepath.Join(a.managed, "skills")) || disk.Exists(filepath.Join(a.managed, ".env"))):
		return passively("Another configuration would hide the skills and variables beside OPENCLAW_CONFIG_PATH, so the run is observed passively.")
	case disk.Exists(a.configPath) && len(config.files) == 0:
		return passively(fmt.Sprintf("st cannot read %s, so the run is observed passively.", a.configPath))
	}
	var err error
	in.Env, err = a.overlay(launch, config)
	return in, err
}

// sessionOf returns the id or the key of the session that the arguments select.
func sessionOf(line argv.Line, config *config) string {
	key := strings.ToLower(line.Last("--session-key --session"))
	switch {
	case strings.HasPrefix(key, "agent:"):
		return key
	case key == "" && line.Has("--session-id"):
		return line.Last("--session-id")
	case key == "" && (!line.Has("--agent") || line.Has("--to -t")), config.Get("session.scope").Str == "global":
		return anySession
	}
	return strings.ToLower("agent:" + cmp.Or(line.Last("--agent"), config.agents()[0].id) + ":" + cmp.Or(key, config.Get("session.mainKey").Str, "main"))
}

// gatewayRuns reports whether a gateway holds the lock on the state folder.
func (a *Agent) gatewayRuns() bool {
	text, _ := disk.ReadFile(filepath.Join(a.state, "tmp", fmt.Sprint("openclaw-", os.Getuid()), "gateway.state.lock")) // no file, no gateway
	pid := int(gjson.Get(text, "pid").Int())
	return pid > 0 && cmp.Or(gjson.Get(text, "role").Str, "gateway") == "gateway" && syscall.Kill(pid, 0) == nil
}

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(sessions agents.RunSessions) (logs []agents.RunLog) {
	c := a.list()
	recent := runlog.Since(c.sources(), sessions.Started)
	slices.SortFunc(recent, func(x, y agents.RunLog) int { return strings.Compare(x.Key, y.Key) })
	named := func(name string) bool {
		return slices.ContainsFunc(sessions.Sessions, func(s agents.RunSession) bool { return s.ID == name && name != "" })
	}
	parentOf := func(s *storedTranscript) string {
		_, parent := c.session(s.keyOf(), time.Unix(0, s.Modified))
		return parent
	}
	chosen := map[string]bool{}
	for _, log := range recent {
		s := c.byKey[log.Key]
		key := s.keyOf()
		if named(s.id) || named(key) || named(anySession) && parentOf(s) == "" && !isSubagent(key) && !strings.Contains(key, ":cron:") {
			chosen[s.id] = true
		}
	}
	if named(anySession) && len(chosen) > 1 {
		return nil // a gateway serves others too, and nothing says which was this run
	}
	return slices.DeleteFunc(recent, func(log agents.RunLog) bool {
		s := c.byKey[log.Key]
		return len(sessions.Sessions) > 0 && !chosen[s.id] && !chosen[c.topSession(parentOf(s), time.Unix(0, s.Modified))]
	})
}

// RequestCost implements agents.Tracer. A request only names an MCP tool, and the model asks for its definition.
func (*Agent) RequestCost(instructions string, tools []string) int {
	return tokens(instructions) + 25*len(tools)
}
