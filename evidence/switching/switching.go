// Package switching decides which skills `st off` and `st on` offer, and which others each switch
// affects.
package switching

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// Reach says how far the agents' switches reach.
type Reach interface {
	// Affects reports whether the switch of one skill also works on another of the same agent. It can only
	// if they have a plugin, a file or a name in common.
	Affects(skill, other *evidence.Skill) bool
	// AlsoSwitched names what goes with a skill's switch other than skills, such as "hooks".
	AlsoSwitched(skill *evidence.Skill) []string
	// Ties says what holds a skill to a plugin that can go only as a whole. It reads the skill's files.
	Ties(skill *evidence.Skill, survey *scan.Survey) []Tie
}

// Switch is one of an agent's switches: the skill that the user chose, then the others that it affects.
type Switch []*health.SkillHealth

// Switchable reports whether a switch could matter to the skill: it comes from a known source of the current
// profile, and its agent takes this copy somewhere.
func Switchable(v *health.SkillHealth) bool {
	return v.Status != health.StatusOrphan && v.Profile == "" && v.SwitchedIn == "" && v.Source != evidence.SourceUnknown && !v.Has(evidence.Rejected) &&
		!slices.ContainsFunc(v.Obstacles, func(o evidence.Obstacle) bool { return o.Effect == evidence.Shadowed && o.Project == "" })
}

// Covering returns the fewest switches that cover the skills.
func Covering(h *health.Health, skills []*health.SkillHealth, reach Reach) []Switch {
	return relativesIn(h).covering(skills, reach)
}

// relatives has the skills of a report by each thing that a switch may go by, so that no skill is compared with all others.
type relatives map[string][]*health.SkillHealth

func switchKeys(v *health.SkillHealth) []string {
	return slices.DeleteFunc([]string{v.Plugin, strings.ToLower(v.Name), v.RealPath}, func(key string) bool { return key == "" })
}

func relativesIn(h *health.Health) relatives {
	all := make(relatives, 2*len(h.Skills))
	for _, v := range h.Skills {
		for _, key := range switchKeys(v) {
			all[key] = append(all[key], v)
		}
	}
	return all
}

func (r relatives) covering(skills []*health.SkillHealth, reach Reach) (switches []Switch) {
	// A skill of every project goes first, as its switch may reach further.
	skills = slices.Clone(skills)
	slices.SortStableFunc(skills, func(a, b *health.SkillHealth) int { return min(len(a.Project), 1) - min(len(b.Project), 1) })
	covered := map[*health.SkillHealth]bool{}
	for _, v := range skills {
		if covered[v] {
			continue
		}
		each := Switch{v}
		met := map[*health.SkillHealth]bool{v: true}
		for _, key := range switchKeys(v) {
			for _, other := range r[key] {
				if !met[other] && other.Agent == v.Agent && reach.Affects(&v.Skill, &other.Skill) && Switchable(other) {
					each, met[other], covered[other] = append(each, other), true, true
				}
			}
		}
		switches, covered[v] = append(switches, each), true
	}
	return switches
}

// Named finds the skills that a user means by a name, which may be a plugin's.
// Those of other projects count only if the current one has none.
func Named(h *health.Health, name string) ([]*health.SkillHealth, error) {
	found, err := h.Named(name)
	if err != nil {
		if found = ofPlugin(h, name); len(found) == 0 {
			return nil, err
		}
	}
	first := found[0]
	if found = slices.DeleteFunc(found, func(v *health.SkillHealth) bool { return !Switchable(v) }); len(found) == 0 {
		return nil, notSwitchable(h, first, name)
	}
	if here := slices.DeleteFunc(slices.Clone(found), func(v *health.SkillHealth) bool { return v.Project != "" && v.Project != h.Project }); len(here) > 0 {
		return here, nil
	}
	return found, nil
}

func notSwitchable(h *health.Health, v *health.SkillHealth, name string) error {
	data := h.Survey.Agent(v.Agent)
	switch {
	case v.Profile != "":
		return fmt.Errorf("%q belongs to the profile %s; put `%s` before this command to switch it there", name, v.Profile, data.Assignment(v.Profile))
	case v.SwitchedIn != "":
		return fmt.Errorf("no settings file switches %q; do that in %s", name, v.SwitchedIn)
	case v.Source == evidence.SourceUnknown:
		return fmt.Errorf("st does not know where %q comes from, or which setting would switch it; do that in %s itself", name, data.Title)
	}
	return fmt.Errorf("%q has the status %s, so there is nothing to switch; `st why %s` says more", name, v.Status, wording.ShellQuote(name))
}

