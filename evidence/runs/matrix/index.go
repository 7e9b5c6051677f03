package matrix

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// file is the subject of one row. Sources may give different paths for it.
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
	// byLetters has both without their punctuation.
	byLetters map[string][]*runs.Skill
	located   map[string]file
	// used are the skills that the run's own log shows, in order. They win a name that several have.
	used []*runs.Skill
	// unknown are the skills that only the model's word names.
	unknown map[*runs.Skill]bool
}

func newIndex(facts *Facts) *index {
	x := &index{
		Facts: facts, byPath: map[string]*runs.Skill{}, byFolder: map[string]*runs.Skill{},
		byName: map[string][]*runs.Skill{}, byAlias: map[string][]*runs.Skill{},
		byLetters: map[string][]*runs.Skill{}, located: map[string]file{}, unknown: map[*runs.Skill]bool{},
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
		x.byName[name], x.byLetters[letters(name)] = append(x.byName[name], skill), append(x.byLetters[letters(name)], skill)
	}
	for _, name := range []string{added.Name[strings.LastIndex(added.Name, ":")+1:], path.Base(folderOf(added.Path))} {
		name = strings.ToLower(name)
		x.byAlias[name], x.byLetters[letters(name)] = append(x.byAlias[name], skill), append(x.byLetters[letters(name)], skill)
	}
	delete(x.byLetters, "")
	return skill
}

func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// locate returns the file of a skill that is at an absolute path.
func (x *index) locate(at string) (file, bool) {
	found, known := x.located[at]
	if !known && path.IsAbs(at) {
		if found = x.below(at); found.skill == nil {
			found = x.below(x.Real(at))
		}
		if found.skill == nil && path.Base(at) == evidence.SkillFile && evidence.WithinAny(at, x.OnDisk.Roots) {
			found.skill = x.addUnlisted(path.Base(path.Dir(at)), at) // written during the run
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

// addUnlisted adds a skill that the inventory lacked.
func (x *index) addUnlisted(name, main string) *runs.Skill {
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
		skill = x.addUnlisted(name, main)
	} else if main != "" && strings.HasSuffix(name, ":"+skill.Name) {
		// The probe saw it first, in a plugin that a flag added, and named it after its folder.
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
	return x.preferUsed(x.byName[name], x.byAlias[name])
}

// preferUsed picks from the first list that has any skill.
func (x *index) preferUsed(lists ...[]*runs.Skill) *runs.Skill {
	for _, skills := range lists {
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
