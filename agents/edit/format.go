package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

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
	TOML  = Format{Name: "TOML", Standard: standardTOML, toml: true}
)

func checkJSON(text string) (string, error) {
	if jsonl.Valid(text) {
		return text, nil
	}
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), err)
	}
	return text, err
}

func standardJSONC(text string) (string, error) {
	if !jsonl.Shallow(text) {
		return checkJSON(text)
	}
	// The library wants a last comment's line ended.
	standard, err := hujson.Standardize([]byte(text + "\n"))
	if err != nil {
		return "", errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return string(standard), nil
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
