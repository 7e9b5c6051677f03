package health

import (
	"path"
	"strconv"

	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// Need is something that calls for a skill.
type Need struct {
	// Reason is a few words, such as "needed by deploy".
	Reason string `json:"reason"`
	// File says so, on Line if that is known.
	File string `json:"file"`
	Line int    `json:"line,omitzero"`
}

// Caller is a place that calls for a skill, whether or not that is idle.
type Caller struct {
	Need
	// By names it in a few words, and Plugin is the one that it belongs to, if any.
	By, Plugin string
	// Name is what it calls the skill.
	Name string
	// Preloads is set for a subagent that starts with the skill, and Logged for a hook's text in a log.
	Preloads, Logged bool
}

// Place is the file, with the line if that is known.
func (n Need) Place() string {
	if n.Line == 0 {
		return n.File
	}
	return n.File + ":" + strconv.Itoa(n.Line)
}

// TeamUse says how many Colleagues have used a skill since a date, of those Reporting on it. Read dates the copy that says so, unless that is today's.
type TeamUse struct {
	Colleagues int    `json:"colleagues"`
	Reporting  int    `json:"reporting"`
	Since      string `json:"since"`
	Read       string `json:"read,omitzero"`
}

// UsedByColleagues reports whether the team is known to use the skill.
func (v *SkillHealth) UsedByColleagues() bool { return v.Team != nil && v.Team.Colleagues > 0 }

// assignIndirect gives touches and hooks' preloads to the skill that they are of. Unlike a fire, they prove no skill that is not on disk.
func (c *counter) assignIndirect(use *totals.UseTotals, session *evidence.Log) {
	if use.Kind == evidence.HookPreload {
		if row := c.bySkill[c.resolver.Resolve(use.Name, "", session)]; row != nil {
			row.add(use, session)
		}
	} else if row := c.bySkill[c.resolver.Successor(c.resolver.holder(use.Path, session))]; row != nil {
		row.LastTouched = evidence.Later(row.LastTouched, use.Last.Time())
	}
}

// holder returns the skill that a file belongs to, or nil. The file may be that of another worktree or plugin version.
func (r *Resolver) holder(file string, session *evidence.Log) *evidence.Skill {
	if skill := r.byPath[file]; skill != nil {
		return skill
	}
	for dir, _ := evidence.Split(file); dir != ""; dir, _ = evidence.Split(dir) {
		main := dir + "/" + evidence.SkillFile
		if skill := r.byPath[main]; skill != nil {
			return skill
		}
		_, name := evidence.Split(dir)
		if len(r.byFolder[name]) == 0 {
			continue
		}
		source, project := r.Scope(main, session)
		if source == evidence.SourcePlugin {
			for _, skill := range r.byFolder[name] {
				if skill.Source == source && sameButForOneFolder(skill.Path, main) {
					return skill
				}
			}
		} else if twin := r.sameInOtherWorktree(main, project, session); twin != nil {
			return twin
		}
	}
	return nil
}

// sameButForOneFolder reports whether two files differ in the name of one folder above them, as two versions of a plugin do.
func sameButForOneFolder(a, b string) bool {
	for a != b && path.Base(a) == path.Base(b) {
		a, b = path.Dir(a), path.Dir(b)
	}
	return path.Dir(a) == path.Dir(b)
}
