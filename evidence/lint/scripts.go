package lint

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// The rules on scripts.
const (
	NotExecutable = "not-executable"
	CRLFShebang   = "crlf-shebang"
	MissingScript = "missing-script"
)

// Scripts finds the scripts that cannot run as the body runs them, whatever the machine.
func Scripts(d *skilldoc.Document, known []Agent) (findings []finding.Finding) {
	seen, explained := map[string]bool{}, map[string]bool{}
	for _, agent := range known {
		for _, p := range agent.Traits.Syntax.Placeholders {
			explained[p.Text] = p.Folder && strings.Contains(d.Body, p.Text) && explains(d, p.Text)
		}
	}
	setsMode := slices.ContainsFunc(d.Commands, func(c skilldoc.Command) bool { return c.Program == "chmod" })
	for _, file := range d.Files {
		if file.Run == skilldoc.NotRun || seen[file.Path] {
			continue
		}
		f, faulty := missingScript(d, file, known, explained[file.Root])
		if !faulty && !leftToModel(d, file) {
			f, faulty = Unrunnable(d, file)
			f.Certain = file.Kind >= skilldoc.Shell || file.Root != ""
		}
		if faulty && (f.Rule != NotExecutable || !setsMode) {
			findings, seen[file.Path] = append(findings, f), true
		}
	}
	return findings
}

// leftToModel reports whether a sentence only says to run a script, which a model then gives to its
// interpreter, or runs as the body shows elsewhere.
func leftToModel(d *skilldoc.Document, file skilldoc.File) bool {
	return file.Kind < skilldoc.Shell && (file.Root == "" && path.Ext(file.Path) != ".sh" || slices.ContainsFunc(d.Files, func(other skilldoc.File) bool {
		return other.Found == file.Found && (other.Run == skilldoc.Interpreted || other.Run == skilldoc.Direct && other.Kind >= skilldoc.Shell)
	}))
}

// missingScript finds a script that the folder of the skill or its plugin should have. It may be an example, unless the agent runs it by itself.
func missingScript(d *skilldoc.Document, file skilldoc.File, known []Agent, explained bool) (f finding.Finding, faulty bool) {
	owner, root := placeholderOf(known, file.Root)
	relative := file.Root == "" && file.Found == ""
	if !relative && (owner == nil || !root.Folder || file.Found != "" && (!file.Above || root.PluginOnly) || file.Kind != skilldoc.Inline && explained) {
		return f, false
	}
	f = finding.Finding{
		Cause: evidence.ScriptFails, Rule: MissingScript, Severity: finding.Warning, Certain: file.Kind == skilldoc.Inline && !root.PluginOnly, File: d.Path, Line: file.Line, Column: 1,
		Evidence: fmt.Sprintf("The body runs %s/%s, and there is no such file.", file.Root, file.Path), Fix: "Add the script, or correct the path.",
	}
	if relative {
		// It may be the project's. For a path in backticks, BrokenLinks says the same.
		f.Severity, f.Certain, f.Evidence = finding.Info, false, fmt.Sprintf("The body runs %s, which the skill's folder lacks.", file.Path)
		return f, !slices.ContainsFunc(d.References, func(ref skilldoc.Reference) bool { return ref.Path == file.Path })
	}
	if file.Above {
		f.Evidence = fmt.Sprintf("The body runs %s/%s, which means the skill's own folder, and the script lies at %s.", file.Root, file.Path, file.Found)
	}
	return f, true
}

// Unrunnable says why a script that exists cannot be run directly, if it is run so and cannot.
func Unrunnable(d *skilldoc.Document, file skilldoc.File) (f finding.Finding, faulty bool) {
	f = finding.Finding{Cause: evidence.ScriptFails, Severity: finding.Warning, Certain: true, File: d.Path, Line: file.Line, Column: 1}
	switch {
	case file.Run != skilldoc.Direct || file.Found == "":
	case strings.HasSuffix(file.Shebang, "\r") && strings.HasSuffix(file.Shebang, file.Interpreter()+"\r"):
		f.Rule, f.Evidence = CRLFShebang, fmt.Sprintf("The #! line of %s ends in a carriage return, so the system does not find its interpreter.", file.Path)
		f.Fix = "Save the script with LF line ends. In git, `eol=lf` in .gitattributes keeps them."
	case !file.Executable && (file.Shebang != "" || path.Ext(file.Path) == ".sh"):
		f.Rule, f.Evidence = NotExecutable, fmt.Sprintf("The script %s is run directly and is not executable, so the shell refuses it.", file.Path)
		f.Fix, f.Command = "Make it executable, or name its interpreter before it in the body.", wording.ShellCommand("chmod", "+x", file.Found)
	}
	return f, f.Rule != ""
}
