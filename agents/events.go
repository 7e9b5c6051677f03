package agents

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/st/evidence"
)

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

func useEvents(use *evidence.Use) []evidence.Event {
	event := evidence.Event{Time: use.Time, ID: use.ID, Skill: use.Name, File: use.Path, By: use.By}
	switch use.Kind {
	case evidence.Fire:
		event.Kind = evidence.EventFire
	case evidence.Preload:
		event.Kind = evidence.EventPreload
	case evidence.FailedCall:
		event.Kind, event.Outcome, event.Text = evidence.EventFailedCall, evidence.Failed, string(use.Refusal)
	case evidence.Carried:
		return nil
	}
	return []evidence.Event{event}
}

func stepEvents(step *evidence.Step) []evidence.Event {
	event := evidence.Event{Time: step.Time, ID: step.ID}
	switch {
	case step.Kind == evidence.StepPrompt:
		event.Kind = evidence.EventPrompt
	case step.Kind == evidence.StepCompaction:
		event.Kind = evidence.EventCompaction
	// A call to st would be evidence of itself, and a Skill call is told as its fire.
	case step.Kind != evidence.StepTool, step.Action == evidence.ActionSkill, step.Server == ServerName, strings.HasSuffix(step.Server, "_"+ServerName+"_"+ServerName):
		return nil
	default:
		return toolEvents(step)
	}
	return []evidence.Event{event}
}

func toolEvents(step *evidence.Step) []evidence.Event {
	event := evidence.Event{
		Time: step.Time, Kind: evidence.EventTool, ID: step.ID, Tool: step.Tool, Action: step.Action,
		Outcome: step.Outcome, ExitCode: step.ExitCode, Operations: operations(step),
	}
	if step.Server != "" {
		event.Tool = step.Server + "." + step.Tool
	}
	if !step.Time.IsZero() {
		event.DurationMS = max(0, step.End.Sub(step.Time).Milliseconds())
	}
	if len(step.Edits) > 0 {
		event.File = step.Edits[0].Path
	} else if step.Action == evidence.ActionRead && len(step.Reads) > 0 {
		event.File = step.Reads[0]
	}
	events := []evidence.Event{event}
	// A call that failed with no exit code was refused, or found no file.
	if step.Outcome == evidence.Aborted || step.Outcome == evidence.Failed && step.ExitCode == nil {
		return events
	}
	for _, read := range step.Reads {
		// A command's word is a path, and no mere argument, only if a file is there.
		files := []string{read}
		if step.Action == evidence.ActionShell && !Exists(read) {
			files, _ = filepath.Glob(read)
		}
		for _, file := range files {
			events = append(events, evidence.Event{Time: step.Time, Kind: evidence.EventRead, ID: step.ID, Tool: step.Tool, File: file, Outcome: step.Outcome})
		}
	}
	return events
}

// operations gives each program of a command line the outcome that its exit status proves.
func operations(step *evidence.Step) (all []evidence.Operation) {
	deciders := 0
	for _, command := range step.Commands {
		if command.Decides {
			deciders++
		}
	}
	for _, command := range step.Commands {
		operation := evidence.Operation{Name: command.Name, Check: command.Check, Outcome: evidence.Unknown}
		if command.Decides && (step.Outcome == evidence.Success || deciders == 1) {
			operation.Outcome = step.Outcome
		}
		all = append(all, operation)
	}
	return all
}
