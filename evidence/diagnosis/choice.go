package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
)

// minSessionsListed is how many sessions must have described a skill before its silence means anything.
const minSessionsListed = 3

// sessionsListed counts the sessions in which the model was shown as much of the skill as of any, or should have been.
func (e *skillCheck) sessionsListed() int {
	if universal(&e.Skill) != nil {
		return e.SessionsListed + e.SessionsUnrecorded
	}
	return e.SessionsListed - e.SessionsNameOnly + e.SessionsUnrecorded
}

// choice says whether the skill was chosen, and if not, whether it had a chance.
func (e *skillCheck) choice() {
	if e.Status == health.StatusOrphan {
		return
	}
	used := e.Fires+e.Preloads+e.FiresUnlogged > 0
	if used && e.thorough {
		e.add(e.didFire())
	}
	unknown := e.Status == health.StatusUnknown
	if unknown && e.thorough {
		e.add(finding.Finding{
			Cause: evidence.NoEvidence, Rule: useUnknown, Severity: finding.Info, Certain: true, Command: st("doctor"),
			Evidence: "Whether it is in use is unknown. " + e.UnknownBecause,
			Fix:      "Keep the skill. If the agent has changed the format of its logs, a newer st reads them again.",
		})
	}
	if e.Status == health.StatusMisfiring {
		e.add(finding.Finding{
			Cause: evidence.Misfiring, Severity: finding.Warning, Command: st("test", "--skill", e.Name),
			Evidence: fmt.Sprintf("In the last %s the model loaded it and then wrote fewer than 2 messages under it on average. It may fire on the wrong prompts, or simply be quick.", wording.Count(e.Survey.Window.Days, "day")),
			Fix:      "If it fires where it should not, narrow the description and say what it is not for.",
		})
	}
	led := e.promptHints()
	if e.broken(finding.Chosen) || !e.Loads() {
		return
	}
	if e.Source != evidence.SourceBundled && e.Entry != "" && universal(&e.Skill) == nil {
		e.wording()
	}
	switch {
	case used || unknown || led || e.FailedCalls > 0 || !e.thorough:
	case e.sessionsListed() >= minSessionsListed:
		e.add(e.passedOver())
	default:
		e.add(e.noEvidence())
	}
}

func (e *skillCheck) promptHints() (found bool) {
	for _, lead := range e.PromptHints {
		if lead.Skill == e.SkillHealth {
			found = true
			e.add(finding.Finding{
				Cause: evidence.PassedOver, Severity: finding.Warning, Evidence: lead.Evidence,
				Fix:     cmp.Or(lead.Fix, "Put the words of those prompts into the description, and test it."),
				Command: cmp.Or(lead.Command, st("test", "--skill", e.Name)),
			})
		}
	}
	return found
}

// wording looks for what in a description may keep the model from choosing it. One that
// the model does choose is good enough, whatever a formula says.
func (e *skillCheck) wording() {
	picked := e.picked() || e.Status == health.StatusUnknown && !e.thorough
	if picked && e.thorough && !slices.ContainsFunc(e.rows, func(v *health.SkillHealth) bool { return v != e.SkillHealth && v.Version == e.Version }) {
		return
	}
	if twin, ok := e.similar()[e.SkillHealth]; ok && (e.thorough || shouldGo(e.SkillHealth, twin.other)) && (!picked || e.Version == twin.other.Version) {
		e.add(twin.finding(e.SkillHealth))
	}
	if picked || e.FailedCalls > 0 || e.document == nil || e.Folder() == "" || hasCause(e.findings, evidence.BadDescription) || !e.document.Fenced {
		return
	}
	hints := lint.TriggersInBody(e.document, e.Description)
	e.add(hints...)
	// Asked about one skill, a formula's opinion is no cause; it shapes the advice instead.
	if f, weak := lint.Weakness(&e.Skill); weak && !e.thorough && len(hints) == 0 {
		if field := e.document.Field("description"); field != nil {
			f.Line = field.Line
		}
		e.add(f)
	}
}

func (e *skillCheck) didFire() finding.Finding {
	subagents := e.Fired.InSubagent
	var ways []string
	for _, way := range []struct {
		n    int
		text string
	}{
		{e.FiresByModel, "chosen by the model %s"}, {e.FiresByUser, "typed by the user %s"}, {e.Preloads, "preloaded into a subagent %s"},
		{e.FiresUnlogged, "counted by the agent %s beyond its logs"},
	} {
		if way.n > 0 {
			ways = append(ways, fmt.Sprintf(way.text, times(way.n)))
		}
	}
	f := finding.Finding{
		Cause: evidence.DidFire, Severity: finding.Info, Certain: true, Fix: "None needed.", Command: st("history", e.Name),
		Evidence: fmt.Sprintf("It was %s, last on %s.", wording.List(ways), day(e.LastSeen)),
	}
	if subagents > 0 {
		f.Evidence += fmt.Sprintf(" It fired %s in a subagent.", times(subagents))
	}
	if e.Status == health.StatusDormant && e.LastSeen.Before(e.coverage.Since) {
		f.Evidence += " " + e.evidenceSince()
	}
	switch {
	case e.broken(finding.Chosen):
		f.Fix = "None for these uses; the other findings say what stands in the model's way now."
	case e.Status == health.StatusUnknown:
	case e.FiresByModel == 0 && e.FiresByUser > 0:
		f.Fix, f.Command = "If the model should also pick it by itself, test its description.", st("test", "--skill", e.Name)
	case e.Status == health.StatusDormant:
		f.Fix = fmt.Sprintf("It has been idle for %s. Switch it off if you no longer need it.", wording.Count(e.DaysIdle, "day"))
	}
	return f
}

