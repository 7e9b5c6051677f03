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
	testUnknown callRole = '?'
)

// roleSequence is the roles of some calls, and the files that they changed.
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
		s, prompt := o.roles(), o.prompt()
		method := s.method(prompt.intent)
		asked, shown, methods = append(asked, prompt.intent), append(shown, s.intent(method)), append(methods, method)
		styles = append(styles, architectures(s.files)...)
	}
	p.Intent, p.Method = cmp.Or(usual(asked), usual(shown)), usual(methods)
	p.Architecture = slices.DeleteFunc(byFrequency(styles), func(style string) bool { return 2*count(styles, style) < len(recent) })
}

func (o *Occurrence) prompt() *prompt { return o.thread.calls[o.tokens[0].call].prompt }

// roles returns those of the occurrence's calls, and of the calls that led up to it in its turn.
func (o *Occurrence) roles() roleSequence {
	t := o.thread
	first, last, before := t.calls[o.tokens[0].call], t.calls[o.tokens[len(o.tokens)-1].call], call{}
	for _, c := range slices.Backward(t.calls[:o.tokens[0].call]) {
		if c.prompt != first.prompt || c.place < first.place-lead {
			before = c
			break
		}
	}
	return roleSequence{t.roles[before.roles:last.roles], t.files[before.files:last.files]}
}

func (s *roleSequence) addRoles(call *evidence.Step) {
	if call.Action == evidence.ActionSearch || len(call.Reads) > 0 {
		s.roles = append(s.roles, looked)
	}
	for _, edit := range call.Edits {
		wrote := wroteCode
		if isProse(edit.Path) {
			wrote = wroteProse
		} else if isTestFile(edit.Path) {
			wrote = wroteTest
		}
		s.roles, s.files = append(s.roles, wrote), append(s.files, edit.Path)
	}
	for _, c := range call.Commands {
		switch test, outcome := c.Check == evidence.CheckTest, outcomeOf(call, c); {
		case c.Check == "":
		case test && outcome == evidence.Failed:
			s.roles = append(s.roles, testFailed)
		case test && outcome == evidence.Success:
			s.roles = append(s.roles, testPassed)
		case test:
			s.roles = append(s.roles, testUnknown)
		case outcome == evidence.Failed:
			s.roles = append(s.roles, checkFailed)
		case outcome == evidence.Success:
			s.roles = append(s.roles, checkPassed)
		}
	}
}

// has reports whether the roles come in this order, whatever lies between.
func (s *roleSequence) has(wanted ...callRole) bool {
	for _, b := range s.roles {
		if len(wanted) > 0 && b == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func (s *roleSequence) method(asked intent.Intent) Method {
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
func (s *roleSequence) intent(method Method) intent.Intent {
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
	case s.has(testPassed), s.has(testFailed), s.has(testUnknown):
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
