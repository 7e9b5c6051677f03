package engine

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence"
)

// refusalTime is the longest that an agent is taken to need for refusing its arguments.
const refusalTime = 30 * time.Second

// runAgent runs the instrumented agent. If that refuses what st added, as under a policy
// that st cannot read, it starts the agent again without it.
func (l *launch) runAgent(in agents.Instrumentation) int {
	began := time.Now()
	status := l.runChild(l.instrumented(in))
	if status == 0 || status > 128 || in.Refusal == nil || time.Since(began) > refusalTime || l.heardFromAgent() {
		return status
	}
	refusal := in.Refusal()
	if refusal == "" {
		return status
	}
	plain := agents.Instrumentation{Args: in.Fallback, Mode: evidence.ModePassive, Fresh: in.Fresh}
	plain.Notices = []string{fmt.Sprintf("%s refused what st added (%s), so it starts without that: the run is traced passively, "+
		"and the model's own account is n/a.", l.agent.Title(), refusal)}
	l.adopt(plain)
	l.note(l.live.SetPlan(&l.plan))
	return l.runChild(l.instrumented(plain))
}

// heardFromAgent reports whether the agent has called st's hook or server, and so did start.
func (l *launch) heardFromAgent() bool {
	return l.live.Marked(markOwnHook) || l.live.Marked(markConnected)
}

// try is Launch.Try.
func (l *launch) try(call agents.Invocation) (complaint string, failed bool) {
	program := l.child.Path
	if l.wrapped {
		program = l.agent.Name()
	}
	ctx, cancel := context.WithTimeout(context.Background(), askLimit)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, call.Args...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = slices.Concat(l.child.Env, call.Env), &stderr, time.Second
	err := cmd.Run()
	return stderr.String(), err != nil
}
