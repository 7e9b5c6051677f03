package needs

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Mention is a place where a text names a skill as one to use.
type Mention struct {
	Name string
	Line int
	// Aside is set for a name that only stands in parentheses, as a source is cited.
	Aside bool
}

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

const (
	// marks are what Markdown and quotes put around a name, and articles what stands between a verb and it.
	marks    = "[`*_\"'“”‘’\\[\\]]*"
	articles = `(?:\s+(?:the|a|an|your|our|my|either|both|sibling|bundled))*[\s:]*` + marks
	// others are the rest of a list of names.
	others = `(?:(?:,? (?:and|or|then) |, |/| \+ )` + marks + `[\w:-]+` + marks + `)*`

	negation = `(?:(?:\b|_)(?:not|never|cannot|avoid)|n['’]t)`
	adverb   = `(?:ever|also|yet|even|\w+ly|under any circumstances|(?:try|attempt) to)`
	useVerb  = `(?:us(?:e|ing)|invok(?:e|ing)|activat(?:e|ing)|(?:call|load|trigger)(?:ing)?|run(?:ning)?)`
	// forbiddenNames is what stands between a negated verb and a name, such as the earlier names of a list. Those must
	// look like names, or else a comma could be the end of the clause.
	forbiddenNames = marks + articles + `(?:skills?[ :(]+` + marks + `)?(?:[/$]?\w+` + marks + ` n?or` + articles + `|` +
		`(?:[/$]\w+|[/$]?\w+[:-][\w:-]+|\w+[*\x60])` + marks + `(?: skill)?(?:,? n?or|,)` + articles + `)*[/$]?$`
)

var (
	// These are tried on what stands before a name.
	startsCommand = pattern("(?:^|[\\s`*\"'“(\\[])[/$]$")
	startsRoute   = pattern(`(?:GET|POST|PUT|PATCH|DELETE|(?i:route|endpoint|path|url|cd|ls))[\s:]*` + marks + `/$`)
	startsAddress = pattern(`://\S*$`)
	skillBefore   = pattern(`(?i)\bskills?(?:_\w+| tool| named| called)?` + marks + `\s*(?:[:=(]\s*(?:(?:name|skill)\s*[:=]\s*)?)?` + marks + `(?:\w+[:-][\w:-]+` + marks + others + `(?:,? (?:and|or) |, )` + marks + `)?$`)
	callBefore    = pattern(`(?i)\b(?:invok(?:e|es|ing)|activate|(?:delegate|defer|hand(?:s|ed)?[ -](?:\w+ )?(?:off|over)|routes?(?: \w+)?) to)` + articles + `$`)
	useBefore     = pattern(`(?i)\b(?:use|using|load|call|run|re-run|follow|apply|consult|read|see|via|(?:switch|go|belongs?) to|(?:start|continue|finish) with)` + articles + `(?:[\w:-]+` + marks + others + `(?:,? (?:and|or|then) |, )` + marks + `)?$`)
	useDirectly   = pattern(`(?i)\b(?:for\b.*\buse |use [*\x60]+)$`)
	forbidden     = pattern(`(?i)` + negation + marks + `(?:,? ` + adverb + `)*,? ` + useVerb + `(?:(?: or |/)` + useVerb + `)?` + forbiddenNames)
	doneWithout   = pattern(`(?i)\bwithout ` + useVerb + forbiddenNames)
	contrasted    = pattern(`(?i)\b(?:instead of|rather than|unlike|replaces)` + articles + `[/$]?$`)
	negatedClause = pattern(`(?i)` + negation + `[^.;!?]*\bwithout\b[^.;!?]*$`)
	opensAside    = pattern("(?i)\\s\\((?:see also |see |cf\\. )?[`*]*$")
	// These are tried on what follows it.
	skillAfter = pattern(`(?i)^` + marks + `(?:\([^)]*\))?(?: (?:sub-?|agent )?skill|` + others + ` skills)\b`)
	// A prohibition with such a limit says when the skill is to be used.
	limitAfter = pattern(`(?i)^[^.;!?]*\b(?:until|unless|before|except|more than|twice|again)\b`)
	// These are tried on the line, or on the heading above it.
	aboutSkills = pattern(`(?i)\bskills?\b`)
	onlyRelated = pattern(`(?i)^[\s#*>_-]*(?:related|see also|similar|further reading|other skills|complementary)`)
)

