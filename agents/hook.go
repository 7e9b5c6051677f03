package agents

import (
	"os"
	"time"

	"example.com/st/evidence"
)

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

// Events describes what a hook reports, leaving out all that is private.
func (h *Hook) Events(now time.Time) (events []evidence.Event) {
	switch h.Kind {
	case HookPrompt:
		events = append(events, evidence.Event{Kind: evidence.EventPrompt})
	case HookStop:
		events = append(events, evidence.Event{Kind: evidence.EventStop, Text: h.Event})
	case HookSession, HookTool, HookOther:
	}
	if h.Step != nil {
		events = append(events, stepEvents(h.Step)...)
	}
	if h.Use != nil {
		events = append(events, useEvents(h.Use)...)
	}
	for i := range events {
		events[i].Time, events[i].Source, events[i].Thread = now, evidence.FromHook, h.Thread
	}
	return events
}

// SessionEvent names the hook's session and log, with the size that the log has now.
func (h *Hook) SessionEvent(now time.Time) evidence.Event {
	event := evidence.Event{Time: now, Source: evidence.FromHook, Kind: evidence.EventSession, ID: h.Session, File: h.Log, Text: h.Model}
	if info, err := os.Stat(h.Log); err == nil {
		event.Count = info.Size()
	}
	return event
}
