package health

import (
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Named returns the skills that a person means by name: those that have it, or else
// those that answer to it, or else those whose file or folder it is.
func (h *Health) Named(name string) ([]*SkillHealth, error) {
	for _, means := range []func(*SkillHealth) bool{
		func(v *SkillHealth) bool { return v.Name == name },
		func(v *SkillHealth) bool { return v.Name == strings.TrimLeft(name, "/$") },
		func(v *SkillHealth) bool {
			return slices.Contains(v.Aliases, name) || evidence.BareName(v.Name) == name
		},
		func(v *SkillHealth) bool { return v.Path != "" && (v.Path == name || v.Folder() == name) },
		func(v *SkillHealth) bool {
			return strings.EqualFold(v.Name, name) || strings.HasSuffix(v.Folder(), "/"+name)
		},
	} {
		if found := slices.DeleteFunc(slices.Clone(h.Skills), func(v *SkillHealth) bool { return !means(v) }); len(found) > 0 {
			return found, nil
		}
	}
	names := make([]string, len(h.Skills))
	for i, v := range h.Skills {
		names[i] = v.Name
	}
	return nil, wording.UnknownName("skill", name, names, "`st scan` lists them")
}
