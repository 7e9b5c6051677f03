package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/headless"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/probe"
)

const (
	// reflectLimit is how long an agent may take to reflect.
	reflectLimit = 5 * time.Minute
	// reflectCalls is the number of tool calls after which a model that has not reflected is stopped.
	reflectCalls = 5
)

// reflect spends a model turn on asking a copy of the session what it used, and adds the answer to the facts.
func (l *launch) reflect(facts *matrix.Facts) {
	reflector, able := l.agent.(agents.Reflector)
	run := &facts.Plan.Run
	if !able || len(run.Sessions) == 0 {
		l.record(notice("--reflect did nothing: st has no way to resume this session."))
	} else if err := l.askCopy(reflector, run.Sessions[len(run.Sessions)-1], run.Model); err != nil {
		l.record(notice(fmt.Sprintf("--reflect failed: %v.", err)))
	}
	// The run's part of the log ended with the agent, so only the spool has grown.
	logged := slices.DeleteFunc(facts.Events, func(e runs.Event) bool { return e.Source != runs.FromLog })
	facts.Events = append(spooledEvents(l.live), logged...)
}

func (l *launch) askCopy(reflector agents.Reflector, session, model string) error {
	request := l.request
	request.Mode = l.plan.Run.Mode
	invocation, err := reflector.Reflect(&request, session, model)
	if err != nil {
		return err
	}
	invocation.Env = append(l.variables(), invocation.Env...)
	runner := headless.Prepared(reflector, l.child.Path, request.Dir, invocation)
	l.runs.notef("asking %s for a reflection; Ctrl-C skips it", l.agent.Title())
	l.runs.sayRestriction(runner)
	ctx, stop := Interruptible()
	defer stop()
	ctx, cancel := withTimeLimit(ctx, reflectLimit)
	defer cancel()
	output, err := runner.Run(ctx, probe.Question(request.Mode), func(output *agents.HeadlessOutput) bool {
		_, called := probe.ReflectionIn(output.OwnCalls, "")
		return called || output.Calls >= reflectCalls
	})
	if l.reflectedSinceExit() {
		return nil
	}
	if reflection, found := probe.ReflectionIn(output.OwnCalls, output.Answer); found {
		l.record(reflection)
		return nil
	}
	if err == nil {
		err = errors.New("the reply held no reflection")
	}
	return err
}

// reflectedSinceExit reports whether the copy's call reached st's server, which has then recorded it.
func (l *launch) reflectedSinceExit() bool {
	events, _ := l.live.Events() // a spool that cannot be read is reported with the run
	return slices.ContainsFunc(events, func(e runs.Event) bool {
		return e.Kind == runs.EventReflection && e.Time.After(l.plan.Run.Ended)
	})
}
