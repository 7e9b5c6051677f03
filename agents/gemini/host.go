package gemini

import (
	"cmp"
	"path/filepath"

	"example.com/st/evidence"
)

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) evidence.Hosting {
	return evidence.Hosting{Folder: filepath.Join(cmp.Or(dir, a.base), ".gemini", "skills"), Repeats: evidence.RepeatsClash}
}
