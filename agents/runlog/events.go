package runlog

import (
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func UseEvents(use *evidence.Use) []runs.Event {
	event := runs.Event{Time: use.Time, ID: use.ID, Skill: use.Name, File: use.Path, By: use.By}
	switch use.Kind {
	case evidence.Fire:
		event.Kind = runs.EventFire
	case evidence.Preload:
		event.Kind = runs.EventPreload
	case evidence.FailedCall:
		event.Kind, event.Outcome, event.Text = runs.EventFailedCall, evidence.Failed, string(use.Refusal)
	case evidence.ContinuedWork:
		return nil
	}
	return []runs.Event{event}
}

func StepEvents(step *evidence.Step) []runs.Event {
	event := runs.Event{Time: step.Time, ID: step.ID}
	switch {
	case step.Kind == evidence.StepPrompt:
		event.Kind = runs.EventPrompt
	case step.Kind == evidence.StepCompaction:
		event.Kind = runs.EventCompaction
	// A call to st would be evidence of itself, and a Skill call is told as its fire.
	case step.Kind != evidence.StepTool, step.Action == evidence.ActionSkill, step.Server == agents.ServerName, strings.HasSuffix(step.Server, "_"+agents.ServerName+"_"+agents.ServerName):
		return nil
	default:
		return toolEvents(step)
	}
	return []runs.Event{event}
}

func toolEvents(step *evidence.Step) []runs.Event {
	event := runs.Event{
		Time: step.Time, Kind: runs.EventTool, ID: step.ID, Tool: step.Tool, Action: step.Action,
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
	events := []runs.Event{event}
	// A call that failed with no exit code was refused, or found no file.
	if step.Outcome == evidence.Aborted || step.Outcome == evidence.Failed && step.ExitCode == nil {
		return events
	}
	for _, read := range step.Reads {
		// A command's word is a path, and no mere argument, only if a file is there.
		files := []string{read}
		if step.Action == evidence.ActionShell && !disk.Exists(read) {
			files = reach.Glob(read)
		}
		for _, file := range files {
			events = append(events, runs.Event{Time: step.Time, Kind: runs.EventRead, ID: step.ID, Tool: step.Tool, File: file, Outcome: step.Outcome})
		}
	}
	return events
}

// operations gives each program of a command line the outcome that its exit status proves.
func operations(step *evidence.Step) (all []runs.Operation) {
	deciders := 0
	for _, command := range step.Commands {
		if command.Decides {
			deciders++
		}
	}
	for _, command := range step.Programs() {
		operation := runs.Operation{Name: command.Name, Check: command.Check, Outcome: evidence.Unknown}
		if command.Decides && (step.Outcome == evidence.Success || deciders == 1) {
			operation.Outcome = step.Outcome
		}
		all = append(all, operation)
	}
	return all
}
