package health

import (
	"cmp"
	"slices"

	"example.com/st/evidence"
)

// IdleGroup is the unused skills of one plugin, or of one source, which a short report gives one line.
type IdleGroup []Folder

// A table of up to shortTable rows is left whole, and so is a group of fewer than smallestGroup.
const shortTable, smallestGroup = 20, 3

// FoldIdle takes the unused skills out of a long table, by plugin or source. The dearest group comes first.
func FoldIdle(folders []Folder) (rest []Folder, groups []IdleGroup) {
	if len(folders) <= shortTable {
		return folders, nil
	}
	type owner struct {
		plugin, project, profile string
		source                   evidence.Source
	}
	ownerOf := func(f Folder) owner { return owner{f[0].Plugin, f[0].Project, f[0].Profile, f[0].Source} }
	idle := func(f Folder) bool {
		return f[0].Status.Idle() && !slices.ContainsFunc(f, func(v *SkillHealth) bool { return v.FailedCalls > 0 })
	}
	sizes, at := map[owner]int{}, map[owner]int{}
	for _, f := range folders {
		if idle(f) {
			sizes[ownerOf(f)]++
		}
	}
	for _, f := range folders {
		key := ownerOf(f)
		if !idle(f) || sizes[key] < smallestGroup {
			rest = append(rest, f)
			continue
		}
		if _, ok := at[key]; !ok {
			at[key], groups = len(groups), append(groups, nil)
		}
		groups[at[key]] = append(groups[at[key]], f)
	}
	slices.SortStableFunc(groups, func(a, b IdleGroup) int { return cmp.Compare(b.Tokens(), a.Tokens()) })
	return rest, groups
}

// Tokens is what the group's entries take in a session.
func (g IdleGroup) Tokens() (sum int) {
	for _, f := range g {
		sum += f.Sum().AlwaysTokens
	}
	return sum
}
