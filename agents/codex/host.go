package codex

import (
	"path/filepath"

	"example.com/st/evidence/sharing"
)

// Hosting implements agents.Host. A link in .agents/skills would reach agents that were not asked for.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, ".codex")
	}
	return sharing.Hosting{Folder: filepath.Join(base, "skills"), Duplicates: sharing.DuplicatesMerged}
}
