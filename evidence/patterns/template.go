package patterns

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence/secret"
)

// longestWord is the length beyond which an argument is content, and is left out of a draft.
const longestWord = 160

// isStable reports whether so many of the samples are enough to call a thing constant. One
// sample cannot tell, and from five samples on, one may differ.
func isStable(have, samples int) bool { return samples > 1 && 5*have >= 4*samples }

func holding(samples [][]string, wanted func(word string) bool) (n int) {
	for _, sample := range samples {
		if slices.ContainsFunc(sample, wanted) {
			n++
		}
	}
	return n
}

func holdingWord(samples [][]string, word string) int {
	return holding(samples, func(w string) bool { return w == word })
}

// typical returns the sample that has most in common with the rest, and least of its own.
func typical(samples [][]string) []string {
	fit := func(sample []string) (sum int) {
		for _, word := range sample {
			sum += 2*holdingWord(samples, word) - len(samples)
		}
		return sum
	}
	lengths := map[int]int{}
	for _, sample := range samples {
		lengths[len(sample)]++
	}
	return slices.MaxFunc(samples, func(a, b []string) int { return cmp.Or(lengths[len(a)]-lengths[len(b)], fit(a)-fit(b)) })
}

// template is the words that stay the same across the samples of a command, with a placeholder for each that varies.
func template(step string, samples [][]string) string {
	for i := range samples {
		samples[i] = secret.RedactWords(samples[i])
	}
	var words []string
	model, dropped := typical(samples), false
	constant := func(word string) bool {
		// An option without a value holds nothing private, so it is enough that most samples have it.
		have := holdingWord(samples, word)
		usualOption := isOption(word) && isName(word) && (len(word) < 5 || word[1] == '-' || have > 1) && 2*have > len(samples)
		return plain(word) && (slices.Contains(strings.Fields(step), word) || isStable(have, len(samples)) || usualOption)
	}
	for i, word := range model {
		before := ""
		if i > 0 {
			before = model[i-1]
		}
		name, _, named := strings.Cut(word, "=")
		named = named && isName(name)
		switch {
		case constant(word) && !mayBePassword(step, before, word):
		case slices.Contains(strings.Fields(step), path.Base(word)):
			word = path.Base(word)
		case named && (len(samples) == 1 || isStable(holding(samples, func(w string) bool { return strings.HasPrefix(w, name+"=") }), len(samples))):
			word = name + "=<" + slug(name) + ">"
		case named, isOption(word), word == ">", word == ">>", word == "<":
			dropped = !named
			continue
		case dropped:
			dropped = false
			continue
		default:
			word = placeholder(before, variantsAt(samples, model, i, constant))
		}
		dropped = false
		if len(words) == 0 || word != words[len(words)-1] || !strings.Contains(word, "<") {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// variantsAt returns the word at a place of the model, and those that samples of the same shape have there.
func variantsAt(samples [][]string, model []string, i int, constant func(string) bool) []string {
	values := []string{model[i]}
	for _, sample := range samples {
		if len(sample) == len(model) && !constant(sample[i]) && !slices.Contains(values, sample[i]) {
			values = append(values, sample[i])
		}
	}
	return values
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func isName(word string) bool {
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return notInWord(r) && r != '-' && r != '_' })
}

// plain reports whether a log's text can stand in a skill as it is. A backtick could end
// a code span, or start a command that an agent runs as it loads the skill.
func plain(text string) bool {
	return len(text) <= longestWord && !strings.ContainsFunc(text, func(r rune) bool { return r == '`' || r == unicode.ReplacementChar || !unicode.IsPrint(r) })
}

// placeholder names what varies, and keeps the start and the end that the values share.
func placeholder(before string, values []string) string {
	quote := ""
	for i, value := range values {
		if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "'") {
			quote, values[i] = `"`, strings.Trim(value, `"'`)
		}
	}
	start, end := sharedEnds(values)
	inner := values[0][len(start) : len(values[0])-len(end)]
	return quote + start + "<" + nameFor(before, inner) + ">" + end + quote
}

// sharedEnds cuts only between words, so that chance letters are not kept.
func sharedEnds(values []string) (start, end string) {
	const breaks = "/_-:= "
	first := values[0]
	if len(values) < 2 || slices.ContainsFunc(values, func(v string) bool { return !plain(v) || strings.ContainsAny(v, `"'$<>\`) }) {
		return "", ""
	}
	all := func(has func(string, string) bool, part string) bool {
		return !slices.ContainsFunc(values, func(v string) bool { return !has(v, part) || len(v) <= len(start)+len(part) })
	}
	length := 0
	for i := 1; i < len(first); i++ {
		version := i == 1 && first[0] == 'v' && isNumber(first[1:])
		if (version || strings.ContainsRune(breaks, rune(first[i-1]))) && all(strings.HasPrefix, first[:i]) && !unicode.IsDigit(rune(first[max(0, i-2)])) {
			length = i
		}
	}
	start = first[:length]
	for i := len(first) - 1; i > length; i-- {
		if strings.ContainsRune(breaks+".", rune(first[i])) && all(strings.HasSuffix, first[i:]) && !isNumber(first[i+1:]) {
			end = first[i:]
		}
	}
	return start, end
}

func isNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789.") == "" }

func nameFor(before, value string) string {
	switch {
	case before == "-m" && strings.Contains(value, " "), before == "-am":
		return "message"
	case strings.Contains(value, "://"):
		return "url"
	case isNumber(value) && strings.Contains(value, "."):
		return "version"
	case isNumber(value):
		return "number"
	case strings.HasPrefix(before, "--") && isName(before) && slug(before) != "" && !strings.Contains(value, "/"):
		return slug(before)
	case strings.ContainsAny(value, " \n"):
		return "text"
	case before == "origin", before == "-b":
		return "branch"
	case strings.ContainsAny(value, "/."):
		return "path"
	}
	return "name"
}

// argumentsTemplate does for an MCP call's arguments, each as JSON, what template does for words.
func argumentsTemplate(samples []map[string]string) string {
	keys, values := map[string]int{}, map[[2]string]int{}
	for _, sample := range samples {
		for key, value := range sample {
			keys[key]++
			values[[2]string{key, value}]++
		}
	}
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		if !isName(key) || 2*keys[key] <= len(samples) {
			continue
		}
		value := "<" + slug(key) + ">"
		for pair, n := range values {
			if pair[0] == key && isStable(n, len(samples)) && plain(pair[1]) {
				if redacted, ok := secret.RedactField(key, pair[1]); ok {
					value = redacted
				}
			}
		}
		parts = append(parts, fmt.Sprintf("%s: %s", key, value))
	}
	return strings.Join(parts, ", ")
}

// slug keeps a text's ASCII letters and digits, in lower case, with hyphens between the words.
func slug(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return r > unicode.MaxASCII || notInWord(r) }), "-")
}
