package app

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/standalone"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/wording"
	"example.com/st/probe"
	"example.com/st/tui/view"
)

// askLimit is how long an agent may take to print its version or help.
const askLimit = 20 * time.Second

// launch is one `st run`. For a command that st does not know, agent and tracer are nil.
type launch struct {
	cmd     *runCmd
	child   probe.Child
	agent   agents.Agent
	tracer  agents.Tracer
	wrapped bool

	*tracing
	request agents.Launch
}

// run runs the agent whatever else fails. With no recording, it was not traced.
func (l *launch) run(c *console) (*matrix.Facts, *runs.Recording, int) {
	name := filepath.Base(l.child.Path)
	if l.agent != nil {
		name = l.agent.Name()
	}
	var err error
	if l.child.Self, err = os.Executable(); err == nil {
		l.tracing, err = c.beginTracing(name, l.cmd.mode(), l.cmd.traceFlags)
	}
	if err != nil {
		notef("this run is not traced: %v", err)
		return nil, nil, l.runChild(&l.child)
	}
	in := l.instrument()
	roots := in.Roots
	var known []agents.Agent
	if l.agent != nil {
		known = append(known, l.agent)
	} else {
		roots = standalone.ProfileRoots(l.cmd.InstructionProfile, append(c.Here().Ancestors(), c.Env.Home))
	}
	l.start(known, roots)
	notef("%s", view.Announcement(&l.plan))
	status := l.runAgent(in)
	// A closed terminal or an impatient key must not cost the recording.
	late := make(chan os.Signal, 1)
	signal.Notify(late, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer signal.Stop(late)
	l.stop(&status)
	if l.cmd.Reflect {
		l.reflect()
	}
	facts := c.Runs.Gather(l.live, l.plan)
	// A resumed log names the version that began it.
	if run := &facts.Plan.Run; run.Version == "" && run.Log == evidence.LogUnderstood {
		run.Version = wording.VersionIn(l.output("--version"))
	}
	return facts, l.finish(facts), status
}

func (l *launch) runChild(child *probe.Child) int {
	status, err := child.Run()
	if err != nil {
		notef("%s cannot be run: %v", child.Args[0], err)
		return probe.StartStatus(err)
	}
	return status
}

// instrument says how the agent is to be started.
func (l *launch) instrument() agents.Instrumentation {
	run, dir := &l.plan.Run, l.live.Store().Dir
	called := []string{"--run", run.ID, "--store", dir}
	l.request = agents.Launch{
		Mode: run.Mode, Program: l.child.Path, Args: l.child.Args[1:], Wrapped: l.wrapped, Dir: run.Dir, Terminal: interactive(),
		Scratch: l.live.Scratch(), Run: run.ID, Store: dir, Instructions: probe.Instructions(run.Mode), Output: l.output, Try: l.try,
		Hook: slices.Concat([]string{l.child.Self, "hook"}, called), Server: slices.Concat([]string{l.child.Self, "mcp"}, called),
	}
	in := agents.Instrumentation{Args: l.request.Args, Mode: run.Mode}
	if l.tracer != nil {
		asked, err := l.tracer.Instrument(&l.request)
		if err == nil && asked.Unregistered && l.console.offerToRegister(l.agent) {
			asked, err = l.tracer.Instrument(&l.request)
		}
		if err != nil {
			asked = agents.Instrumentation{Args: l.request.Args, Mode: evidence.ModePassive}
			asked.Notices = []string{fmt.Sprintf("%s could not be instrumented, so it is traced passively: %v.", l.agent.Title(), err)}
		}
		in = asked
	}
	l.adopt(in)
	return in
}

// adopt makes the run's plan that of an instrumentation, and says what the run will lack.
func (l *launch) adopt(in agents.Instrumentation) {
	if run := &l.plan.Run; in.Mode != run.Mode {
		run.ModeAsked, run.Mode = run.Mode, in.Mode
	}
	l.plan.Wrapped, l.plan.MainThreadOnly = l.wrapped, in.MainThreadOnly
	l.plan.OwnHooks, l.plan.HooksSuffice, l.plan.QuietServer, l.plan.Fresh = in.OwnHooks, in.HooksSuffice, in.QuietServer, in.Fresh
	for _, text := range in.Notices {
		l.warn(text)
	}
	for _, session := range in.Sessions {
		l.record(runs.Event{Time: time.Now(), Source: runs.FromRun, Kind: runs.EventSession, ID: session})
	}
}

// variables name the run to the hook and the server that `st install` registers.
func (l *launch) variables() []string {
	return []string{agents.RunVariable + "=" + l.request.Run, agents.HomeVariable + "=" + l.request.Store}
}

func (l *launch) instrumented(in agents.Instrumentation) *probe.Child {
	child := l.child
	child.Args = slices.Concat(child.Args[:1], in.Args)
	child.Setenv(append(l.variables(), in.Env...)...)
	return &child
}

// output is Launch.Ask. A wrapper script is never asked, as it might start the agent for any argument.
func (l *launch) output(args ...string) string {
	info, err := os.Stat(l.child.Path)
	if err != nil || l.wrapped {
		return ""
	}
	// npm gives every file the same time, so the file's number tells an upgrade.
	var number uint64
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		number = stat.Ino
	}
	return l.live.Store().Memo(fmt.Sprint(l.child.Path, info.Size(), info.ModTime().UnixNano(), number, args), func() string {
		question := l.child
		question.Args = slices.Concat(l.child.Args[:1], args)
		if answer, err := question.Output(context.Background(), askLimit); err == nil {
			return answer
		}
		return ""
	})
}

// offerToRegister asks, on a terminal, whether to run `st install` for an agent, and reports whether it asked.
func (c *console) offerToRegister(agent agents.Agent) bool {
	if !interactive() {
		return false
	}
	notef("%s takes no server or hook for a single run, so st has to be in its settings to trace it fully", agent.Title())
	if err := c.register([]string{agent.Name()}, true, nil, consent{}); err != nil {
		notef("%v", err)
	}
	return true
}
