package health

import (
	"fmt"
	"path"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// HasName reports whether name is the skill's in any agent, or its folder's.
func (f Folder) HasName(name string) bool {
	return slices.ContainsFunc(f, func(v *SkillHealth) bool {
		return v.Name == name || slices.Contains(v.Aliases, name) || v.Folder() != "" && path.Base(v.Folder()) == name
	})
}

// Injectable returns the files that names mean for `st inject`: the project's own, or else the user's.
func (h *Health) Injectable(names []string, own []Folder) ([]Folder, error) {
	var chosen []Folder
	for _, name := range names {
		found := slices.DeleteFunc(slices.Clone(own), func(f Folder) bool { return !f.HasName(name) })
		if len(found) == 0 {
			skills, err := h.Named(name)
			if err != nil {
				return nil, err
			}
			found = Folders(slices.DeleteFunc(skills, func(v *SkillHealth) bool {
				return !v.Editable() || v.Version == "" || v.Has(evidence.Rejected) || !v.PaidIn(h.Project)
			}), false)
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%q is not a working skill of this project or of yours, so st leaves it alone; `st why %s` says what it is", name, wording.ShellQuote(name))
		}
		for _, folder := range found {
			if !slices.ContainsFunc(chosen, func(f Folder) bool { return f[0].RealPath == folder[0].RealPath }) {
				chosen = append(chosen, folder)
			}
		}
	}
	return chosen, nil
}
