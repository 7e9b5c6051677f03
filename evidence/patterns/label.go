package patterns

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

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

// labelSample is how many of the newest occurrences the labels are drawn from, and leadIn how many
// steps of its turn before an occurrence are looked at too.
const labelSample, leadIn = 50, 40

// callRole is what a call means for the labels.
type callRole byte

const (
	looked callRole = iota
	wroteCode
	wroteTest
	wroteProse
	testFailed
	testPassed
	// The other checks are lint, type check and build.
	checkFailed
	checkPassed
)

// roles is what some calls did, in order.
type roles []callRole

// label gives the pattern each label that two thirds of its occurrences show.
func (p *Pattern) label() {
	var intents []intent.Intent
	var methods []Method
	var named []string
	recent := p.Occurrences[:min(labelSample, len(p.Occurrences))]
	for i := range recent {
		o := &recent[i]
		own, _ := o.work(0)
		// What else went on in the turn says nothing of steps that change no code, such as those of a commit.
		if !own.has(wroteCode) {
			intents = append(intents, o.intentWithoutCode(own))
			continue
		}
		all, files := o.work(leadIn)
		asked := o.prompt().intent
		intents, methods = append(intents, all.intent(asked)), append(methods, all.method(asked))
		named = append(named, architectures(o.thread.log, files)...)
	}
	p.Architecture = agreed(named, len(recent))
	p.Intent, p.Method = cmp.Or(agreed(intents, len(recent))...), cmp.Or(agreed(methods, len(recent))...)
}

// agreed returns the labels that two thirds of so many occurrences have.
func agreed[T ~string](labels []T, occurrences int) []T {
	return slices.DeleteFunc(byFrequency(labels), func(label T) bool { return 3*count(labels, label) < 2*occurrences })
}

func (o *Occurrence) prompt() *prompt { return o.thread.calls[o.tokens[0].call].prompt }

// work returns the roles and the edited files of the occurrence's calls, and of those within so many steps before it in its turn.
func (o *Occurrence) work(earlier int32) (roles, []string) {
	t := o.thread
	first, last, before := t.calls[o.tokens[0].call], t.calls[o.tokens[len(o.tokens)-1].call], call{}
	for _, c := range slices.Backward(t.calls[:o.tokens[0].call]) {
		if c.prompt != first.prompt || c.place < first.place-earlier {
			before = c
			break
		}
	}
	return t.roles[before.roles:last.roles], t.files[before.files:last.files]
}

func (t *thread) addRoles(call *evidence.Step) {
	if call.Action == evidence.ActionSearch || len(call.Reads) > 0 {
		t.roles = append(t.roles, looked)
	}
	for _, edit := range call.Edits {
		t.files = append(t.files, edit.Path)
		switch file := inProject(t.log, edit.Path); {
		case isProse(file):
			t.roles = append(t.roles, wroteProse)
		case isTestFile(file):
			t.roles = append(t.roles, wroteTest)
		case isCode(file):
			t.roles = append(t.roles, wroteCode)
		}
	}
	for _, c := range call.Commands {
		failed, passed := checkFailed, checkPassed
		if c.Check == evidence.CheckTest {
			failed, passed = testFailed, testPassed
		}
		switch outcome := outcomeOf(call, c); {
		case c.Check == "":
		case outcome == evidence.Failed:
			t.roles = append(t.roles, failed)
		case outcome == evidence.Success:
			t.roles = append(t.roles, passed)
		}
	}
}

// has reports whether the roles come in this order, whatever lies between.
func (r roles) has(wanted ...callRole) bool {
	for _, role := range r {
		if len(wanted) > 0 && role == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func (r roles) beforeCode() roles { return r[:slices.Index(r, wroteCode)] }

// method is for work that changed code.
func (r roles) method(asked intent.Intent) Method {
	switch before := r.beforeCode(); {
	case before.has(wroteTest, testFailed) && r.has(wroteCode, testPassed):
		return TestFirst
	case before.has(testFailed, looked) && r.has(wroteCode, testPassed), before.has(checkFailed, looked) && r.has(wroteCode, checkPassed):
		return SystematicDebugging
	case asked == intent.Refactor && before.has(testPassed) && r.has(wroteCode, testPassed) && !r.has(testFailed) && !r.has(wroteTest):
		return SafeRefactoring
	case asked == intent.Implement && before.has(looked, looked, looked):
		return ExploreThenImplement
	}
	return ""
}

// intent is for work that changed code. An edit does not show what it is for, unless it makes a failing check pass.
func (r roles) intent(asked intent.Intent) intent.Intent {
	switch before := r.beforeCode(); {
	case asked == intent.Debug, asked == intent.Implement, asked == intent.Refactor, asked == intent.Test && r.has(wroteTest):
		return asked
	case before.has(testFailed) && !before.has(wroteTest) && r.has(wroteCode, testPassed), before.has(checkFailed) && r.has(wroteCode, checkPassed):
		return intent.Debug
	}
	return ""
}

func (o *Occurrence) intentWithoutCode(own roles) intent.Intent {
	all := func(is func(*token) bool) bool {
		return !slices.ContainsFunc(o.tokens, func(t *token) bool { return !is(t) })
	}
	ranTests := slices.ContainsFunc(o.tokens, func(t *token) bool { return t.check == evidence.CheckTest })
	switch asked := o.prompt().intent; {
	case own.has(wroteTest), ranTests && asked == intent.Test, all(func(t *token) bool { return t.check == evidence.CheckTest }):
		return intent.Test
	case own.has(wroteProse) && asked == intent.Document:
		return intent.Document
	case all(func(t *token) bool { return onlyReads(t.name) }):
		return intent.Explore
	}
	return ""
}

// onlyReads reports whether a step's subcommand, or the first word of its MCP tool, is a verb of reading.
func onlyReads(step string) bool {
	at := strings.LastIndexAny(step, " /")
	words := wordsOf(step[at+1:])
	if at < 0 || len(words) == 0 || len(words) > 1 && !strings.HasPrefix(step, mcpStep) || strings.HasPrefix(step, editStep) {
		return false
	}
	return slices.Contains([]string{"get", "describe", "list", "ls", "ps", "show", "view", "log", "logs", "status", "diff", "blame", "inspect", "search", "read"}, words[0])
}

// wordsOf splits a name at punctuation and where a capital follows a small letter, and puts it in lower case.
func wordsOf(name string) []string {
	var spaced []rune
	for _, r := range name {
		if unicode.IsUpper(r) && len(spaced) > 0 && unicode.IsLower(spaced[len(spaced)-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	return strings.FieldsFunc(strings.ToLower(string(spaced)), notInWord)
}
