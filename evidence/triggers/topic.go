package triggers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// topic is a phrase of a skill's that can be turned into a request.
type topic struct {
	text   string
	form   form
	origin Origin
}

// form is a phrase's grammar.
type form int

const (
	// formVerbatim is left as it is: a quotation, or not English.
	formVerbatim form = iota
	formImperative
	formGerund
	// formOther is any other phrase, so its wordings assume no grammar.
	formOther
)

// phrasings are the ways to put each form as a request.
var phrasings = [...][4]string{
	{formVerbatim: "%s", formImperative: "%s.", formGerund: "I'm %s. Can you help?", formOther: "I need help with this: %s."},
	{formVerbatim: "Can you help? %s", formImperative: "Can you %s?", formGerund: "Help me with %s.", formOther: "%s. Can you help?"},
	{formVerbatim: "Quick one: %s", formImperative: "I need to %s.", formGerund: "We're %s. Where do we start?", formOther: "Next up: %s."},
	{formVerbatim: "Next up: %s", formImperative: "Please %s for me.", formGerund: "Next up: %s.", formOther: "Today's job: %s."},
}

// ask words the topic in one of several ways, a different one in each round.
func (t topic) ask(round, offset int) string {
	if t.form == formVerbatim {
		// English around another language would test nothing.
		offset = 0
		if !isEnglish(t.text) {
			round = 0
		}
	}
	query := fmt.Sprintf(phrasings[(round+offset)%len(phrasings)][t.form], t.text)
	first, size := utf8.DecodeRuneInString(query)
	return string(unicode.ToUpper(first)) + query[size:]
}

type patterns struct{ quote, lead, user, refusal, redirect, markup, clause *regexp.Regexp }

var grammar = sync.OnceValue(func() patterns {
	return patterns{
		quote: regexp.MustCompile(`"([^"]{4,120})"|“([^”]{4,120})”|(?:^|[\s(])'([^']{4,120})'|「([^」]{2,60})」`),
		lead: regexp.MustCompile(`(?i)^(?:(?:this|the) skill (?:should be |is |must be )?)?(?:also |always |you must )?` +
			`(?:(?:used?|invoked?|triggers?|triggered|activates?|appl(?:y|ies))(?: it| this skill| this)?(?: proactively| only)?` +
			`(?: whenever| when| if| for| on| to| with| before| after)?:? |(?:whenever|when|if|before|after|for|or|and) )*`),
		user: regexp.MustCompile(`(?i)^(?:(?:the |a )?users?|someone|you|they|asked)\b(?: are| is| explicitly)?` +
			`(?: (asks?|asking|wants?|needs?|requests?|mentions?|says?))?(?: you)?( to| for| about)? `),
		refusal: regexp.MustCompile(`(?i)^\(?(?:(?:do not|don't|never) (?:use|trigger|activate|invoke)(?: it| this skill| this)?|` +
			`not(?: intended)?|never|skip|avoid|does not|doesn't)(?: for| when| if| on| to)?:? `),
		redirect: regexp.MustCompile(`(?i)(?:\s*(?:->|→|[,;:(—.]| - )\s*|^)(?:instead,? )?(?:use|see|prefer|route to) .*$| use \w+-[\w-]+.*$`),
		markup:   regexp.MustCompile("^(?:[-*+>]|[0-9]+[.)])\\s+|[*`@$]"),
		clause:   regexp.MustCompile(`, or |, and | or when |, when |, | — | - |: `),
	}
})

// topicsIn finds the topics of one sentence or line.
func topicsIn(text string, origin Origin) []topic {
	g := grammar()
	text = strings.TrimRight(g.markup.ReplaceAllString(text, ""), ".;。； ")
	var topics []topic
	for _, quotes := range g.quote.FindAllStringSubmatch(text, -1) {
		if said := strings.Trim(strings.Join(quotes[1:], ""), ",. "); !isCommand(said) && !isWord(said) {
			topics = append(topics, topic{said, formVerbatim, origin})
		}
	}
	if len(topics) > 0 {
		return topics
	}
	if !isEnglish(text) {
		return []topic{{excerpt(text, quoted), formVerbatim, origin}}
	}
	for _, clause := range clauses(text) {
		if t := phrase(clause); !isWord(t.text) && !isCommand(t.text) {
			t.origin = origin
			topics = append(topics, t)
		}
	}
	return topics
}

