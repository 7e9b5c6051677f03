package triggers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"example.com/st/evidence/wording"
)

// topic is a phrase of a skill's that can be turned into a request.
type topic struct {
	text   string
	form   form
	origin Origin
}

func (t topic) unclear() bool { return t.form == formUnclear }

const rounds = 3

// phrasings are the ways to put each form as a request. Each is a whole sentence.
var phrasings = [...][rounds]string{
	formForeign:    {"%s", "%s", "%s"},
	formSaid:       {"%s", "%s Can you help?", "I could use a hand. %s"},
	formImperative: {"%s.", "Can you %s?", "I need to %s."},
	formGerund:     {"I'm %s. Can you help?", "We're %s. Where do we start?", "I'm %s. What should I do next?"},
	formNoun:       {"I need help with %s.", "Can you help me with %s?", "I have a question about %s."},
	formStatement:  {"%s. Can you help?", "%s. What should I do next?", "%s. Where do I start?"},
	formUnclear:    {"I need help with this: %s.", "Here is what I need: %s.", "This is my task: %s."},
}

// ask words the topic in one of several ways, a different one in each round.
func (t topic) ask(round, offset int) string {
	if t.form == formSaid {
		offset, t.text = 0, capitalized(t.text)
	}
	return capitalized(fmt.Sprintf(phrasings[t.form][(round+offset)%rounds], t.text))
}

func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

type patterns struct{ quote, lead, user, refusal, redirect, markup, clause, aside, meta *regexp.Regexp }

var grammar = sync.OnceValue(func() patterns {
	return patterns{
		quote: regexp.MustCompile(`"([^"]{1,120})"|“([^”]{1,120})”|(?:^|[\s(])'((?:[^']|\b'\b){2,120})'|「([^」]{2,60})」`),
		lead: regexp.MustCompile(`(?i)^(?:(?:this|the) skill (?:should be |will be |is |must be )?)?(?:also |always |you must )?` +
			`(?:(?:used?|useful|ideal|best|invoked?|triggers?|triggered|activates?|appl(?:y|ies))(?: it| this skill| this)?(?: proactively| only)?` +
			`(?:(?: whenever| when| while| if| for| on| to| with| before| after):?|:) |(?:whenever|when|if|before|after|for|or|and) )*`),
		user: regexp.MustCompile(`(?i)^(?:(?:the |a )?users?|someone|you|they|asked)\b(?: are| is|'re| explicitly)?` +
			`(?: (asks?|asking|wants?|needs?|requests?|mentions?|says?))?(?: you)?( to| for| about| help with| help)? `),
		refusal: regexp.MustCompile(`(?i)^\(?(?:(?:do not|don't|never) (?:use|trigger|activate|invoke)(?: it| this skill| this)?|` +
			`not(?: intended)?|never|skip|avoid|does not|doesn't):? `),
		redirect: regexp.MustCompile(`(?i)(?:\s*(?:->|→|[,;:(—.]| - )\s*|^)(?:instead,? )?(?:use|see|prefer|route to) .*$| use \w+-[\w-]+.*$`),
		markup:   regexp.MustCompile("^(?:[-*+>]|[0-9]+[.)])\\s+|[*`@$]"),
		clause:   regexp.MustCompile(`, or |, and | or when | or before |, when |, | — | - |: `),
		aside:    regexp.MustCompile(`(?i)(?: ?[—–→] ?| --? |: |, (?:before|after|especially|even|including|e\.g\.|such as)|,? (?:or|and) (?:when|whenever|if) |(?:,| or|, or) (?:asks|needs|wants|has|mentions|requests) |,? etc\b).*$| ?\([^)]*(?:\)|$)`),
		meta:     regexp.MustCompile(`(?i)\b(?:(?:this|the) (?:skill|user)|you|they|trigger(?:s|ed)?|keywords)\b|["“”]`),
	}
})

