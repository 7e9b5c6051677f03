package diagnosis

import (
	"slices"
	"sort"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/wording"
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
	// SettingTokens and SettingForAllTokens are what those two add to each request.
	SettingTokens       int `json:"setting_adds_tokens,omitzero"`
	SettingForAllTokens int `json:"setting_for_all_adds_tokens,omitzero"`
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
	for _, share := range b.Skills {
		if !b.needsRoom(&share) {
			continue
		}
		if share.State != budget.InFull {
			plan.Short = append(plan.Short, share.Name)
		}
		if ownLoss(share.skill) == budget.Cut {
			plan.Shorten = append(plan.Shorten, share.Name)
		}
	}
	if ac.data.Budget.Fit == nil {
		return plan
	}
	if b.Wanted > b.Used {
		plan.SettingForAll, plan.SettingForAllTokens = ac.setting(b, b.roomForAll(), nil)
	}
	if len(plan.Short) == 0 || ac.fitsUsed(b, b.Limit, nil) {
		return plan
	}
	plan.Setting, plan.SettingTokens = ac.roomForUsed(b, nil)
	enough := func(off []switchUnit) bool {
		without := map[string]bool{}
		for _, share := range slices.Concat(off...) {
			without[share.skill.ShareKey()] = true
		}
		return ac.fitsUsed(b, b.Limit, without)
	}
	for _, share := range slices.Concat(fewest(ac.units(b.Skills), enough)...) {
		plan.Off = append(plan.Off, share.Name)
	}
	if len(plan.Off) > 0 {
		plan.Command = st(slices.Concat([]string{"off", "--agent", b.Agent}, plan.Off)...)
	}
	return plan
}

func (b *Budget) needsRoom(share *SkillShare) bool {
	return share.InUse && (b.Note == "" || share.State == budget.Omitted)
}

// roomForAll is a little more than the sum, as agents round each entry.
func (b *Budget) roomForAll() int { return b.Wanted + 4*len(b.Skills) }

// fitsUsed reports whether a limit describes every skill in use in full, once some others have left the listing.
func (ac *agentCase) fitsUsed(b *Budget, limit int, without map[string]bool) bool {
	short := map[string]bool{}
	for _, share := range ac.data.Budget.Fit(limit, without) {
		short[share.Path] = share.Fit != budget.InFull
	}
	return !slices.ContainsFunc(b.Skills, func(share SkillShare) bool { return b.needsRoom(&share) && short[share.skill.ShareKey()] })
}

// roomForUsed is the smallest setting for which fitsUsed holds.
func (ac *agentCase) roomForUsed(b *Budget, without map[string]bool) (setting string, addsTokens int) {
	more := sort.Search(2*b.Wanted, func(more int) bool { return ac.fitsUsed(b, b.Limit+more, without) })
	if more == 2*b.Wanted {
		return ac.setting(b, b.roomForAll(), without)
	}
	return ac.setting(b, b.Limit+more, without)
}

// setting gives the listing so many characters, which the agent fills with descriptions.
func (ac *agentCase) setting(b *Budget, chars int, without map[string]bool) (text string, addsTokens int) {
	// It is computed from the forecast of the limit, which a recorded listing may have corrected.
	room := ac.data.Budget
	text, limit := room.Setting(chars * room.Chars / max(b.Limit, 1))
	if text == "" {
		return "", 0
	}
	addsTokens, _ = ac.data.Growth(room.Fit(b.Limit, without), room.Fit(limit*b.Limit/max(room.Chars, 1), without))
	return text, addsTokens
}

// units lists what can be switched off without also switching off anything that may be in use.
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
		return ac.takesMoreThanSkills(u[0].skill) ||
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
	// Each further check simulates a whole listing, so single units are taken out again only from a short set.
	const mostThinned = 50
	for i := len(best) - 1; i >= 0 && len(best) <= mostThinned; i-- {
		if thinner := slices.Delete(slices.Clone(best), i, i+1); enough(thinner) {
			best = thinner
		}
	}
	return best
}

// WhichAdds ends a sentence that gives a setting with its cost in tokens.
func WhichAdds(tokens int) string {
	if tokens <= 0 {
		return ""
	}
	return ", which adds about " + wording.Number(tokens) + " tokens to every request"
}