// refusedIn finds what a sentence turns away, without where it sends that.
func refusedIn(text string) []topic {
	g := grammar()
	text = g.redirect.ReplaceAllString(g.refusal.ReplaceAllString(g.markup.ReplaceAllString(text, ""), ""), "")
	topics := topicsIn(strings.TrimPrefix(text, "To "), FromRefusal)
	return topics[:min(len(topics), 1)]
}

// leastWords is the length of the shortest phrase that can stand alone.
const leastWords = 3

// clauses splits a sentence where both sides can stand alone, and so keeps lists of single words whole.
func clauses(text string) []string {
	long := func(part string) bool { return len(strings.Fields(phrase(part).text)) >= leastWords }
	var all []string
	start := 0
	breaks := grammar().clause.FindAllStringIndex(text, -1)
	for i, at := range breaks {
		end := len(text)
		if i+1 < len(breaks) {
			end = breaks[i+1][0]
		}
		before := text[start:at[0]]
		if next := text[at[1]:end]; long(before) && long(next) && startsTask(next) && strings.Count(before, "(") == strings.Count(before, ")") {
			all, start = append(all, before), at[1]
		}
	}
	return append(all, text[start:])
}

// startsTask reports whether a clause starts with something to do.
func startsTask(clause string) bool {
	form := phrase(clause).form
	return (form == formImperative || form == formGerund) && !strings.HasPrefix(clause, "including")
}

// phrase strips a clause of the words that address the model, and tells its form.
func phrase(clause string) topic {
	g := grammar()
	lead := g.lead.FindString(clause)
	text := excerpt(clause[len(lead):], quoted)
	order := strings.HasSuffix(lead, " to ")
	if m := g.user.FindStringSubmatch(text); m != nil {
		if text, order = text[len(m[0]):], m[2] == " to"; !order && m[1]+m[2] != "" {
			return topic{text: text, form: formOther}
		}
	}
	first, rest, _ := strings.Cut(text, " ")
	first = strings.ToLower(first)
	word := strings.TrimSuffix(first, ",")
	second, _, _ := strings.Cut(rest, " ")
	switch verb := imperative(word); {
	case order:
		return topic{text: text, form: formImperative}
	case len(word) > 5 && strings.HasSuffix(word, "ing"):
		return topic{text: strings.TrimSpace(first + " " + rest), form: formGerund}
	case slices.Contains(verbs(), verb) && second != "of" && second != "for" && !strings.HasSuffix(lead, "for "):
		return topic{text: strings.TrimSpace(verb + first[len(word):] + " " + rest), form: formImperative}
	}
	return topic{text: text, form: formOther}
}

// verbs are those with which descriptions often start.
var verbs = sync.OnceValue(func() []string {
	return strings.Fields(`
		add analyse analyze apply assess audit automate build calculate check clean collect compare compose configure connect convert
		create debug decide define deploy design detect diagnose document draft edit estimate evaluate explain export extract fetch fill
		find fix format generate identify implement import improve inspect install integrate investigate lint list make manage merge
		migrate monitor open optimise optimize organize parse perform plan prepare produce publish query read refactor remove rename
		render resolve review rewrite run scaffold scan search send set show split summarise summarize sync test track transform
		translate triage troubleshoot turn update upgrade validate verify write`)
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

// isEnglish gives plain Latin text the benefit of the doubt, unless it has another language's articles.
func isEnglish(text string) bool {
	spaced := " " + strings.ToLower(text) + " "
	return containsAny(spaced, " the ", " when ", " and ", " with ") ||
		!strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }) &&
			!containsAny(spaced, " der ", " die ", " und ", " el ", " la ", " las ", " los ", " le ", " les ", " de ", " y ", " et ", " di ", " het ")
}

// isWord reports whether text is too short for a request: one word of a script that spaces its words.
func isWord(text string) bool {
	return !strings.Contains(text, " ") && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) })
}

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