// Choice is a line of a checklist: a skill in every agent that reads it, or a whole plugin.
type Choice struct {
	Title  string
	Skills []*health.SkillHealth
	// Switched has those and all that go with them, and Offered the part of these that is on offer.
	Switched, Offered []*health.SkillHealth
	// Cost is that in the agent that pays most for it.
	health.Cost
	// Reason says why it is not ticked from the start.
	Reason string
	// Besides names what a plugin has other than skills, if that is the Reason.
	Besides []string
}

// Ticks says for each choice whether it is ticked from the start.
func Ticks(choices []Choice) (ticked []bool) {
	for _, choice := range choices {
		ticked = append(ticked, choice.Reason == "")
	}
	return ticked
}

// Split returns the skills of the ticked choices, and the other choices.
func Split(choices []Choice, ticked []bool) (skills []*health.SkillHealth, left []Choice) {
	for i, choice := range choices {
		if ticked[i] {
			skills = append(skills, choice.Skills...)
		} else {
			left = append(left, choice)
		}
	}
	return skills, left
}

// choices groups skills as they have to be switched, and asks for the reason not to tick each group.
func choices(h *health.Health, skills []*health.SkillHealth, reach Reach, reason func(*Choice) string) (list []Choice) {
	offered, wanted, related := map[*health.SkillHealth]bool{}, map[*health.SkillHealth]bool{}, relativesIn(h)
	for _, v := range skills {
		wanted[v] = true
	}
	for _, folder := range health.Folders(skills, false) {
		if folder = slices.DeleteFunc(folder, func(v *health.SkillHealth) bool { return offered[v] }); len(folder) == 0 {
			continue
		}
		choice := Choice{Title: folder[0].Name, Skills: folder}
		all := slices.Concat(related.covering(folder, reach)...)
		for _, v := range all {
			if offered[v] = true; wanted[v] {
				choice.Offered = append(choice.Offered, v)
			}
			if v.Plugin != "" && v.Plugin == folder[0].Plugin && v.Name != folder[0].Name {
				choice.Title = "plugin " + v.Plugin
			}
		}
		choice.Switched, choice.Cost = all, health.Costliest(all)
		choice.Reason = reason(&choice)
		list = append(list, choice)
	}
	slices.SortStableFunc(list, func(a, b Choice) int {
		return cmp.Or(min(len(a.Reason), 1)-min(len(b.Reason), 1), b.Tokens-a.Tokens)
	})
	return list
}

// DormantChoices offers the idle skills for switching off. It ticks only those that
// sessions described to the model, and that nothing else needs.
func DormantChoices(h *health.Health, reach Reach) []Choice {
	idle := slices.DeleteFunc(h.Idle(false), func(v *health.SkillHealth) bool { return v.Source == evidence.SourceBundled || !Switchable(v) })
	return choices(h, idle, reach, func(choice *Choice) string {
		if reason := whyWanted(h, choice.Switched); reason != "" {
			return reason
		}
		if choice.Besides = reach.AlsoSwitched(&choice.Switched[0].Skill); len(choice.Besides) > 0 {
			return "would also switch off its " + strings.Join(choice.Besides, ", ")
		}
		return whyNotWorthIt(h, choice.Switched)
	})
}

// Prunable lists the skills that go if the ticks of DormantChoices are left as they are.
func Prunable(h *health.Health, reach Reach) (skills []*health.SkillHealth) {
	for _, choice := range DormantChoices(h, reach) {
		if choice.Reason == "" {
			skills = append(skills, choice.Switched...)
		}
	}
	return skills
}

// OffChoices offers the skills that are off for switching on. It ticks those that st switched off.
func OffChoices(h *health.Health, reach Reach, byST func(*health.SkillHealth) bool) []Choice {
	var off []*health.SkillHealth
	for _, v := range slices.Concat(h.Skills, h.PluginsWithoutSkills()) {
		o := v.Obstacle(evidence.Disabled)
		if byST(v) && v.Profile == "" || o != nil && o.Cause == evidence.TurnedOff && !o.Managed && Switchable(v) {
			off = append(off, v)
		}
	}
	return choices(h, off, reach, func(choice *Choice) string {
		if slices.ContainsFunc(choice.Switched, byST) {
			return ""
		}
		return "st did not switch it off"
	})
}

