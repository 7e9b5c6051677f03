package runlog

import (
	"cmp"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// UseEvents returns the event of a use, if it has one.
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

// StepEvents returns the event of a step, if it has one, and an event for each file that it read.
func StepEvents(step *evidence.Step) []runs.Event {
	event := runs.Event{Time: step.Time.Time(), ID: step.ID}
	switch {
	case step.Kind == evidence.StepPrompt:
		event.Kind = runs.EventPrompt
	case step.Kind == evidence.StepCompaction:
		event.Kind = runs.EventCompaction
	case step.Kind == evidence.StepInterrupt:
		event.Kind = runs.EventInterrupt
	case step.Own() && step.Outcome == evidence.Failed:
		event.Kind, event.Tool, event.Outcome, event.DurationMS = runs.EventRefused, step.Tool, step.Outcome, max(0, int64(step.End-step.Time))
	// A call to st would be evidence of itself, and a Skill call is shown as its fire.
	case step.Kind != evidence.StepTool, step.Action == evidence.ActionSkill, step.Own():
		return nil
	default:
		return append([]runs.Event{toolEvent(step.Public())}, readEvents(step)...)
	}
	return []runs.Event{event}
}

func toolEvent(step evidence.Step) runs.Event {
	event := runs.Event{
		Time: step.Time.Time(), Kind: runs.EventTool, ID: step.ID, Tool: step.Tool, Action: step.Action,
		Outcome: step.Outcome, ExitCode: step.ExitCode,
	}
	for _, c := range step.Commands {
		event.Commands = append(event.Commands, evidence.Command{Name: c.Name, Check: c.Check, Outcome: cmp.Or(c.Outcome, evidence.Unknown)})
	}
	if step.Server != "" {
		event.Tool = step.Server + "." + step.Tool
	}
	if step.Time != 0 {
		event.DurationMS = max(0, int64(step.End-step.Time))
	}
	if len(step.Edits) > 0 {
		event.File = step.Edits[0].Path
	} else if step.Action == evidence.ActionRead && len(step.Reads) > 0 {
		event.File = step.Reads[0]
	}
	return event
}

func readEvents(step *evidence.Step) (events []runs.Event) {
	// A call that failed with no exit code was refused, or found no file.
	if step.Outcome == evidence.Aborted || step.Outcome == evidence.Failed && step.ExitCode == nil {
		return nil
	}
	for _, read := range slices.Concat(step.Reads, step.Operands) {
		// A command's word is a path, and no mere argument, only if a file is there.
		files := []string{read}
		if step.Action == evidence.ActionShell && !disk.Exists(read) {
			files = reach.Glob(read)
		}
		for _, file := range files {
			events = append(events, runs.Event{Time: step.Time.Time(), Kind: runs.EventRead, ID: step.ID, Tool: step.Tool, File: file, Outcome: step.Outcome})
		}
	}
	return events
}
