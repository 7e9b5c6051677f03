package health

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Resolver tells which of an agent's skills a log means.
type Resolver struct {
	inventory *evidence.Inventory
	byPath    map[string]*evidence.Skill
	byName    map[string][]*evidence.Skill
	byAlias   map[string][]*evidence.Skill
	// byFolder goes by the folder's name alone.
	byFolder map[string][]*evidence.Skill
	// moved has the skills that have moved, by the keys that they had.
	moved map[string]*evidence.Skill
}

// NewResolver indexes an inventory. It returns pointers into inventory.Skills.
func NewResolver(inventory *evidence.Inventory) *Resolver {
	n := len(inventory.Skills)
	r := &Resolver{
		inventory: inventory,
		byPath:    Owners(inventory),
		byName:    make(map[string][]*evidence.Skill, n),
		byAlias:   map[string][]*evidence.Skill{},
		byFolder:  make(map[string][]*evidence.Skill, n),
		moved:     map[string]*evidence.Skill{},
	}
	for i := range inventory.Skills {
		skill := &inventory.Skills[i]
		r.byName[skill.Name] = append(r.byName[skill.Name], skill)
		for _, key := range skill.FormerKeys {
			r.moved[key] = cmp.Or(r.moved[key], skill)
		}
		for _, alias := range skill.Aliases {
			r.byAlias[alias] = append(r.byAlias[alias], skill)
		}
		if _, folder := evidence.Split(skill.Folder()); folder != "" {
			r.byFolder[folder] = append(r.byFolder[folder], skill)
		}
	}
	return r
}

// Owners has an inventory's skills by each path that leads to their files.
func Owners(inventory *evidence.Inventory) map[string]*evidence.Skill {
	owners := make(map[string]*evidence.Skill, len(inventory.Skills))
	for i := range inventory.Skills {
		skill := &inventory.Skills[i]
		for _, file := range append([]string{skill.Path, skill.RealPath}, skill.Links...) {
			// Two links may lead to one file; the one that loads owns it.
			if owner := owners[file]; file != "" && (owner == nil || !owner.Loads() && skill.Loads()) {
				owners[file] = skill
			}
		}
	}
	return owners
}

// Owner returns the skill in the inventory whose file it is, or nil.
func (r *Resolver) Owner(file string) *evidence.Skill { return r.byPath[file] }

// Resolve returns the skill that a session means by a name and, where it gives one,
// a file. It returns nil when that skill is not on disk.
func (r *Resolver) Resolve(name, file string, session *evidence.Log) *evidence.Skill {
	return r.Successor(r.resolve(name, file, session))
}

// Successor is the skill itself, or the copy that has taken its place while its plugin is off.
func (r *Resolver) Successor(skill *evidence.Skill) *evidence.Skill {
	if skill != nil && len(r.moved) > 0 && givesWay(skill) {
		return cmp.Or(r.moved[skill.Key()], skill)
	}
	return skill
}

// givesWay reports whether a copy of the skill, if there is one, has its history.
func givesWay(skill *evidence.Skill) bool { return skill.Plugin != "" && skill.Has(evidence.Disabled) }

func (r *Resolver) resolve(name, file string, session *evidence.Log) *evidence.Skill {
	if skill := r.byPath[file]; skill != nil {
		return skill
	}
	fits := func(s *evidence.Skill) bool { return s.InProjectOf(session) || addedTo(s, session) }
	candidates, projects := [][]*evidence.Skill{evidence.Lookup(r.byName, name), evidence.Lookup(r.byAlias, name)}, []string{session.Project, ""}
	if file == "" && len(candidates[1]) > 0 && r.builtIn(name) {
		candidates = candidates[:1] // the agent's own name goes before any alias
	} else if file != "" {
		// The file is another worktree's or plugin version's, or the skill has moved within its scope.
		source, project := r.Scope(file, session)
		if projects = []string{project}; source == evidence.SourcePlugin {
			fits = func(s *evidence.Skill) bool { return s.Source == evidence.SourcePlugin }
		} else if twin := r.sameInOtherWorktree(file, project, session); twin != nil {
			return twin
		} else {
			fits = func(s *evidence.Skill) bool {
				return s.InProject(project, session) && s.Source != evidence.SourcePlugin
			}
			candidates = append(candidates, evidence.Lookup(r.byFolder, folderName(file)))
		}
	}
	for _, skills := range candidates {
		var best *evidence.Skill
		for _, skill := range skills {
			if fits(skill) && !nameReserved(skill) && (best == nil || copyRank(skill, session) > copyRank(best, session)) {
				best = skill
			}
		}
		if best != nil {
			return best
		}
	}
	for _, project := range projects {
		if skill := r.moved[evidence.SkillKey(r.inventory.Agent, name, project)]; skill != nil {
			return skill
		}
	}
	return nil
}

