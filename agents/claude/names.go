package claude

import (
	"bytes"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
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

// namesIn lists a folder in the order of the file system.
func namesIn(dir string) []string {
	if !disk.IsDir(dir) {
		return nil // opening a pipe would block
	}
	folder, err := reach.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // what cannot be listed holds nothing for the client either
	return names
}