// StillOff returns an error for each of the skills that is still disabled in a survey taken after switching them on.
func StillOff(s *scan.Survey, skills []*health.SkillHealth) error {
	asked := map[string]bool{}
	for _, v := range skills {
		asked[v.Agent+v.Path] = true
	}
	var faults []error
	for _, data := range s.Agents {
		for _, skill := range data.Skills {
			if o := skill.Obstacle(evidence.Disabled); o != nil && asked[skill.Agent+skill.Path] {
				faults = append(faults, fmt.Errorf("%s is still off in %s. %s %s", skill.Name, data.Title, o.Evidence, o.Fix))
			}
		}
	}
	return errors.Join(faults...)
}

// whyWanted says why some of the skills of one switch are or may be wanted, if they are.
func whyWanted(h *health.Health, skills []*health.SkillHealth) string {
	used := h.SubagentsInUse(skills[0])
	for _, v := range skills {
		if v.InUse() && !slices.Contains(used, v.Name) {
			used = append(used, v.Name)
		}
	}
	some := func(is func(*health.SkillHealth) bool) bool { return slices.ContainsFunc(skills, is) }
	switch dependents := Dependents(h, skills[0]); {
	case len(used) > 0:
		return "would also switch off what you use: " + strings.Join(used, ", ")
	case len(dependents) > 0:
		return "needed by the plugin " + dependents[0]
	case some(func(v *health.SkillHealth) bool { return v.KeepBecause != "" }):
		return slices.MaxFunc(skills, func(a, b *health.SkillHealth) int { return len(a.KeepBecause) - len(b.KeepBecause) }).KeepBecause
	case some((*health.SkillHealth).MayBeInUse):
		return "would switch off skills whose use is unknown"
	case some(func(v *health.SkillHealth) bool { return h.Contains(v.Since) || newlyListed(h, v) }):
		return "added recently"
	case some(func(v *health.SkillHealth) bool { return describedAnew(v, h.Window) }):
		return "description changed recently"
	}
	return ""
}

// newlyListed reports whether the record shows the skill joining the listing within the window. Its file may be much older:
// copying and unpacking keep a file's date, and a plugin may load from where it has long been.
func newlyListed(h *health.Health, v *health.SkillHealth) bool {
	return h.Contains(v.FirstListed) && v.LastSeen.IsZero() && v.SessionsUnrecorded == 0 && h.Coverage(v.Agent).Index.ListedBefore(&v.Skill, v.FirstListed)
}

// describedAnew reports whether the description changed within the window, so that the model has had little time to choose the skill by it.
func describedAnew(v *health.SkillHealth, window evidence.Window) bool {
	for i := 1; i < len(v.Versions); i++ {
		if v.Versions[i].Description != v.Versions[i-1].Description && window.Contains(v.Versions[i].Since) {
			return true
		}
	}
	return false
}

// lostDescription reports whether a fault that the user can repair keeps the skill's description from the model.
func lostDescription(v *health.SkillHealth) bool {
	return v.Editable() && slices.ContainsFunc(v.Obstacles, func(o evidence.Obstacle) bool {
		return o.Cause == evidence.InvalidYAML || o.Cause == evidence.BadFrontmatter || o.Cause == evidence.BadDescription
	})
}

// whyNotWorthIt says why it would gain nothing to switch unused skills off, or why their lack of use proves nothing.
func whyNotWorthIt(h *health.Health, skills []*health.SkillHealth) string {
	some := func(is func(*health.SkillHealth) bool) bool { return slices.ContainsFunc(skills, is) }
	sessions := func(v *health.SkillHealth) int { return v.SessionsListed + v.SessionsUnrecorded }
	described := func(v *health.SkillHealth) bool {
		if sessions(v) == 0 {
			return !v.LastSeen.IsZero()
		}
		// Where an agent describes no skill, the name has to be enough.
		return 2*v.SessionsNameOnly <= sessions(v) || v.UniversalObstacle() != nil
	}
	switch {
	case !some(func(v *health.SkillHealth) bool { return v.AlwaysTokens > 0 }):
		return "costs nothing"
	case !some(func(v *health.SkillHealth) bool { return sessions(v) > 0 || !v.LastSeen.IsZero() }):
		return "not listed in any session yet"
	case !some(described):
		return "the model mostly saw only its name"
	case some(lostDescription):
		return "its frontmatter needs repair"
	case !some(func(v *health.SkillHealth) bool { return !h.Coverage(v.Agent).Written.Before(h.Start()) }):
		return "no recent log"
	}
	return ""
}
