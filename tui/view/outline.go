package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Outline is a timeline by turn. Within a turn, a subagent's events stand together where the first of them came.
type Outline struct {
	Lines []OutlineLine
	// turns has a heading for each turn, after one for what precedes the first. It is nil for a run with no prompt.
	turns []string
}

// OutlineLine is an event at its place in an outline.
type OutlineLine struct {
	Event *runs.Event
	// Index is the event's place in time.
	Index int
	turn  int
	// guide brackets the events of a subagent.
	guide string
}

// NewOutline takes events that are in order of time.
func NewOutline(events []runs.Event) *Outline {
	o, first, turn := &Outline{Lines: make([]OutlineLine, len(events))}, 0, 0
	endTurn := func(end int) {
		o.turns = append(o.turns, turnHeading(turn, events[first:end]))
		nestSubagents(o.Lines[first:end])
		first, turn = end, turn+1
	}
	for i := range events {
		if events[i].Kind == runs.EventPrompt && events[i].Thread == "" {
			endTurn(i)
		}
		o.Lines[i] = OutlineLine{Event: &events[i], Index: i, turn: turn}
	}
	if endTurn(len(events)); len(o.turns) == 1 {
		o.turns = nil
	}
	return o
}

// HasTurns reports whether any prompt divides the timeline.
func (o *Outline) HasTurns() bool { return o.turns != nil }

// Turn is the heading that a line stands under, if there are turns.
func (o *Outline) Turn(line int) string {
	if o.turns == nil {
		return ""
	}
	return o.turns[o.Lines[line].turn]
}

func turnHeading(number int, events []runs.Event) string {
	if number == 0 {
		return "Before the first prompt"
	}
	var fired []string
	end, interrupted := events[0].Time, false
	for i := range events {
		event := &events[i]
		if event.Kind == runs.EventFire && !slices.Contains(fired, event.Skill) {
			fired = append(fired, event.Skill)
		}
		// The wait for the next prompt, or for the exit, is no part of the turn.
		if event.Source != runs.FromRun && event.Source != runs.FromProbe && event.Kind != runs.EventSession && event.Kind != runs.EventCompaction {
			end = event.Time
		}
		interrupted = interrupted || event.Kind == runs.EventInterrupt
	}
	took := end.Sub(events[0].Time)
	return joinKnown(fmt.Sprint("Turn ", number), onlyIf(took > 0, style.Duration(took)), onlyIf(len(fired) > 0, "fired "+wording.Some(fired, 3)), onlyIf(interrupted, "interrupted"))
}

func nestSubagents(lines []OutlineLine) {
	began := map[string]int{}
	for _, line := range slices.Backward(lines) {
		if line.Event.Thread != "" {
			began[line.Event.Thread] = line.Index
		}
	}
	if len(began) == 0 {
		return
	}
	place := func(line OutlineLine) int {
		if line.Event.Thread == "" {
			return line.Index
		}
		return began[line.Event.Thread]
	}
	slices.SortFunc(lines, func(a, b OutlineLine) int { return cmp.Or(place(a)-place(b), a.Index-b.Index) })
	for i := range lines {
		thread := lines[i].Event.Thread
		switch first, last := i == 0 || lines[i-1].Event.Thread != thread, i+1 == len(lines) || lines[i+1].Event.Thread != thread; {
		case thread == "":
		case first && last:
			lines[i].guide = "╶ "
		case first:
			lines[i].guide = "┌ "
		case last:
			lines[i].guide = "└ "
		default:
			lines[i].guide = "│ "
		}
	}
}

// opensSubagent reports whether the line is the first of a subagent's in its turn.
func (l OutlineLine) opensSubagent() bool {
	return l.guide != "" && strings.ContainsAny(l.guide, "┌╶")
}
