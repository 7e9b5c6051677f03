package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Wiring says how far the agents' switches reach.
type Wiring interface {
	// Takes reports whether the switch of one skill also works on another of the same agent.
	Takes(skill, other *Skill) bool
	// Besides names what goes with a skill's switch other than skills, such as "hooks".
	Besides(skill *Skill) []string
}

// Switch is one of an agent's switches: the skill that it is turned for, then those that it takes along.
type Switch []*Vitals

// Switchable reports whether a switch could matter to the skill: it is on disk, and its agent takes this copy somewhere.
func (v *Vitals) Switchable() bool {
	return v.Status != StatusOrphan && !v.Has(Rejected) &&
		!slices.ContainsFunc(v.Obstacles, func(o Obstacle) bool { return o.Effect == Shadowed && o.Project == "" })
}

// Switches returns the fewest switches that cover the skills.
func (h *Health) Switches(skills []*Vitals, wiring Wiring) (switches []Switch) {
	// A skill of every project goes first, as its switch may reach further.
	skills = slices.Clone(skills)
	slices.SortStableFunc(skills, func(a, b *Vitals) int { return min(len(a.Project), 1) - min(len(b.Project), 1) })
	covered := map[*Vitals]bool{}
	for _, v := range skills {
		if covered[v] {
			continue
		}
		each := Switch{v}
		for _, other := range h.Skills {
			if other != v && other.Agent == v.Agent && wiring.Takes(&v.Skill, &other.Skill) && other.Switchable() {
				each, covered[other] = append(each, other), true
			}
		}
		switches, covered[v] = append(switches, each), true
	}
	return switches
}

// ToSwitch finds the skills that a user means by a name, which may be a plugin's.
// Those of other projects count only if the current one has none.
func (h *Health) ToSwitch(name string) ([]*Vitals, error) {
	found, err := h.Named(name)
	if err != nil {
		found = slices.DeleteFunc(slices.Clone(h.Skills), func(v *Vitals) bool {
			return v.Plugin == "" || v.Plugin != name && !strings.HasPrefix(v.Plugin, name+"@")
		})
		if len(found) == 0 {
			return nil, err
		}
	}
	status := found[0].Status
	if found = slices.DeleteFunc(found, func(v *Vitals) bool { return !v.Switchable() }); len(found) == 0 {
		return nil, fmt.Errorf("%q has the status %s, so there is nothing to switch; `st why %s` says more", name, status, ShellWord(name))
	}
	if here := slices.DeleteFunc(slices.Clone(found), func(v *Vitals) bool { return v.Project != "" && v.Project != h.Project }); len(here) > 0 {
		return here, nil
	}
	return found, nil
}

// Offer is a line of a checklist: a skill in every agent that reads it, or a whole plugin.
type Offer struct {
	Title  string
	Skills []*Vitals
	// Tokens is the most that it costs a session of any one agent.
	Tokens int
	// Caution says why it is not ticked from the start.
	Caution string
}

// offers groups skills as they have to be switched, and has caution judge each group.
func (h *Health) offers(skills []*Vitals, wiring Wiring, caution func([]*Vitals) string) (offers []Offer) {
	offered := map[*Vitals]bool{}
	for _, folder := range Folders(skills, false) {
		if folder = slices.DeleteFunc(folder, func(v *Vitals) bool { return offered[v] }); len(folder) == 0 {
			continue
		}
		offer, tokens := Offer{Title: folder[0].Name, Skills: folder}, map[string]int{}
		all := slices.Concat(h.Switches(folder, wiring)...)
		for _, v := range all {
			offered[v] = true
			tokens[v.Agent] += v.AlwaysTokens
			offer.Tokens = max(offer.Tokens, tokens[v.Agent])
			if v.Plugin != "" && v.Plugin == folder[0].Plugin && v.Name != folder[0].Name {
				offer.Title = "plugin " + v.Plugin
			}
		}
		offer.Caution = caution(all)
		offers = append(offers, offer)
	}
	slices.SortStableFunc(offers, func(a, b Offer) int {
		return cmp.Or(min(len(a.Caution), 1)-min(len(b.Caution), 1), b.Tokens-a.Tokens)
	})
	return offers
}

