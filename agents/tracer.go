package agents

import (
	"time"

	"example.com/st/agents/argv"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// ServerName is the name under which an agent gets `st mcp`.
const ServerName = "st"

// RunVariable names the run to `st hook` and `st mcp`, and HomeVariable its store. Both
// are also found under any prefix that ends in an underscore, for an agent that passes
// on only variables of its own.
const (
	RunVariable  = "ST_RUN"
	HomeVariable = "ST_HOME"
)

// Tracer is an agent whose runs st can trace live.
type Tracer interface {
	Agent
	// StartsNoSession reports whether the arguments start no session (a subcommand, help), so
	// that the program is run untouched and nothing is recorded.
	StartsNoSession(args []string) bool
	// IsHeadless reports whether the arguments have the agent answer one prompt and exit.
	IsHeadless(args []string) bool
	// RequestCost estimates the tokens that instructions and the definitions of some tools add to a request.
	RequestCost(instructions string, tools []string) int
	// Instrument says how to start the agent. It is on the path of every launch, so it
	// must be quick. After an error the agent starts as the user typed it.
	Instrument(launch *Launch) (Instrumentation, error)
	// OpensSkills reports whether a fire opens the skill's file, so that a probe can see it.
	OpensSkills() bool

	// ReadHook reads what the agent gave a hook, and reports whether that is an event of
	// this agent's. It runs on every hook, in and out of runs, and should open no file.
	ReadHook(input string) (Hook, bool)
	// AnswerHook returns what the hook prints, mostly nothing. It is called only in
	// a run whose mode instructs the model.
	AnswerHook(hook Hook, instructions string) string

	// RunLogs lists the logs of the run's sessions and their subagents, without going
	// through the whole history. For a run with no session it lists the logs that may be
	// the run's: st keeps those of a sole session that worked in that folder at that time.
	// Either way st takes from them only what happened after the run started.
	RunLogs(sessions RunSessions) []RunLog
}

// Reflector is a Tracer that can be asked for a reflection after it has exited.
type Reflector interface {
	HeadlessAgent
	// Reflect says how to put a question, on standard input, to a copy of the session. The copy
	// has the tools that the session had in launch.Mode, so that its prompt cache holds. It
	// runs none of the user's hooks, changes no file, and leaves no session. Model is the one
	// that the session last used, if its log tells.
	Reflect(launch *Launch, session, model string) (Invocation, error)
}

// Launch is a run that is about to start.
type Launch struct {
	Mode evidence.Mode
	// Program is the executable's path, and Args the user's arguments to it.
	Program string
	Args    []string
	// Wrapped is set when Program is a script that launches the agent. Its arguments
	// are then none of the agent's: leave them, and instrument through Env alone.
	Wrapped bool
	Dir     string
	// Terminal is set when the agent gets a terminal.
	Terminal bool
	// Scratch is a private folder for the run's files. It is removed afterwards.
	Scratch string
	// Hook and Server are the command lines, word by word, of this run's `st hook` and
	// `st mcp`. They name the run and the store, and so need no environment.
	Hook, Server []string
	// Run and Store are the values of RunVariable and HomeVariable, which st sets for the agent.
	Run, Store string
	// Instructions is what the mode tells the model; empty in passive_only.
	Instructions string
	// Output returns what Program prints for arguments such as --version or --help, or
	// nothing if it fails. The answer is remembered until the program's file changes.
	Output func(args ...string) string
	// Try runs the agent unseen and with no input, and returns its standard error and whether
	// it failed. For a wrapper script it runs the agent that is on the PATH.
	Try func(call Invocation) (complaint string, failed bool)
}

// Instrumentation is how to start an agent for one run.
type Instrumentation struct {
	// Args are all the arguments, the user's included. Env has NAME=value pairs to add.
	Args, Env []string
	// Mode is the one that the run will really have.
	Mode evidence.Mode
	// Notices each say in a sentence what the run will lack, and why.
	Notices []string
	// OwnHooks is set when the launch carries Launch.Hook. The hook of `st install` then
	// keeps out of the run; otherwise it is the one that reports to it.
	OwnHooks bool
	// HooksSuffice is set when the hooks report every fire, so that they can stand in for a missing log.
	HooksSuffice bool
	// MainThreadOnly is set when the instructions do not reach subagents.
	MainThreadOnly bool
	// Fresh is set when the launch is known to resume no session.
	Fresh bool
	// QuietServer keeps the instructions out of the MCP handshake, as they come another way.
	QuietServer bool
	// InstructsByFile is set when that way is a file, which needs no hook.
	InstructsByFile bool
	// Unregistered is set when `st install` would have given the run more. On a terminal
	// st then offers to register, and instruments again.
	Unregistered bool
	// Sessions are ids that are known before the start, such as one set by a flag.
	Sessions []string
	// Roots are further folders from which these arguments make the agent load skills.
	Roots []string
	// Refusal, if set, is called after a launch that failed at once. It returns the agent's words
	// if the cause is what st added, and the agent is then started with the arguments in Fallback.
	Refusal  func() string
	Fallback []string
}

// RunSessions is what a run knows of where its logs are.
type RunSessions struct {
	Dir     string
	Started time.Time
	// Sessions has each distinct pair of session and log that a hook or the launch named.
	Sessions []RunSession
}

// RunSession is a session that a run worked in.
type RunSession struct {
	ID string
	// Log is empty if no hook named it. Size is that file's when a hook first did.
	Log  string
	Size int64
}

// RunLog is a log that holds some of a run.
type RunLog struct {
	logfile.Source
	// Skip is how many bytes at its start are older than the run and need not be read. Set
	// it only for a log that Read takes through Reading.Follow and can start in the middle of.
	Skip int64
}

// Line parses the user's arguments to the agent. A wrapped launch has none.
func (l *Launch) Line(syntax argv.Syntax) argv.Line {
	if l.Wrapped {
		return argv.Line{}
	}
	return syntax.Parse(l.Args)
}

// TracePassively gives up the instructions of a run that has any, and says why.
func (in *Instrumentation) TracePassively(notice string) {
	if in.Mode.Instructs() {
		in.Mode, in.Notices = evidence.ModePassive, append(in.Notices, notice)
	}
}

// Managed is an agent whose administrator can restrict what st adds to a launch.
type Managed interface {
	Agent
	// Restrictions says, a sentence each, what the policy takes from a traced run and from
	// a headless launch in dir. Program is st's path.
	Restrictions(dir, program string) []string
}