func (e *skillCheck) passedOver() finding.Finding {
	sessions := wording.Count(e.sessionsListed(), "session")
	if e.SessionsUnrecorded > 0 {
		sessions = "about " + sessions
	}
	f := finding.Finding{
		Cause: evidence.PassedOver, Severity: finding.Info, Command: st("test", "--skill", e.Name),
		Evidence: fmt.Sprintf("It was on offer in %s and chosen in none. No prompt may have called for it. %s", sessions, e.evidenceSince()),
		Fix:      "Test the description against prompts that should fire it.",
	}
	if universal(&e.Skill) != nil {
		f.Fix = "Test whether its name is enough to get it chosen."
	} else if weak, ok := lint.Weakness(&e.Skill); ok {
		f.Evidence, f.Fix, f.Score = f.Evidence+" "+weak.Evidence, weak.Fix, weak.Score
	}
	if latest := e.coverage.Index.Latest.Time; latest != 0 && latest.Time().Before(e.edited) && !e.shownAsItIs() {
		f.BeforeEdit, f.Evidence = true, fmt.Sprintf("From before the edit of %s: %s", day(e.edited), f.Evidence)
	}
	return f
}

func (e *skillCheck) noEvidence() finding.Finding {
	f := finding.Finding{
		Cause: evidence.NoEvidence, Severity: finding.Info, Certain: true, Command: st("test", "--skill", e.Name),
		Fix: "Use the agent for a while, or test the description now.",
	}
	switch {
	case e.coverage.Sessions == 0:
		f.Evidence = fmt.Sprintf("No session of %s under %s is on record, so nothing shows whether it fires.", e.data.Title, e.data.Home)
	case e.sessionsListed() > 0:
		f.Evidence = fmt.Sprintf("It was on offer in only %s, too few to say. %s", wording.Count(e.sessionsListed(), "session"), e.evidenceSince())
	default:
		f.Evidence = fmt.Sprintf("No session on record described it to the model, so it has had no fair chance. %s", e.evidenceSince())
	}
	if n := len(e.coverage.NotUnderstood); n > 0 {
		f.Evidence += fmt.Sprintf(" Fires may be missing: st did not understand %s.", wording.Count(n, "log"))
	}
	if weak, ok := lint.Weakness(&e.Skill); ok && e.Folder() != "" && universal(&e.Skill) == nil {
		f.Fix, f.Score = f.Fix+" "+weak.Evidence, weak.Score
	}
	return f
}

// evidenceSince says how far back the evidence goes.
func (w *agentCase) evidenceSince() string {
	text := fmt.Sprintf("The record starts on %s", day(w.coverage.Since))
	if days := w.data.RetentionDays; days > 0 {
		return fmt.Sprintf("%s; %s deletes logs after %s, so earlier use would not show.", text, w.data.Title, wording.Count(days, "day"))
	}
	return text + "."
}

// dormantCost reports a skill that is paid for and, given time and chances, not used.
func (e *skillCheck) dormantCost() {
	window := e.Survey.Window
	if !e.Status.Idle() || e.AlwaysTokens == 0 || e.DaysIdle < window.Days || e.MayBeInUse() || e.KeepBecause != "" || e.Source == evidence.SourceBundled ||
		e.sessionsListed() < minSessionsListed && e.Status == health.StatusNeverFired || 2*e.sessionsListed() < e.SessionsListed+e.SessionsUnrecorded || !e.coverage.Index.Active(window) ||
		slices.ContainsFunc(e.findings, func(f finding.Finding) bool {
			return f.Severity == finding.Error || (f.Cause == evidence.CallFailed || f.Cause == evidence.PassedOver) && f.Severity != finding.Info
		}) {
		return
	}
	idle := fmt.Sprintf("It was last used %s ago", wording.Count(e.DaysIdle, "day"))
	if e.Status == health.StatusNeverFired {
		idle = fmt.Sprintf("It has not fired in %s over %s", wording.Count(e.sessionsListed(), "session"), wording.Count(e.DaysIdle, "day"))
	}
	f := finding.Finding{
		Cause: evidence.DormantCost, Severity: finding.Warning, Certain: true, Saves: e.AlwaysTokens, Command: st("off", e.Name, "--agent", e.Agent),
		Evidence: fmt.Sprintf("%s, and costs %s in every session.", idle, wording.Count(e.AlwaysTokens, "token")),
		Fix:      "Switch it off; `st on` brings it back.",
	}
	if e.Project != "" && e.Project != e.Survey.Project {
		f.Saves, f.Evidence = 0, strings.TrimSuffix(f.Evidence, ".")+" in "+e.Project+"."
	}
	if e.data.Traits.WholePlugins && e.usedPlugins[e.Plugin] {
		f.Rule, f.Severity, f.Saves, f.Command = tiedToPlugin, finding.Info, 0, ""
		f.Fix = fmt.Sprintf("Only the whole plugin %s can be switched off, and other skills of it may be in use. Copy those out first, or keep it.", e.Plugin)
	}
	e.add(f)
}

// useUnknown is the rule for a skill whose status is unknown.
const useUnknown = "use-unknown"

// tiedToPlugin is the rule for an unused skill that has no switch of its own.
const tiedToPlugin = "tied-to-plugin"
