package triggers

import (
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// IsHere reports whether a session in the current project could have a skill.
func IsHere(report *health.Health, v *health.SkillHealth) bool {
	return v.Status != health.StatusOrphan && v.UnknownFile() == nil && v.Profile == "" && (v.Project == "" || evidence.Within(report.Project, v.Project))
}

// Subjects returns the skills that a name means, those of this project if it has any. With
// no name it returns all that a session here could have, except those that ship with an agent.
func Subjects(report *health.Health, name string) ([]*health.SkillHealth, error) {
	elsewhere := func(v *health.SkillHealth) bool { return !IsHere(report, v) }
	if name == "" {
		skills := slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool {
			return elsewhere(v) || v.Source == evidence.SourceBundled || v.Version == "" && v.Source == evidence.SourceUnknown
		})
		health.SortSkills(skills, health.ByName)
		return skills, nil
	}
	named, err := report.Named(name)
	if here := slices.DeleteFunc(slices.Clone(named), elsewhere); len(here) > 0 {
		return here, nil
	}
	return named, err
}
