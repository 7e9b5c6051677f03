package diagnosis

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/health"
	"example.com/st/evidence/overlap"
)

// Addition is what installing something would do to an agent's listing.
type Addition struct {
	Before ListingSize  `json:"before"`
	Added  []AddedSkill `json:"added"`
	// Extras is what a plugin would put into every session besides those entries.
	Extras evidence.PluginExtras `json:"extras"`
	// ReplacedExtras is the same of an installed plugin that it would take the place of.
	ReplacedExtras evidence.PluginExtras `json:"replaced_extras,omitzero"`
	// PushedOut names the installed skills that would lose their description or part of it, and PushedOutInUse those of them that are in use.
	PushedOut      []string `json:"pushed_out"`
	PushedOutInUse []string `json:"pushed_out_in_use"`
	// Replaced names the installed skills that it would take the place of.
	Replaced []string `json:"replaced"`
	// Clashes and Overlaps are sentences: on names that are taken, and on skills that seem to do the same job.
	Clashes  []string `json:"clashes"`
	Overlaps []string `json:"overlaps"`
}

// ListingSize is the size of a listing, as in Budget.
type ListingSize struct {
	Used   int `json:"used_chars"`
	Wanted int `json:"wanted_chars"`
	Tokens int `json:"always_tokens"`
}

// AddedSkill is the entry that one new skill would get.
type AddedSkill struct {
	Name string `json:"name"`
	// State is empty for one that would not be listed, and Reason then says why.
	State      budget.Fit `json:"state"`
	Reason     string     `json:"reason,omitzero"`
	Tokens     int        `json:"always_tokens"`
	BodyTokens int        `json:"body_tokens"`
}

// BudgetsWith compares each agent's listing with the one that it has in a survey which takes something as installed. Both are predicted.
func (c *Case) BudgetsWith(with *health.Health) *Budgets {
	budgets := &Budgets{Problems: with.Problems}
	now := c.byAgent()
	for _, ac := range (&Case{Survey: with.Survey, Health: with, Reach: c.Reach}).byAgent() {
		if i := slices.IndexFunc(now, func(old *agentCase) bool { return old.data.Agent == ac.data.Agent }); i >= 0 {
			after := ac.budget(true)
			after.Addition = ac.addition(now[i], after)
			budgets.Agents = append(budgets.Agents, after)
		}
	}
	return budgets
}

func (ac *agentCase) addition(old *agentCase, after *Budget) *Addition {
	before := old.budget(true)
	a := &Addition{Before: ListingSize{before.Used, before.Wanted, before.Tokens}, Extras: ac.data.Extras[ac.data.AddedPlugin]}
	a.ReplacedExtras = replacedExtras(old, ac)
	was, is := statesOf(before), statesOf(after)
	adding := ac.Survey.Scope.Adding[ac.data.Agent]
	var added, installed []*health.SkillHealth
	for _, v := range ac.rows {
		switch {
		case v.Origin == nil && v.Source != evidence.SourceBundled || !v.InScopeOf(ac.here):
		case adding.Has(&ac.data.Inventory, &v.Skill):
			added = append(added, v)
		case v.Loads() || len(old.byName[v.Name]) > 0 && old.byName[v.Name][0].Loads():
			installed = append(installed, v)
		}
	}
	// The most costly come first. Where the budget leaves each only its name, those are the ones with the longest description.
	slices.SortFunc(added, func(a, b *health.SkillHealth) int {
		return cmp.Or(b.EntryTokens-a.EntryTokens, len(b.Description)-len(a.Description), cmp.Compare(a.Name, b.Name))
	})
	for _, v := range added {
		entry := AddedSkill{Name: v.Name, State: is[v.ShareKey()], Tokens: v.EntryTokens, BodyTokens: v.BodyTokens}
		if o := v.Obstacle(evidence.Rejected, evidence.Shadowed, evidence.Disabled, evidence.Unlisted, evidence.Conditional); o != nil && entry.State == "" {
			entry.Reason = o.Evidence
		}
		a.Added = append(a.Added, entry)
		a.Clashes = append(a.Clashes, ac.clashes(v, installed)...)
	}
	for _, v := range old.rows {
		gone := !slices.ContainsFunc(installed, func(kept *health.SkillHealth) bool { return kept.Path == v.Path && kept.Name == v.Name })
		switch from, to := was[v.ShareKey()], is[v.ShareKey()]; {
		case from == "":
		case gone:
			a.Replaced = append(a.Replaced, v.Name)
		case to != "" && slices.Index(fitsBestFirst, to) > slices.Index(fitsBestFirst, from):
			if a.PushedOut = append(a.PushedOut, v.Name); v.InUse() {
				a.PushedOutInUse = append(a.PushedOutInUse, v.Name)
			}
		}
	}
	a.Overlaps = overlapsWith(added, installed)
	return a
}

// replacedExtras returns those of the plugin that is installed before an addition, and not after it.
func replacedExtras(before, after *agentCase) evidence.PluginExtras {
	for _, p := range before.data.Plugins {
		if !slices.ContainsFunc(after.data.Plugins, func(kept evidence.Plugin) bool { return kept.Key == p.Key }) {
			return before.data.Extras[p.Key]
		}
	}
	return evidence.PluginExtras{}
}

var fitsBestFirst = []budget.Fit{budget.InFull, budget.Cut, budget.BareEntry, budget.Omitted}

func statesOf(b *Budget) map[string]budget.Fit {
	states := make(map[string]budget.Fit, len(b.Skills))
	for _, share := range b.Skills {
		states[share.skill.ShareKey()] = share.State
	}
	return states
}

// clashes says what happens to each installed skill that has a new one's name, with or without a prefix.
func (ac *agentCase) clashes(v *health.SkillHealth, installed []*health.SkillHealth) (clashes []string) {
	for _, other := range installed {
		switch theirs := fmt.Sprintf("the %s skill %s", other.Source, other.Name); {
		case evidence.BareName(other.Name) != evidence.BareName(v.Name) || v.Has(evidence.Rejected):
		case v.Has(evidence.Shadowed):
			clashes = append(clashes, fmt.Sprintf("%s would not load: %s has the same name, and takes priority.", v.Name, theirs))
		case !other.Loads() || other.Name == v.Name && other.Origin == nil:
			clashes = append(clashes, fmt.Sprintf("%s would take its name from %s, which would no longer load.", v.Name, theirs))
		default:
			clashes = append(clashes, fmt.Sprintf("%s has the name of %s. Both would load.", v.Name, theirs))
		}
	}
	return clashes
}

// overlapsWith names, for each new skill, an installed one of another name that seems to do its job.
func overlapsWith(added, installed []*health.SkillHealth) (sentences []string) {
	loading := func(rows []*health.SkillHealth) (skills []*evidence.Skill) {
		for _, v := range rows {
			if v.Loads() {
				skills = append(skills, &v.Skill)
			}
		}
		return skills
	}
	for _, o := range overlap.Overlaps(loading(added), loading(installed)) {
		if evidence.BareName(o.Skill.Name) != evidence.BareName(o.Other.Name) {
			sentences = append(sentences, fmt.Sprintf("%s seems to do the same job as the %s skill %s.", o.Skill.Name, o.Other.Source, o.Other.Name))
		}
	}
	return sentences
}
