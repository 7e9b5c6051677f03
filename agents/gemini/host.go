package gemini

import (
	"cmp"
	"path/filepath"

	"example.com/st/evidence/sharing"
)

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	return sharing.Hosting{Folder: filepath.Join(cmp.Or(dir, a.base), ".gemini", "skills"), Duplicates: sharing.DuplicatesClash}
}
