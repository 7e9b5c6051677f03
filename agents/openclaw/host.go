package openclaw

import (
	"path/filepath"

	"example.com/st/evidence"
)

// Hosting implements agents.Host.
func (a *Agent) Hosting(dir string) evidence.Hosting {
	if dir != "" {
		return evidence.Hosting{
			Instead: "OpenClaw refuses links out of a workspace's skills folder. With --global it gets the skill in every session.",
			Repeats: evidence.RepeatsClash,
		}
	}
	return evidence.Hosting{Folder: filepath.Join(a.managed, "skills"), Repeats: evidence.RepeatsClash}
}
