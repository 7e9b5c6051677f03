package triggers

import (
	"slices"
	"strings"
	"sync"
	"unicode"
)

// form is a phrase's grammar.
type form int

const (
	// formForeign is not English, and English around it would test nothing.
	formForeign form = iota
	// formSaid is a sentence that the skill quotes, with its closing mark.
	formSaid
	formImperative
	formGerund
	formNoun
	formStatement
	formUnclear
)

// quotation tells the form of what a skill says that a user would type.
func quotation(said string) topic {
	words := strings.Fields(strings.ToLower(said))
	first, _, _ := strings.Cut(append(words, "")[0], "'")
	switch {
	case !isEnglish(said):
		return topic{text: said, form: formForeign}
	case strings.HasSuffix(said, "?"), strings.HasSuffix(said, "!"):
		return topic{text: said, form: formSaid}
	case len(words) < 2 || strings.ContainsAny(said, "[<{…") || among(words[len(words)-1], linkWords+determiners) && !among(words[len(words)-1], "this that it me"):
		return topic{text: said, form: formUnclear} // the user would go on
	case among(first, "how what why where which who can could should is are does do") && words[1] != "to":
		return topic{text: said + "?", form: formSaid}
	case among(first, "i we let help please") && words[1] != "with" || isStatement(words):
		return topic{text: said + ".", form: formSaid}
	case isOrder(words, false):
		return topic{text: asOrder(said), form: formImperative}
	case !slices.ContainsFunc(words, func(word string) bool { return among(word, linkWords+determiners+"not no too just") }) &&
		!isOrder(words, true) && !strings.HasSuffix(said, "ed"):
		return topic{text: said, form: formNoun}
	}
	return topic{text: said, form: formUnclear}
}

var firstPerson = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(" your ", " my ", " their ", " my ", " the user's ", " my ", " a user's ", " my ", " any ", " some ")
})

// phrase strips a clause of the words that address the model, and tells its form. A description
// tends to start with what the skill does, so with described set a word that may be a verb is taken for one.
func phrase(clause string, described bool) topic {
	g := grammar()
	lead := g.lead.FindString(clause)
	text := g.aside.ReplaceAllString(clause[len(lead):], "")
	// What a skill applies to is a thing, and what it is used to is a task.
	lead = strings.NewReplacer("applies to", "for", "apply to", "for").Replace(strings.ToLower(strings.TrimRight(lead, ": ")))
	lead = lead[strings.LastIndex(lead, " ")+1:]
	if m := g.user.FindStringSubmatch(text); m != nil {
		subject, rest := strings.ToLower(m[0]), text[len(m[0]):]
		switch first, after, _ := strings.Cut(rest, " "); {
		case m[2] == " to":
			text, lead = rest, "to"
		case first == "to":
			text, lead = after, "to"
		case m[1]+m[2] != "" && !among(first, "how what why whether if"):
			text, lead = rest, "for"
		case isGerund(rest):
			text, lead = rest, "when"
		case among(first, "have has") && m[1] == "" && !strings.HasPrefix(subject, "asked"):
			text = "I have " + after
		}
	}
	text = strings.Trim(firstPerson().Replace(" "+text+" "), " ,-")
	t, words := topic{text: excerpt(text, quoted), form: formUnclear}, strings.Fields(strings.ToLower(text))
	if len(words) == 0 || t.text != text || g.meta.MatchString(text) {
		return t
	}
	switch condition := among(lead, "when whenever while if before after"); {
	case lead == "to":
		t.text, t.form = lowerFirst(text), formImperative
	case isGerund(text) && condition:
		t.form = formGerund
	case isGerund(text), among(lead, "for on with") && !isStatement(words):
		t.form = formNoun
	case !condition && isOrder(words, described):
		t.text, t.form = asOrder(text), formImperative
	case isStatement(words) && (condition || !described):
		t.form = formStatement
	case described && lead == "":
		if subject := subjectOf(text); subject != "" {
			t.text, t.form = subject, formNoun
		}
	}
	if t.form != formUnclear && isGerund(t.text) {
		t.text = lowerFirst(t.text)
	}
	return t
}

func lowerFirst(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return strings.ToLower(first) + text[len(first):]
}

// subjectOf returns the X of a sentence such as "Guidelines for X" or "Covers X", or "".
func subjectOf(text string) string {
	if subject, found := strings.CutPrefix(text, "Covers "); found {
		return subject
	}
	kind, subject, _ := strings.Cut(text, " for ")
	last := strings.ToLower(kind[strings.LastIndex(kind, " ")+1:])
	if among(last, "guide guidelines guidance skill toolkit tools library framework patterns practices expert specialist workflow assistant") {
		return subject
	}
	return ""
}

