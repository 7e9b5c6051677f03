package edit

import (
	"os"
	"path/filepath"
	"testing"
)

// Whatever a file holds, a change is either refused or leaves a file that parses.
func FuzzChange(f *testing.F) {
	for _, text := range jsonFiles {
		f.Add(text, false, uint8(0))
	}
	for i, text := range tomlFiles {
		f.Add(text, true, uint8(i))
	}
	f.Add("/* never closed", false, uint8(2))
	path := filepath.Join(f.TempDir(), "settings")
	f.Fuzz(func(t *testing.T, text string, toml bool, step uint8) {
		format, notes := map[bool]Format{false: JSONC, true: TOML}[toml], UndoNotes{}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, do := range steps[int(step)%len(steps)] {
			d := Open(path, format, notes)
			do(d)
			change, err := d.Change()
			if err != nil {
				return
			}
			if err := os.WriteFile(path, []byte(change.After), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := Open(path, format, notes).Err(); err != nil {
				t.Fatalf("%q became %q: %v", text, change.After, err)
			}
		}
	})
}
