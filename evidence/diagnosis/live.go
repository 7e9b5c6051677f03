package diagnosis

import (
	"fmt"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/triggers"
)

// LiveTest is a test of a skill through its real agent. Model is empty for the agent's default.
type LiveTest struct {
	triggers.Record
	Model string
}

// tooFew reports whether a test fails on one kind of prompt: it has to be right on four in five.
func tooFew(right, prompts int) bool { return float64(right) < 0.8*float64(prompts) }

// liveTestCommand tests the skill through its agent. Model is empty for the agent's default.
func (sc *skillCheck) liveTestCommand(model string) string {
	args := []string{"test", "--skill", sc.Name, "--agent", sc.Agent}
	if model != "" {
		args = append(args, "--model", model)
	}
	return st(append(args, "--live")...)
}

// movePastOfflineTest gives another step to the findings that ask for an offline test, once this version has had one.
func (sc *skillCheck) movePastOfflineTest() {
	tests := sc.OfflineTests[sc.Key()]
	at := slices.IndexFunc(tests, func(t triggers.Record) bool { return t.Version == sc.Version && sc.Survey.Window.HasHappened(t.Time) })
	if at < 0 {
		return
	}
	score := tests[at].Score()
	for i := range sc.findings {
		f := &sc.findings[i]
		if f.Command != offlineTest(sc.Name) || f.Rule == fittingPrompts {
			continue
		}
		f.Evidence += fmt.Sprintf(" An offline test, which only compares words, picked it for %d of %d prompts.", score.Fired, score.ShouldFire)
		switch f.Command = ""; {
		case f.Score != nil: // the fix is to write a description
		case tooFew(score.Fired, score.ShouldFire):
			f.Fix = "Put the words of the prompts that it missed into the description."
		case slices.Contains(sc.TestsLive, sc.Agent):
			f.Fix, f.Command = "Test it through the real agent.", sc.liveTestCommand("")
		default:
			f.Fix = "Use the agent for a while."
		}
	}
}

// liveTest reports the newest test through the real agent. A pass counts only for the version that was tested.
func (sc *skillCheck) liveTest() (passed bool) {
	tests := slices.DeleteFunc(slices.Clone(sc.LiveTests[sc.Key()]), func(t LiveTest) bool { return !sc.Survey.Window.HasHappened(t.Time) })
	if len(tests) == 0 {
		return false
	}
	test := slices.MaxFunc(tests, func(a, b LiveTest) int { return a.Time.Compare(b.Time) })
	score, command := test.Score(), sc.liveTestCommand(test.Model)
	f := finding.Finding{
		Cause: evidence.PassedOver, Rule: liveTest, Severity: finding.Warning, Certain: true,
		Evidence: fmt.Sprintf("In a live test on %s the model chose it for %d of %d prompts that should fire it, and for %d of %d that should not.",
			day(test.Time), score.Fired, score.ShouldFire, score.FalseFires, score.ShouldNotFire),
	}
	switch {
	case tooFew(score.Fired, score.ShouldFire):
		f.Fix = fmt.Sprintf("Put the words of the prompts that it missed into the description. Then run `%s`.", command)
	case tooFew(score.ShouldNotFire-score.FalseFires, score.ShouldNotFire):
		f.Cause, f.Stage, f.Fix = evidence.Misfiring, finding.Chosen, fmt.Sprintf("Say in the description what it is not for. Then run `%s`.", command)
	case test.Version != sc.Version:
		return false
	default:
		f.Cause, f.Severity, f.Fix, passed = evidence.DidFire, finding.Info, "None needed.", true
	}
	configured := sc.data.Configured
	if !passed && (test.Version != sc.Version || configured.After(test.Time) && sc.Survey.Window.HasHappened(configured)) {
		f.BeforeEdit, f.Certain, f.Fix, f.Command = true, false, "Test it live again.", command
		f.Evidence += " Its file or a setting has changed since."
	}
	if sc.thorough || !passed {
		sc.add(f)
	}
	return passed
}
