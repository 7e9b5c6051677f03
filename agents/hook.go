package agents

import "example.com/st/evidence"

// HookKind is what a hook reports, whatever the agent calls it.
type HookKind string

// The kinds of hook.
const (
	// HookSession is the start of a session or a subagent.
	HookSession HookKind = "session"
	HookPrompt  HookKind = "prompt"
	// HookTool is a tool call that has ended, well or not.
	HookTool HookKind = "tool"
	// HookStop is the end of a turn or a session.
	HookStop  HookKind = "stop"
	HookOther HookKind = "other"
)

// Hook is one call of `st hook`.
type Hook struct {
	Kind HookKind
	// Event is the agent's own name for it.
	Event string
	// Session is the top-level session, Thread the subagent if any, and Log the key of the log.
	Session, Thread, Log string
	Dir, Model           string
	// Step is the call of a HookTool, with the ID that the log gives it, if the hook has one.
	Step *evidence.Step
	// Use is a fire or a failed call that the event proves. Its ID is the log's, or empty.
	Use *evidence.Use
	// AwaitServer asks an instructed run's hook to wait, for a moment at most, until
	// the agent has the tools of `st mcp`.
	AwaitServer bool
}

// Editor is an agent that st cannot trace, and whose hooks the user may point at `st hook`.
type Editor interface {
	Agent
	// ReadEditorHook reports whether a hook's input is its own. Dir is where the hook runs, which
	// stands in for a folder that the input does not name.
	ReadEditorHook(input, dir string) (Hook, bool)
}
