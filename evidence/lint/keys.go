package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// specKeys are the frontmatter keys of the specification.
var specKeys = []string{"name", "description", "license", "compatibility", "metadata", "allowed-tools"}

// labelKeys only tell people about a skill, so nobody expects an agent to act on them.
var labelKeys = strings.Fields(`author authors category categories created date domain emoji homepage icon keywords
	lastupdated maintainer maintainers owner repository source tags title updated url version`)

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
func intendedKey(key string, knownKeys []string) string {
	plain := normalizeKey(key)
	for _, known := range knownKeys {
		allowed := 0
		if len(known) > 10 {
			allowed = 2
		} else if len(known) > 6 {
			allowed = 1
		}
		// Comparing lengths first spares most of the distances.
		length := len(known) - strings.Count(known, "-") - strings.Count(known, "_")
		if max(len(plain)-length, length-len(plain)) <= allowed && levenshtein.ComputeDistance(plain, normalizeKey(known)) <= allowed {
			return known
		}
	}
	return ""
}

// holdsTriggers reports whether a key's name promises to decide when the skill fires.
func holdsTriggers(key string) bool {
	key = normalizeKey(key)
	return strings.Contains(key, "trigger") || strings.HasPrefix(key, "activat") || strings.HasPrefix(key, "autoactivat") ||
		slices.Contains([]string{"when", "usewhen", "invokewhen", "autoinvoke", "alwaysapply"}, key)
}

func (c *specCheck) keys(agentKeys []string) {
	// No skill has more; a file of nothing but keys must not take for ever.
	const most = 100
	for _, field := range c.Fields[:min(most, len(c.Fields))] {
		if slices.Contains(specKeys, field.Key) || slices.Contains(agentKeys, field.Key) || slices.Contains(labelKeys, normalizeKey(field.Key)) {
			continue
		}
		f := finding.Finding{
			Cause: evidence.UnknownKey, Rule: ExtraKey, Severity: finding.Info, Line: field.Line,
			Evidence: fmt.Sprintf("The key `%s` is not in the specification, and no agent that st knows acts on it.", field.Key),
			Fix:      "Move it under `metadata`, or remove it.",
		}
		if meant := intendedKey(field.Key, slices.Concat(specKeys, agentKeys)); meant != "" && c.Field(meant) == nil {
			f.Rule, f.Severity, f.Fix = MisspeltKey, finding.Warning, fmt.Sprintf("Rename it to `%s`.", meant)
			f.Evidence = fmt.Sprintf("The key `%s` has no effect; it looks like a slip for `%s`.", field.Key, meant)
			if rest, plain := strings.CutPrefix(c.line(field.Line), field.Key); plain {
				f.Edits = replace(field.Line, meant+rest)
			}
		} else if holdsTriggers(field.Key) {
			f.Rule, f.Severity, f.Fix = TriggerKey, finding.Warning, "Move its words into the description."
			f.Evidence = fmt.Sprintf("The key `%s` has no effect: the model picks a skill by its listed name and description alone.", field.Key)
		}
		c.add(nil, f)
	}
}
