package patterns

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/intent"
)

// Method is a way of working. It is empty where none shows.
type Method string

// The methods.
const (
	TestFirst            Method = "test-first"
	SystematicDebugging  Method = "systematic debugging"
	SafeRefactoring      Method = "safe refactoring"
	ExploreThenImplement Method = "explore then implement"
)

// labelled is how many of the newest occurrences the labels are drawn from, and lead how
// many steps of its turn before an occurrence count as its own.
const labelled, lead = 50, 40

// callRole is what a call means for the method.
type callRole byte

const (
	looked     callRole = 'l'
	wroteCode  callRole = 'c'
	wroteTest  callRole = 't'
	wroteProse callRole = 'd'
	testFailed callRole = 'F'
	testPassed callRole = 'P'
	// Other checks are lint, type check and build.
	checkFailed callRole = 'f'
	checkPassed callRole = 'p'
	testUntold  callRole = '?'
)

// roleSequence is the beats of an occurrence, and the files that it changed.
type roleSequence struct {
	roles []callRole
	files []string
}

// label gives the pattern what at least half of its occurrences show.
func (p *Pattern) label() {
	var asked, shown []intent.Intent
	var methods []Method
	var styles []string
	recent := p.Occurrences[:min(labelled, len(p.Occurrences))]
	for _, o := range recent {
		first, last := int(o.tokens[0].call), int(o.tokens[len(o.tokens)-1].call)
		prompt, intent := o.prompt(), intent.Intent("")
		if prompt >= 0 {
			intent = o.stepLog.Steps[prompt].Intent
		}
		s := rolesOf(o.stepLog.Steps[max(prompt+1, first-lead) : last+1])
		method := s.method(intent)
		asked, shown, methods = append(asked, intent), append(shown, s.intent(method)), append(methods, method)
		styles = append(styles, architectures(s.files)...)
	}
	p.Intent, p.Method = cmp.Or(usual(asked), usual(shown)), usual(methods)
	p.Architecture = slices.DeleteFunc(byFrequency(styles), func(style string) bool { return 2*count(styles, style) < len(recent) })
}

// prompt returns the place in the step log of the prompt that the occurrence answered, or -1.
func (o *Occurrence) prompt() int {
	i := int(o.tokens[0].call)
	for i >= 0 && o.stepLog.Steps[i].Kind != evidence.StepPrompt {
		i--
	}
	return i
}

func rolesOf(calls []evidence.Step) (s roleSequence) {
	for i := range calls {
		f := &calls[i]
		if f.Action == evidence.ActionSearch || len(f.Reads) > 0 {
			s.roles = append(s.roles, looked)
		}
		for _, edit := range f.Edits {
			wrote := wroteCode
			if isProse(edit.Path) {
				wrote = wroteProse
			} else if isTestFile(edit.Path) {
				wrote = wroteTest
			}
			s.roles, s.files = append(s.roles, wrote), append(s.files, edit.Path)
		}
		for _, program := range f.Commands {
			switch test, outcome := program.Check == evidence.CheckTest, outcomeOf(f, program); {
			case program.Check == "":
			case test && outcome == evidence.Failed:
				s.roles = append(s.roles, testFailed)
			case test && outcome == evidence.Success:
				s.roles = append(s.roles, testPassed)
			case test:
				s.roles = append(s.roles, testUntold)
			case outcome == evidence.Failed:
				s.roles = append(s.roles, checkFailed)
			case outcome == evidence.Success:
				s.roles = append(s.roles, checkPassed)
			}
		}
	}
	return s
}

// has reports whether the beats come in this order, whatever lies between.
func (s roleSequence) has(wanted ...callRole) bool {
	for _, b := range s.roles {
		if len(wanted) > 0 && b == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func (s roleSequence) method(asked intent.Intent) Method {
	before := roleSequence{roles: s.roles[:max(0, slices.Index(s.roles, wroteCode))]}
	switch {
	case before.has(wroteTest, testFailed) && s.has(wroteCode, testPassed):
		return TestFirst
	case s.has(testFailed, looked, wroteCode, testPassed), s.has(checkFailed, looked, wroteCode, checkPassed):
		return SystematicDebugging
	case before.has(testPassed) && s.has(wroteCode, testPassed) && !s.has(testFailed) && !s.has(wroteTest) && cmp.Or(asked, intent.Refactor) == intent.Refactor:
		return SafeRefactoring
	case before.has(looked, looked, looked):
		return ExploreThenImplement
	}
	return ""
}

// intent is what the steps show, for when the prompts do not say.
func (s roleSequence) intent(method Method) intent.Intent {
	before := roleSequence{roles: s.roles[:max(0, slices.Index(s.roles, wroteCode))]}
	switch {
	case method == SafeRefactoring:
		return intent.Refactor
	case method != TestFirst && (before.has(testFailed) || before.has(checkFailed)):
		return intent.Debug
	case s.has(wroteCode):
		return intent.Implement
	case s.has(wroteTest):
		return intent.Test
	case s.has(wroteProse):
		return intent.Document
	case s.has(testPassed), s.has(testFailed), s.has(testUntold):
		return intent.Test
	case len(s.roles) > 2 && count(s.roles, looked) == len(s.roles):
		return intent.Explore
	}
	return ""
}

// architectures names the designs whose parts the changed files are named for. It looks
// only at the last folders of a path, since those above may be anything.
func architectures(files []string) (names []string) {
	var tails strings.Builder
	for _, file := range files {
		parts := strings.Split(strings.ToLower(file), "/")
		tails.WriteString(strings.Join(parts[max(0, len(parts)-3):], "/") + "\n")
	}
	for _, design := range []struct {
		name  string
		parts []string
	}{
		{"MVC", []string{"model", "controller"}}, {"MVC", []string{"view", "controller"}}, {"MVVM", []string{"viewmodel"}},
		{"repository", []string{"repositor", "service"}}, {"ports and adapters", []string{"ports/", "adapter"}},
		{"factory", []string{"factor"}}, {"strategy", []string{"strateg"}}, {"observer", []string{"observer"}},
	} {
		missing := func(part string) bool { return !startsWord(tails.String(), part) }
		if !slices.ContainsFunc(design.parts, missing) && !slices.Contains(names, design.name) {
			names = append(names, design.name)
		}
	}
	return names
}

// startsWord reports whether part starts a word of the paths, or ends a file's stem as in UserController.java.
func startsWord(paths, part string) bool {
	return strings.HasPrefix(paths, part) || slices.ContainsFunc([]string{"/" + part, "\n" + part, "_" + part, "." + part, "-" + part, part + "."},
		func(form string) bool { return strings.Contains(paths, form) })
}
