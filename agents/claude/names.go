package claude

import (
	"bytes"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// sortByName sorts as the client does, by the rules of a dictionary.
func sortByName[T any](items []T, name func(*T) string) {
	if len(items) < 2 {
		return
	}
	type keyed struct {
		key  []byte
		item T
	}
	collator, buffer, all := collate.New(language.Und), &collate.Buffer{}, make([]keyed, len(items))
	for i := range items {
		all[i] = keyed{collator.KeyFromString(buffer, name(&items[i])), items[i]}
	}
	slices.SortStableFunc(all, func(a, b keyed) int { return bytes.Compare(a.key, b.key) })
	for i := range all {
		items[i] = all[i].item
	}
}
