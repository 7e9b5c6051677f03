package claude

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/evidence"
)

// trusted reports whether the user has accepted the client's question about trust in that very folder.
func (d *discovery) trusted(dir string) bool {
	return gjson.Get(d.state(), "projects."+gjson.Escape(dir)+".hasTrustDialogAccepted").Bool()
}

// withinTrust reports whether the user trusts dir or a folder above it. In a checkout the search ends at the top, and at the main checkout.
func (d *discovery) withinTrust(dir string) bool {
	if here := d.search.Here(); here.Worktree != "" && (dir == here.Worktree || dir == here.Project) {
		return d.trusted(dir) || d.trusted(here.Project)
	}
	return d.trusted(dir) || dir != filepath.Dir(dir) && d.withinTrust(filepath.Dir(dir))
}

// beyondTrust reports whether the user trusts the current folder but not dir, which lies above it or is its main checkout.
func (d *discovery) beyondTrust(dir string) bool {
	here := d.search.Here()
	return dir != "" && dir != here.Dir && (evidence.Within(here.Dir, dir) || dir == here.Project) && d.withinTrust(here.Dir) && !d.withinTrust(dir)
}

// holdBackUntrusted keeps out each skill and command beyond the user's trust that could pass for something else: one whose name or
// second name, in any case, is a guarded one, that of a plugin's skill, or the second name of a trusted skill.
func (d *discovery) holdBackUntrusted() {
	var suspects []*evidence.Skill
	owners, beyond := map[string]string{}, map[string]bool{}
	own := func(owner string, names ...string) {
		for _, name := range names {
			owners[strings.ToLower(name)] = owner
		}
	}
	own("Claude Code", guardedNames()...)
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if !skill.Loads() || skill.Has(evidence.Conditional) || skill.Source == evidence.SourceSynced || skill.Source == evidence.SourceWorkflow || !d.inScopeHere(skill) {
			continue
		}
		if _, known := beyond[skill.Dir]; !known {
			beyond[skill.Dir] = d.beyondTrust(skill.Dir)
		}
		switch owner := "the " + string(skill.Source) + " skill " + skill.Name; {
		case skill.Source == evidence.SourcePlugin:
			own(owner, skill.Name, secondName(skill))
		case beyond[skill.Dir]:
			suspects = append(suspects, skill)
		default:
			own(owner, skill.Aliases...)
		}
	}
	for _, skill := range suspects {
		for _, name := range foldedNames(skill) {
			if owner := owners[name]; owner != "" {
				skill.AddObstacle(untrusted(fmt.Sprintf("The name %s belongs to %s, so this one", name, owner), skill.Path, skill.Dir))
				break
			}
		}
	}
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
