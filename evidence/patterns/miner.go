package patterns

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/intent"
)

// Miner takes step logs one at a time and keeps only what mining needs of each, so that a long
// history is never in memory whole.
type Miner struct {
	window   evidence.Window
	settings Settings
	threads  []*thread
	// seen has each step's identity, by which copies are passed over.
	seen map[uint64]bool
	// calls counts the tool calls in the window.
	calls   int
	unsaved evidence.UnsavedSteps
}

// thread is what is kept of one step log.
type thread struct {
	log    *evidence.Log
	calls  []call
	tokens []token
	// roles and files are what all its calls did and edited.
	roles roles
	files []string
}

// call is what is kept of a tool call.
type call struct {
	stepKey
	// prompt is the one that the call answered, or the zero prompt.
	prompt *prompt
	// place counts the thread's steps before it, the model's messages included.
	place int32
	// roles and files count those of the thread up to and including this call.
	roles, files int32
}

type prompt struct {
	stepKey
	intent intent.Intent
}

// stepKey finds a step again when its log is read for a draft.
type stepKey struct {
	identity uint64
	time     evidence.UnixMillis
}

func (t *thread) keyOf(step *evidence.Step) stepKey {
	return stepKey{xxhash.Sum64String(t.log.Agent + "\x00" + string(step.Kind) + step.ID), cmp.Or(step.Time, evidence.UnixMillisOf(t.log.Started))}
}

// NewMiner prepares to find the workflows of the settings' days before the window's end.
func NewMiner(window evidence.Window, settings Settings) *Miner {
	window.Days = settings.LookbackDays
	return &Miner{window: window, settings: settings, seen: map[uint64]bool{}, unsaved: evidence.UnsavedSteps{}}
}

// Add takes in a step log. A log must come before those that copy it.
func (m *Miner) Add(stepLog *evidence.StepLog) {
	m.unsaved.Add(stepLog)
	t, asked, place := &thread{log: stepLog.Log}, &prompt{}, int32(0)
	for i := range stepLog.Steps {
		step := &stepLog.Steps[i]
		key := t.keyOf(step)
		if step.ID != "" && m.seen[key.identity] {
			continue
		}
		m.seen[key.identity], place = true, place+1
		switch step.Kind {
		case evidence.StepPrompt:
			asked = &prompt{key, step.Intent}
		case evidence.StepTool:
			t.addRoles(step)
			t.calls = append(t.calls, call{key, asked, place, int32(len(t.roles)), int32(len(t.files))})
			if m.window.Contains(key.time.Time()) {
				m.calls++
				t.addTokens(step, m.settings.IgnoredTools)
			}
		}
	}
	if len(t.tokens) > 0 {
		// Cloning frees the capacity that append left unused.
		t.calls, t.tokens = slices.Clone(t.calls), slices.Clone(t.tokens)
		m.threads = append(m.threads, t)
	}
}

// addTokens adds those of the thread's last call.
func (t *thread) addTokens(step *evidence.Step, ignored []string) {
	for _, next := range tokensOf(step) {
		if ignores(ignored, step, next.name) {
			continue
		}
		if last := len(t.tokens) - 1; last >= 0 && t.tokens[last].name == next.name {
			t.tokens = t.tokens[:last]
		}
		next.thread, next.call = t, int32(len(t.calls)-1)
		t.tokens = append(t.tokens, next)
	}
}