// DormantOffers offers the idle skills for switching off. It ticks only those whose
// idleness means something: the model had its chances, and passed them over.
func (h *Health) DormantOffers(wiring Wiring) []Offer {
	idle := slices.DeleteFunc(h.Dormancy(false).Skills, func(v *Vitals) bool { return v.Source == SourceBundled })
	return h.offers(idle, wiring, func(skills []*Vitals) string { return h.caution(skills, wiring.Besides(&skills[0].Skill)) })
}

// OffOffers offers the skills that are off for switching on. It ticks those that st switched off.
func (h *Health) OffOffers(wiring Wiring, byST func(*Vitals) bool) []Offer {
	var off []*Vitals
	for _, v := range h.Skills {
		o := v.Obstacle(Disabled)
		if byST(v) || o != nil && o.Cause == TurnedOff && v.Switchable() {
			off = append(off, v)
		}
	}
	return h.offers(off, wiring, func(skills []*Vitals) string {
		if slices.ContainsFunc(skills, byST) {
			return ""
		}
		return "st did not switch it off"
	})
}

// StillOff says, of skills that were to come on, what a later survey finds keeping any of them out.
func (s *Survey) StillOff(skills []*Vitals) error {
	asked := map[string]bool{}
	for _, v := range skills {
		asked[v.Agent+v.Path] = true
	}
	var faults []error
	for _, account := range s.Agents {
		for _, skill := range account.Skills {
			if o := skill.Obstacle(Disabled); o != nil && asked[skill.Agent+skill.Path] {
				faults = append(faults, fmt.Errorf("%s is still off in %s. %s %s", skill.Name, account.Title, o.Evidence, o.Fix))
			}
		}
	}
	return errors.Join(faults...)
}

// InUse reports whether any agent used the skill within the window.
func (v *Vitals) InUse() bool {
	return v.Status == StatusHealthy || v.Status == StatusMisfiring || len(v.UsedIn) > 0
}

// MayBeInUse reports whether the skill is in use, or the logs cannot tell. Nothing may count such a skill as unused.
func (v *Vitals) MayBeInUse() bool {
	return v.InUse() || v.Status == StatusUnknown || len(v.UnknownIn) > 0
}

func (h *Health) caution(skills []*Vitals, besides []string) string {
	var used []string
	for _, v := range skills {
		if v.InUse() && !slices.Contains(used, v.Name) {
			used = append(used, v.Name)
		}
	}
	some := func(is func(*Vitals) bool) bool { return slices.ContainsFunc(skills, is) }
	chances := func(v *Vitals) int { return v.SessionsListed + v.SessionsUnrecorded }
	described := func(v *Vitals) bool {
		if chances(v) == 0 {
			return !v.LastSeen.IsZero()
		}
		return 2*v.SessionsNameOnly <= chances(v)
	}
	switch {
	case len(used) > 0:
		return "takes what you use: " + strings.Join(used, ", ")
	case some((*Vitals).MayBeInUse):
		return "takes skills whose use is unknown"
	case len(besides) > 0:
		return "takes its " + strings.Join(besides, ", ")
	case some(func(v *Vitals) bool { return h.Holds(v.Since) }):
		return "new"
	case !some(func(v *Vitals) bool { return v.AlwaysTokens > 0 }):
		return "costs nothing"
	case !some(func(v *Vitals) bool { return chances(v) > 0 || !v.LastSeen.IsZero() }):
		return "in no session yet"
	case !some(described):
		return "listed by name only"
	case !some(func(v *Vitals) bool { return !h.Coverage(v.Agent).Written.Before(h.Start()) }):
		return "no recent log"
	}
	return ""
}
