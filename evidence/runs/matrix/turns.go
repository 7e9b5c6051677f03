package matrix

import (
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// turns tells in which of a run's turns something happened, and how that turn ended. Turn 0 is all before the first prompt.
type turns struct {
	prompts []time.Time
	// cut has the turns that the user interrupted, or in which the agent was killed.
	cut map[int]bool
	// open is the turn that a live run is still working on, or -1.
	open int
}

func turnsOf(run *evidence.Run, timeline []runs.Event) *turns {
	t, stopped := &turns{cut: map[int]bool{}, open: -1}, false
	for _, event := range timeline {
		switch {
		case event.Thread != "":
		case event.Kind == runs.EventPrompt:
			t.prompts, stopped = append(t.prompts, event.Time), false
		case event.Kind == runs.EventInterrupt:
			t.cut[len(t.prompts)], stopped = true, true
		case event.Kind == runs.EventStop:
			stopped = true
		case event.Kind == runs.EventFire, event.Kind == runs.EventTool:
			stopped = false
		}
	}
	switch last := len(t.prompts); {
	case stopped:
	case run.Result == evidence.VerdictRunning:
		t.open = last
	case run.ExitCode != nil && *run.ExitCode > 128:
		t.cut[last] = true
	}
	return t
}

func (t *turns) of(at time.Time) int {
	n, _ := slices.BinarySearchFunc(t.prompts, at.Add(1), time.Time.Compare)
	return n
}

// allCut reports whether there are times, and each lies in a turn that was cut short.
func (t *turns) allCut(times []time.Time) bool {
	return len(times) > 0 && !slices.ContainsFunc(times, func(at time.Time) bool { return !t.cut[t.of(at)] })
}

func (t *turns) anyOpen(times []time.Time) bool {
	return slices.ContainsFunc(times, func(at time.Time) bool { return t.of(at) == t.open })
}

// match counts the fires that the model declared. A start goes to the latest fire before it that has none, or else to
// one later in its turn, so that repeating it cannot cover the turns to come. A finish may come at any time. Expected is how
// many it had to declare, which leaves out those of a turn that was cut short.
func (t *turns) match(o *observations) (declared, expected int) {
	waiting, started, unfinished := slices.Clone(o.firedAt), 0, 0
	for _, start := range o.starts {
		i, _ := slices.BinarySearchFunc(waiting, start.Add(1), time.Time.Compare)
		earlier := i > 0
		if i == len(waiting) || t.of(waiting[i]) != t.of(start) || earlier && t.of(waiting[i-1]) == t.of(start) {
			i--
		}
		if i >= 0 {
			if t.cut[t.of(waiting[i])] {
				unfinished++
			}
			waiting, started = slices.Delete(waiting, i, i+1), started+1
		}
	}
	declared = min(started, o.finishes)
	waiting = slices.DeleteFunc(waiting, func(at time.Time) bool { return t.cut[t.of(at)] })
	return declared, len(waiting) + max(declared, started-unfinished)
}
