package claude

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"example.com/st/evidence"
)

// trusted reports whether the user has accepted the client's question about trust in that very folder.
func (d *discovery) trusted(dir string) bool {
	return gjson.Get(d.state(), "projects."+gjson.Escape(dir)+".hasTrustDialogAccepted").Bool()
}

// aboveTrust reports whether dir lies above the current folder, and the user trusts only a folder below it.
func (d *discovery) aboveTrust(dir string) bool {
	at, below := d.search.Here().Dir, false
	if dir == "" || at == dir || !evidence.Within(at, dir) {
		return false
	}
	for ; at != filepath.Dir(at); at = filepath.Dir(at) {
		if d.trusted(at) {
			below = !evidence.Within(dir, at)
		}
	}
	return below
}

// untrusted is the obstacle of something that loads only once the user trusts dir.
func untrusted(what, file, dir string) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: evidence.Gated, Effect: evidence.Conditional, File: file,
		Evidence: fmt.Sprintf("%s loads only once you have trusted %s.", what, dir),
		Fix:      "Start Claude Code there, and accept its question about trust.",
	}
}

// projectPluginConditions says why a session here does not get a plugin in one of the skills folders that it reads.
func (d *discovery) projectPluginConditions(p *plugin) []evidence.Obstacle {
	const what = "A plugin in a project's skills folder"
	switch here := d.search.Here(); {
	case p.root.Project == "" || !d.inScopeHere(&evidence.Skill{Project: p.root.Project, Dir: p.root.Dir}):
	case p.root.Dir != here.Dir:
		return []evidence.Obstacle{{
			Cause: evidence.OtherProject, Effect: evidence.Conditional, File: p.dir,
			Evidence: fmt.Sprintf("%s loads only in a session that starts in %s itself.", what, p.root.Dir), Fix: "Start the session there.",
		}}
	case !d.trusted(here.Project):
		return []evidence.Obstacle{untrusted(what, p.dir, here.Project)}
	}
	return nil
}
