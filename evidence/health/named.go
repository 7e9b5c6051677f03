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
	var names, ofPlugin []string
	for _, v := range h.Skills {
		names = append(names, v.Name)
		if plugin, _, _ := strings.Cut(v.Plugin, "@"); (is(plugin) || is(v.Plugin)) && !slices.Contains(ofPlugin, v.Name) {
			ofPlugin = append(ofPlugin, v.Name)
		}
	}
	if len(ofPlugin) > 0 {
		return nil, wording.UnknownName("skill", name, nil, "that is a plugin, which has "+wording.Some(ofPlugin, 3))
	}
	return nil, wording.UnknownName("skill", name, names, "`st scan` lists them")
}
