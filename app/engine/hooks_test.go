package engine

import (
	"fmt"
	"path/filepath"
	"testing"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/probe"
	"example.com/st/store"
)

func hookInput(event, log string) string {
	return fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s1","agent_id":"a1","transcript_path":%q}`, event, log)
}

func TestWhoseEventItIs(t *testing.T) {
	for name, c := range map[string]struct {
		log    string
		likely []string
		own    bool
		want   string
	}{
		"the log's place decides":          {log: ".codex/sessions/a.jsonl", want: "codex"},
		"also against the run's agent":     {log: ".codex/sessions/a.jsonl", likely: []string{"claude"}, want: "codex"},
		"but not for a launch's own hook":  {log: ".codex/sessions/a.jsonl", likely: []string{"claude"}, own: true, want: "claude"},
		"elsewhere it is the run's agent":  {log: "a.jsonl", likely: []string{"codex"}, want: "codex"},
		"or else the first that reads it":  {log: "a.jsonl", want: "claude"},
		"an own hook needs an agent's run": {log: ".codex/sessions/a.jsonl", own: true},
	} {
		t.Run(name, func(t *testing.T) {
			e, got := newEngine(t), ""
			if tracer, _ := e.Hooks.readHook(hookInput("Stop", filepath.Join(e.Env.Home, c.log)), c.likely, c.own); tracer != nil {
				got = tracer.Name()
			}
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhichHookRecordsAndAnswers(t *testing.T) {
	for name, c := range map[string]struct {
		ownHooks, ownCalled, own, passive bool
		records, answers                  bool
	}{
		"the launch's own":                     {ownHooks: true, own: true, records: true, answers: true},
		"the own one in a passive run":         {ownHooks: true, own: true, passive: true, records: true},
		"the installed one alone":              {records: true, answers: true},
		"the installed one before the own one": {ownHooks: true, records: true},
		"the installed one beside the own one": {ownHooks: true, ownCalled: true},
	} {
		t.Run(name, func(t *testing.T) {
			e, plan := newEngine(t), runs.Plan{OwnHooks: c.ownHooks, Run: evidence.Run{Mode: evidence.ModeFull}}
			if c.passive {
				plan.Run.Mode = evidence.ModePassive
			}
			live := beginRun(t, e, plan)
			if c.ownCalled {
				live.Mark(markOwnHook)
			}
			answer := e.Hooks.Handle(refTo(t, live, c.own), hookInput("SubagentStart", filepath.Join(e.Agents[0].Home(), "s1.jsonl")))
			events, err := live.Events()
			check(t, err)
			if len(events) > 0 != c.records || answer != "" != c.answers {
				t.Errorf("it recorded %d events and answered %q", len(events), answer)
			}
		})
	}
}

// refTo names a run as a launch does, or else as an agent does that passes variables on under a prefix.
func refTo(t *testing.T, live *store.LiveRun, own bool) RunRef {
	t.Helper()
	if own {
		return RunRef{Run: live.ID}
	}
	t.Setenv("AGENT_"+agents.RunVariable, live.ID)
	return RunRef{}
}

func TestWhichServerOffersTools(t *testing.T) {
	for name, c := range map[string]struct {
		plan                   runs.Plan
		ownStarted, own, joins bool
	}{
		"the launch's own":                     {plan: runs.Plan{OwnHooks: true, Wrapped: true}, own: true, joins: true},
		"the installed one alone":              {joins: true},
		"the installed one in the own's place": {plan: runs.Plan{OwnHooks: true}, joins: true},
		"the installed one beside the own":     {plan: runs.Plan{OwnHooks: true}, ownStarted: true},
		"the installed one under a wrapper":    {plan: runs.Plan{OwnHooks: true, Wrapped: true}},
	} {
		t.Run(name, func(t *testing.T) {
			e, server := newEngine(t), &probe.Server{}
			live := beginRun(t, e, c.plan)
			if c.ownStarted {
				e.Hooks.Join(RunRef{Run: live.ID}, &probe.Server{})
			}
			if e.Hooks.Join(refTo(t, live, c.own), server); server.Record != nil != c.joins {
				t.Errorf("joined: %v", !c.joins)
			}
		})
	}
}
