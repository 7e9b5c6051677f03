package sharing

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// Choose picks the one skill that is meant among the copies of a name: one that loads before
// one that does not, and one of the current folder before another project's.
func Choose(copies []*health.SkillHealth, dir string) (*evidence.Skill, error) {
	preference := func(v *health.SkillHealth) (rank int) {
		for _, good := range []bool{v.RealPath != "", v.Dir == "" || evidence.Within(dir, v.Dir), !v.Has(evidence.Rejected, evidence.Shadowed), Shareable(&v.Skill) == nil} {
			rank *= 2
			if good {
				rank++
			}
		}
		return rank
	}
	copies = slices.Clone(copies)
	slices.SortStableFunc(copies, func(a, b *health.SkillHealth) int {
		// The real folder is preferred to a link, because its place shows the skill's scope.
		return cmp.Or(preference(b)-preference(a), linked(&a.Skill)-linked(&b.Skill), strings.Compare(a.Path, b.Path))
	})
	best := copies[0]
	if best.RealPath == "" {
		return nil, fmt.Errorf("%s has no file that can be read; `st why %s` says more", best.Name, wording.ShellQuote(best.Name))
	}
	for _, other := range copies[1:] {
		if preference(other) == preference(best) && other.Version != best.Version {
			return nil, fmt.Errorf("two different skills are named %s; give the folder of the one that you mean: %s or %s",
				best.Name, filepath.Dir(best.Path), filepath.Dir(other.Path))
		}
	}
	return &best.Skill, nil
}

func linked(skill *evidence.Skill) int {
	if skill.Path == skill.RealPath {
		return 0
	}
	return 1
}

// Shareable says why no link may be made to a skill, if none may.
func Shareable(skill *evidence.Skill) error {
	if skill.Folder() != "" && (skill.Source == evidence.SourcePlugin || skill.Source == evidence.SourceBundled) {
		return fmt.Errorf("%s is a %s skill, whose folder an update replaces, so a link to it would break; copy %s and share the copy",
			skill.Name, skill.Source, skill.Folder())
	}
	return Portable(skill)
}

// Portable says why a skill is not in the shape that all agents take, if it is not.
func Portable(skill *evidence.Skill) error {
	if filepath.Base(skill.Path) != evidence.SkillFile {
		return fmt.Errorf("%s is not a folder with a SKILL.md, which is what other agents take; move it into one first", skill.Path)
	}
	return nil
}

// FolderName is what a skill's folder is called elsewhere. Some agents name a skill by its folder
// and some by its frontmatter, so the frontmatter's name serves if it can.
func FolderName(d *skilldoc.Document) string {
	if field := d.Field("name"); field != nil && field.Text != "" && len(field.Text) <= 64 && field.Text[0] != '-' &&
		strings.Trim(field.Text, "abcdefghijklmnopqrstuvwxyz0123456789-") == "" {
		return field.Text
	}
	return d.Stem
}
