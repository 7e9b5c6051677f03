package diagnosis

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/triggers"
	"example.com/st/fixtures/facts"
)

// situation is a generated state of notes: its world, how a real model would do on it, and the prompts that it missed.
type situation struct {
	*world
	firesLive int
	missed    bool
}

func generate(seed uint64) *situation {
	r := rand.New(rand.NewPCG(seed, 14))
	s := &situation{firesLive: 4 + 4*r.IntN(2), missed: r.IntN(4) == 0}
	s.world = newWorld(func(w *world) {
		for _, event := range []func(){
			func() { w.Describe(w.notes, "Notes.") },
			func() { sameJobAsNotes(w) },
			func() { w.notes.Source = evidence.SourcePlugin },
			func() { w.AddAgent("beta").SkillAt("notes", w.notes.Path) },
			func() { w.Sessions(3, 1, w.notes) },
			func() { w.shows(1, "") },
			func() { w.Session(2).Fires(w.notes) },
			func() { w.Session(2).Fires(w.notes).By = evidence.ByUser },
			func() { w.Session(1).Fires(w.notes).Messages, w.Session(1).Fires(w.notes).Messages = nil, nil },
			func() { w.Session(1).Fails("notes", evidence.RefusedByUser) },
			func() { w.testLive(3, 4) },
			func() { w.testLive(2, s.firesLive) },
			func() { w.add("allowed_tools: Read\n", "") },
			func() { w.add("", "More.") },
			func() { w.Configured = facts.Ago(1) },
			func() {
				i := r.IntN(5)
				o := w.block(causes{evidence.TurnedOff, evidence.ManualOnly, evidence.Gated, evidence.ShadowedBy, evidence.TurnedOff}[i],
					[]evidence.Effect{evidence.Disabled, evidence.Unlisted, evidence.Conditional, evidence.Shadowed, evidence.Refused}[i])
				if o.Effect == evidence.Disabled {
					o.Command = "st on notes"
				}
			},
		} {
			if r.IntN(4) == 0 {
				event()
			}
		}
	})
	return s
}

// follow takes the commands of Next, as a user does who changes nothing by hand. Every test that fails points
// back to why, with the prompt that failed, and so does one that cannot run.
func (s *situation) follow() (trail []string, fault string) {
	prompt := ""
	for len(trail) < 8 {
		c := s.open("notes")
		if prompt != "" {
			c.RankPrompt("notes", prompt)
		}
		if s.missed {
			c.AddMissed(&triggers.Missed{Skills: []*triggers.MissedSkill{{Agent: "alpha", Path: s.notes.Path, Missed: 1}}})
		}
		why, err := c.Why("notes")
		if err != nil {
			return trail, err.Error()
		}
		command := why.Next.Command
		trail = append(trail, command)
		failed := slices.ContainsFunc(why.Findings, func(f finding.Finding) bool {
			return (f.Rule == liveTest || f.Rule == fittingPrompts) && f.Severity != finding.Info
		})
		switch {
		case why.Next.Purpose == "":
			return trail, "the step has no purpose"
		case strings.HasPrefix(command, "st why"):
		case strings.HasPrefix(command, "st on"):
			s.notes.Obstacles = nil
			s.Describe(s.notes, s.notes.Description)
		case strings.Contains(command, "--patch"):
			s.Write(s.notes, strings.Replace(s.Files[s.notes.Path], "allowed_tools", "allowed-tools", 1))
		case strings.HasSuffix(command, "--live"):
			if s.notes.Loads() && s.notes.Entry != "" {
				s.testLive(0, s.firesLive)
			}
			prompt = "notes-work"
		case strings.HasPrefix(command, "st test") && failed:
			return trail, "an offline test follows a failure"
		case strings.HasPrefix(command, "st test"):
			prompt = "bake a cake"
		default:
			return trail, ""
		}
	}
	return trail, "it does not end"
}

func TestNextEndsAndNeverWeakensATest(t *testing.T) {
	taken := map[string]int{}
	for seed := range uint64(2000) {
		trail, fault := generate(seed).follow()
		if fault != "" {
			t.Fatalf("seed %d: %s: %q", seed, fault, trail)
		}
		for _, command := range trail {
			taken[command]++
		}
	}
	for _, command := range []string{"", "st on notes", "st missed notes", offlineTest("notes"), "st test --skill notes --agent alpha --live"} {
		if taken[command] == 0 {
			t.Errorf("no state leads to %q", command)
		}
	}
}

func TestEveryPlanHasOneActionForASkill(t *testing.T) {
	for seed := range uint64(500) {
		s := generate(seed)
		s.Sessions(3, 30, s.notes)
		met := map[string]bool{}
		for _, f := range s.open("").Prescribe(nil).All {
			at := fmt.Sprint(f.Agent, f.Path)
			if met[at] || f.Path == s.notes.Path && f.Agent == "alpha" && !s.notes.Editable() && strings.Contains(f.Fix, "description") {
				t.Fatalf("seed %d: %+v", seed, f)
			}
			met[at] = true
		}
	}
}

func TestThePurposeOfACommand(t *testing.T) {
	for command, want := range map[string]string{
		"st history notes": "lists its uses", "ALPHA_HOME='/h/my work' st history notes": "lists its uses", "chmod +x /h/go.sh": "applies the fix",
	} {
		if got := purpose(command); got != want {
			t.Errorf("%s %s, want %q", command, got, want)
		}
	}
}
