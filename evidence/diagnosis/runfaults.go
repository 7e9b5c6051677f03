package diagnosis

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/st/evidence"
	"example.com/st/evidence/command"
	"example.com/st/evidence/skilldoc"
)

type faultKind int

const (
	noProgram faultKind = iota
	noModule
	noScript
	// notStarted is a script that the system would not start.
	notStarted
)

// RunFault is a command of a skill that could not start. It is read from a log when needed, and never stored.
type RunFault struct {
	Kind faultKind
	// Name is that of the program, the module or the script's file.
	Name string
	// File is the script, as the body names it.
	File skilldoc.File
}

// FaultFinder follows one thread's steps from a skill's fire to the end of that turn.
type FaultFinder struct {
	Document *skilldoc.Document
	Fired    evidence.UnixMillis
	// Faults are those that no later command of the thread shows to be fixed.
	Faults []RunFault

	answered, ended bool
}

// Add takes in the next step, with its private part.
func (f *FaultFinder) Add(step evidence.Step) {
	switch {
	case max(step.Time, step.End) < f.Fired:
	case step.Kind == evidence.StepMessage:
		f.answered = true
	case step.Kind == evidence.StepPrompt:
		f.ended = f.answered // a typed skill may be logged before its prompt
	case step.Action == evidence.ActionShell:
		f.command(&step)
	}
}

// notFound matches how shells, env and Python say that a program or a module is not there.
var notFound = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)command not found: (\S+)|(\S+): command not found\r?$|\d: (\S+): not found\r?$|env: ['‘]?([^\s'’]+)['’]?: No such file|` +
		`(\S+): bad interpreter: No|bad interpreter: (/\S+):|ModuleNotFoundError: No module named '([\w.]+)'`)
})

func (f *FaultFinder) command(step *evidence.Step) {
	script := f.scriptIn(step)
	found := f.faultsIn(step, script)
	if len(found) == 0 && step.Outcome == evidence.Success {
		f.Faults = slices.DeleteFunc(f.Faults, func(old RunFault) bool {
			// A script that an interpreter has run since may still not be executable, which runFinding checks.
			return old.Kind != notStarted && (script.Path != "" && path.Base(old.File.Path) == path.Base(script.Path) || old.Kind == noProgram && starts(step, old.Name))
		})
	}
	for _, fault := range found {
		if !f.ended && !slices.Contains(f.Faults, fault) {
			f.Faults = append(f.Faults, fault)
		}
	}
}

func starts(step *evidence.Step, program string) bool {
	return slices.ContainsFunc(step.Parsed, func(c evidence.Command) bool { return c.Name == program || strings.HasPrefix(c.Name, program+" ") })
}

// scriptIn returns the script of the skill that a command line runs. Its Path is empty if there is none.
func (f *FaultFinder) scriptIn(step *evidence.Step) skilldoc.File {
	// A line that only prints files may show any error.
	mayRun := func(file string) bool {
		return slices.ContainsFunc(step.Parsed, func(c evidence.Command) bool {
			return c.Name == path.Base(file) || command.IsInterpreter(c.Name)
		})
	}
	var named skilldoc.File
	for _, file := range f.Document.Files {
		if strings.Contains(step.Text, file.Path) && mayRun(file.Path) && (file.Run > named.Run || named.Path == "" && file.Shebang != "") {
			named = file
		}
	}
	for _, file := range step.Operands {
		if dir := path.Dir(f.Document.Path); named.Path == "" && file != f.Document.Path && evidence.Within(file, dir) && mayRun(file) && strings.Contains(f.Document.Body, path.Base(file)) {
			named.Path = strings.TrimPrefix(file, dir+"/")
		}
	}
	return named
}

// faultsIn finds what a command's output says of the skill's own scripts, and of the programs that its body runs.
func (f *FaultFinder) faultsIn(step *evidence.Step, script skilldoc.File) (found []RunFault) {
	name := path.Base(script.Path)
	says := func(errors ...string) bool {
		return script.Path != "" && slices.ContainsFunc(errors, func(text string) bool { return strings.Contains(step.Output, strings.ReplaceAll(text, "%", name)) })
	}
	switch {
	case script.Run != skilldoc.Interpreted && (says("%: Permission denied") || says("permission denied: ") && says("%")),
		strings.HasSuffix(script.Shebang, "\r") && step.Outcome == evidence.Failed && starts(step, name):
		return []RunFault{{notStarted, name, script}}
	case says("%: cannot execute: required file not found") && path.IsAbs(script.Interpreter()):
		return []RunFault{{noProgram, script.Interpreter(), script}}
	case says("%: No such file", "%': [Errno 2]", "%: not found"), says("no such file or directory: ", "Cannot find module '/") && says("%\n", "%'"):
		if slices.Contains(step.Operands, path.Clean(script.Found)) {
			return nil // it has been put there since
		}
		return []RunFault{{noScript, name, script}}
	}
	for _, match := range notFound().FindAllStringSubmatch(step.Output, 8) {
		fault := RunFault{noProgram, strings.Join(match[1:], ""), script}
		if match[len(match)-1] != "" {
			fault.Kind = noModule
		}
		// The name in such an error may be any text, so it is reported only if it comes from the skill.
		inBody := starts(step, fault.Name) && slices.ContainsFunc(f.Document.Commands, func(c skilldoc.Command) bool { return c.Program == fault.Name })
		inScript := script.Path != "" && step.Outcome == evidence.Failed && (!starts(step, fault.Name) || command.IsInterpreter(fault.Name))
		if (inBody || inScript) && command.Name(path.Base(fault.Name), nil) != "" {
			found = append(found, fault)
		}
	}
	return found
}
