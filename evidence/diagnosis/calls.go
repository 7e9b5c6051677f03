package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
)

const tryCommand = "Run that command yourself in the project: it may only have lacked an argument, a program or a file there."

// refusalFixes says what to do about a failed call.
var refusalFixes = map[evidence.Refusal]string{
	evidence.RefusedUnknown:           "Check that the skill is installed where that session looks. After adding or moving a skill, start a new session.",
	evidence.RefusedByRule:            "Remove the rule that denies it, or allow the skill.",
	evidence.RefusedByUser:            "Approve it when asked. A non-interactive session cannot ask, so it needs a rule that allows the skill.",
	evidence.RefusedDisabled:          "Switch it on, or remove the instructions that tell the model to call it.",
	evidence.RefusedManual:            "Type its command at the very start of a prompt, or allow the model to call it.",
	evidence.RefusedNoTool:            "Allow that tool. A non-interactive session lacks it by default.",
	evidence.RefusedCommand:           tryCommand + " Otherwise correct it in the skill's body.",
	evidence.RefusedCommandUnapproved: "Add a permission rule that allows each !`command` in the skill's body.",
	evidence.RefusedCommandDenied:     "Remove the rule that denies that !`command`, or do without the skill.",
	evidence.RefusedCommandUnchecked:  "Move that !`command` into a script.",
}

// failedCalls reports the calls that were refused. They are no fault if the model has loaded the skill since.
func (sc *skillCheck) failedCalls() {
	for _, call := range sc.Health.UnknownCalls {
		if sc.thorough && call.Agent == sc.Agent && slices.Contains(call.Candidates, sc.Name) {
			sc.add(sc.ambiguousCall(call))
		}
	}
	if sc.FailedHere.Count == 0 {
		return
	}
	last, loadedSince := sc.FailedHere.Last.Time(), sc.FiredHere.LastByModel > sc.FailedHere.Last
	fix := cmp.Or(refusalFixes[sc.FailedHere.Refusal], "Read the call's result in that log.")
	f := finding.Finding{
		Cause: evidence.CallFailed, Severity: finding.Warning, Certain: true, File: sc.FailedHere.Log, Fix: fix, Command: st("history", sc.Name),
		Evidence: fmt.Sprintf("%s failed, the last on %s: %s.", wording.Count(sc.FailedHere.Count, "call"), day(last), sc.FailedHere.Refusal.Reason()),
	}
	if !hasCause(sc.findings, evidence.Unexplained) {
		f.Evidence += sc.callError(&sc.FailedHere)
	}
	// A command fails the load whoever asks for it, and whatever else stands in the model's way.
	inline := sc.FailedHere.Refusal.OfCommand()
	if inline {
		f.Rule, f.Fix, f.Command = string(sc.FailedHere.Refusal), sc.inlineFix(f.Fix), ""
		f.Evidence += sc.inlineCommands()
	}
	switch obstacle := slices.IndexFunc(sc.findings, func(f finding.Finding) bool { return f.Breaks && f.Certain && f.Stage != finding.Followed }); {
	case loadedSince:
		f.Severity, f.Evidence = finding.Info, f.Evidence+" The model has loaded it since."
	case inline && sc.FiredHere.Last > sc.FailedHere.Last:
		f.Severity, f.Evidence = finding.Info, f.Evidence+" It has loaded since."
	case obstacle >= 0 && !inline:
		// The call is a symptom, and shows that the model wants what is kept from it.
		f.Severity, f.Fix = finding.Info, "None of its own: the call failed because "+sc.findings[obstacle].Cause.Reason()+"."
		if sc.findings[obstacle].Severity == finding.Info && sc.findings[obstacle].Rule != ownCondition && sc.Survey.Window.Contains(last) {
			sc.findings[obstacle].Severity = finding.Warning
		}
	case last.Before(sc.changed):
		f.BeforeEdit, f.BeforeSetting, f.Evidence = true, sc.settingChangedLast(), fmt.Sprintf("%s That was before %s.", f.Evidence, sc.lastChange())
	default:
		f.Breaks = true
	}
	if !sc.Survey.Window.Contains(last) {
		f.Severity, f.Breaks = finding.Info, false
	}
	sc.add(f)
}

// inlineCommands is a sentence, with a space before it, that names the commands which may have failed. It is empty if the agent's error is quoted.
func (sc *skillCheck) inlineCommands() string {
	if commands := sc.formatInline("`%s`"); commands != "" && sc.Errors[&sc.FailedHere] == "" {
		return " Its body runs " + commands + "."
	}
	return ""
}

// inlineFix says how to get the commands of the skill's body past the agent, as far as the user can.
func (sc *skillCheck) inlineFix(general string) string {
	how, refusal := sc.data.Traits.Syntax.Inline, sc.FailedHere.Refusal
	if how == nil || refusal == evidence.RefusedCommandDenied {
		return general
	}
	switch rules := sc.formatInline(how.Rule); {
	case refusal == evidence.RefusedCommandUnapproved && rules != "" && sc.Editable():
		return fmt.Sprintf("If you trust its commands, allow them under %s in its frontmatter: %s", how.Key, rules)
	case refusal == evidence.RefusedCommandUnapproved && rules != "":
		return fmt.Sprintf("If you trust its commands, allow them under %s in your settings: %s", how.Setting, rules)
	case !sc.Editable() && refusal == evidence.RefusedCommand:
		return tryCommand + " Otherwise tell the skill's author."
	case !sc.Editable():
		return askAuthor
	case refusal == evidence.RefusedCommandUnchecked:
		return fmt.Sprintf("Move that !`command` into a script, run the script there, and allow it under %s in the frontmatter: %s", how.Key, fmt.Sprintf(how.Rule, "SCRIPT"))
	}
	return general
}

