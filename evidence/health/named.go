package health

import (
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Named returns the skills that a person means by name: those that have it, or else
// those that answer to it, or else those whose file or folder it is.
func (h *Health) Named(name string) ([]*SkillHealth, error) {
	is := func(own string) bool { return own != "" && evidence.SameName(own, name) }
	for _, means := range []func(*SkillHealth) bool{
		func(v *SkillHealth) bool { return v.Name == name },
		func(v *SkillHealth) bool { return evidence.SameName(v.Name, strings.TrimLeft(name, "/$")) },
		func(v *SkillHealth) bool { return slices.ContainsFunc(v.Aliases, is) || is(evidence.BareName(v.Name)) },
		func(v *SkillHealth) bool {
			return v.Path != "" && (is(v.Path) || is(v.Folder()) || is(v.RealPath) || v.Folder() != "" && is(path.Dir(v.RealPath)))
		},
		func(v *SkillHealth) bool {
			return evidence.Folded(v.Name) == evidence.Folded(name) || strings.HasSuffix(evidence.Composed(v.Folder()), "/"+evidence.Composed(name))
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
