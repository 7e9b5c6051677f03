package patterns

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
)

var (
	now      = evidence.Window{Now: time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)}
	defaults = Settings{MinSessions: 3, MinLength: 2, MaxLength: 10, LookbackDays: 90, MinConfidence: 0.5}
)

// stepLog makes a session of steps: "> text" is a prompt, "+file" an edit, "?" a search, and a last "!" a failure.
func stepLog(session, daysAgo int, steps ...string) *evidence.StepLog {
	t := &evidence.StepLog{Log: &evidence.Log{Agent: "claude", Session: fmt.Sprint(session), Key: fmt.Sprint(session), Project: "/p"}}
	for i, text := range steps {
		step := evidence.Step{Kind: evidence.StepTool, Tool: "Bash", ID: fmt.Sprint(session, "-", i), Outcome: evidence.Success}
		step.Time = evidence.UnixMillisOf(now.Now.AddDate(0, 0, -1-daysAgo).Add(time.Duration(i) * time.Second))
		if text, failed := strings.CutSuffix(text, "!"); text[0] == '>' {
			step.Kind, step.Text = evidence.StepPrompt, text[2:]
		} else if text[0] == '+' {
			step.Tool, step.Edits = "Edit", []evidence.Edit{{Path: "/p/" + text[1:]}}
		} else if text == "?" {
			step.Action = evidence.ActionSearch
		} else if step.Commands = []evidence.Command{{Name: text, Decides: true, Check: map[string]evidence.Check{"go test": evidence.CheckTest}[text]}}; failed {
			step.Outcome = evidence.Failed
		}
		t.Add(step)
	}
	return t
}

func mine(stepLogs []*evidence.StepLog, settings Settings) *Report {
	miner := NewMiner(now, settings)
	for _, stepLog := range stepLogs {
		miner.Add(stepLog)
	}
	return miner.Mine()
}

// noise is a kind of history with no workflow in it.
type noise struct {
	name                    string
	sessions, length, kinds int
	// skewed draws a few steps far more often, uneven makes a few sessions far longer,
	// and with topics each session draws from the steps of one.
	skewed, uneven bool
	topics         int
}

var noises = []noise{
	{name: "small", sessions: 20, length: 10, kinds: 12},
	{name: "even", sessions: 60, length: 25, kinds: 25},
	{name: "few kinds", sessions: 40, length: 30, kinds: 6},
	{name: "many kinds", sessions: 150, length: 20, kinds: 300},
	{name: "skewed", sessions: 80, length: 25, kinds: 60, skewed: true},
	{name: "uneven", sessions: 60, length: 20, kinds: 30, uneven: true},
	{name: "topics", sessions: 60, length: 25, kinds: 15, topics: 5},
}

// history plants a workflow in so many sessions, with up to gap other steps between its own.
func (n noise) history(seed uint64, workflow []string, sessions, gap int) (stepLogs []*evidence.StepLog) {
	dice := rand.New(rand.NewPCG(seed, 7))
	for session := range n.sessions {
		topic := dice.IntN(max(1, n.topics))
		draw := func(length int) (steps []string) {
			for range length {
				kind := dice.IntN(n.kinds)
				if n.skewed {
					kind = dice.IntN(1 + dice.IntN(1+kind))
				}
				steps = append(steps, fmt.Sprintf("tool%d-%d", topic, kind))
			}
			return steps
		}
		length := n.length/2 + dice.IntN(n.length)
		if n.uneven {
			length = int(float64(n.length) * dice.ExpFloat64() * dice.ExpFloat64())
		}
		steps := draw(length / 2)
		for i := 0; session < sessions && i < len(workflow); i++ {
			steps = append(append(steps, workflow[i]), draw(dice.IntN(gap+1))...)
		}
		stepLogs = append(stepLogs, stepLog(session, dice.IntN(60), append(steps, draw(length/2)...)...))
	}
	return stepLogs
}

func stepsOf(r *Report) (all []string) {
	for _, p := range r.Patterns {
		all = append(all, strings.Join(p.Steps, ", "))
	}
	return all
}

const seeds = 6

func TestNoiseGivesNoSuggestion(t *testing.T) {
	for _, n := range noises {
		for seed := range uint64(seeds) {
			if found := stepsOf(mine(n.history(seed, nil, 0, 0), defaults)); len(found) > 0 {
				t.Errorf("%s, seed %d: %q", n.name, seed, found)
			}
		}
	}
}

