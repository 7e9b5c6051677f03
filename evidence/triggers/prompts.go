package triggers

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// Prompt is one case of a test.
type Prompt struct {
	Query         string `json:"query"`
	ShouldTrigger bool   `json:"should_trigger"`
	Origin        Origin `json:"origin"`
}

// Origin says where a prompt comes from.
type Origin string

// The origins.
const (
	FromFile        Origin = "file"
	FromDescription Origin = "description"
	FromBody        Origin = "body"
	// FromRefusal is what the skill itself says it is not for.
	FromRefusal  Origin = "refusal"
	FromRival    Origin = "rival"
	FromEveryday Origin = "everyday"
	// FromMissed is a real prompt of the user's.
	FromMissed Origin = "missed"
	// FromDraft was generated and saved, and nobody has reworded it.
	FromDraft Origin = "draft"
)

// Generated reports whether no person wrote the prompt.
func (o Origin) Generated() bool { return o != FromFile && o != FromMissed }

// draftMark is saved with a generated prompt, and stops matching as soon as that is reworded.
func draftMark(query string) string { return fmt.Sprintf("%.3x", sha256.Sum256([]byte(query))) }

// SavedPath is where a skill's test prompts are kept, or empty for a skill with no file.
func SavedPath(skill *evidence.Skill) string {
	const name = "triggers.json"
	switch {
	case skill.Folder() != "":
		return filepath.Join(skill.Folder(), name)
	case skill.Path != "":
		return strings.TrimSuffix(skill.Path, filepath.Ext(skill.Path)) + "." + name
	}
	return ""
}

const example = `{"query": "…", "should_trigger": true}`

// ErrNoPrompt says that a file is valid and has nothing for the skill.
var ErrNoPrompt = errors.New("it has no prompt")

// ParsePrompts reads a JSON array of prompts, an object with that array as its "queries",
// or one prompt a line. A prompt that names a "skill" is left out for any other.
func ParsePrompts(text string, skill *evidence.Skill) ([]Prompt, error) {
	var items []gjson.Result
	for decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)); strings.TrimSpace(text[decoder.InputOffset():]) != ""; {
		value, err := decoder.ReadValue()
		if err != nil {
			at := int64(len(text))
			if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				at, err = min(at, syntax.ByteOffset), syntax.Err
			}
			return nil, fmt.Errorf("line %d is not JSON (%w); write a list of %s", 1+strings.Count(text[:at], "\n"), err, example)
		}
		item := gjson.Parse(string(value))
		if list := item.Get("queries"); list.IsArray() {
			item = list
		}
		items = append(items, item.Array()...)
	}
	var prompts []Prompt
	for i, item := range items {
		query, should := cmp.Or(item.Get("query").Str, item.Get("prompt").Str), item.Get("should_trigger")
		if strings.TrimSpace(query) == "" || !should.IsBool() {
			return nil, fmt.Errorf("prompt %d needs a query as text, and should_trigger as true or false: %s", i+1, example)
		}
		if name := item.Get("skill").Str; name == "" || evidence.BareName(name) == evidence.BareName(skill.Name) {
			origin := FromFile
			if item.Get("draft").Str == draftMark(query) {
				origin = FromDraft
			}
			prompts = append(prompts, Prompt{query, should.Bool(), origin})
		}
	}
	if len(prompts) == 0 {
		return nil, fmt.Errorf("%w for %s; write a list of %s", ErrNoPrompt, skill.Name, example)
	}
	return prompts, nil
}

// Merge returns prompts followed by those of more that ask something else.
func Merge(prompts, more []Prompt) []Prompt {
	prompts = slices.Clip(prompts)
	asked := make(map[string]bool, len(prompts))
	for _, p := range prompts {
		asked[p.Query] = true
	}
	for _, p := range more {
		if !asked[p.Query] {
			asked[p.Query], prompts = true, append(prompts, p)
		}
	}
	return prompts
}

// Save returns the text of a file of prompts with those of the test added that it lacks.
// All that the file holds stays as it is. It is meant to be committed, so what is added has no credential or home path.
func (t *Test) Save(text string) (string, error) {
	var kept, prompts []Prompt
	for _, attempt := range t.Prompts {
		prompts = append(prompts, attempt.Prompt)
	}
	if strings.TrimSpace(text) != "" {
		var err error
		if kept, err = ParsePrompts(text, t.Subject); err != nil {
			return "", err
		}
	}
	var lines []string
	prompts = Merge(kept, prompts)[len(kept):]
	for i := range prompts {
		prompts[i].Query = secret.Redact(prompts[i].Query)
	}
	for _, p := range Merge(kept, prompts)[len(kept):] {
		valid, mark := strings.ToValidUTF8(p.Query, "\uFFFD"), ""
		if p.Origin.Generated() {
			mark = fmt.Sprintf(`, "draft": %q`, draftMark(valid))
		}
		query, _ := jsontext.AppendQuote(nil, valid) // it fails only on invalid UTF-8
		lines = append(lines, fmt.Sprintf(`  {"query": %s, "should_trigger": %t%s}`, query, p.ShouldTrigger, mark))
	}
	open, isList := strings.CutSuffix(strings.TrimSpace(text), "]")
	switch {
	case len(lines) == 0:
		return text, nil
	case len(kept) == 0:
		open = "["
	case isList:
		open = strings.TrimSpace(open) + ","
	default:
		return "", errors.New("st adds prompts only to a plain JSON list; make it one, or add them by hand")
	}
	return open + "\n" + strings.Join(lines, ",\n") + "\n]\n", nil
}

// TestPrompts makes should-fire prompts of the newest misses, at most n.
func (m *Missed) TestPrompts(n int) []Prompt {
	var prompts []Prompt
	for _, miss := range m.Misses {
		if len(prompts) < n {
			prompts = Merge(prompts, []Prompt{{secret.Redact(miss.Prompt), true, FromMissed}})
		}
	}
	return prompts
}
