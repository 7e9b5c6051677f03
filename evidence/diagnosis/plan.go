package diagnosis

import (
	"slices"
	"sort"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/switching"
)

// Plan is the smallest set of changes that st found to get every skill in use described in full.
type Plan struct {
	// Short names the skills in use that are not described in full now.
	Short []string `json:"short"`
	// Off names unused skills whose switching off makes enough room, and Command does that.
	Off     []string `json:"off"`
	Command string   `json:"command,omitzero"`
	// Setting makes enough room instead. It is the only way if Off is empty.
	Setting string `json:"setting,omitzero"`
	// Shorten names the skills in use that no amount of room helps.
	Shorten []string `json:"shorten"`
	// SettingForAll makes room for every skill, used or not.
	SettingForAll string `json:"setting_for_all,omitzero"`
}

// switchUnit is what one switch takes out of the listing: a skill, or a whole plugin.
type switchUnit []*SkillShare

func (u switchUnit) size(of func(*SkillShare) int) (sum int) {
	for _, share := range u {
		sum += of(share)
	}
	return sum
}

func (ac *agentCase) plan(b *Budget) Plan {
	var plan Plan
	room, needed := ac.data.Budget, map[string]bool{}
	for _, share := range b.Skills {
		if !share.InUse || b.Note != "" && share.State != budget.Omitted {
			continue
		}
		needed[share.Path] = true
		if share.State != budget.InFull {
			plan.Short = append(plan.Short, share.Name)
		}
		if ownLoss(share.skill) == budget.Cut {
			plan.Shorten = append(plan.Shorten, share.Name)
		}
	}
	if room.Fit == nil {
		return plan
	}
	fits := func(limit int, off []switchUnit) bool {
		without := map[string]bool{}
		for _, share := range slices.Concat(off...) {
			without[share.Path] = true
		}
		return !slices.ContainsFunc(room.Fit(limit, without), func(s budget.Share) bool { return needed[s.Path] && s.Fit != budget.InFull })
	}
	// A setting is reckoned from the forecast of the limit, which a recorded listing may have corrected.
	setting := func(chars int) string { return room.Setting(chars * room.Chars / max(b.Limit, 1)) }
	if b.Wanted > b.Used {
		// A little more than the sum, as agents round each entry.
		plan.SettingForAll = setting(b.Wanted + 4*len(b.Skills))
	}
	if len(plan.Short) == 0 || fits(b.Limit, nil) {
		return plan
	}
	plan.Setting = plan.SettingForAll
	if more := sort.Search(2*b.Wanted, func(more int) bool { return fits(b.Limit+more, nil) }); more < 2*b.Wanted {
		plan.Setting = setting(b.Limit + more)
	}
	for _, share := range slices.Concat(fewest(ac.units(b.Skills), func(off []switchUnit) bool { return fits(b.Limit, off) })...) {
		plan.Off = append(plan.Off, share.Name)
	}
	if len(plan.Off) > 0 {
		plan.Command = st(slices.Concat([]string{"off", "--agent", b.Agent}, plan.Off)...)
	}
	return plan
}

// units lists what can be switched off with nothing going too that may be in use.
func (ac *agentCase) units(shares []SkillShare) []switchUnit {
	var units []switchUnit
	plugins := map[string]int{}
	for i := range shares {
		share := &shares[i]
		at, known := plugins[share.skill.Plugin]
		switch {
		case !switching.Switchable(share.skill), share.skill.Source == evidence.SourceBundled:
		case known:
			units[at] = append(units[at], share)
		default:
			if share.skill.Plugin != "" && ac.data.Traits.WholePlugins {
				plugins[share.skill.Plugin] = len(units)
			}
			units = append(units, switchUnit{share})
		}
	}
	return slices.DeleteFunc(units, func(u switchUnit) bool {
		return len(ac.Reach.AlsoSwitched(&u[0].skill.Skill)) > 0 ||
			slices.ContainsFunc(u, func(s *SkillShare) bool { return s.InUse || s.UseUnknown || s.skill.KeepBecause != "" })
	})
}

// fewest looks for the smallest set of units that is enough, or returns nil if all are
// not. What a unit frees depends on the agent's way of sharing, so it tries several orders.
func fewest(units []switchUnit, enough func([]switchUnit) bool) []switchUnit {
	if !enough(units) {
		return nil
	}
	best := units
	for _, frees := range []func(*SkillShare) int{
		func(s *SkillShare) int { return s.Wanted }, func(s *SkillShare) int { return s.Used }, func(s *SkillShare) int { return len(s.Name) }, func(*SkillShare) int { return 0 },
	} {
		ordered := slices.SortedStableFunc(slices.Values(units), func(a, b switchUnit) int { return b.size(frees) - a.size(frees) })
		if n := sort.Search(len(ordered), func(n int) bool { return enough(ordered[:n]) }); n < len(best) {
			best = ordered[:n]
		}
	}
	// Each further check simulates a whole listing, so only a short set is thinned.
	const mostThinned = 50
	for i := len(best) - 1; i >= 0 && len(best) <= mostThinned; i-- {
		if thinner := slices.Delete(slices.Clone(best), i, i+1); enough(thinner) {
			best = thinner
		}
	}
	return best
}