func TestPlantedWorkflowRanksFirst(t *testing.T) {
	release := []string{"make dist", "git tag", "gh release create", "twine", "mkdocs"}
	for _, n := range noises {
		for seed := range uint64(seeds) {
			for _, gap := range []int{0, 2, 4} {
				workflow, sessions := release[:3+seed%3], 3+int(seed/3%3)+gap/4
				report := mine(n.history(seed, workflow, sessions, gap), defaults)
				// Among few kinds of step, one may well follow it in all of three sessions.
				if found := stepsOf(report); len(found) != 1 || !strings.Contains(found[0], strings.Join(workflow, ", ")) ||
					len(report.Patterns[0].Steps) > len(workflow)+1 || report.Patterns[0].Sessions != sessions {
					t.Errorf("%s, seed %d, %d steps in %d sessions with gaps to %d: %q", n.name, seed, len(workflow), sessions, gap, stepsOf(report))
				}
			}
		}
	}
}

func TestWorkflowOfEverydaySteps(t *testing.T) {
	workflow := []string{"tool0-3", "tool0-9", "tool0-1", "tool0-17", "tool0-5"}
	for seed := range uint64(seeds) {
		for gap, sessions := range []int{5, 8} {
			if found := stepsOf(mine(noises[1].history(seed, workflow, sessions, gap), defaults)); len(found) == 0 || found[0] != strings.Join(workflow, ", ") {
				t.Errorf("seed %d, gaps to %d: %q", seed, gap, found)
			}
		}
	}
}

func TestLooseStepsStayWithATightCore(t *testing.T) {
	history := noises[1].history(1, nil, 0, 0)
	for i := range 4 {
		history = append(history, stepLog(100+i, 0, "a", fmt.Sprint("tool0-", i), fmt.Sprint("tool0-", 9-i), fmt.Sprint("tool0-", 10+i), "b", "c", "d", "e"))
	}
	if found := stepsOf(mine(history, defaults)); !slices.Equal(found, []string{"a, b, c, d, e"}) {
		t.Errorf("got %q", found)
	}
}

func repeat(first, sessions, daysAgo int, steps ...string) (stepLogs []*evidence.StepLog) {
	for i := range sessions {
		stepLogs = append(stepLogs, stepLog(first+i, daysAgo, steps...))
	}
	return stepLogs
}

func TestSettings(t *testing.T) {
	history := repeat(0, 4, 20, "goose create", "ls", "+a.sql", "goose up", "st", "sqlc")
	for want, change := range map[string]func(*Settings){
		"goose create, edit *.sql, goose up, sqlc": func(*Settings) {},
		"goose create, goose up, sqlc":             func(s *Settings) { s.IgnoredTools = []string{"edit"} },
		"goose create, edit *.sql, goose up":       func(s *Settings) { s.IgnoredTools = []string{"sql*"} },
		"none: sessions":                           func(s *Settings) { s.MinSessions = 5 },
		"none: length":                             func(s *Settings) { s.MinLength = 5 },
		"none: days":                               func(s *Settings) { s.LookbackDays = 10 },
		"none: confidence":                         func(s *Settings) { s.MinConfidence = 0.99 },
	} {
		settings := defaults
		change(&settings)
		if got := strings.Join(stepsOf(mine(history, settings)), "; "); got != want && (got != "" || !strings.HasPrefix(want, "none")) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	settings := defaults
	settings.MaxLength = 3
	if found := mine(history, settings).Patterns; len(found) != 1 || len(found[0].Steps) != 3 {
		t.Errorf("with at most 3 steps: %v", found)
	}
}

func TestThreeSessionsSuffice(t *testing.T) {
	for sessions, want := range map[int]int{2: 0, 3: 1} {
		if found := stepsOf(mine(repeat(0, sessions, 80, "a", "b", "c"), defaults)); len(found) != want {
			t.Errorf("%d sessions: %q", sessions, found)
		}
	}
}

func TestSuccessAndRecencyRank(t *testing.T) {
	settings := defaults
	settings.MinConfidence = 0
	report := mine(slices.Concat(repeat(0, 4, 0, "a", "b", "c!"), repeat(10, 4, 80, "d", "e", "f"), repeat(20, 4, 0, "g", "h!", "h", "i")), settings)
	if got := stepsOf(report); !slices.Equal(got, []string{"g, h, i", "d, e, f", "a, b, c"}) || *report.Patterns[0].SuccessRate != 1 || *report.Patterns[2].SuccessRate != 0 {
		t.Errorf("got %q", got)
	}
}

func BenchmarkMine100000(b *testing.B) {
	for _, n := range noises {
		n.sessions = 100_000 / n.length
		history := n.history(1, []string{"a", "b", "c", "d", "e", "f"}, 200, 2)
		b.Run(n.name, func(b *testing.B) {
			for b.Loop() {
				mine(history, defaults)
			}
		})
	}
}
