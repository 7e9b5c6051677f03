package health

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
)

// markUntraced keeps a row from being an orphan if st never saw its file and cannot tell that the skill is gone.
func (c *counter) markUntraced() {
	for _, row := range c.rows {
		elsewhere := len(row.projects) == 0 && len(row.origins) > 0
		if row.Status != StatusOrphan || row.UnknownFile() != nil || !elsewhere && c.sawFile(row) {
			continue
		}
		o := evidence.Obstacle{Cause: evidence.Untraced, Effect: evidence.Rejected, Fix: "None needed.", Command: wording.ShellCommand("st", "history", row.Name)}
		switch copies := c.possibleOriginals(row); {
		case elsewhere:
			row.Elsewhere = true
			slices.Sort(row.origins)
			o.Evidence = fmt.Sprintf("It was used only on another machine (origin %s), and st finds no file for it on this one.", wording.Some(row.origins, 3))
		case len(copies) > 0:
			o.Evidence = fmt.Sprintf("It was used in %s, which was gone before st saw it, and may have been a worktree of %s.", row.projects[0], copies[0].Project)
			for _, other := range copies {
				if c.survey.Window.Contains(row.LastSeen) {
					other.UnknownBecause = fmt.Sprintf("A skill of this name was used lately in %s, which is gone, and may have been a worktree of this project.", row.projects[0])
				}
			}
		case row.Path != "" || row.FiredFromFile.Count > 0:
			continue
		case evidence.BareName(row.Name) == row.Name:
			// With no folder of its own and no file, it shipped with the agent of that time.
			row.Source, row.Status = evidence.SourceBundled, ""
			continue
		default:
			o.Evidence = "The logs name no file for it, and st has found none. It may come from a launch flag, or have been deleted."
		}
		row.AddObstacle(o)
	}
}

// sawFile reports whether an earlier scan found the row's skill on disk.
func (c *counter) sawFile(row *SkillHealth) bool {
	return slices.ContainsFunc(append([]string{row.Project}, row.projects...), func(project string) bool {
		return len(c.survey.Versions[evidence.SkillKey(row.Agent, row.Name, project)]) > 0
	})
}

// possibleOriginals returns the project skills that a row would be, had its sessions worked in a worktree of their
// project. There are none unless those sessions' folders are gone, with nothing on record to say whose they were.
func (c *counter) possibleOriginals(row *SkillHealth) (originals []*SkillHealth) {
	known := func(project string) bool {
		return slices.ContainsFunc(c.data.Places, func(p *totals.PlaceTotals) bool { return p.Project == project && p.InGit }) ||
			slices.ContainsFunc(c.data.Roots, func(r evidence.Root) bool { return r.Project == project })
	}
	if c.data.InRoot(row.Path) || slices.ContainsFunc(row.projects, known) {
		return nil
	}
	for _, skill := range c.resolver.byName[row.Name] {
		if skill.Project != "" && (row.Path == "" || strings.HasSuffix(row.Path, strings.TrimPrefix(skill.Path, skill.Project))) {
			originals = append(originals, c.bySkill[skill])
		}
	}
	return originals
}
