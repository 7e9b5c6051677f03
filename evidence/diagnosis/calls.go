package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
)

const tryCommand = "Run that command yourself in the project: it may only have lacked an argument, a program or a file there."

// refusalFixes says what to do about a failed call.
var refusalFixes = map[evidence.Refusal]string{
	evidence.RefusedUnknown:           "Check that the skill is installed where that session looks. After adding or moving a skill, start a new session.",
	evidence.RefusedByRule:            "Remove the rule or hook that denies it, or allow the skill.",
	evidence.RefusedByUser:            "Approve it when asked. A non-interactive session cannot ask, so it needs a rule that allows the skill.",
	evidence.RefusedDisabled:          "Switch it on, or remove the instructions that tell the model to call it.",
	evidence.RefusedManual:            "Type its command at the very start of a prompt, or allow the model to call it.",
	evidence.RefusedNoTool:            "Allow that tool, or leave the task to an agent that has it. A subagent or a non-interactive session may lack it by default.",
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
	refusal := sc.FailedHere.Refusal
	if refusal == evidence.RefusedUnknown && sc.data.Traits.HidesManual && hasCause(sc.findings, evidence.ManualOnly) && last.After(sc.edited) {
		refusal = evidence.RefusedManual
	}
	fix := cmp.Or(refusalFixes[refusal], "Read the call's result in that log.")
	f := finding.Finding{
		Cause: evidence.CallFailed, Severity: finding.Warning, Certain: true, File: sc.FailedHere.Log, Fix: fix, Command: st("history", sc.Name),
		Evidence: fmt.Sprintf("%s failed, the last on %s: %s.", wording.Count(sc.FailedHere.Count, "call"), day(last), refusal.Reason()),
	}
	if !hasCause(sc.findings, evidence.Unexplained) {
		f.Evidence += sc.callError(&sc.FailedHere)
	}
	// A command fails the load whoever asks for it, and whatever other findings there are.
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
		// The other finding explains the failure. The call shows that the model wants the skill, so that finding matters more.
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

// inlineFix says what the user can do so that the agent runs the commands of the skill's body.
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

// QuotesError reports whether the agent's own words are worth reading for some failed calls: st knows no more of why they
// failed, or of which command in the skill's body did.
func QuotesError(calls *totals.UseTotals) bool {
	return calls.Count > 0 && (calls.Refusal == evidence.RefusedUnknown || calls.Refusal == evidence.RefusedOther || calls.Refusal.OfCommand())
}

// agentError is a sentence, with a space before it, that quotes the error of the last failed call. It is empty if that was not read.
func (ac *agentCase) agentError(calls *totals.UseTotals) string {
	text := ac.Errors[calls]
	if text == "" {
		return ""
	}
	return fmt.Sprintf(" %s said: “%s”", ac.data.Title, wording.Shorten(wording.OneLine(secret.Redact(text)), 400))
}

// callError is agentError for a name that the agent did not know, or for a command of the skill. Any other error may hold what a user's hook printed.
func (ac *agentCase) callError(calls *totals.UseTotals) string {
	if calls == nil || calls.Refusal != evidence.RefusedUnknown && !calls.Refusal.OfCommand() {
		return ""
	}
	return ac.agentError(calls)
}
