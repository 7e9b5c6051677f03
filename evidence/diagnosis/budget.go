package diagnosis

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/health"
)

// Budgets has each agent's listing for a session started in the current folder.
type Budgets struct {
	Agents   []*Budget          `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// Budget is one agent's listing against its limit. Sizes are characters.
type Budget struct {
	Agent string `json:"agent"`
	Title string `json:"title"`
	// Limit is 0 where there is none, and Basis says where it comes from.
	Limit int    `json:"limit_chars"`
	Basis string `json:"basis"`
	// Assumed is set if the limit is not known, and may be lower.
	Assumed bool `json:"limit_assumed,omitzero"`
	// Guessed is set if neither the form of the listing nor its limit is known, so that a Limit of 0 says nothing.
	Guessed bool `json:"guessed,omitzero"`
	// NoHistory is set if no log of the agent is on record.
	NoHistory bool `json:"-"`
	// Used is what the listing takes, and Wanted what it would with room to spare.
	Used   int `json:"used_chars"`
	Wanted int `json:"wanted_chars"`
	Tokens int `json:"always_tokens"`
	// BuiltIn counts the agent's own skills that add to Tokens, and are not among Skills.
	BuiltIn int `json:"built_in_skills,omitzero"`
	// BuiltInUncounted is set while no listing on record shows what the agent's own skills add to Tokens.
	BuiltInUncounted bool `json:"built_in_uncounted,omitzero"`
	// Recorded is the time of the listing that Used and the states come from. They are predicted if it is zero.
	Recorded time.Time `json:"recorded"`
	// Note says what holds for every skill, such as that the agent lists no descriptions.
	Note string `json:"note,omitzero"`
	// Owners and Skills come largest first.
	Owners []Owner      `json:"owners"`
	Skills []SkillShare `json:"skills"`
	Plan   Plan         `json:"plan"`
	// Plugins are those that cost more than their skills' entries.
	Plugins []health.PluginCost `json:"plugins"`
	// Addition is set where the rest is as it would be with something installed.
	*Addition
}

// Owner is a plugin or a source of skills, and its part of the listing.
type Owner struct {
	Name   string `json:"name"`
	Skills int    `json:"skills"`
	// Idle counts its skills that are not in use, and Short those that are not described in full.
	Idle   int `json:"idle"`
	Short  int `json:"not_in_full"`
	Used   int `json:"used_chars"`
	Wanted int `json:"wanted_chars"`
}

// SkillShare is one skill's part of the listing.
type SkillShare struct {
	Name   string     `json:"name"`
	Path   string     `json:"path"`
	Owner  string     `json:"owner"`
	State  budget.Fit `json:"state"`
	InUse  bool       `json:"in_use"`
	Used   int        `json:"used_chars"`
	Wanted int        `json:"wanted_chars"`
	// UseUnknown is set where the logs cannot tell whether it is in use.
	UseUnknown bool `json:"use_unknown,omitzero"`

	skill *health.SkillHealth
}

// Budgets measures every agent's listing.
func (c *Case) Budgets() *Budgets {
	budgets := &Budgets{Problems: c.Health.Problems}
	for _, ac := range c.byAgent() {
		budgets.Agents = append(budgets.Agents, ac.budget(false))
	}
	return budgets
}

// budget measures the listing: as it was recorded if that still holds, unless a prediction is asked for.
func (ac *agentCase) budget(predicted bool) *Budget {
	room := ac.data.Budget
	shares, own := ac.skillShares()
	b := &Budget{Agent: ac.data.Agent, Title: ac.data.Title, Limit: room.Chars, Basis: room.Basis, Assumed: room.Assumed, Skills: shares}
	b.Guessed, b.NoHistory = ac.data.Traits.NeverRun, !ac.coverage.HasHistory()
	fixed := room.Fixed
	if shown := ac.currentListing(b.Skills); shown != nil && !predicted {
		fixed = b.observe(shown, room.NamesFree)
	}
	if b.Used, b.Wanted = fixed, fixed; own.Gets < own.Wants {
		b.Wanted = max(fixed, own.Wants)
	}
	owners := map[string]*Owner{}
	if b.Wanted > 0 {
		owners[builtIn] = &Owner{Name: builtIn, Used: b.Used, Wanted: b.Wanted}
	}
	for _, share := range b.Skills {
		tokens := share.skill.AlwaysTokens
		if predicted {
			tokens = share.skill.EntryTokens
		}
		b.Used, b.Wanted, b.Tokens = b.Used+share.Used, b.Wanted+share.Wanted, b.Tokens+tokens
		if o := share.skill.UniversalObstacle(); o != nil {
			b.Note = o.Evidence
		}
		owner := cmp.Or(owners[share.Owner], &Owner{Name: share.Owner})
		owners[share.Owner], owner.Skills, owner.Used, owner.Wanted = owner, owner.Skills+1, owner.Used+share.Used, owner.Wanted+share.Wanted
		if !share.InUse && !share.UseUnknown {
			owner.Idle++
		}
		if share.State != budget.InFull {
			owner.Short++
		}
	}
	b.BuiltInUncounted = len(ac.data.Bundled) > 0 && fixed > 0
	for _, v := range ac.rows {
		if v.Origin == nil {
			b.Tokens += v.AlwaysTokens
			if v.Source == evidence.SourceBundled && v.AlwaysTokens > 0 {
				b.BuiltIn++
			}
		}
		b.BuiltInUncounted = b.BuiltInUncounted && (v.Source != evidence.SourceBundled || v.AlwaysTokens == 0)
	}
	for _, owner := range owners {
		b.Owners = append(b.Owners, *owner)
	}
	slices.SortFunc(b.Owners, func(x, y Owner) int { return cmp.Or(y.Wanted-x.Wanted, strings.Compare(x.Name, y.Name)) })
	b.Plan, b.Plugins = ac.plan(b), ac.Health.PluginCosts(b.Agent)
	slices.SortStableFunc(b.Skills, func(x, y SkillShare) int { return y.Wanted - x.Wanted })
	return b
}

// builtIn owns the bundled skills, and the text around the entries.
const builtIn = "built in"

// skillShares predicts the part of each skill that a session here would be offered, in the listing's order.
// Own adds up the entries that have no file.
func (ac *agentCase) skillShares() (parts []SkillShare, own budget.Share) {
	byPath := make(map[string]*health.SkillHealth, len(ac.rows))
	var shares []budget.Share
	for _, v := range ac.rows {
		if v.Origin == nil {
			continue
		}
		byPath[v.ShareKey()] = v
		if size := utf8.RuneCountInString(v.Entry); size > 0 && v.InScopeOf(ac.here) && !v.Has(evidence.Conditional) {
			shares = append(shares, budget.Share{Path: v.ShareKey(), Wants: size, Gets: size, Fit: budget.InFull})
		}
	}
	if room := ac.data.Budget; room.Fit != nil {
		shares = room.Fit(room.Chars, nil)
	}
	for _, share := range shares {
		v := byPath[share.Path]
		if v == nil {
			own.Wants, own.Gets = own.Wants+share.Wants, own.Gets+share.Gets
			continue
		}
		part := SkillShare{
			Name: v.Name, Path: v.Path, Owner: cmp.Or(v.Plugin, string(v.Source)), State: share.Fit, Used: share.Gets, Wanted: share.Wants,
			InUse: v.Status == health.StatusHealthy || v.Status == health.StatusMisfiring, UseUnknown: v.Status == health.StatusUnknown, skill: v,
		}
		if v.Source == evidence.SourceBundled {
			part.Owner = builtIn
		}
		if part.State == budget.InFull {
			part.State = ownLoss(v)
		}
		parts = append(parts, part)
	}
	return parts, own
}

// ownLoss is what a skill loses however much room there is: to a cap on one description, or to a setting.
func ownLoss(v *health.SkillHealth) budget.Fit {
	for _, o := range v.Obstacles {
		switch {
		case o.Cause == evidence.NameOnly && o.File != "":
			return budget.BareEntry
		case o.Cause == evidence.CutShort && o.File != "":
			return budget.Cut
		}
	}
	return budget.InFull
}

// currentListing returns the newest listing of a session here, unless a file or a setting is newer.
func (ac *agentCase) currentListing(shares []SkillShare) *health.SessionListing {
	for _, shown := range slices.Backward(ac.coverage.Index.Listed) {
		if shown.Log.Project != ac.Survey.Project {
			continue
		}
		known := 0
		for _, share := range shares {
			if share.skill.Modified.After(shown.Time) {
				return nil
			}
			if shown.Entry(share.skill.Origin) != nil {
				known++
			} else if !ac.data.Traits.Omits || share.State != budget.Omitted && !ac.full(shown) {
				return nil // moved in since
			}
		}
		for _, entry := range shown.Listing.Entries {
			if !entry.Bundled {
				known--
			}
		}
		if known < 0 || ac.data.Configured.After(shown.Time) {
			return nil // a skill has gone since, or a setting has changed
		}
		return shown
	}
	return nil
}

// observe replaces the prediction with a listing on record, and returns what is left for other text.
func (b *Budget) observe(shown *health.SessionListing, namesFree bool) (fixed int) {
	b.Recorded = shown.Time
	free := 0
	for _, entry := range shown.Listing.Entries {
		if fixed += entry.Chars + 1; namesFree && entry.Description == "" {
			free += entry.Chars + 1
		}
	}
	// least is the smallest addition that would have completed an entry.
	least := math.MaxInt32
	for i := range b.Skills {
		share := &b.Skills[i]
		entry := shown.Entry(share.skill.Origin)
		share.State, share.Used = budget.Omitted, 0
		if entry != nil {
			share.State, share.Used = budget.InFull, entry.Chars+1
			if _, _, cut := cutFrom(entry.Description, share.skill.Description); cut {
				share.State = budget.Cut
			}
			if entry.Description == "" && share.skill.Description != "" {
				share.State = budget.BareEntry
			}
		}
		fixed -= share.Used
		if share.State == ownLoss(share.skill) {
			share.Wanted = share.Used
		} else if share.State != budget.Omitted {
			least = min(least, share.Wanted-share.Used)
		}
	}
	// The forecast of the limit is wrong if it had room for what was cut, or none for what was not.
	size, described := fixed, false
	for _, share := range b.Skills {
		size, described = size+share.Used, described || share.State == budget.InFull
	}
	if cut := least < math.MaxInt32; cut && ((size-free+least)*10 < b.Limit*9 || described && (size-free)*10 > b.Limit*11) {
		b.Limit, b.Basis, b.Assumed = size-free, "the size at which the recorded listing was cut", false
	}
	return fixed
}
