package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
)

// refusal words why calls failed, and what to do about it.
func refusal(r evidence.Refusal) (what, fix string) {
	switch r {
	case evidence.RefusedUnknown:
		return "the session knew no skill of that name", "Check that the skill is in reach of that session; a new or moved one may need a new session."
	case evidence.RefusedByRule:
		return "a permission rule denied it", "Remove the rule that denies it, or allow the skill."
	case evidence.RefusedByUser:
		return "it needed approval and got none", "Approve it when asked. A headless run cannot ask, and needs a rule that allows the skill."
	case evidence.RefusedDisabled:
		return "the skill was switched off", "Switch it on, or remove what tells the model to call it."
	case evidence.RefusedManual:
		return "only the user may call the skill", "Type its command at the very start of a prompt, or let the model call it."
	case evidence.RefusedNoTool:
		return "the tool that loads skills was withheld", "Allow that tool; a headless run lacks it by default."
	case evidence.RefusedCommand:
		return "a shell command that the skill runs as it loads failed", "Run each !`command` of its body in the project, and mend the one that fails."
	default:
		return "the call returned an error", "Read the call's result in that log."
	}
}

// failedCalls reports the calls that were refused. One that a later fire has overtaken is history.
func (e *skillCheck) failedCalls() {
	if e.FailedCalls == 0 {
		return
	}
	last, overtaken := e.Failed.Last.Time(), e.Fired.LastByModel > e.Failed.Last
	what, fix := refusal(e.Failed.Refusal)
	f := finding.Finding{
		Cause: evidence.CallFailed, Severity: finding.Warning, Certain: true, File: e.Failed.Log, Fix: fix, Command: st("history", e.Name),
		Evidence: fmt.Sprintf("%s failed, the last on %s: %s.", wording.Count(e.FailedCalls, "call"), day(last), what),
	}
	switch obstacle := slices.IndexFunc(e.findings, func(f finding.Finding) bool { return f.Breaks && f.Certain }); {
	case overtaken:
		f.Severity, f.Evidence = finding.Info, f.Evidence+" The model has loaded it since."
	case obstacle >= 0:
		// The call is a symptom, and shows that the model wants what is kept from it.
		f.Severity, f.Fix = finding.Info, "None of its own: it follows from "+string(e.findings[obstacle].Cause)+"."
		if e.findings[obstacle].Severity == finding.Info && e.Survey.Window.Contains(last) {
			e.findings[obstacle].Severity = finding.Warning
		}
	case last.Before(e.changed):
		f.BeforeEdit, f.Evidence = true, fmt.Sprintf("%s Its file or a setting has changed since, on %s.", f.Evidence, day(e.changed))
	default:
		f.Breaks = true
	}
	if !e.Survey.Window.Contains(last) {
		f.Severity, f.Breaks = finding.Info, false
	}
	e.add(f)
}

// unknownCall reports calls to a name that no skill has.
func (w *agentCase) unknownCall(call health.UnknownCall) finding.Finding {
	f := finding.Finding{
		Cause: evidence.CallFailed, Rule: "unknown-skill", Severity: finding.Warning, Certain: true, Breaks: true,
		Evidence: fmt.Sprintf("%s to this name failed, the last on %s, and %s has no such skill.", wording.Count(call.Count, "call"), day(call.Last), w.data.Title),
		Fix:      "Install the skill, or correct the instructions that name it.",
	}
	names := make([]string, len(w.rows))
	for i, v := range w.rows {
		names[i] = v.Name
	}
	if nearest := wording.Nearest(call.Name, names); nearest != "" {
		f.Fix = fmt.Sprintf("If %s was meant, correct the instructions that name it.", nearest)
	}
	return f.Of(&evidence.Skill{Agent: call.Agent, Name: call.Name})
}

// staleness reports a session that loaded another copy than the one that is installed.
func (e *skillCheck) staleness() {
	if last := &e.FiredFromFile; e.Source == evidence.SourcePlugin && last.Count > 0 && last.Path != e.Path && last.Path != e.RealPath {
		e.stalePlugin(last)
	}
	e.staleSubagentCopy()
}

func (e *skillCheck) stalePlugin(last *totals.UseTotals) {
	f := finding.Finding{
		Cause: evidence.StaleCopy, Severity: finding.Warning, Certain: true, File: last.Log,
		Evidence: fmt.Sprintf("Its last fire, on %s, loaded %s, while the installed copy is %s.", day(last.Last.Time()), filepath.Dir(last.Path), filepath.Dir(e.Path)),
		Fix:      "Start a new session. If that loads the old copy too, remove the plugin and install it again.",
	}
	switch {
	case last.Last.Time().After(cmp.Or(e.Installed, e.edited)):
	case e.Installed.IsZero():
		f.Severity, f.Certain, f.BeforeEdit = finding.Info, false, true
		f.Evidence += " That was before the edit or update of " + day(e.edited) + "."
	default:
		return // it loaded what was installed then
	}
	e.add(f)
}

// staleSubagentCopy finds a session in which the main thread and a subagent read different files for one name.
func (e *skillCheck) staleSubagentCopy() {
	for _, other := range e.byName[e.Name] {
		if other == e.SkillHealth || other.Version == e.Version {
			continue
		}
		sessions := map[string]*evidence.Activation{}
		for _, a := range other.Activations {
			if a.Kind == evidence.Fire && !a.Log.Main() && a.Path != "" {
				sessions[a.Log.Session] = a
			}
		}
		for _, own := range slices.Backward(e.Activations) {
			if a := sessions[own.Log.Session]; a != nil && own.Kind == evidence.Fire && own.Log.Main() && own.Path != a.Path {
				e.add(finding.Finding{
					Cause: evidence.StaleCopy, Rule: "two-copies", Severity: finding.Warning, Certain: other.Version != "", File: a.Log.Key,
					Evidence: fmt.Sprintf("On %s a session loaded this file, while its subagent loaded another copy, %s.", day(a.Time), a.Path),
					Fix:      "Keep one copy, or make the other a link to it.",
				})
				return
			}
		}
	}
}
