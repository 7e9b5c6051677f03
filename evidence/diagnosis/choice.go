package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
)

// minSessionsListed is how many sessions must have described a skill before its silence means anything.
const minSessionsListed = 3

// sessionsListed counts the sessions that described the skill to the model, or should have. Where an
// agent lists only names, the name is enough.
func (sc *skillCheck) sessionsListed() int {
	if sc.UniversalObstacle() != nil {
		return sc.SessionsListed + sc.SessionsUnrecorded
	}
	return sc.SessionsListed - sc.SessionsNameOnly + sc.SessionsUnrecorded
}

// choice says whether the skill was chosen, and if not, whether it had a chance.
func (sc *skillCheck) choice() {
	if sc.Status == health.StatusOrphan {
		return
	}
	defer sc.kept()
	used := sc.Fires+sc.Preloads+sc.FiresUnlogged > 0
	if used && sc.thorough {
		sc.add(sc.didFire())
	}
	unknown := sc.Status == health.StatusUnknown
	if unknown && sc.thorough {
		f := finding.Finding{
			Cause: evidence.NoEvidence, Rule: useUnknown, Severity: finding.Info, Certain: true, Command: st("doctor"),
			Evidence: "Whether it is in use is unknown. " + sc.UnknownBecause,
			Fix:      "Keep the skill. If the agent has changed the format of its logs, a newer st reads them again.",
		}
		if sc.Inferred {
			f.Fix, f.Command = "None needed. Type /"+sc.Name+" there to see whether it loads.", ""
		}
		sc.add(f)
	}
	if sc.Status == health.StatusMisfiring && !hasCause(sc.findings, evidence.ModelRefused) {
		sc.add(finding.Finding{
			Cause: evidence.Misfiring, Severity: finding.Warning, Command: offlineTest(sc.Name),
			Evidence: fmt.Sprintf("In the last %s the model wrote fewer than 2 messages, on average, after loading it. Either it fires on the wrong prompts, or its task is very short.", wording.Count(sc.Survey.Window.Days, "day")),
			Fix:      "If it fires where it should not, narrow the description and say what it is not for.",
		})
	}
	passed := sc.liveTest()
	hinted := sc.promptHints(passed) || slices.ContainsFunc(sc.findings, func(f finding.Finding) bool { return f.Rule == liveTest })
	if sc.broken(finding.Chosen) || !sc.Loads() {
		return
	}
	// Advice on a description weighs how seldom it was chosen, which inferred fires cannot tell.
	if sc.Source != evidence.SourceBundled && sc.Entry != "" && sc.UniversalObstacle() == nil && !sc.Inferred {
		sc.description()
	}
	switch {
	case used || unknown || hinted || sc.FailedCalls > 0 || !sc.thorough:
	case sc.sessionsListed() >= minSessionsListed:
		sc.add(sc.passedOver())
	default:
		sc.add(sc.noEvidence())
	}
}

// promptHints reports the prompts that matched. Past ones are only history once the file has changed, or a live test has passed.
func (sc *skillCheck) promptHints(passedLive bool) (found bool) {
	for _, hint := range sc.PromptHints {
		if hint.Skill != sc.SkillHealth || sc.Inferred {
			continue
		}
		f := finding.Finding{
			Cause: evidence.PassedOver, Rule: fittingPrompts, Severity: finding.Warning, Evidence: hint.Evidence, Command: hint.Command,
			Fix: cmp.Or(hint.Fix, "Put the words of those prompts into the description, and test it."),
		}
		if !hint.Last.IsZero() && (passedLive || hint.Last.Before(sc.edited)) {
			f.Severity, f.BeforeEdit = finding.Info, hint.Last.Before(sc.edited)
			f.Fix = fmt.Sprintf("To see whether it would still miss them, run `%s`.", st("test", "--skill", sc.Name, "--missed", "--live"))
		}
		sc.add(f)
		found = true
	}
	return found
}

// description looks for what in a description may keep the model from choosing it. One that
// the model does choose is good enough, whatever a formula says.
func (sc *skillCheck) description() {
	picked := sc.picked() || sc.Status == health.StatusUnknown && !sc.thorough
	if picked && sc.thorough && !slices.ContainsFunc(sc.rows, func(v *health.SkillHealth) bool { return v != sc.SkillHealth && v.Version == sc.Version }) {
		return
	}
	if other := sc.similar(sc.SkillHealth); other != nil && (sc.thorough || shouldGo(sc.SkillHealth, other)) {
		sc.add(sameJob(sc.SkillHealth, other))
	}
	if picked || sc.FailedCalls > 0 || sc.document == nil || sc.Folder() == "" || hasCause(sc.findings, evidence.BadDescription) || !sc.document.Fenced {
		return
	}
	hints := lint.TriggersInBody(sc.document, sc.Description)
	sc.add(hints...)
	// A low score does not prove why a skill did not fire, so Why mentions it only in its advice.
	if f, weak := lint.Weakness(&sc.Skill); weak && !sc.thorough && len(hints) == 0 {
		if field := sc.document.Field("description"); field != nil {
			f.Line = field.Line
		}
		sc.add(f)
	}
}

