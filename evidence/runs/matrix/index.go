package matrix

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// file is one row's subject, however a source spells it.
type file struct {
	skill *runs.Skill
	// rest is the path within the skill's folder, and empty for its main file.
	rest string
}

func (f file) main() bool { return f.rest == "" }

func (f file) path() string {
	if folder := folderOf(f.skill.Path); !f.main() && folder != "" && !path.IsAbs(f.rest) {
		return path.Join(folder, f.rest)
	}
	return cmp.Or(f.rest, f.skill.Path)
}

func folderOf(main string) string { return (&evidence.Skill{Path: main}).Folder() }

// index finds the skill that a path or a name means.
type index struct {
	*Facts
	byPath, byFolder map[string]*runs.Skill
	// byName has lower-cased names and aliases; byAlias what a model might shorten them to.
	byName, byAlias map[string][]*runs.Skill
	located         map[string]file
	// used are the skills that the run's own log shows, in order. They win a name that several have.
	used []*runs.Skill
	// unknown are the skills that only the model's word names.
	unknown map[*runs.Skill]bool
}

func newIndex(facts *Facts) *index {
	x := &index{
		Facts: facts, byPath: map[string]*runs.Skill{}, byFolder: map[string]*runs.Skill{},
		byName: map[string][]*runs.Skill{}, byAlias: map[string][]*runs.Skill{},
		located: map[string]file{}, unknown: map[*runs.Skill]bool{},
	}
	// Of two links to one file, the one that loads owns it.
	for _, loads := range []bool{true, false} {
		for _, skill := range facts.OnDisk.Skills {
			if skill.Loads == loads {
				x.add(skill)
			}
		}
	}
	return x
}

func (x *index) add(added runs.Skill) *runs.Skill {
	skill := cmp.Or(x.byPath[added.RealPath], &added)
	for _, main := range []string{added.Path, added.RealPath} {
		if main != "" && x.byPath[main] == nil {
			x.byPath[main] = skill
			if folder := folderOf(main); folder != "" {
				x.byFolder[folder] = skill
			}
		}
	}
	for _, name := range append([]string{added.Name}, added.Aliases...) {
		name = strings.ToLower(name)
		x.byName[name] = append(x.byName[name], skill)
	}
	for _, name := range []string{added.Name[strings.LastIndex(added.Name, ":")+1:], path.Base(folderOf(added.Path))} {
		name = strings.ToLower(name)
		x.byAlias[name] = append(x.byAlias[name], skill)
	}
	return skill
}

// locate returns the file of a skill that is at an absolute path.
func (x *index) locate(at string) (file, bool) {
	found, known := x.located[at]
	if !known && path.IsAbs(at) {
		if found = x.below(at); found.skill == nil {
			found = x.below(x.Real(at))
		}
		if found.skill == nil && path.Base(at) == evidence.SkillFile && evidence.WithinAny(at, x.OnDisk.Roots) {
			found.skill = x.addUnknown(path.Base(path.Dir(at)), at) // written during the run
		}
		x.located[at] = found
	}
	return found, found.skill != nil
}

func (x *index) below(at string) file {
	if skill := x.byPath[at]; skill != nil {
		return file{skill: skill}
	}
	for dir := path.Dir(at); len(dir) > 1; dir = path.Dir(dir) {
		if skill := x.byFolder[dir]; skill != nil {
			return file{skill, at[len(dir)+1:]}
		}
	}
	return file{}
}

// addUnknown adds a skill that the inventory lacked.
func (x *index) addUnknown(name, main string) *runs.Skill {
	clear(x.located)
	return x.add(runs.Skill{Name: name, Path: main, RealPath: x.Real(main)})
}

