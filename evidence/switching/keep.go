package switching

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Tie is something that holds a skill to its plugin.
type Tie struct {
	// Why is a clause that says so, with the place.
	Why string
	// Skill names the plugin's skill that has to be copied too. If it is empty, no copy would work.
	Skill string
	// Aside is set if that skill is only cited, and the copy works without it.
	Aside bool
}

// Keeping is what it takes to keep some skills of a plugin as copies.
type Keeping struct {
	// Skills are the wanted ones that can be copied, and all that those need.
	Skills []*health.SkillHealth
	// Further has a tie for each of those that was not wanted.
	Further []Tie
	// Blocked are the wanted ones that cannot be copied.
	Blocked []Blocked
	// Cited are the asides of Skills that point to a skill which goes.
	Cited []Tie
	// Broken are the places outside the plugin that call one of Skills by a name which its copy will not have.
	Broken []health.Caller
	// Whole is set if Skills are all that the plugin has.
	Whole bool
}

// Blocked is a skill that cannot be copied. Why is a clause.
type Blocked struct{ Name, Why string }

// Keep works out what it takes to keep the wanted skills, which are of one plugin in one agent.
func Keep(h *health.Health, reach Reach, wanted []*health.SkillHealth) *Keeping {
	plugin := Covering(h, wanted[:1], reach)[0]
	known := map[*health.SkillHealth][]Tie{}
	ties := func(v *health.SkillHealth) []Tie {
		if _, ok := known[v]; !ok {
			known[v] = reach.Ties(&v.Skill, h.Survey)
		}
		return known[v]
	}
	k := &Keeping{}
	for _, v := range wanted {
		needed, by, why := closure(v, plugin, ties)
		if why != "" {
			k.Blocked = append(k.Blocked, Blocked{v.Name, why})
		}
		for _, each := range needed {
			if !slices.Contains(k.Skills, each) {
				if k.Skills = append(k.Skills, each); !slices.Contains(wanted, each) {
					k.Further = append(k.Further, by[each])
				}
			}
		}
	}
	for _, v := range k.Skills {
		for _, tie := range ties(v) {
			if tie.Aside && !slices.ContainsFunc(k.Skills, func(kept *health.SkillHealth) bool { return kept.Name == tie.Skill }) {
				k.Cited = append(k.Cited, tie)
			}
		}
		for _, caller := range v.Callers {
			if caller.Name != evidence.BareName(caller.Name) && caller.Plugin != v.Plugin && !caller.Logged {
				k.Broken = append(k.Broken, caller)
			}
		}
	}
	k.Whole = len(k.Skills) == len(plugin)
	return k
}

// closure returns a skill with all those of its plugin that it needs, and the tie that leads to each. If one of them cannot be copied, it says only why.
func closure(v *health.SkillHealth, plugin Switch, ties func(*health.SkillHealth) []Tie) (needed []*health.SkillHealth, by map[*health.SkillHealth]Tie, why string) {
	needed, by = []*health.SkillHealth{v}, map[*health.SkillHealth]Tie{}
	through := map[*health.SkillHealth]string{}
	for i := 0; i < len(needed); i++ {
		from := needed[i]
		for _, tie := range ties(from) {
			if tie.Skill == "" && from == v {
				return nil, nil, tie.Why
			} else if tie.Skill == "" {
				return nil, nil, fmt.Sprintf("it needs %s, and that cannot be copied: %s", through[from], tie.Why)
			}
			at := slices.IndexFunc(plugin, func(other *health.SkillHealth) bool { return other.Name == tie.Skill })
			if at < 0 || tie.Aside || slices.Contains(needed, plugin[at]) {
				continue
			}
			next := plugin[at]
			if needed, by[next], through[next] = append(needed, next), tie, next.Name; from != v {
				through[next] = through[from] + ", which needs " + next.Name
			}
		}
	}
	return needed, by, ""
}

// Names is Skills as --keep takes them.
func (k *Keeping) Names() string {
	var names []string
	for _, v := range k.Skills {
		names = append(names, evidence.BareName(v.Name))
	}
	return strings.Join(names, ",")
}

// Command switches the plugin off but for Skills, of which there must be one.
func (k *Keeping) Command() string {
	return wording.ShellCommand("st", "off", k.Skills[0].Plugin, "--agent", k.Skills[0].Agent, "--keep", k.Names())
}

// Refusal says why the wanted skills cannot be kept as they were named, and what can be. It is nil if they can.
func (k *Keeping) Refusal() error {
	var lines []string
	for _, b := range k.Blocked {
		lines = append(lines, fmt.Sprintf("%s cannot be copied out of its plugin: %s.", b.Name, b.Why))
	}
	for _, tie := range k.Further {
		lines = append(lines, fmt.Sprintf("%s has to be kept too: %s.", tie.Skill, tie.Why))
	}
	switch {
	case len(lines) == 0:
		return nil
	case len(k.Skills) == 0 || k.Whole:
		lines = append(lines, "So the plugin cannot be split there. Keep all of it.")
	case len(k.Blocked) > 0:
		lines = append(lines, "Keep the whole plugin, or do without what cannot be copied: --keep "+k.Names())
	default:
		lines = append(lines, "Keep the whole plugin, or all that they need: --keep "+k.Names())
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Warnings say what the copies lose, and what has to be changed for them.
func (k *Keeping) Warnings() []string {
	first := k.Skills[0].Name
	warnings := []string{fmt.Sprintf("The plugin's updates no longer reach a copy, and whatever calls for %s has to say %s.", first, evidence.BareName(first))}
	for _, caller := range k.Broken {
		text := fmt.Sprintf("A call for %s will fail. Change it to %s in %s.", caller.Name, evidence.BareName(caller.Name), caller.Place())
		if caller.Plugin != "" {
			text = fmt.Sprintf("A call for %s will fail. It is in the plugin %s, at %s.", caller.Name, caller.Plugin, caller.Place())
		}
		warnings = append(warnings, text)
	}
	for _, tie := range k.Cited {
		warnings = append(warnings, fmt.Sprintf("A copy will cite a skill that is off: %s.", tie.Why))
	}
	return warnings
}
