package codex

import (
	"path/filepath"

	"example.com/st/evidence"
)

// Hosting implements agents.Host. A link in .agents/skills would reach agents that were not asked for.
func (a *Agent) Hosting(dir string) evidence.Hosting {
	base := a.home
	if dir != "" {
		base = filepath.Join(dir, ".codex")
	}
	return evidence.Hosting{Folder: filepath.Join(base, "skills"), Repeats: evidence.RepeatsMerged}
}
