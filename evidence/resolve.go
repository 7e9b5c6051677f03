package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Resolver tells which of an agent's skills a log means.
type Resolver struct {
	inventory *Inventory
	byPath    map[string]*Skill
	byName    map[string][]*Skill
	byAlias   map[string][]*Skill
	byFolder  map[string][]*Skill
	// moved has the skills that have moved, by the keys that they had.
	moved map[string]*Skill
}

// NewResolver indexes an inventory. It returns pointers into inventory.Skills.
func NewResolver(inventory *Inventory) *Resolver {
	n := len(inventory.Skills)
	r := &Resolver{
		inventory: inventory,
		byPath:    make(map[string]*Skill, n),
		byName:    make(map[string][]*Skill, n),
		byAlias:   map[string][]*Skill{},
		byFolder:  make(map[string][]*Skill, n),
		moved:     map[string]*Skill{},
	}
	for i := range inventory.Skills {
		skill := &inventory.Skills[i]
		for _, file := range append([]string{skill.Path, skill.RealPath}, skill.Links...) {
			// Two links may lead to one file; the one that loads owns it.
			if owner := r.byPath[file]; file != "" && (owner == nil || !owner.Loads() && skill.Loads()) {
				r.byPath[file] = skill
			}
		}
		r.byName[skill.Name] = append(r.byName[skill.Name], skill)
		for _, key := range skill.FormerKeys {
			r.moved[key] = cmp.Or(r.moved[key], skill)
		}
		for _, alias := range skill.Aliases {
			r.byAlias[alias] = append(r.byAlias[alias], skill)
		}
		if folder := skill.Folder(); folder != "" {
			r.byFolder[path.Base(folder)] = append(r.byFolder[path.Base(folder)], skill)
		}
	}
	return r
}

// Owner returns the skill in the inventory whose file it is, or nil.
func (r *Resolver) Owner(file string) *Skill { return r.byPath[file] }

// Resolve returns the skill that a session means by a name and, where it gives one,
// a file. It returns nil when that skill is not on disk.
func (r *Resolver) Resolve(name, file string, session *Log) *Skill {
	if skill := r.byPath[file]; skill != nil {
		return skill
	}
	fits := func(s *Skill) bool { return s.inProjectOf(session) || s.addedTo(session) }
	candidates, projects := [][]*Skill{r.byName[name], r.byAlias[name]}, []string{session.Project, ""}
	if file != "" {
		// The file is another worktree's or plugin version's, or the skill has moved within its scope.
		source, project := r.Scope(file, session)
		if projects = []string{project}; source == SourcePlugin {
			fits = func(s *Skill) bool { return s.Source == SourcePlugin }
		} else if twin := r.twin(file, project, session); twin != nil {
			return twin
		} else {
			fits = func(s *Skill) bool { return s.inProject(project, session) && s.Source != SourcePlugin }
			candidates = append(candidates, r.byFolder[path.Base(path.Dir(file))])
		}
	}
	for _, skills := range candidates {
		var best *Skill
		for _, skill := range skills {
			if fits(skill) && (best == nil || standing(skill, session) > standing(best, session)) {
				best = skill
			}
		}
		if best != nil {
			return best
		}
	}
	for _, project := range projects {
		if skill := r.moved[skillKey(r.inventory.Agent, name, project)]; skill != nil {
			return skill
		}
	}
	return nil
}

// Listed is Resolve for an entry of a listing. That has no aliases: a bare name is not the plugin skill that ends in it.
func (r *Resolver) Listed(name, file string, session *Log) *Skill {
	if skill := r.Resolve(name, session.Moves.Apply(file), session); skill != nil && (file != "" || skill.Name == name) {
		return skill
	}
	return nil
}

// twin returns the project's skill that lies where the file does in another worktree or clone, or nil.
func (r *Resolver) twin(file, project string, session *Log) *Skill {
	var best *Skill
	for _, skill := range r.byFolder[path.Base(path.Dir(file))] {
		if project != "" && skill.inProject(project, session) && strings.HasSuffix(file, strings.TrimPrefix(skill.Path, skill.Project)) &&
			(best == nil || len(skill.Path) > len(best.Path)) {
			best = skill
		}
	}
	return best
}

// addedTo reports whether the session took in the skill's folder from outside its project.
func (s *Skill) addedTo(session *Log) bool {
	return slices.ContainsFunc(session.Roots, func(root string) bool { return Within(s.Path, root) })
}

// standing ranks the copies of a name by how likely the session was to get each.
func standing(s *Skill, session *Log) int {
	switch {
	case s.Has(Rejected):
		return 0
	case slices.ContainsFunc(s.Obstacles, func(o Obstacle) bool {
		return o.Effect == Shadowed && (o.Project == "" || o.Project == session.Project)
	}):
		return 1
	case s.Dir != "" && !Within(session.Dir, s.Dir) && Within(session.Dir, s.Project), !s.inProjectOf(session):
		return 2
	}
	return 3
}

// Scope tells from its path alone what kind of skill a file was, and of which project.
func (r *Resolver) Scope(file string, session *Log) (source Source, project string) {
	longest := -1
	for _, root := range r.inventory.Roots {
		if Within(file, root.Path) && len(root.Path) > longest {
			longest, source, project = len(root.Path), root.Source, root.Project
		}
	}
	if longest >= 0 {
		return source, project
	}
	// A project skill lies in a dot folder of the session's folder, or of one above or below.
	if i := strings.LastIndex(file, "/."); i > 0 {
		dir := file[:i]
		switch {
		case dir == session.Home && !session.InGit:
			return SourceUser, ""
		case session.Unplaced && Within(session.Dir, dir):
			return SourceProject, dir
		case Within(dir, session.Project), Within(dir, session.Dir), Within(session.Dir, dir) && !Within(session.Project, dir):
			return SourceProject, cmp.Or(session.Project, dir)
		}
	}
	if strings.Contains(file, "/plugins/") {
		return SourcePlugin, ""
	}
	return SourceUser, ""
}
