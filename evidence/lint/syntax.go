package lint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// working checks what a skill needs once it has fired.
func (r *Rules) working(file *File) []finding.Finding {
	d := file.Document
	var clashes []finding.Finding
	for i, reader := range file.Readers {
		if !reader.InPlugin {
			clashes = append(clashes, NameClash(reader.Agent, cmp.Or(file.command, file.Loaded[i].Name), d.Path)...)
		}
	}
	return slices.Concat(Scripts(d, r.Known), ForeignSyntax(d, file.Readers, r.Known), clashes)
}

// placeholderOf returns the agent to which a text is a placeholder, or nil.
func placeholderOf(agents []Agent, text string) (*Agent, evidence.Placeholder) {
	for i := range agents {
		for _, p := range agents[i].Traits.Syntax.Placeholders {
			if p.Text == text {
				return &agents[i], p
			}
		}
	}
	return nil, evidence.Placeholder{}
}

// ForeignSyntax finds the placeholders and inline commands of known agents that a reader leaves as they are.
func ForeignSyntax(d *skilldoc.Document, readers []Reader, known []Agent) (findings []finding.Finding) {
	// Where one reader understands it, the skill was written for that one.
	add := func(f finding.Finding, understands func(Reader) bool) {
		var others []string
		for _, reader := range readers {
			if understands(reader) {
				continue
			}
			others = append(others, reader.Title)
			if reader.Traits.Syntax.ExpandsTyped && wording.ContainsAny(f.Evidence, "$ARGUMENTS", "!`command`") {
				others[len(others)-1] += " (unless the user types the skill)"
			}
		}
		if len(others) < len(readers) || !f.Certain {
			f.Severity = finding.Info
		}
		if len(others) > 0 && (f.Certain || len(others) == len(readers)) {
			f.Cause, f.File, f.Column = evidence.ForeignSyntax, d.Path, 1
			f.Evidence += fmt.Sprintf(" In %s the model gets it as it is written.", wording.List(others))
			findings = append(findings, f)
		}
	}
	code := sync.OnceValue(d.Code)
	for _, owner := range known {
		for _, p := range owner.Traits.Syntax.Placeholders {
			if f, used := placeholderUse(d, code, owner, p); used {
				add(f, func(r Reader) bool { return r.Agent.Agent == owner.Agent && (r.InPlugin || !p.PluginOnly) })
			}
			if f, used := bracelessUse(d, owner, p); used {
				add(f, func(Reader) bool { return false })
			}
		}
		if owner.Traits.Syntax.Inline == nil || !wording.ContainsAny(d.Body, "!`", "`!", "` !", "~!", "~ !") {
			continue
		}
		if i := slices.IndexFunc(code(), func(c skilldoc.Code) bool { return c.Kind == skilldoc.Inline }); i >= 0 {
			add(finding.Finding{
				Severity: finding.Warning, Certain: true, Line: code()[i].Line, Fix: "Tell the model in words to run the command.",
				Evidence: fmt.Sprintf("Only %s runs a !`command` as it loads a skill.", owner.Title),
			}, func(r Reader) bool { return r.Traits.Syntax.Inline != nil })
		}
	}
	return findings
}

const relativePaths = "Give the path from the skill's folder, and say in the body that it starts there."

// placeholderUse finds where the body counts on a placeholder: before a file that comes with the skill, or in a command.
// The second may be an example, and so is a lead.
func placeholderUse(d *skilldoc.Document, code func() []skilldoc.Code, owner Agent, p evidence.Placeholder) (f finding.Finding, used bool) {
	if !strings.Contains(d.Body, p.Text) || hasFallback(d, p) {
		return f, false
	}
	f = finding.Finding{Severity: finding.Warning, Evidence: fmt.Sprintf("%s has a meaning only in %s.", p.Text, owner.Title), Fix: "Say in words what it stands for."}
	if p.PluginOnly {
		f.Evidence = fmt.Sprintf("%s has a meaning only in a plugin or extension of %s.", p.Text, owner.Title)
	}
	if p.Folder {
		f.Fix = relativePaths
	}
	// A model fills in what the body explains, or what no shell would take for a variable.
	explained := explains(d, p.Text)
	if explained || p.Text[0] != '$' {
		f.Severity = finding.Info
	}
	if i := slices.IndexFunc(d.Files, func(file skilldoc.File) bool { return file.Root == p.Text && file.Found != "" }); i >= 0 {
		f.Line, f.Certain = d.Files[i].Line, true
		return f, true
	}
	for _, c := range code() {
		if before, _, found := strings.Cut(c.Text, p.Text); found && (c.Kind == skilldoc.Inline || c.Kind != skilldoc.Quoted && !explained) {
			f.Line, f.Certain = c.Line+strings.Count(before, "\n"), c.Kind == skilldoc.Inline
			return f, true
		}
	}
	return f, false
}