func (sc *skillCheck) didFire() finding.Finding {
	var ways []string
	for _, way := range []struct {
		n    int
		text string
	}{
		{sc.FiresInferred, "read by the model %s, which st takes for use"}, {sc.FiresByModel - sc.FiresInferred, "chosen by the model %s"},
		{sc.FiresByUser, "called by you %s"}, {sc.Preloads, "preloaded by a subagent or a hook %s"},
		{sc.FiresUnlogged, "used %s more by the agent's own count, which no log shows"},
	} {
		if way.n > 0 {
			ways = append(ways, fmt.Sprintf(way.text, times(way.n)))
		}
	}
	f := finding.Finding{
		Cause: evidence.DidFire, Severity: finding.Info, Certain: true, Fix: "None needed.", Command: st("history", sc.Name),
		Evidence: fmt.Sprintf("It was %s, last on %s.", wording.List(ways), day(sc.LastSeen)),
	}
	if sc.FiresImported > 0 {
		f.Evidence += fmt.Sprintf(" It fired %s on other machines, and %s on this one.", times(sc.FiresImported), times(sc.FiredHere.Count))
	}
	if subagents := sc.Fired.InSubagent; subagents > 0 {
		f.Evidence += fmt.Sprintf(" It fired %s in a subagent.", times(subagents))
	}
	if sc.Status == health.StatusDormant && sc.LastSeen.Before(sc.coverage.Since) {
		f.Evidence += " " + sc.evidenceSince()
	}
	switch {
	case sc.broken(finding.Chosen):
		f.Fix = "None needed for these uses. The other findings say why the model cannot choose it now."
	case sc.Status == health.StatusUnknown, sc.Inferred:
	case sc.FiresByModel == 0 && sc.FiresByUser > 0:
		f.Fix, f.Command = "If the model should also pick it by itself, test its description.", offlineTest(sc.Name)
	case sc.Status == health.StatusDormant && (sc.MayBeInUse() || sc.uncountedUse() != ""):
		f.Fix = fmt.Sprintf("It has not been used here for %s, but may be in another agent. `%s` switches it off here alone.", wording.Count(sc.DaysIdle, "day"), st("off", sc.Name, "--agent", sc.Agent))
	case sc.Status == health.StatusDormant:
		f.Fix = fmt.Sprintf("It has not been used for %s. Switch it off if you no longer need it.", wording.Count(sc.DaysIdle, "day"))
	}
	return f
}

func (sc *skillCheck) passedOver() finding.Finding {
	sessions := wording.Count(sc.sessionsListed(), "session")
	if sc.SessionsUnrecorded > 0 {
		sessions = "about " + sessions
	}
	offered := "listed"
	if sc.SessionsNameOnly > 0 && sc.UniversalObstacle() == nil {
		offered = "listed with its description"
	}
	f := finding.Finding{
		Cause: evidence.PassedOver, Severity: finding.Info, Command: offlineTest(sc.Name),
		Evidence: fmt.Sprintf("It was %s in %s, and the model never chose it. Either none of your prompts needed it, or its description does not match them. %s", offered, sessions, sc.evidenceSince()+sc.uncountedUse()),
		Fix:      "Test the description against prompts that should fire it.",
	}
	if sc.UniversalObstacle() != nil {
		f.Fix = "Test whether its name is enough to get it chosen."
	} else if weak, ok := lint.Weakness(&sc.Skill); ok {
		f.Evidence, f.Fix, f.Score, f.Command = f.Evidence+" "+weak.Evidence, weak.Fix, weak.Score, ""
	}
	if latest := sc.coverage.Index.Latest.Time; latest != 0 && latest.Time().Before(sc.edited) && !sc.shownAsItIs() {
		f.BeforeEdit, f.Evidence = true, fmt.Sprintf("From before the edit of %s: %s", day(sc.edited), f.Evidence)
	}
	return f
}

func (sc *skillCheck) noEvidence() finding.Finding {
	f := finding.Finding{
		Cause: evidence.NoEvidence, Severity: finding.Info, Certain: true, Command: offlineTest(sc.Name),
		Fix: "Use the agent for a while, or test the description now.",
	}
	switch {
	case sc.coverage.Sessions == 0:
		f.Evidence = fmt.Sprintf("No session of %s under %s is on record, so nothing shows whether it fires.", sc.data.Title, sc.data.Home)
	case sc.SessionsNameOnly > 0 && sc.UniversalObstacle() == nil:
		f.Evidence = fmt.Sprintf("The model got only its name in %d of %s, so it had little reason to choose it. %s", sc.SessionsNameOnly, wording.Count(sc.SessionsListed, "session"), sc.evidenceSince())
	case sc.sessionsListed() > 0:
		f.Evidence = fmt.Sprintf("It was listed in only %s, which is too few to judge by. %s", wording.Count(sc.sessionsListed(), "session"), sc.evidenceSince())
	default:
		f.Evidence = fmt.Sprintf("No session on record showed its description to the model, so nothing shows whether the model would choose it. %s", sc.evidenceSince())
	}
	if n := len(sc.coverage.NotUnderstood); n > 0 {
		f.Evidence += fmt.Sprintf(" Fires may be missing: st did not understand %s.", wording.Count(n, "log"))
	}
	if weak, ok := lint.Weakness(&sc.Skill); ok && sc.Folder() != "" && sc.UniversalObstacle() == nil {
		f.Fix, f.Score = f.Fix+" "+weak.Evidence, weak.Score
	}
	return f
}

// evidenceSince says how far back the evidence goes.
func (ac *agentCase) evidenceSince() string {
	text := fmt.Sprintf("The evidence starts on %s", day(ac.coverage.Since))
	if days := ac.data.RetentionDays; days > 0 {
		return fmt.Sprintf("%s; %s deletes logs after %s, so earlier use would not show.", text, ac.data.Title, wording.Count(days, "day"))
	}
	return text + "."
}