// candidates lists the skills that a session could mean by a name which none has in full, if there are several.
func (r *Resolver) candidates(name string, session *evidence.Log) (names []string) {
	loads := func(s *evidence.Skill) bool { return s.Loads() && s.InProjectOf(session) }
	if slices.ContainsFunc(evidence.Lookup(r.byName, name), loads) || r.builtIn(name) {
		return nil
	}
	for _, skill := range evidence.Lookup(r.byAlias, name) {
		if loads(skill) && !slices.Contains(names, skill.Name) {
			names = append(names, skill.Name)
		}
	}
	if len(names) < 2 {
		return nil
	}
	slices.Sort(names)
	return names
}

// builtIn reports whether the agent has a skill or a command of its own by that name.
func (r *Resolver) builtIn(name string) bool {
	own := r.inventory.Traits.BuiltIns
	return slices.Contains(r.inventory.Bundled, name) || slices.Contains(own.Skills, name) || slices.Contains(own.Commands, name)
}

// nameReserved reports whether the skill's name always means one of the agent's own.
func nameReserved(s *evidence.Skill) bool {
	return slices.ContainsFunc(s.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.NameClash })
}

// Listed is Resolve for an entry of a listing. That has no aliases: a bare name is not the plugin skill that ends in it.
func (r *Resolver) Listed(name, file string, session *evidence.Log) *evidence.Skill {
	if skill := r.resolve(name, session.Moves.Apply(file), session); skill != nil && (file != "" || evidence.SameName(skill.Name, name)) {
		return skill
	}
	return nil
}

// sameInOtherWorktree returns the project's skill that lies where the file does in another worktree or clone, or nil.
func (r *Resolver) sameInOtherWorktree(file, project string, session *evidence.Log) *evidence.Skill {
	var best *evidence.Skill
	for _, skill := range r.byFolder[folderName(file)] {
		if project != "" && skill.InProject(project, session) && strings.HasSuffix(file, strings.TrimPrefix(skill.Path, skill.Project)) &&
			(best == nil || len(skill.Path) > len(best.Path)) {
			best = skill
		}
	}
	return best
}

func folderName(file string) string {
	dir, _ := evidence.Split(file)
	_, name := evidence.Split(dir)
	return name
}

// addedTo reports whether the session took in the skill's folder from outside its project.
func addedTo(s *evidence.Skill, session *evidence.Log) bool {
	return slices.ContainsFunc(session.Roots, func(root string) bool { return evidence.Within(s.Path, root) })
}

// copyRank ranks the copies of a name by how likely the session was to get each.
func copyRank(s *evidence.Skill, session *evidence.Log) int {
	switch {
	case s.Has(evidence.Rejected):
		return 0
	case slices.ContainsFunc(s.Obstacles, func(o evidence.Obstacle) bool {
		return o.Effect == evidence.Shadowed && (o.Project == "" || o.Project == session.Project)
	}):
		return 1
	case s.Dir != "" && !evidence.Within(session.Dir, s.Dir) && evidence.Within(session.Dir, s.Project), !s.InProjectOf(session):
		return 2
	}
	return 3
}

// Scope tells from its path alone what kind of skill a file was, and of which project.
func (r *Resolver) Scope(file string, session *evidence.Log) (source evidence.Source, project string) {
	longest := -1
	for _, root := range r.inventory.Roots {
		if evidence.Within(file, root.Path) && len(root.Path) > longest {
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
		case dir == session.Home && (!session.InGit || session.Imported()):
			return evidence.SourceUser, ""
		case session.Unplaced && evidence.Within(session.Dir, dir):
			return evidence.SourceProject, dir
		case evidence.Within(dir, session.Project), evidence.Within(dir, session.Dir), evidence.Within(session.Dir, dir) && !evidence.Within(session.Project, dir):
			return evidence.SourceProject, cmp.Or(session.Project, dir)
		}
	}
	if strings.Contains(file, "/plugins/") {
		return evidence.SourcePlugin, ""
	}
	return evidence.SourceUser, ""
}
