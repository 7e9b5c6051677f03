package diagnosis

import (
	"fmt"
	"path"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// askAuthor is the fix for a fault in files that are not the user's to change.
const askAuthor = "Tell its author, or change it where it comes from. An update would undo a change to an installed copy."

// working reports what keeps a skill from working although it fires.
func (sc *skillCheck) working() {
	if sc.Source == evidence.SourceBundled {
		sc.namesakes()
		return
	}
	if sc.Path == "" {
		return
	}
	agent := lint.Agent{Agent: sc.Agent, Title: sc.data.Title, Traits: sc.data.Traits}
	sc.bareNameLost()
	var faults []finding.Finding
	// A plugin's command has a prefix, and a skill with a reserved name loads only if the record says so.
	if sc.Source != evidence.SourcePlugin && !slices.Contains(agent.Traits.BuiltIns.Reserved, sc.Name) {
		faults = lint.NameClash(agent, sc.Name, sc.Path)
	}
	if d := sc.document; d != nil && (sc.thorough || sc.FiresInWindow+sc.FailedHere.Recent > 0) {
		reader := lint.Reader{Agent: agent, InPlugin: sc.Source == evidence.SourcePlugin || sc.Plugin != ""}
		faults = slices.Concat(faults, sc.refusedModel(), sc.scripts(), lint.ForeignSyntax(d, []lint.Reader{reader}, sc.Known))
	}
	for _, f := range faults {
		if !sc.Editable() && f.Cause != evidence.MissingProgram {
			f.Fix, f.Command = askAuthor, ""
		}
		sc.add(f)
	}
}

// bareNameLost reports a plugin's skill whose name without the prefix is one of the agent's own.
func (sc *skillCheck) bareNameLost() {
	bare, own := evidence.BareName(sc.Name), sc.data.Traits.BuiltIns
	// Where another skill has taken the name, that is the finding.
	if bare == sc.Name || !slices.Contains(sc.Aliases, bare) || slices.ContainsFunc(sc.findings, func(f finding.Finding) bool { return f.Rule == aliasTaken }) {
		return
	}
	kind := "bundled skill"
	if slices.Contains(own.Commands, bare) {
		kind = "built-in command"
	} else if !slices.Contains(own.Skills, bare) && !slices.ContainsFunc(sc.byName[bare], func(v *health.SkillHealth) bool { return v.Source == evidence.SourceBundled }) {
		return
	}
	sc.add(finding.Finding{
		Cause: evidence.NameClash, Rule: aliasTaken, Severity: finding.Info, Certain: true, Fix: "Call it by its full name.",
		Evidence: fmt.Sprintf("The short name %s means a %s of %s. This one loads only as %s.", bare, kind, sc.data.Title, sc.Name),
	})
}

// namesakes points from a bundled skill to the plugins' skills that a person may have meant by its name.
func (sc *skillCheck) namesakes() {
	if !sc.thorough {
		return
	}
	for _, v := range sc.rows {
		if v.Source == evidence.SourcePlugin && v.Name != sc.Name && evidence.BareName(v.Name) == sc.Name {
			sc.add(finding.Finding{
				Cause: evidence.NameClash, Rule: aliasTaken, Severity: finding.Info, Certain: true, File: v.Path,
				Evidence: fmt.Sprintf("This is the skill that ships with %s. The plugin %s has another, %s.", sc.data.Title, v.Plugin, v.Name),
				Fix:      fmt.Sprintf("If you mean that one, run `%s`.", st("why", v.Name)),
			})
		}
	}
}

// refusedModel reports that the API refused, after the last fire, the model which the skill asks for.
func (sc *skillCheck) refusedModel() []finding.Finding {
	field := sc.document.Field("model")
	if sc.FiredHere.Refusal != evidence.RefusedModel || field == nil || field.Text == "" || field.Text == "inherit" {
		return nil
	}
	return []finding.Finding{sc.ofLastFire(finding.Finding{
		Cause: evidence.ModelRefused, Fix: "Remove `model` from its frontmatter, or name a model that your account has.",
		Evidence: fmt.Sprintf("the API refused the request because of its model. The skill asks for %s.", wording.Excerpt(field.Text, 80)),
	})}
}

// ofLastFire completes a finding on what the log shows after the last fire.
func (sc *skillCheck) ofLastFire(f finding.Finding) finding.Finding {
	last := sc.FiredHere.Last.Time()
	f.Evidence = fmt.Sprintf("After its last fire, on %s, %s", day(last), f.Evidence)
	f.Severity, f.Certain, f.Breaks, f.File = finding.Warning, true, true, sc.FiredHere.Log
	if last.Before(sc.edited) {
		f.BeforeEdit, f.Breaks, f.Evidence = true, false, fmt.Sprintf("%s Its file has changed since, on %s.", f.Evidence, day(sc.edited))
	}
	if !sc.Survey.Window.Contains(last) {
		f.Severity, f.Breaks = finding.Info, false
	}
	return f
}

// scripts joins what the files show of the skill's scripts with what the log does.
func (sc *skillCheck) scripts() []finding.Finding {
	d := sc.document
	findings := lint.Scripts(d, sc.Known)
	named := map[string]bool{}
	for _, fault := range sc.RunFaults[sc.SkillHealth] {
		named[fault.Name] = true
		f := sc.runFinding(fault)
		// The log either confirms a finding from the files, or shows a script that the body has no command for.
		if i := slices.IndexFunc(findings, func(static finding.Finding) bool { return f.Line > 0 && static.Rule == f.Rule && static.Line == f.Line }); i >= 0 {
			findings[i].Severity, findings[i].Certain, findings[i].Breaks = finding.Warning, true, true
			findings[i].Evidence += fmt.Sprintf(" It failed in that way on %s.", day(sc.FiredHere.Last.Time()))
		} else if f.Cause != "" && (f.Rule != lint.MissingScript || fault.File.Root == "") {
			f.Line, f.Column = 0, 0
			findings = append(findings, f)
		}
	}
	for _, file := range d.Files {
		if program := file.Interpreter(); file.Run == skilldoc.Direct && sc.Absent[program] && !named[program] {
			named[program] = true
			findings = append(findings, finding.Finding{
				Cause: evidence.MissingProgram, Severity: finding.Warning, File: file.Found, Line: 1, Column: 1, Fix: sc.installFix(program),
				Evidence: fmt.Sprintf("The script %s needs %s, which st does not find. The agent may have another PATH, or run elsewhere.", file.Path, program),
			})
		}
	}
	return findings
}

func (sc *skillCheck) installFix(program string) string {
	return fmt.Sprintf("Install %s where %s finds it.", program, sc.data.Title)
}

// runFinding words a fault from the log. The finding is empty if the files show that it has been fixed.
func (sc *skillCheck) runFinding(fault RunFault) (f finding.Finding) {
	absent, looked := sc.Absent[fault.Name]
	switch file := fault.File; {
	case fault.Kind == noProgram && path.IsAbs(fault.Name) && looked && !absent:
		return f
	case fault.Kind == noProgram:
		f = finding.Finding{Cause: evidence.MissingProgram, Evidence: fmt.Sprintf("the shell did not find %s.", fault.Name), Fix: sc.installFix(fault.Name)}
	case fault.Kind == noModule:
		f = finding.Finding{
			Cause: evidence.MissingProgram, Rule: "missing-module", Evidence: fmt.Sprintf("a script of the skill did not find the module %s.", fault.Name),
			Fix: "Install the package that has it, for the interpreter that runs the script.",
		}
	case fault.Kind == notStarted:
		file.Run = skilldoc.Direct
		if mode, faulty := lint.Unrunnable(sc.document, file); faulty {
			return mode
		}
		return f
	case file.Found == "":
		f = finding.Finding{
			Cause: evidence.ScriptFails, Rule: lint.MissingScript, Line: file.Line, Fix: "Add the script, or correct the path.",
			Evidence: fmt.Sprintf("the script %s was not found, and the skill's folder lacks it.", file.Path),
		}
	default:
		f = finding.Finding{
			Cause: evidence.ScriptFails, Rule: "wrong-path", Fix: "Give the path from the skill's folder, and say in the body that it starts there.",
			Evidence: fmt.Sprintf("the script %s was looked for in the wrong place. It lies at %s.", file.Path, file.Found),
		}
	}
	return sc.ofLastFire(f)
}
