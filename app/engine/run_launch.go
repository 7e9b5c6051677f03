package engine

import (
	"cmp"
	"context"
	"errors"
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
)

// LaunchOptions say what to launch, and how to trace it.
type LaunchOptions struct {
	TraceOptions
	Argv []string
	// Agent names the agent that a wrapper script launches.
	Agent string
	Mode  evidence.Mode
	// Reflect asks for a reflection after the agent exits.
	Reflect bool
	// Profile says which skills to watch for an unknown agent: see standalone.ProfileRoots.
	Profile string
	// Expect are skills that must fire, and ExpectNot skills that must not.
	Expect, ExpectNot []string
	// Terminal is set if a user is there. OfferInstall, if set, is then called for an agent that can be traced fully only
	// with st in its settings. It reports whether the user said no, after which it is not called for that agent again.
	Terminal     bool
	OfferInstall func(agents.Agent) (declined bool)
}

// Outcome is how a launch went.
type Outcome struct {
	// Recording is nil if the run was not traced, or the agent failed to start.
	Recording *runs.Recording
	// Headless is set if the agent was asked to answer one prompt and exit.
	Headless bool
	// Status is the exit status of the agent.
	Status int
	// Unmet describes the expectations that failed, and Unknown the names in ExpectNot that no skill has.
	Unmet, Unknown []string
}

// Launch runs an agent, or any other command, and traces it. If the arguments start no session, the agent replaces st.
func (r *Runs) Launch(options LaunchOptions) (Outcome, error) {
	program, expects := options.Argv[0], len(options.Expect)+len(options.ExpectNot) > 0
	agent, err := r.Agent(cmp.Or(options.Agent, filepath.Base(program)))
	if err != nil && options.Agent != "" {
		return Outcome{}, err
	}
	child, err := probe.Find(options.Argv)
	if err != nil {
		r.notef("%s cannot be run: %v; check that it is installed and on your PATH", program, errors.Unwrap(err))
		return Outcome{Status: probe.StartStatus(err)}, nil
	}
	l := &launch{LaunchOptions: options, runs: r, child: child, agent: agent, wrapped: agent != nil && agent.Name() != filepath.Base(program)}
	l.tracer, _ = agent.(agents.Tracer)
	if l.tracer != nil && !l.wrapped && l.tracer.StartsNoSession(options.Argv[1:]) {
		if expects {
			return Outcome{}, errors.New("could not observe any skill: these arguments start no session that st can trace")
		}
		return Outcome{}, l.child.Exec()
	}
	facts, recording, status := l.run()
	outcome := Outcome{Recording: recording, Status: status, Headless: l.tracer != nil && !l.wrapped && l.tracer.IsHeadless(options.Argv[1:])}
	if recording != nil {
		outcome.Unmet, outcome.Unknown = matrix.Unmet(facts, recording, l.Expect, l.ExpectNot), matrix.Unknown(facts, l.ExpectNot)
	} else if expects {
		outcome.Unmet = []string{"could not observe any skill: the agent failed to start, or the run was not traced"}
	}
	return outcome, nil
}

// askLimit is how long an agent may take to print its version or help.
const askLimit = 20 * time.Second

// launch is one `st run`. For a command that st does not know, agent and tracer are nil.
type launch struct {
	LaunchOptions
	runs    *Runs
	child   probe.Child
	agent   agents.Agent
	tracer  agents.Tracer
	wrapped bool

	*tracing
	request agents.Launch
}

// run runs the agent whatever else fails. With no recording, it was not traced.
func (l *launch) run() (*matrix.Facts, *runs.Recording, int) {
	name := filepath.Base(l.child.Path)
	if l.agent != nil {
		name = l.agent.Name()
	}
	var err error
	if l.child.Self, err = os.Executable(); err == nil {
		l.tracing, err = l.runs.beginTracing(name, l.Mode, l.TraceOptions)
	}
	if err != nil {
		l.runs.notef("this run is not traced: %v", err)
		return nil, nil, l.runChild(&l.child)
	}
	in := l.instrument()
	roots := in.Roots
	var known []agents.Agent
	if l.agent != nil {
		known = append(known, l.agent)
	} else {
		roots = standalone.ProfileRoots(l.Profile, append(l.runs.Here().Ancestors(), l.runs.Env.Home))
	}
	l.start(known, roots)
	l.Started(&l.plan)
	status := l.runAgent(in)
	// A closed terminal or an impatient key must not cost the recording.
	late := make(chan os.Signal, 1)
	signal.Notify(late, syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM)
	defer signal.Stop(late)
	l.stop(&status)
	facts := l.runs.gather(l.live, l.plan)
	if l.failedToStart(facts) {
		l.discard()
		return nil, nil, status
	}
	if l.Reflect {
		l.reflect(facts)
	}
	// A resumed log names the version that began it.
	if run := &facts.Plan.Run; run.Version == "" && run.Log == evidence.LogUnderstood {
		run.Version = wording.VersionIn(l.output("--version"))
	}
	return facts, l.finish(facts), status
}

