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
	for ; i < len(f.text); i++ {
		if f.text[i] <= ' ' {
			continue
		}
		opener, closer := 1, "\n"
		switch rest := f.text[i:]; {
		case f.toml && rest[0] == '#', !f.toml && strings.HasPrefix(rest, "//"):
		case !f.toml && strings.HasPrefix(rest, "/*"):
			opener, closer = 2, "*/"
		default:
			return i
		}
		n := strings.Index(f.text[i+opener:], closer)
		if n < 0 {
			return len(f.text)
		}
		i += opener + n + len(closer) - 1
	}
	return i
}

// token returns the end of the string at i. Anything else is taken a byte at a time.
func (f flow) token(i int) int {
	mark := f.text[i]
	if mark != '"' && mark != '\'' {
		return i + 1
	}
	quote := f.text[i : i+1]
	if f.toml && i+2 < len(f.text) && f.text[i+1] == mark && f.text[i+2] == mark {
		quote = f.text[i : i+3]
	}
	for i += len(quote); ; {
		n := strings.Index(f.text[i:], quote)
		if n < 0 {
			return len(f.text)
		}
		inside := f.text[i : i+n]
		if escapes := len(inside) - len(strings.TrimRight(inside, `\`)); escapes%2 == 1 && (!f.toml || mark == '"') {
			i += n + 1
			continue
		}
		i += n + len(quote)
		// A string of several lines may end in quotes of its own.
		for len(quote) > 1 && i < len(f.text) && f.text[i] == mark {
			i++
		}
		return i
	}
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
	for i := f.trivia(parent.value + 1); i < len(f.text) && f.text[i] != '}' && f.text[i] != ']'; {
		m := member{name: strconv.Itoa(len(members)), start: i, value: i}
		if f.text[parent.value] == '{' {
			end := f.until(i, ":=")
			m.name, m.value = unquote(f.text[i:end]), f.trivia(min(f.trivia(end)+1, len(f.text)))
		}
		m.end = f.until(m.value, ",}]")
		members = append(members, m)
		i = f.trivia(m.end)
		if !strings.HasPrefix(f.text[i:], ",") {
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
	at, rest := f.descend(member{value: f.trivia(0)}, key)
	if len(rest) == len(key) {
		at = f.root() // only now, as it takes a pass of its own
	}
	return at, rest
}

func (f flow) descend(at member, key []string) (member, []string) {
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
