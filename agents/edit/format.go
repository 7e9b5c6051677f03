package edit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"

	"example.com/st/agents/chars"
	"example.com/st/agents/jsonl"
)

// Format is the language of a settings file.
type Format struct {
	Name string
	// Standard checks a text and turns it into plain JSON.
	Standard func(text string) (string, error)
	toml     bool
}

// The formats. Any other dialect of JSON, up to JSON5, needs only a name and a Standard.
var (
	JSON  = Format{Name: "JSON", Standard: checkJSON}
	JSONC = Format{Name: "JSON", Standard: standardJSONC}
	// JSONCCommas also allows a comma after the last member.
	JSONCCommas = Format{Name: "JSON", Standard: standardJSONCCommas}
	TOML        = Format{Name: "TOML", Standard: standardTOML, toml: true}
)

func checkJSON(text string) (string, error) {
	if jsonl.Valid(text) {
		return text, nil
	}
	err := json.Unmarshal([]byte(text), new(jsontext.Value), lenient())
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("line %d: %w", chars.LineAt(text, min(int(syntax.ByteOffset), len(text)-1)), syntax.Err)
	}
	return text, err
}

// lenient accepts what the agents' own parsers do.
func lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// standardJSONC turns comments into spaces, so that offsets still lead to lines. A trailing comma stays an error.
func standardJSONC(text string) (string, error) {
	f, plain := flow{text: text}, []byte(text)
	for i := 0; i < len(text); i = f.token(i) {
		next := f.trivia(i)
		if gap := text[i:next]; strings.Contains(gap, "/") && !f.endsInComment(gap+"\n") {
			for ; i < next; i++ {
				if plain[i] != '\n' {
					plain[i] = ' '
				}
			}
		}
		if i = next; i == len(text) {
			break
		}
	}
	return checkJSON(string(plain))
}

func standardJSONCCommas(text string) (string, error) {
	text, err := standardJSONC(text)
	if err == nil {
		return text, nil
	}
	f, plain, last := flow{text: text}, []byte(text), byte('[')
	for i := f.trivia(0); i < len(text); i = f.trivia(f.token(i)) {
		if text[i] == ',' && last != '[' && last != '{' {
			if next := f.trivia(i + 1); next < len(text) && (text[next] == ']' || text[next] == '}') {
				plain[i] = ' '
			}
		}
		last = text[i]
	}
	return checkJSON(string(plain))
}

func standardTOML(text string) (string, error) {
	values := map[string]any{}
	if err := DecodeTOML(text, &values); err != nil {
		return "", err
	}
	return encode(values)
}

// DecodeTOML reads a text into a value. Its error names the line, where that is known.
func DecodeTOML(text string, into any) error {
	err := toml.Unmarshal([]byte(text), into)
	if err == nil {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := located.Position()
		return fmt.Errorf("line %d: %s", line, message)
	}
	return errors.New(message)
}

// syntax is a valid text that can be changed by key. Each change returns the new text.
type syntax interface {
	// source is the value as it is written.
	source(key []string) string
	replace(key []string, source string) string
	// add takes the value as JSON, and creates what is missing on the way to it.
	add(key []string, value string) string
	remove(key []string) string
}

func (f Format) parse(text string) syntax {
	if f.toml {
		return parseTOML(text)
	}
	return flow{text: text}
}
