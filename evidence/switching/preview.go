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

const syncedWarning = "A synced skill stays on in your account, and hiding it here is not tested against the agent. After the next session, `st scan` shows whether it is still listed."

// Warn tells what else a switch takes from the model, and what relies on its skills. Besides is what goes with it other than skills.
func (p *Preview) Warn(h *health.Health, each Switch, besides []string) {
	kept := p.Of(Kept)
	var text, used, unknown []string
	for _, v := range each {
		switch {
		case slices.Contains(kept, v):
		case v != each[0] && v.InUse(), len(kept) > 0 && v.InUse():
			used = append(used, v.Name)
		case v != each[0] && v.MayBeInUse():
			unknown = append(unknown, v.Name)
		case v.KeepBecause != "":
			p.Warnings = append(p.Warnings, fmt.Sprintf("%s may be in use without firing: %s.", v.Name, v.KeepBecause))
		}
	}
	if each[0].Source == evidence.SourceSynced && !slices.Contains(p.Warnings, syncedWarning) {
		p.Warnings = append(p.Warnings, syncedWarning)
	}
	if len(besides) > 0 {
		text = append(text, "Its "+wording.List(besides)+" go too.")
	}
	if len(unknown) > 0 {
		text = append(text, "Skills whose use is unknown go too: "+strings.Join(unknown, ", ")+".")
	}
	if len(used) > 0 {
		text = append(text, "Used skills go too: "+strings.Join(used, ", ")+".")
	}
	if len(text) == 0 {
		return
	}
	title := h.Coverage(each[0].Agent).Title
	lead := title + " switches every skill named " + each[0].Name + " at once."
	if each[0].Plugin != "" && each[0].Plugin == each[len(each)-1].Plugin {
		lead = title + " can switch off only the whole plugin " + each[0].Plugin + "."
	}
	p.Warnings = append(p.Warnings, lead+" "+strings.Join(text, " "))
}

// Leave adds the skills of a choice that was not taken.
func (p *Preview) Leave(choice Choice) {
	p.Add("", cmp.Or(choice.Reason, "you took the tick away"), choice.Offered...)
}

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
	return slices.DeleteFunc(slices.Clone(h.Skills), func(v *health.SkillHealth) bool {
		return v.Plugin == "" || v.Plugin != name && !strings.HasPrefix(v.Plugin, name+"@")
	})
}