// failedToStart reports whether an agent that st knows gave up at once, before its model had said anything.
func (l *launch) failedToStart(facts *matrix.Facts) bool {
	run := &facts.Plan.Run
	observed := run.Log == evidence.LogUnderstood || run.Log == evidence.LogAbsent
	worked := slices.ContainsFunc(facts.Events, func(e runs.Event) bool {
		return slices.Contains([]runs.EventKind{runs.EventFire, runs.EventFailedCall, runs.EventTool, runs.EventStop, runs.EventInterrupt}, e.Kind) ||
			e.Source == runs.FromDeclared || e.Source == runs.FromReflection
	})
	return l.tracer != nil && *run.ExitCode != 0 && *run.ExitCode <= 128 && run.Duration() < refusalTime && observed && !worked && run.Tracing.Requests+run.Tracing.OtherRequests == 0
}

func (l *launch) runChild(child *probe.Child) int {
	status, err := child.Run()
	if err != nil {
		l.runs.notef("%s cannot be run: %v", child.Args[0], err)
		return probe.StartStatus(err)
	}
	return status
}

// instrument says how the agent is to be started.
func (l *launch) instrument() agents.Instrumentation {
	run, dir := &l.plan.Run, l.live.Store().Dir
	called := []string{"--run", run.ID, "--store", dir}
	l.request = agents.Launch{
		Mode: run.Mode, Program: l.child.Path, Args: l.child.Args[1:], Wrapped: l.wrapped, Dir: run.Dir, Terminal: l.Terminal,
		Scratch: l.live.Scratch(), Run: run.ID, Store: dir, Instructions: probe.Instructions(run.Mode), Output: l.output, Try: l.try,
		Hook: slices.Concat([]string{l.child.Self, "hook"}, called), Server: slices.Concat([]string{l.child.Self, "mcp"}, called),
	}
	in := agents.Instrumentation{Args: l.request.Args, Mode: run.Mode}
	if l.tracer != nil {
		asked, err := l.tracer.Instrument(&l.request)
		if err == nil && asked.Unregistered && l.Terminal && l.OfferInstall != nil && !l.runs.Store.Declined(l.agent.Name()) {
			if l.OfferInstall(l.agent) {
				l.note(l.runs.Store.Decline(l.agent.Name()))
			}
			asked, err = l.tracer.Instrument(&l.request)
		}
		if err != nil {
			asked = agents.Instrumentation{Args: l.request.Args, Mode: evidence.ModePassive}
			asked.Notices = []string{fmt.Sprintf("%s could not be instrumented, so it is traced passively: %v.", l.agent.Title(), err)}
		}
		in = asked
	} else if l.agent != nil {
		in.Mode = evidence.ModePassive
		in.Notices = []string{fmt.Sprintf("st cannot trace a session of %s, so this run sees only which files are read. `st history` shows what its logs say.", l.agent.Title())}
	}
	l.adopt(in)
	return in
}

// adopt makes the run's plan that of an instrumentation, and says what the run will lack.
func (l *launch) adopt(in agents.Instrumentation) {
	if run := &l.plan.Run; in.Mode != run.Mode {
		run.ModeAsked, run.Mode = run.Mode, in.Mode
	}
	if l.tracer != nil {
		l.plan.Run.Tracing.TokensPerRequest = l.tracer.RequestCost(probe.Instructions(in.Mode), probe.ToolDefinitions(in.Mode))
	}
	_, reflects := l.agent.(agents.Reflector)
	l.plan.Wrapped, l.plan.MainThreadOnly, l.plan.CannotReflect = l.wrapped, in.MainThreadOnly, !reflects
	l.plan.OwnHooks, l.plan.HooksSuffice, l.plan.QuietServer, l.plan.Fresh = in.OwnHooks, in.HooksSuffice, in.QuietServer, in.Fresh
	l.plan.InstructsByFile = in.InstructsByFile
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

// output is Launch.Output. A wrapper script is never asked, as it might start the agent for any argument.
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