const (
	determiners = "a an the my our this that these those it me all some new every each existing up "
	linkWords   = "and or of for to in on with from about at by into after before "
	// finiteVerbs follow a subject.
	finiteVerbs = "is are was were has have isn't aren't doesn't don't won't can't needs fails keeps seems requires involves contains"
)

func among(word, words string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}

// isStatement reports whether some words start with a short subject and its verb.
func isStatement(words []string) bool {
	for i, word := range words[:min(len(words), 5)] {
		if among(word, "that which what how who whether where when if to there") || i == 0 && among(word, finiteVerbs) {
			return false
		}
		if among(word, finiteVerbs) {
			return true
		}
	}
	return false
}

// isOrder reports whether some words start with a verb that tells what to do. "Build failures" and "Test results" do not, so
// a verb that is also a noun needs an object that starts as one, or a second verb, unless a verb is likely.
func isOrder(words []string, likely bool) bool {
	if len(words) < 2 {
		return false
	}
	first := strings.TrimSuffix(words[0], ",")
	verb, second := imperative(first), words[1]
	joined := among(second, "and or &") && len(words) > 2
	if joined {
		second = words[2]
	}
	if joined || first != words[0] {
		return isVerb(verb) && isVerb(imperative(strings.TrimSuffix(second, ",")))
	}
	switch {
	case !isVerb(verb) || among(second, "of for "+finiteVerbs) || verb != first && !likely:
		return false
	case !verbs()[verb] || among(second, determiners):
		return true
	}
	// In "Design system toolkit for teams", the verb is part of a name.
	return likely && !among(second, linkWords+"failures errors results") && subjectOf(strings.Join(words, " ")) == ""
}

// asOrder takes the endings off a sentence's first verb and those that are joined to it, as in "Reads and edits files".
func asOrder(text string) string {
	words := strings.Fields(lowerFirst(text))
	first, onlyVerbs := strings.TrimSuffix(words[0], ","), true
	for i, written := range words {
		word := strings.TrimSuffix(written, ",")
		verb := imperative(word)
		joined := i == 0 || imperative(first) != first && (among(words[i-1], "and or then") || strings.HasSuffix(words[i-1], ","))
		onlyVerbs = onlyVerbs && (isVerb(verb) || among(word, "and or"))
		// Past the first verbs, "tests" and "plans" are more often nouns.
		if joined && isVerb(verb) && (onlyVerbs || !verbs()[verb] || i+1 < len(words) && among(words[i+1], determiners+"them")) {
			words[i] = verb + written[len(word):]
		}
	}
	return strings.Join(words, " ")
}

// isGerund reports whether a text starts with a verb that ends in -ing.
func isGerund(text string) bool {
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	first = strings.TrimSuffix(first, ",")
	return len(first) > 4 && strings.HasSuffix(first, "ing") && !strings.HasSuffix(first, "thing") && !strings.ContainsFunc(first, unicode.IsPunct) &&
		!among(first, "including during existing string spring marketing engineering pricing missing")
}

func isVerb(word string) bool {
	_, known := verbs()[word]
	return known
}

// verbs are those with which descriptions and requests often start, and whether each is a noun as often.
var verbs = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	for verb := range strings.FieldsSeq(`
		add adapt analyse analyze annotate apply ask assess automate brainstorm calculate choose clean collect compare compile compose compute
		configure connect convert coordinate create decide define delete deploy detect develop diagnose discover download edit enforce
		ensure establish evaluate execute explain explore extract fetch fill find fix generate get give identify implement improve initialize
		inspect install integrate interpret investigate maintain make manage measure migrate modify optimise optimize orchestrate organize
		parse perform predict prepare prioritize produce publish read recommend refactor refine remove rename render replace resolve
		retrieve rewrite rotate run save send ship show simplify simulate suggest summarise summarize tell transform translate
		troubleshoot turn upload validate verify visualize write`) {
		all[verb] = false
	}
	for verb := range strings.FieldsSeq(`
		access audit author benchmark build capture check commit conduct debug design document draft estimate export forecast format import
		launch lint list map master merge model monitor open plan process profile query record research review scaffold scan score search set
		split start structure sync test track train triage update upgrade`) {
		all[verb] = true
	}
	return all
})

// imperative takes the ending off an English verb in the third person.
func imperative(verb string) string {
	switch {
	case len(verb) > 4 && strings.HasSuffix(verb, "ies"):
		return verb[:len(verb)-3] + "y"
	case slices.ContainsFunc([]string{"ches", "shes", "sses", "xes", "oes"}, func(end string) bool { return strings.HasSuffix(verb, end) }):
		return verb[:len(verb)-2]
	case len(verb) > 3 && !strings.HasSuffix(verb, "ss") && !strings.HasSuffix(verb, "us") && !strings.HasSuffix(verb, "is"):
		return strings.TrimSuffix(verb, "s")
	}
	return verb
}
