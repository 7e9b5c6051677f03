package diagnosis

import (
	"fmt"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
)

// unexplained completes the finding for a skill that a listing lacks, though no rule keeps it out.
func (sc *skillCheck) unexplained(f finding.Finding, lacks string) finding.Finding {
	f.Cause, f.Certain, f.Severity = evidence.Unexplained, false, finding.Info
	if dir := sc.shown.Log.Dir; dir != sc.Survey.Dir && dir != "" {
		lacks += fmt.Sprintf(" That session started in %s.", dir)
	}
	f.Evidence = lacks + " st does not know why: none of its rules keeps the skill out."
	if quote := sc.agentError(&sc.FailedHere); quote != "" {
		f.Severity, f.Evidence = finding.Warning, f.Evidence+quote
	}
	if sc.data.Traits.Omits {
		f.Evidence += fmt.Sprintf(" %s can leave skills out when it is short of room.", sc.data.Title)
	}
	f.Command = sc.askCommand()
	f.Fix = fmt.Sprintf("Ask %s itself with `%s`. If the skill was moved here since, or a launch flag hid it, a new session lists it.", sc.data.Title, f.Command)
	return f
}

// askCommand is the agent's own command that says whether it has the skill.
func (sc *skillCheck) askCommand() string {
	if traits := sc.data.Traits; sc.Plugin != "" && traits.ListPlugins != "" {
		return traits.ListPlugins
	}
	return sc.data.Traits.ListSkills
}

// QuotesError reports whether the agent's own words are worth reading for some failed calls: st knows no more of why they
// failed, or of which command in the skill's body did.
func QuotesError(calls *totals.UseTotals) bool {
	return calls.Count > 0 && (calls.Refusal == evidence.RefusedUnknown || calls.Refusal == evidence.RefusedOther || calls.Refusal.OfCommand())
}

// agentError is a sentence, with a space before it, that quotes the error of the last failed call. It is empty if that was not read.
func (ac *agentCase) agentError(calls *totals.UseTotals) string {
	text := strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(ac.Errors[calls])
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

// knownFromRecord says where the record outranks st's own rules: they would keep the skill out, or know nothing of it.
func (sc *skillCheck) knownFromRecord() {
	f := finding.Finding{Cause: evidence.OnRecord, Stage: finding.Found, Severity: finding.Info, Certain: true, Fix: "None needed."}
	for _, o := range sc.Overruled {
		f.Evidence = fmt.Sprintf("The logs show that %s loads it, although st had predicted otherwise: %s", sc.data.Title, o.Evidence)
		sc.add(f)
	}
	if sc.Source == evidence.SourceUnknown && sc.Version == "" {
		f.Stage, f.Fix = finding.OnDisk, fmt.Sprintf("None needed. `%s` shows what %s has now.", sc.askCommand(), sc.data.Title)
		f.Evidence = "The newest listing has it, and st finds no file for it. It may come from a launch flag or a source that st does not know, or have been deleted since."
		sc.add(f)
	}
}
