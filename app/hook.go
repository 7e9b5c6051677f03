package app

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents"
	"example.com/st/agents/hooks"
	"example.com/st/agents/shareonly"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/probe"
	"example.com/st/store"
)

// The marks that a run's hooks and server leave for each other.
const markConnected, markOwnHook, markOwnServer = "connected", "own-hook", "own-server"

// serverWait is the longest that a hook holds a session's start for st's server.
const serverWait = 2 * time.Second

// runFlags says which run, if any, a hook or a server was started for. A launch gives
// it as flags; what `st install` registered finds it in the environment.
type runFlags struct {
	Run   string `hidden:""`
	Store string `hidden:""`
}

// live returns the run and its plan, or nil outside a run in progress.
func (s runFlags) live(c *console) (*store.LiveRun, *runs.Plan) {
	id := cmp.Or(s.Run, inheritedVariable(agents.RunVariable))
	if id == "" {
		return nil, nil
	}
	live := (&store.Store{Dir: cmp.Or(s.Store, inheritedVariable(agents.HomeVariable), c.Store.Dir)}).LiveRun(id)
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

// hook is `st hook`. An agent waits for it at every event and obeys its output and its
// status, so it goes round the command-line parser, and no failure shows.
func hook(args []string) {
	defer func() { _ = recover() }()
	var called runFlags
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&called.Run, "run", "", "")
	flags.StringVar(&called.Store, "store", "", "")
	_ = flags.Parse(args)
	if isTerminal(os.Stdin) {
		notef("agents run `st hook`, with an event on its input; `st install` registers it")
		return
	}
	var input strings.Builder
	_, _ = io.Copy(&input, io.LimitReader(os.Stdin, probe.MaxMessage+1))
	// The agent would take a closed pipe for a failure.
	_, _ = io.Copy(io.Discard, os.Stdin)
	c, err := openConsole()
	if err != nil {
		return
	}
	live, plan := called.live(c)
	if input.Len() > probe.MaxMessage {
		if live != nil {
			_ = live.Append(engine.Notice("A hook's message was over 64 MiB, and was left out."))
		}
		return
	}
	var likely []string
	if live != nil {
		likely = plan.Agents
	}
	own := called.Run != ""
	// Cursor also runs the hooks that it finds in Claude Code's settings, so editors are asked first.
	if name, event, ok := shareonly.ReadHook(input.String(), c.Dir, c.Env.Home); ok {
		c.installedHook(name, event)
		return
	}
	tracer, event := c.readHook(input.String(), likely, own)
	if tracer == nil {
		return
	}
	if live != nil && slices.Contains(likely, tracer.Name()) {
		fmt.Print(reportHook(live, plan, tracer, event, own))
	}
	if !own {
		c.installedHook(tracer.Name(), event)
	}
}

// installedHook is what the hook of `st install` does, in or out of a run.
func (c *console) installedHook(agent string, event agents.Hook) {
	switch {
	case event.Kind == agents.HookStop:
		c.History.SaveSoon(store.Stop{Agent: agent, Session: event.Session, Log: event.Log})
	case event.Kind == agents.HookTool && event.Step != nil:
		c.observe(agent, event)
	}
}

// readHook finds whose event this is. Agents share names of events, so the place of the log
// decides, unless the hook is a launch's own.
func (c *console) readHook(input string, likely []string, own bool) (found agents.Tracer, event agents.Hook) {
	for _, agent := range c.Agents {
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
	// Beside a launch's own hook, the installed one hears only the same again, or an agent that the agent started.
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
		_ = live.Append(events...) // the log is the main witness
	}
	if spare || !plan.Run.Mode.Instructs() {
		return ""
	}
	for due := time.Now().Add(serverWait); event.AwaitServer && !live.Marked(markConnected) && time.Now().Before(due); {
		time.Sleep(5 * time.Millisecond)
	}
	return tracer.AnswerHook(event, probe.Instructions(plan.Run.Mode))
}