// formatInline lists the commands that the skill runs as it loads, each in a format such as that of a permission rule.
func (sc *skillCheck) formatInline(format string) string {
	if sc.document == nil {
		return ""
	}
	var rules []string
	for _, c := range sc.document.Commands {
		start := c.Start
		for _, file := range sc.document.Files {
			if file.Root != "" && file.Found != "" && !sc.Editable() {
				start = strings.ReplaceAll(start, file.Root+"/"+file.Path, file.Found) // settings have no placeholders
			}
		}
		if rule := fmt.Sprintf(format, start); c.Kind == skilldoc.Inline && start != "" && !slices.Contains(rules, rule) {
			rules = append(rules, rule)
		}
	}
	return strings.Join(rules, ", ")
}

// ambiguousCall reports calls to a short name that several skills answer to.
func (ac *agentCase) ambiguousCall(call health.UnknownCall) finding.Finding {
	f := finding.Finding{
		Cause: evidence.CallFailed, Rule: "ambiguous-name", Severity: finding.Warning, Certain: true, File: call.Calls.Log,
		Evidence: fmt.Sprintf("%s to %s failed, the last on %s. That name could mean %s, so the agent loads none of them.",
			wording.Count(call.Count, "call"), call.Name, day(call.Last), strings.Join(call.Candidates, " or ")),
		Fix: "Use the full name wherever the short one is written, or keep only one of those skills.",
	}
	if !ac.Survey.Window.Contains(call.Last) {
		f.Severity = finding.Info
	}
	return f
}

// unknownCall reports calls to a name that no one skill has.
func (ac *agentCase) unknownCall(call health.UnknownCall) finding.Finding {
	if len(call.Candidates) > 0 {
		return ac.ambiguousCall(call).Of(&evidence.Skill{Agent: call.Agent, Name: call.Name})
	}
	f := finding.Finding{
		Cause: evidence.CallFailed, Rule: "unknown-skill", Severity: finding.Warning, Certain: true, Breaks: true,
		Evidence: fmt.Sprintf("%s to this name failed, the last on %s, and %s has no such skill.", wording.Count(call.Count, "call"), day(call.Last), ac.data.Title) + ac.callError(call.Calls),
		Fix:      "Install the skill, or correct the instructions that name it.",
	}
	names := make([]string, len(ac.rows))
	for i, v := range ac.rows {
		names[i] = v.Name
	}
	if nearest := wording.Nearest(call.Name, names); nearest != "" {
		f.Fix = fmt.Sprintf("If %s was meant, correct the instructions that name it.", nearest)
	}
	return f.Of(&evidence.Skill{Agent: call.Agent, Name: call.Name})
}

// staleness reports a session that loaded another copy than the one that is installed.
func (sc *skillCheck) staleness() {
	if last := &sc.FiredFromFile; sc.Source == evidence.SourcePlugin && last.Count > 0 && last.Path != sc.Path && last.Path != sc.RealPath {
		sc.stalePlugin(last)
	}
	sc.staleSubagentCopy()
}

func (sc *skillCheck) stalePlugin(last *totals.UseTotals) {
	f := finding.Finding{
		Cause: evidence.StaleCopy, Severity: finding.Warning, Certain: true, File: last.Log,
		Evidence: fmt.Sprintf("Its last fire, on %s, loaded %s, while the installed copy is %s.", day(last.Last.Time()), filepath.Dir(last.Path), filepath.Dir(sc.Path)),
		Fix:      "Start a new session. If that loads the old copy too, remove the plugin and install it again.",
	}
	switch {
	case last.Last.Time().After(cmp.Or(sc.Installed, sc.edited)):
	case sc.Installed.IsZero():
		f.Severity, f.Certain, f.BeforeEdit = finding.Info, false, true
		f.Evidence += " That was before the edit or update of " + day(sc.edited) + "."
	default:
		return // it loaded what was installed then
	}
	sc.add(f)
}

// staleSubagentCopy finds a session in which the main thread and a subagent read different files for one name.
func (sc *skillCheck) staleSubagentCopy() {
	for _, other := range sc.byName[sc.Name] {
		if other == sc.SkillHealth || other.Version == sc.Version {
			continue
		}
		sessions := map[string]*evidence.Activation{}
		for _, a := range other.Activations {
			if a.Kind == evidence.Fire && !a.Log.Main() && a.Path != "" && !a.Log.Imported() {
				sessions[a.Log.Session] = a
			}
		}
		for _, own := range slices.Backward(sc.Activations) {
			if a := sessions[own.Log.Session]; a != nil && own.Kind == evidence.Fire && own.Log.Main() && own.Path != a.Path {
				sc.add(finding.Finding{
					Cause: evidence.StaleCopy, Rule: "two-copies", Severity: finding.Warning, Certain: other.Version != "", File: a.Log.Key,
					Evidence: fmt.Sprintf("On %s a session loaded this file, while its subagent loaded another copy, %s.", day(a.Time), a.Path),
					Fix:      "Keep one copy, or make the other a link to it.",
				})
				return
			}
		}
	}
}
