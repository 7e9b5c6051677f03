package claude

import (
	"path/filepath"

	"example.com/st/evidence/sharing"
)

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, ".claude")
	}
	return sharing.Hosting{Folder: filepath.Join(base, "skills"), Duplicates: sharing.DuplicatesClash}
}
