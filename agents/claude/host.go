package claude

import (
	"path/filepath"

	"example.com/st/evidence"
)

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) evidence.Hosting {
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, ".claude")
	}
	return evidence.Hosting{Folder: filepath.Join(base, "skills"), Repeats: evidence.RepeatsClash}
}
