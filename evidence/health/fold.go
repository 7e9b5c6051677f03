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

// FoldIdle takes the unused skills out of a long table, by plugin or source. The costliest group comes first.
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
	slices.SortStableFunc(groups, func(a, b IdleGroup) int { return cmp.Compare(b.Cost().Tokens, a.Cost().Tokens) })
	return rest, groups
}

// Cost is what the group takes in a session of the agent that pays most for it.
func (g IdleGroup) Cost() Cost { return Costliest(slices.Concat(g...)) }

// Cost is what some entries take in each session of one agent.
type Cost struct {
	Agent  string
	Tokens int
}

// Costliest is the cost of some skills in the agent that pays most for them. One that says nothing of them
// counts only if all are such.
func Costliest(skills []*SkillHealth) (most Cost) {
	least := slices.MinFunc(skills, func(a, b *SkillHealth) int { return a.silence() - b.silence() }).silence()
	sums := map[string]int{}
	for _, v := range skills {
		if sums[v.Agent] += v.AlwaysTokens; v.silence() == least && (most.Agent == "" || sums[v.Agent] > most.Tokens) {
			most = Cost{v.Agent, sums[v.Agent]}
		}
	}
	return most
}