// bracelessUse finds a file of the skill whose path starts with $NAME, where the agent replaces only ${NAME}.
func bracelessUse(d *skilldoc.Document, owner Agent, p evidence.Placeholder) (f finding.Finding, used bool) {
	bare := "$" + strings.Trim(p.Text, "${}")
	i := slices.IndexFunc(d.Files, func(file skilldoc.File) bool { return file.Root == bare && file.Found != "" })
	if i < 0 || !strings.HasPrefix(p.Text, "${") || hasFallback(d, p) || explains(d, bare) {
		return f, false
	}
	return finding.Finding{
		Severity: finding.Warning, Certain: true, Line: d.Files[i].Line, Fix: relativePaths,
		Evidence: fmt.Sprintf("%s is no variable of the shell, and %s replaces only %s, with the braces.", bare, owner.Title, p.Text),
	}, true
}

// hasFallback reports whether the body gives a variable a value, or a default.
func hasFallback(d *skilldoc.Document, p evidence.Placeholder) bool {
	name := strings.Trim(p.Text, "${}")
	return slices.ContainsFunc([]string{"=", ":-", ":=", "-"}, func(after string) bool { return strings.Contains(d.Body, name+after) })
}

// explains reports whether the body's prose speaks of a placeholder itself, and not of a path that starts with it.
func explains(d *skilldoc.Document, placeholder string) bool {
	for _, line := range d.Prose() {
		for i, part := range strings.Split(line, "`") {
			if quoted := i%2 == 1; quoted && part == placeholder || !quoted && strings.Count(part, placeholder) > strings.Count(part, placeholder+"/") {
				return true
			}
		}
	}
	return false
}

// NameClash says what becomes of a skill, not a plugin's, whose name is one of the agent's own.
func NameClash(agent Agent, name, file string) []finding.Finding {
	f := finding.Finding{Agent: agent.Agent, Cause: evidence.NameClash, Severity: finding.Warning, Certain: !agent.Traits.BuiltIns.Untested, File: file, Line: 1, Column: 1}
	switch own := agent.Traits.BuiltIns; {
	case slices.Contains(own.Commands, name) && own.Suffix != "":
		f.Evidence = fmt.Sprintf("/%s is a built-in command of %s, and stays so. Typing it does not load this skill.", name, agent.Title)
		f.Severity, f.Fix = finding.Info, fmt.Sprintf("Type /%s%s, or rename the skill.", name, own.Suffix)
	case slices.Contains(own.Aliases, name):
		f.Evidence = fmt.Sprintf("It takes over /%s, the second name of a built-in command of %s.", name, agent.Title)
		f.Severity, f.Fix = finding.Info, "None needed: that command keeps its first name."
	case slices.Contains(own.Commands, name):
		f.Evidence = fmt.Sprintf("It takes over /%s, a built-in command of %s: typing that loads this skill.", name, agent.Title)
		if f.Fix = "Rename it to have the built-in command back."; slices.Contains(own.Minor, name) {
			f.Severity = finding.Info
		}
	case slices.Contains(own.Reserved, name):
		f.Evidence = fmt.Sprintf("%s keeps the name %s for its bundled skill, and does not load a project's skill of that name.", agent.Title, name)
		f.Fix = "Give it another name."
	case slices.Contains(own.Skills, name):
		f.Evidence = fmt.Sprintf("It takes over the name %s from a bundled skill of %s.", name, agent.Title)
		f.Severity, f.Fix = finding.Info, "Rename it if you want both."
	default:
		return nil
	}
	return []finding.Finding{f}
}
