package diagnosis

import (
	"fmt"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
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
	// A move keeps the file's date, so this is also what a user sees who has just followed advice to rename it.
	f.Fix = fmt.Sprintf("If you have moved or renamed it since, or a launch flag hid it, the next session lists it. Ask %s itself with `%s`.", sc.data.Title, f.Command)
	return f
}

// askCommand is the agent's own command that says whether it has the skill.
func (sc *skillCheck) askCommand() string {
	if traits := sc.data.Traits; sc.Plugin != "" && traits.ListPlugins != "" {
		return traits.ListPlugins
	}
	return sc.data.Traits.ListSkills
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