// fired returns the skill of a real activation.
func (x *index) fired(name, main string) *runs.Skill {
	skill := cmp.Or(x.byPath[main], x.byPath[x.Real(main)])
	if skill == nil && main == "" {
		skill = x.named(name)
	}
	if skill == nil {
		skill = x.addUnknown(name, main)
	} else if main != "" && strings.HasSuffix(name, ":"+skill.Name) {
		// The probe met it first, in a plugin that a flag added, and had only its folder to go by.
		skill.Name = name
		x.byName[strings.ToLower(name)] = append(x.byName[strings.ToLower(name)], skill)
	}
	x.use(skill)
	return skill
}

func (x *index) use(skill *runs.Skill) {
	if !slices.Contains(x.used, skill) {
		x.used = append(x.used, skill)
	}
}

// named returns the skill that a name means, or nil.
func (x *index) named(name string) *runs.Skill {
	name = strings.ToLower(strings.TrimLeft(strings.TrimSpace(name), "/$"))
	for _, skills := range [][]*runs.Skill{x.byName[name], x.byAlias[name]} {
		if i := slices.IndexFunc(skills, func(s *runs.Skill) bool { return slices.Contains(x.used, s) }); i >= 0 {
			return skills[i]
		} else if len(skills) > 0 {
			return skills[0]
		}
	}
	return nil
}

// absolute reads a path as the model wrote it.
func (x *index) absolute(said, dir string) string {
	if rest, ok := strings.CutPrefix(said, "~/"); ok {
		return path.Join(x.Home, rest)
	} else if path.IsAbs(said) {
		return path.Clean(said)
	}
	return path.Join(dir, said)
}

// claimedSkill returns the skill that the model means by any of some names or paths.
// One that does not exist is made up, so that the claim gets its row.
func (x *index) claimedSkill(said ...string) *runs.Skill {
	said = slices.DeleteFunc(said, func(word string) bool { return strings.TrimSpace(word) == "" })
	if len(said) == 0 {
		return nil
	}
	for _, word := range said {
		at := x.absolute(word, x.Plan.Run.Dir)
		if strings.Contains(word, "/") && x.Real(at) != "" {
			if found, ok := x.locate(at); ok {
				return found.skill
			} else if skill := cmp.Or(x.byFolder[at], x.byFolder[x.Real(at)]); skill != nil {
				return skill
			}
		}
	}
	for _, word := range said {
		if skill := cmp.Or(x.named(word), x.named(stem(word))); skill != nil {
			return skill
		}
	}
	skill := x.add(runs.Skill{Name: stem(said[len(said)-1])})
	x.unknown[skill] = true
	return skill
}

// stem is the name in a skill's path, or in "name (why it was used)".
func stem(said string) string {
	said, _, _ = strings.Cut(said, " (")
	return strings.TrimSuffix(path.Base(cmp.Or(folderOf(said), said)), ".md")
}

// claimedFile returns the file that the model means by a path, which may be relative to
// the project or to a skill. It reports false for a file that exists and is no skill's.
func (x *index) claimedFile(said string, owner *runs.Skill, touched []file) (file, bool) {
	said = path.Clean(strings.TrimSpace(said))
	owners := x.used
	if owner != nil {
		owners = slices.Concat([]*runs.Skill{owner}, owners)
	}
	// A path that a source saw is meant before one that merely exists.
	for _, f := range touched {
		if (owner == nil || f.skill == owner) && strings.HasSuffix("/"+f.path(), "/"+said) {
			return f, true
		}
	}
	var dirs []string
	for _, skill := range owners {
		if folder := folderOf(skill.Path); folder != "" {
			dirs = append(dirs, folder)
		}
	}
	for _, dir := range slices.Concat(dirs, []string{x.Plan.Run.Dir}, x.OnDisk.Roots) {
		if at := x.absolute(said, dir); x.Real(at) != "" {
			return x.locate(at)
		}
	}
	if found, ok := x.locate(x.absolute(said, x.Plan.Run.Dir)); ok {
		return found, true
	}
	if owner == nil {
		if i := slices.IndexFunc(touched, func(f file) bool { return f.rest == said }); i >= 0 {
			return touched[i], true
		}
		owner = x.claimedSkill("?")
	}
	return file{owner, said}, said != "."
}