// topicsIn finds the topics of one sentence or line.
func topicsIn(text string, origin Origin) []topic {
	g := grammar()
	text = strings.TrimRight(g.markup.ReplaceAllString(text, ""), ".;。； ")
	var topics []topic
	for _, quotes := range g.quote.FindAllStringSubmatch(text, -1) {
		if said := strings.Trim(strings.Join(quotes[1:], ""), ",. "); !isCommand(said) && !isWord(said) {
			topics = append(topics, quotation(said))
		}
	}
	if len(topics) == 0 && !isEnglish(text) {
		topics = []topic{{text: excerpt(text, quoted), form: formForeign}}
	} else if len(topics) == 0 {
		topics = slices.DeleteFunc(clauses(text, origin == FromDescription), func(t topic) bool {
			// A sentence that ends inside brackets leaves a fragment that closes them.
			return isWord(t.text) || isCommand(t.text) || strings.Count(t.text, ")") > strings.Count(t.text, "(")
		})
	}
	for i := range topics {
		topics[i].origin = origin
	}
	return topics
}

// refusedIn finds what a sentence says the skill is not for, without the skill that it names instead.
func refusedIn(text string) []topic {
	g := grammar()
	text = g.redirect.ReplaceAllString(g.refusal.ReplaceAllString(g.markup.ReplaceAllString(text, ""), ""), "")
	if strings.HasPrefix(lowerFirst(text), "to ") {
		text = "Use " + text
	}
	topics := slices.DeleteFunc(topicsIn(text, FromRefusal), topic.unclear)
	return topics[:min(len(topics), 1)]
}

// leastWords is the length of the shortest phrase that can stand alone.
const leastWords = 3

// clauses splits a sentence where both sides can stand alone, and so keeps lists of single words whole.
func clauses(text string, described bool) (all []topic) {
	stands := func(t topic) bool {
		words := strings.Fields(t.text)
		// A list of verbs still lacks its object.
		return len(words) >= leastWords && (!strings.HasSuffix(words[0], ",") || len(words) > leastWords && !strings.HasSuffix(words[len(words)-2], ","))
	}
	start, breaks := 0, grammar().clause.FindAllStringIndex(text, -1)
	// A clause goes on from the one before, so it is a task only in the same form, or with a lead of its own.
	next := func(clause string) topic {
		t := phrase(clause, described && (len(all) == 0 || all[0].form == formImperative))
		if len(all) > 0 && t.form == formNoun && all[0].form == formGerund && isGerund(t.text) {
			t.form = formGerund
		}
		return t
	}
	for i, at := range breaks {
		end := len(text)
		if i+1 < len(breaks) {
			end = breaks[i+1][0]
		}
		written := text[start:at[0]]
		before, after := next(written), phrase(text[at[1]:end], described)
		ownLead := strings.Contains(text[at[0]:at[1]], "when") || strings.HasPrefix(text[at[1]:], "when ")
		continues := after.form == formImperative && (before.form == formImperative || grammar().user.MatchString(text[at[1]:])) ||
			isGerund(after.text) && isGerund(before.text)
		if stands(before) && stands(after) && (ownLead || continues) && strings.Count(written, "(") == strings.Count(written, ")") {
			all, start = append(all, before), at[1]
		}
	}
	return append(all, next(text[start:]))
}

// isEnglish takes text in ASCII letters for English, unless it has another language's articles.
func isEnglish(text string) bool {
	spaced := " " + strings.ToLower(text) + " "
	return wording.ContainsAny(spaced, " the ", " when ", " and ", " with ") ||
		!strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }) &&
			!wording.ContainsAny(spaced, " der ", " die ", " und ", " el ", " la ", " las ", " los ", " le ", " les ", " de ", " y ", " et ", " di ", " het ")
}

// isWord reports whether text is too short for a request: one word of a script that spaces its words.
func isWord(text string) bool {
	return !strings.Contains(text, " ") && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.IsLetter(r) })
}
