package edit

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// flow is a value written with braces, brackets and commas: JSON in any dialect, or what
// follows the equals sign in TOML. A library has checked it, so flow has only to find
// where things are, which no library tells for JSON5.
type flow struct {
	text string
	toml bool
}

// member is an element of an array, or a key with its value.
type member struct {
	name string
	// Comma is the offset of the comma that follows, or 0.
	start, value, end, comma int
}

const blanks = " \t\r\n"

// trivia returns the end of the white space and comments at i.
func (f flow) trivia(i int) int {
	past := func(open int, end string) int {
		if n := strings.Index(f.text[i+open:], end); n >= 0 {
			return i + open + n + len(end)
		}
		return len(f.text)
	}
	for i < len(f.text) {
		switch rest := f.text[i:]; {
		case rest[0] <= ' ':
			i++
		case f.toml && rest[0] == '#', !f.toml && strings.HasPrefix(rest, "//"):
			i = past(1, "\n")
		case !f.toml && strings.HasPrefix(rest, "/*"):
			i = past(2, "*/")
		default:
			return i
		}
	}
	return i
}

// token returns the end of the string, word or single mark at i.
func (f flow) token(i int) int {
	quote := f.text[i : i+1]
	if quote != `"` && quote != `'` {
		stops := blanks + `{}[],:/"'`
		if f.toml {
			stops = blanks + `{}[],=#"'`
		}
		if n := strings.IndexAny(f.text[i:], stops); n >= 0 {
			return i + max(n, 1)
		}
		return len(f.text)
	}
	if triple := strings.Repeat(quote, 3); f.toml && strings.HasPrefix(f.text[i:], triple) {
		quote = triple
	}
	for i += len(quote); i < len(f.text) && !strings.HasPrefix(f.text[i:], quote); i++ {
		if f.text[i] == '\\' && (!f.toml || quote[0] == '"') {
			i++
		}
	}
	for len(quote) > 1 && i < len(f.text) && strings.HasPrefix(f.text[i+1:], quote) {
		i++
	}
	return min(i+len(quote), len(f.text))
}

// until returns the end of the last token before one of the marks, passing over all that is nested.
func (f flow) until(i int, marks string) (end int) {
	end = i
	for depth := 0; i < len(f.text) && (depth > 0 || strings.IndexByte(marks, f.text[i]) < 0); i = f.trivia(end) {
		switch f.text[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		end = f.token(i)
	}
	return end
}

func (f flow) root() member {
	start := f.trivia(0)
	return member{start: start, value: start, end: f.until(start, "")}
}

// members lists what is in an object or array.
func (f flow) members(parent member) (members []member) {
	if parent.value >= len(f.text) || f.text[parent.value] != '{' && f.text[parent.value] != '[' {
		return nil
	}
	for i := f.trivia(parent.value + 1); i < parent.end-1; {
		m := member{name: strconv.Itoa(len(members)), start: i, value: i}
		if f.text[parent.value] == '{' {
			end := f.until(i, ":=")
			m.name, m.value = unquote(f.text[i:end]), f.trivia(min(f.trivia(end)+1, len(f.text)))
		}
		m.end = f.until(m.value, ",}]")
		members = append(members, m)
		if i = f.trivia(m.end); !strings.HasPrefix(f.text[i:], ",") {
			break
		}
		members[len(members)-1].comma, i = i, f.trivia(i+1)
	}
	return members
}

func unquote(key string) string {
	if strings.HasPrefix(key, `"`) {
		return gjson.Parse(key).Str
	}
	return strings.Trim(key, "'")
}

// index finds a member by name. Of two with one name the last counts, as in JavaScript.
func index(members []member, name string) int {
	i := len(members) - 1
	for i >= 0 && members[i].name != name {
		i--
	}
	return i
}

// find follows a key as far as it leads, and returns the rest.
func (f flow) find(key []string) (member, []string) {
	at := f.root()
	for ; len(key) > 0; key = key[1:] {
		members := f.members(at)
		i := index(members, key[0])
		if i < 0 {
			break
		}
		at = members[i]
	}
	return at, key
}

func (f flow) source(key []string) string {
	if at, rest := f.find(key); len(rest) == 0 {
		return f.text[at.value:at.end]
	}
	return ""
}

func (f flow) replace(key []string, source string) string {
	at, _ := f.find(key)
	return f.text[:at.value] + source + f.text[at.end:]
}
