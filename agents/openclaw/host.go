package openclaw

import (
	"path/filepath"

	"example.com/st/evidence/sharing"
)

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) sharing.Hosting {
	if dir != "" {
		return sharing.Hosting{
			Instead:    "OpenClaw refuses links out of a workspace's skills folder. With --global it gets the skill in every session.",
			Duplicates: sharing.DuplicatesClash,
		}
	}
	return sharing.Hosting{Folder: filepath.Join(a.managed, "skills"), Duplicates: sharing.DuplicatesClash}
}
