package switching

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Way is what is done with a skill.
type Way string

// The ways.
const (
	On  Way = "on"
	Off Way = "off"
	// Manual takes a skill off the listing, and lets the user still call it.
	Manual Way = "manual"
	// Prune is Manual where the agent can do that, and Off elsewhere.
	Prune Way = "prune"
	// Kept is a skill that stays, though its plugin goes.
	Kept Way = "kept"
)

// Preview is what a plan does with each skill, and what that saves.
type Preview struct {
	Skills []Line          `json:"skills"`
	Agents []health.Saving `json:"agents"`
	// Warnings say what else goes or breaks.
	Warnings []string `json:"warnings"`
	Applied  bool     `json:"applied"`
}

// Line is one skill of one agent in a preview.
type Line struct {
	Name  string `json:"name"`
	Agent string `json:"agent"`
	Path  string `json:"path"`
	// Ticked is set if the skill is switched. Reason says why it is not.
	Ticked bool   `json:"ticked"`
	Reason string `json:"reason"`
	// Way is empty for a skill that is left as it is.
	Way   Way                 `json:"action,omitzero"`
	Skill *health.SkillHealth `json:"-"`
}

// Add adds the skills that it does not have yet. They are ticked if there is no reason against it.
func (p *Preview) Add(way Way, reason string, skills ...*health.SkillHealth) {
	for _, v := range skills {
		if !slices.ContainsFunc(p.Skills, func(l Line) bool { return l.Skill == v }) {
			p.Skills = append(p.Skills, Line{Name: v.Name, Agent: v.Agent, Path: v.Path, Ticked: reason == "", Reason: reason, Way: way, Skill: v})
		}
	}
}

// Of lists the skills that go one of some ways.
func (p *Preview) Of(ways ...Way) (skills []*health.SkillHealth) {
	for _, line := range p.Skills {
		if slices.Contains(ways, line.Way) {
			skills = append(skills, line.Skill)
		}
	}
	return skills
}

// Savings has what each agent with any of the skills saves when they leave its listing.
func Savings(h *health.Health, skills []*health.SkillHealth) (savings []health.Saving) {
	for _, c := range h.Agents {
		if slices.ContainsFunc(skills, func(v *health.SkillHealth) bool { return v.Agent == c.Agent }) {
			savings = append(savings, h.Saving(c.Agent, skills))
		}
	}
	return savings
}

// Leave adds the skills of a choice that was not taken. What keeps one of them is not said of the others.
func (p *Preview) Leave(choice Choice) {
	holder := slices.IndexFunc(choice.Switched, func(v *health.SkillHealth) bool { return v.KeepBecause != "" && v.KeepBecause == choice.Reason })
	for _, v := range choice.Offered {
		reason := cmp.Or(choice.Reason, "you unticked it")
		if holder >= 0 && fileOrName(v) != fileOrName(choice.Switched[holder]) {
			reason = cmp.Or(v.KeepBecause, "would also switch off "+choice.Switched[holder].Name)
		}
		p.Add("", reason, v)
	}
}

func fileOrName(v *health.SkillHealth) string { return cmp.Or(v.RealPath, v.Name) }

// ToKeep returns the skills of a plugin, and those of them that have the given names.
func ToKeep(h *health.Health, plugin string, names []string) (all, kept []*health.SkillHealth, err error) {
	if all = slices.DeleteFunc(ofPlugin(h, plugin), func(v *health.SkillHealth) bool { return !Switchable(v) }); len(all) == 0 {
		var plugins []string
		for _, v := range h.Skills {
			if name, _, _ := strings.Cut(v.Plugin, "@"); name != "" {
				plugins = append(plugins, name)
			}
		}
		return nil, nil, wording.UnknownName("plugin", plugin, plugins, "`st scan` lists them")
	}
	if all[0].IsPlugin() {
		return nil, nil, fmt.Errorf("the plugin %s has no skill to keep", plugin)
	}
	for _, name := range names {
		var known []string
		had := len(kept)
		for _, v := range all {
			if known = append(known, evidence.BareName(v.Name)); v.Name == name || slices.Contains(v.Aliases, name) || evidence.BareName(v.Name) == name {
				kept = append(kept, v)
			}
		}
		if len(kept) == had {
			return nil, nil, wording.UnknownName("skill of "+plugin, name, known, "`st scan` lists them")
		}
	}
	return all, slices.DeleteFunc(slices.Clone(all), func(v *health.SkillHealth) bool { return !slices.Contains(kept, v) }), nil
}

func ofPlugin(h *health.Health, name string) []*health.SkillHealth {
	return slices.DeleteFunc(slices.Concat(h.Skills, h.PluginsWithoutSkills()), func(v *health.SkillHealth) bool {
		return v.Plugin == "" || v.Plugin != name && !strings.HasPrefix(v.Plugin, name+"@")
	})
}
