package hooks

import (
	"os"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/runlog"
	"example.com/st/evidence/runs"
)

// Events describes what a hook reports, leaving out all that is private.
func Events(h *agents.Hook, now time.Time) (events []runs.Event) {
	switch h.Kind {
	case agents.HookPrompt:
		events = append(events, runs.Event{Kind: runs.EventPrompt})
	case agents.HookStop:
		events = append(events, runs.Event{Kind: runs.EventStop, Text: h.Event})
	case agents.HookSession, agents.HookTool, agents.HookOther:
	}
	if h.Step != nil {
		events = append(events, runlog.StepEvents(h.Step)...)
	}
	if h.Use != nil {
		events = append(events, runlog.UseEvents(h.Use)...)
	}
	for i := range events {
		events[i].Time, events[i].Source, events[i].Thread = now, runs.FromHook, h.Thread
	}
	return events
}

// SessionEvent names the hook's session and log, with the size that the log has now.
func SessionEvent(h *agents.Hook, now time.Time) runs.Event {
	event := runs.Event{Time: now, Source: runs.FromHook, Kind: runs.EventSession, ID: h.Session, File: h.Log, Text: h.Model}
	if info, err := os.Stat(h.Log); err == nil {
		event.Count = info.Size()
	}
	return event
}