// Mentions finds where a text names a skill as one to use. A name that is only a word of a sentence does not count.
func Mentions(text string, script bool, isName func(string) bool) (found []Mention) {
	const context = 160
	number, heading, fenced, previous := 0, "", false, ""
	for line := range strings.Lines(withoutComments(text, script)) {
		number++
		switch trimmed := strings.TrimSpace(line); {
		case strings.HasPrefix(trimmed, "```"):
			fenced = !fenced
		case !fenced && !script && (strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "|") && !strings.HasPrefix(previous, "|") && !onlyRelated().MatchString(heading) && aboutSkills().MatchString(trimmed)):
			heading = trimmed
		}
		for _, at := range words(line) {
			name := line[at[0]:at[1]]
			if !isName(name) {
				continue
			}
			// A sentence may be wrapped.
			before, after := previous+" "+strings.TrimLeft(line[:at[0]], " \t"), line[at[1]:min(len(line), at[1]+context)]
			p := place{name: name, before: before[max(0, len(before)-context):], after: after, line: line, heading: heading, script: script, code: fenced || script}
			if p.callsFor() {
				found = append(found, Mention{name, number, opensAside().MatchString(p.before) && strings.HasPrefix(strings.TrimLeft(after, "`*"), ")")})
			}
		}
		previous = strings.TrimSpace(line)
	}
	return found
}

// place is a skill's name with what surrounds it.
type place struct {
	name, before, after, line, heading string
	script, code                       bool
}

// isForbidden reports whether the text says not to use the skill. "Never commit without running it" says the opposite.
func (p *place) isForbidden() bool {
	if doneWithout().MatchString(p.before) {
		return !negatedClause().MatchString(p.before)
	}
	return contrasted().MatchString(p.before) || forbidden().MatchString(p.before) && !limitAfter().MatchString(p.after)
}

func (p *place) callsFor() bool {
	if startsAddress().MatchString(p.before) || p.isForbidden() {
		return false
	}
	told := useBefore().MatchString(strings.TrimRight(p.before, "/$")) || callBefore().MatchString(p.before)
	if !told && (onlyRelated().MatchString(p.heading) || onlyRelated().MatchString(p.line)) {
		return false
	}
	inPath := strings.HasPrefix(p.after, "/") || strings.HasSuffix(p.before, "/")
	switch {
	case strings.HasPrefix(p.after, "/SKILL.md"), strings.HasSuffix(p.before, "skills/"), strings.HasSuffix(p.before, "../") && strings.HasPrefix(p.after, "/") && !p.script:
		return true
	case startsCommand().MatchString(p.before):
		// In code, $name is a variable, and /name a path unless the model is told to use it.
		return !strings.HasPrefix(p.after, "/") && !startsRoute().MatchString(p.before) &&
			(!p.code || told || !p.script && strings.HasPrefix(strings.TrimSpace(p.line), "/"+p.name))
	case skillAfter().MatchString(p.after):
		return true
	case inPath:
		return false
	case strings.Contains(p.name, ":"):
		return true
	}
	// A name of several words is no ordinary word. One of a single word needs more to tell it from one.
	compound, marked := strings.ContainsAny(p.name, "-_"), strings.ContainsAny(p.before[len(p.before)-1:], "`*\"'[(")
	switch {
	case skillBefore().MatchString(p.before), callBefore().MatchString(p.before):
		return compound || marked || !startsWord(p.after)
	case told && compound, !p.code && useDirectly().MatchString(p.before) && !startsWord(p.after):
		return true
	}
	return !p.code && (marked || compound && !startsWord(p.after)) && (aboutSkills().MatchString(p.line) && (compound || told) || aboutSkills().MatchString(p.heading))
}

// endsPhrase are the words that can follow a name without making it part of another.
var endsPhrase = []string{"first", "before", "after", "when", "if", "to", "for", "with", "and", "or", "then", "instead"}

// startsWord reports whether a text goes on with another word of the same phrase.
func startsWord(after string) bool {
	next, spaced := strings.CutPrefix(after, " ")
	next, _, _ = strings.Cut(strings.TrimSpace(next), " ")
	return spaced && next != "" && len(words(next[:1])) > 0 && !slices.Contains(endsPhrase, strings.Trim(next, ".,;:"))
}

// words gives the start and end of each word. One hyphen, colon or dot between letters is part of it. This runs over
// every line of every skill in use, where a regular expression took a third of a scan.
func words(line string) (all [][2]int) {
	start, end := -1, 0
	for i, r := range line + "  " {
		switch {
		case unicode.IsLetter(r) || unicode.IsNumber(r) || r == '_':
			if end = i + utf8.RuneLen(r); start < 0 {
				start = i
			}
		case start >= 0 && (i > end || r != '-' && r != ':' && r != '.'):
			all, start = append(all, [2]int{start, end}), -1
		}
	}
	return all
}
