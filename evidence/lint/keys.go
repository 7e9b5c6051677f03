package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// The rules about keys.
const (
	MisspeltKey = "misspelt-key"
	TriggerKey  = "trigger-key"
	ExtraKey    = "extra-key"
)

// KnownKeys has the frontmatter keys that mean something, to the specification or to any agent.
type KnownKeys struct {
	known []string
	// meant remembers the known key that an unknown one is a slip for. Skills repeat the same few.
	meant map[string]string
}

func NewKnownKeys(agentKeys []string) *KnownKeys {
	spec := []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}
	return &KnownKeys{known: append(spec, agentKeys...), meant: map[string]string{}}
}

// normalizeKey leaves out what people vary in a key: case and separators.
func normalizeKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// intendedKey returns the known key that was meant, or "". A short key must match but for
// case and separators, as one letter makes another word of it: mode is not model.
func (k *KnownKeys) intendedKey(key string) string {
	meant, seen := k.meant[key]
	if seen {
		return meant
	}
	for _, known := range k.known {
		allowed := 0
		if len(known) > 10 {
			allowed = 2
		} else if len(known) > 6 {
			allowed = 1
		}
		if len(key) < 2*len(known) && levenshtein.ComputeDistance(normalizeKey(key), normalizeKey(known)) <= allowed {
			meant = known
			break
		}
	}
	k.meant[key] = meant
	return meant
}

// holdsTriggers reports whether a key's name promises to decide when the skill fires.
func holdsTriggers(key string) bool {
	key = normalizeKey(key)
	return strings.Contains(key, "trigger") || strings.HasPrefix(key, "activat") || strings.HasPrefix(key, "autoactivat") ||
		slices.Contains([]string{"when", "usewhen", "invokewhen", "autoinvoke", "alwaysapply"}, key)
}

func (in *specCheck) keys(keys *KnownKeys) {
	// No skill has more; a file of nothing but keys must not take for ever.
	const most = 100
	for _, field := range in.Fields[:min(most, len(in.Fields))] {
		if slices.Contains(keys.known, field.Key) {
			continue
		}
		f := finding.Finding{
			Cause: evidence.UnknownKey, Rule: ExtraKey, Severity: finding.Warning, Line: field.Line,
			Evidence: fmt.Sprintf("The key `%s` is not in the specification, and no agent that st knows acts on it.", field.Key),
			Fix:      "Move it under `metadata`, or remove it.",
		}
		if meant := keys.intendedKey(field.Key); meant != "" && in.Field(meant) == nil {
			f.Rule, f.Fix = MisspeltKey, fmt.Sprintf("Rename it to `%s`.", meant)
			f.Evidence = fmt.Sprintf("The key `%s` has no effect; it looks like a slip for `%s`.", field.Key, meant)
			if rest, plain := strings.CutPrefix(in.line(field.Line), field.Key); plain {
				f.Edits = replace(field.Line, meant+rest)
			}
		} else if holdsTriggers(field.Key) {
			f.Rule, f.Fix = TriggerKey, "Move its words into the description."
			f.Evidence = fmt.Sprintf("The key `%s` has no effect: the model picks a skill by its listed name and description alone.", field.Key)
		}
		in.add(nil, f)
	}
}
