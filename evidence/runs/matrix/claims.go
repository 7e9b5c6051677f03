package matrix

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func (j *judge) takeClaims(events []runs.Event) {
	for _, event := range events {
		// The copy that --reflect asks has the session's tools, but what it declares comes after the work and does not count.
		if event.Source == runs.FromDeclared && j.ExitCode != nil && event.Time.After(j.Ended) {
			continue
		}
		j.declared = j.declared || event.Source == runs.FromDeclared && event.Kind != runs.EventRefused
		switch event.Kind {
		case runs.EventSkillStarted, runs.EventSkillFinished:
			if skills := j.claimedSkills(event.File, event.Skill); len(skills) > 0 {
				for _, skill := range skills {
					j.row(file{skill: skill}).declare(&event)
					event.Skill, event.File = skill.Name, skill.Path
					j.Timeline = append(j.Timeline, event)
				}
				continue
			}
		case runs.EventReferenceRead:
			owner := cmp.Or(j.claimedSkills(event.Skill)...)
			for _, said := range j.parts(event.File) {
				if f, ok := j.claimedFile(said, owner, j.touched()); ok {
					t := j.row(f)
					if t.starts = append(t.starts, event.Time); !f.main() {
						t.finishes++
					}
					event.Skill, event.File = f.skill.Name, f.path()
				}
			}
		case runs.EventReflection:
			if event.Reflection != nil {
				j.takeReflection(event.Reflection)
				event.Reflection = nil
			}
		}
		j.Timeline = append(j.Timeline, event)
	}
}

func (t *observations) declare(event *runs.Event) {
	if event.Kind == runs.EventSkillStarted {
		t.starts = append(t.starts, event.Time)
	} else {
		t.finishes++
	}
}

func (j *judge) takeReflection(reflection *runs.Reflection) {
	j.Reflections = append(j.Reflections, *reflection)
	for _, said := range slices.Concat(reflection.SkillsUsed, reflection.SkillsRead) {
		for _, skill := range j.claimedSkills(said) {
			j.row(file{skill: skill}).reflected = true
		}
	}
	touched := j.touched()
	for _, list := range reflection.ReferencesRead {
		for _, said := range j.parts(list) {
			if f, ok := j.claimedFile(said, nil, touched); ok {
				j.row(f).reflected = true
			}
		}
	}
}

// touched lists the files that were read outside a sweep, or declared.
func (j *judge) touched() (files []file) {
	for _, f := range j.order {
		if t := j.observed[f]; t.attempted || t.read || len(t.starts) > 0 {
			files = append(files, f)
		}
	}
	return files
}

var (
	// asides are what a model adds to a name, as in "notes (for the draft)", and separators what it puts between several.
	asides     = regexp.MustCompile(`\s+\([^)]*\)?`)
	separators = regexp.MustCompile(`\s*(?:[,;\n]\s*(?:and\s)?|\sand\s|\s&\s)\s*`)
)

// parts splits a list that the model wrote as one text, unless all of that is a skill or a file.
func (x *index) parts(said string) (parts []string) {
	if x.named(said) != nil || x.Real(x.absolute(said, x.Plan.Run.Dir)) != "" && said != "" {
		return []string{said}
	}
	for _, part := range separators.Split(asides.ReplaceAllString(said, ""), -1) {
		if part = strings.Trim(part, " \t\r\"'`[]"); part != "" {
			parts = append(parts, strings.TrimPrefix(part, "- "))
		}
	}
	return parts
}

// claimedSkills returns the skills that the model means by a text, or by a path and a name. A name that
// no skill has gets a placeholder, so that the claim has a row. A sentence gets none.
func (j *judge) claimedSkills(said ...string) (skills []*runs.Skill) {
	const mostWords = 3
	names := j.parts(said[len(said)-1])
	if len(names) == 0 {
		names = j.parts(said[0])
	}
	for _, name := range names {
		skill := j.knownSkill(name)
		if len(names) == 1 {
			skill = j.knownSkill(said[0], name)
		}
		switch words := strings.Fields(strings.ToLower(name)); {
		case skill != nil:
		case len(words) == 0 || slices.Contains([]string{"none", "no", "n/a", "nothing", "null"}, strings.TrimRight(words[0], ".")):
			continue
		case len(words) > mostWords && !strings.Contains(name, "/"):
			j.notice("The model gave a sentence in place of a skill's name, and st did not guess at it; its own words are in the timeline or the reflection.")
			continue
		default:
			skill = j.placeholder(nameIn(name))
		}
		j.use(skill)
		skills = append(skills, skill)
	}
	return skills
}

func (x *index) placeholder(name string) *runs.Skill {
	if skill := x.named(name); skill != nil {
		return skill
	}
	skill := x.add(runs.Skill{Name: name})
	x.unknown[skill] = true
	return skill
}

// knownSkill returns the skill that any of some names or paths means, or nil.
func (x *index) knownSkill(said ...string) *runs.Skill {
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
		if skill := cmp.Or(x.named(word), x.named(nameIn(word)), x.byWords(word)); skill != nil && word != "" {
			return skill
		}
		// A plugin's instructions may put its name before a skill that the agent knows without it.
		if skill := x.named(evidence.BareName(word)); slices.Contains(x.used, skill) {
			return skill
		}
	}
	return nil
}

// byWords returns the skill that a name means in any spelling, such as "the Commit Style skill" for commit-style.
func (x *index) byWords(said string) *runs.Skill {
	plain := strings.TrimPrefix(strings.ToLower(said), "the ")
	return x.preferUsed(x.byLetters[letters(said)], x.byLetters[letters(plain)], x.byLetters[strings.TrimSuffix(letters(plain), "skill")], x.byLetters[strings.TrimPrefix(letters(plain), "skill")])
}

// nameIn is the name in a skill's path.
func nameIn(said string) string {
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
	// A file that a source saw is preferred to one that only exists.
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
		owner = x.placeholder("?")
	}
	return file{owner, said}, said != "."
}
