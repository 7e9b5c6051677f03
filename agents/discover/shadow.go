package discover

import (
	"cmp"
	"fmt"

	"example.com/st/evidence"
)

// Winners records which skill has each name, for an agent whose skills are visited in order of
// precedence. A scope is a place with its own skills, such as a project; the empty scope is everywhere.
type Winners struct {
	// Here is the scope in which a skill of every scope is judged.
	Here   string
	byName map[[2]string]*evidence.Skill
}

// Of returns the skill that has taken a name from the later skills of a scope, or nil.
func (w *Winners) Of(scope, name string) *evidence.Skill {
	return cmp.Or(w.byName[[2]string{"", name}], w.byName[[2]string{cmp.Or(scope, w.Here), name}])
}

// Claim gives a skill a name in its scope unless one of that scope has it, and returns what Of did before.
func (w *Winners) Claim(scope, name string, skill *evidence.Skill) *evidence.Skill {
	if w.byName == nil {
		w.byName = map[[2]string]*evidence.Skill{}
	}
	winner, key := w.Of(scope, name), [2]string{scope, name}
	w.byName[key] = cmp.Or(w.byName[key], skill)
	return winner
}

// Shadowed is the obstacle of a skill that loses its name. Outcome ends the sentence, as "wins" does.
func (w *Winners) Shadowed(skill, winner *evidence.Skill, outcome string) evidence.Obstacle {
	o := evidence.Obstacle{
		Cause: evidence.ShadowedBy, Effect: evidence.Shadowed, File: winner.Path, Fix: FixClash(skill, winner),
		Evidence: fmt.Sprintf("The %s skill at %s has the same name and %s.", winner.Source, winner.Path, outcome),
	}
	if skill.Project == "" && w.Here != "" {
		o.Project = winner.Project
	}
	return o
}
