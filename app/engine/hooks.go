package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents"
	"example.com/st/agents/hooks"
	"example.com/st/agents/registry"
	"example.com/st/evidence"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/runs"
	"example.com/st/probe"
	"example.com/st/store"
)

// Hooks takes what agents report to st's hook and MCP server, in and out of traced runs.
type Hooks struct {
	*Machine
	history *History
}

// Handle takes one event, as the agent sent it, and returns what the hook is to answer.
func (h *Hooks) Handle(ref RunRef, input string) (answer string) {
	live, plan := h.live(ref)
	if len(input) > probe.MaxMessage {
		if live != nil {
			_ = live.Append(notice("A hook's message was over 64 MiB, and was left out."))
		}
		return ""
	}
	var likely []string
	if live != nil {
		likely = plan.Agents
	}
	own := ref.Run != ""
	// An editor may also run the hooks that it finds in an agent's settings, so editors are asked first.
	for _, editor := range registry.Editors(h.Agents, h.Env) {
		if event, ok := editor.ReadEditorHook(input, h.Dir); ok {
			h.installedHook(editor.Name(), event)
			return ""
		}
	}
	tracer, event := h.readHook(input, likely, own)
	if tracer == nil {
		return ""
	}
	if live != nil && slices.Contains(likely, tracer.Name()) {
		answer = reportHook(live, plan, tracer, event, own)
	}
	if !own {
		h.installedHook(tracer.Name(), event)
	}
	return answer
}

// Join has an MCP server offer the tools of the run that it was started for, if any.
func (h *Hooks) Join(ref RunRef, server *probe.Server) {
	live, plan := h.live(ref)
	if live == nil {
		return
	}
	// A launch's own server takes the installed one's place by name, except under a wrapper. Beside
	// it, the installed one would double the tools, or serve an agent that the agent started.
	if ref.Run != "" {
		live.Mark(markOwnServer)
	} else if plan.OwnHooks && (plan.Wrapped || live.Marked(markOwnServer)) {
		return
	}
	server.Mode, server.Quiet = plan.Run.Mode, plan.QuietServer
	server.Record = func(event runs.Event) error {
		live.Mark(markConnected)
		return live.Append(event)
	}
}

// The marks that a run's hooks and server leave for each other.
const markConnected, markOwnHook, markOwnServer = "connected", "own-hook", "own-server"

// serverWait is the longest that a hook holds a session's start for st's server.
const serverWait = 2 * time.Second

// RunRef says which run, if any, a hook or a server was started for. A launch passes
// it as arguments; what `st install` registered finds it in the environment.
type RunRef struct {
	Run, Store string
}

// live returns the run and its plan, or nil outside a run in progress.
func (h *Hooks) live(ref RunRef) (*store.LiveRun, *runs.Plan) {
	id := cmp.Or(ref.Run, inheritedVariable(agents.RunVariable))
	if id == "" {
		return nil, nil
	}
	live := (&store.Store{Dir: cmp.Or(ref.Store, inheritedVariable(agents.HomeVariable), h.Store.Dir)}).LiveRun(id)
	plan, err := live.Plan()
	if err != nil {
		return nil, nil
	}
	return live, plan
}

// inheritedVariable returns a variable of st's, which an agent may pass on only under a prefix of its own.
func inheritedVariable(name string) string {
	value := os.Getenv(name)
	for _, pair := range os.Environ() {
		if key, prefixed, _ := strings.Cut(pair, "="); value == "" && strings.HasSuffix(key, "_"+name) {
			value = prefixed
		}
	}
	return value
}

// installedHook is what the hook of `st install` does, in or out of a run.
func (h *Hooks) installedHook(agent string, event agents.Hook) {
	switch {
	case event.Kind == agents.HookStop:
		h.history.SaveSoon(store.Stop{Agent: agent, Session: event.Session, Log: event.Log})
	case event.Kind == agents.HookTool && event.Step != nil:
		h.observe(agent, event)
	}
}

// readHook finds whose event this is. Agents share names of events, so the place of the log
// decides, unless the hook is a launch's own.
func (h *Hooks) readHook(input string, likely []string, own bool) (found agents.Tracer, event agents.Hook) {
	for _, agent := range h.Agents {
		tracer, ok := agent.(agents.Tracer)
		expected := slices.Contains(likely, agent.Name())
		if !ok || own && !expected {
			continue
		}
		read, ok := tracer.ReadHook(input)
		if ok && evidence.Within(filepath.Clean(read.Log), agent.Home()) {
			return tracer, read
		} else if ok && (found == nil || expected) {
			found, event = tracer, read
		}
	}
	return found, event
}

// reportHook adds an event to its run, and returns what the hook is to print.
func reportHook(live *store.LiveRun, plan *runs.Plan, tracer agents.Tracer, event agents.Hook, own bool) string {
	// Beside a launch's own hook, the installed one gets only the same events again, or those of an agent that the agent started.
	spare := plan.OwnHooks && !own
	if own {
		live.Mark(markOwnHook)
	} else if spare && live.Marked(markOwnHook) {
		return ""
	}
	events := hooks.Events(&event, time.Now())
	if (event.Session != "" || event.Log != "") && live.Mark(fmt.Sprintf("%x", xxhash.Sum64String(event.Session+event.Log))) {
		events = slices.Insert(events, 0, hooks.SessionEvent(&event, time.Now()))
	}
	if len(events) > 0 {
		_ = live.Append(events...) // the agent's log still has them
	}
	if spare || !plan.Run.Mode.Instructs() {
		return ""
	}
	for due := time.Now().Add(serverWait); event.AwaitServer && !live.Marked(markConnected) && time.Now().Before(due); {
		time.Sleep(5 * time.Millisecond)
	}
	return tracer.AnswerHook(event, probe.Instructions(plan.Run.Mode))
}

// observe notes a call that a hook reported. Whether a log has it too is settled when it is mined.
func (h *Hooks) observe(agent string, event agents.Hook) {
	step := event.Step.Public()
	if event.Session == "" || step.Own() {
		return
	}
	step.Time = evidence.UnixMillisOf(time.Now())
	_ = h.Store.SpoolHookCalls(patterns.HookCalls{ // a hook has nobody to tell
		Agent: agent, Session: event.Session, Thread: event.Thread, Log: event.Log,
		Dir: cmp.Or(event.Dir, h.Dir), Project: h.Projects.Locate(cmp.Or(event.Dir, h.Dir)).Project, Steps: []evidence.Step{step},
	})
}
