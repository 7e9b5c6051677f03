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
	// Used is what the listing takes, and Wanted what it would with room to spare.
	Used   int `json:"used_chars"`
	Wanted int `json:"wanted_chars"`
	Tokens int `json:"always_tokens"`
	// Recorded is the time of the listing that Used and the states come from. They are predicted if it is zero.
	Recorded time.Time `json:"recorded"`
	// Note says what holds for every skill, such as that the agent lists no descriptions.
	Note string `json:"note,omitzero"`
	// Owners and Skills come largest first.
	Owners []Owner `json:"owners"`
	Skills []Seat  `json:"skills"`
	Plan   Plan    `json:"plan"`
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

// Seat is one skill's part of the listing.
type Seat struct {
	Name   string     `json:"name"`
	Path   string     `json:"path"`
	Owner  string     `json:"owner"`
	State  budget.Fit `json:"state"`
	InUse  bool       `json:"in_use"`
	Used   int        `json:"used_chars"`
	Wanted int        `json:"wanted_chars"`
	// UseUnknown is set where the logs cannot tell whether it is in use.
	UseUnknown bool `json:"use_unknown,omitzero"`

	skill *health.Vitals
}

// Budgets measures every agent's listing.
func (c *Case) Budgets() *Budgets {
	budgets := &Budgets{Problems: c.Health.Problems}
	for _, w := range c.wards() {
		budgets.Agents = append(budgets.Agents, w.budget())
	}
	return budgets
}

func (w *ward) budget() *Budget {
	room := w.account.Budget
	b := &Budget{Agent: w.account.Agent, Title: w.account.Title, Limit: room.Chars, Basis: room.Basis, Skills: w.seats()}
	fixed := room.Fixed
	if shown := w.currentListing(b.Skills); shown != nil {
		fixed = b.observe(shown)
	}
	b.Used, b.Wanted = fixed, fixed
	owners := map[string]*Owner{}
	if fixed > 0 {
		owners[builtIn] = &Owner{Name: builtIn, Used: fixed, Wanted: fixed}
	}
	for _, seat := range b.Skills {
		b.Used, b.Wanted, b.Tokens = b.Used+seat.Used, b.Wanted+seat.Wanted, b.Tokens+seat.skill.AlwaysTokens
		if o := universal(&seat.skill.Skill); o != nil {
			b.Note = o.Evidence
		}
		owner := cmp.Or(owners[seat.Owner], &Owner{Name: seat.Owner})
		owners[seat.Owner], owner.Skills, owner.Used, owner.Wanted = owner, owner.Skills+1, owner.Used+seat.Used, owner.Wanted+seat.Wanted
		if !seat.InUse && !seat.UseUnknown {
			owner.Idle++
		}
		if seat.State != budget.InFull {
			owner.Short++
		}
	}
	for _, v := range w.rows {
		if v.Origin == nil {
			b.Tokens += v.AlwaysTokens
		}
	}
	for _, owner := range owners {
		b.Owners = append(b.Owners, *owner)
	}
	slices.SortFunc(b.Owners, func(x, y Owner) int { return cmp.Or(y.Wanted-x.Wanted, strings.Compare(x.Name, y.Name)) })
	b.Plan = w.plan(b)
	slices.SortStableFunc(b.Skills, func(x, y Seat) int { return y.Wanted - x.Wanted })
	return b
}

// builtIn owns the bundled skills, and the text around the entries.
const builtIn = "built in"

// seats predicts the part of each skill that a session here would be offered, in the listing's order.
func (w *ward) seats() []Seat {
	byPath := make(map[string]*health.Vitals, len(w.rows))
	var shares []budget.Share
	for _, v := range w.rows {
		if v.Origin == nil {
			continue
		}
		byPath[v.Path] = v
		if size := utf8.RuneCountInString(v.Entry); size > 0 && v.Reaches(w.here) && !v.Has(evidence.Conditional) {
			shares = append(shares, budget.Share{Path: v.Path, Wants: size, Gets: size, Fit: budget.InFull})
		}
	}
	if room := w.account.Budget; room.Fit != nil {
		shares = room.Fit(room.Chars, nil)
	}
	var seats []Seat
	for _, share := range shares {
		v := byPath[share.Path]
		if v == nil {
			continue
		}
		seat := Seat{
			Name: v.Name, Path: v.Path, Owner: cmp.Or(v.Plugin, string(v.Source)), State: share.Fit, Used: share.Gets, Wanted: share.Wants,
			InUse: v.Status == health.StatusHealthy || v.Status == health.StatusMisfiring, UseUnknown: v.Status == health.StatusUnknown, skill: v,
		}
		if v.Source == evidence.SourceBundled {
			seat.Owner = builtIn
		}
		if seat.State == budget.InFull {
			seat.State = ownLoss(v)
		}
		seats = append(seats, seat)
	}
	return seats
}

// ownLoss is what a skill loses however much room there is: to a cap on one description, or to a setting.
func ownLoss(v *health.Vitals) budget.Fit {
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
func (w *ward) currentListing(seats []Seat) *health.Shown {
	for _, shown := range slices.Backward(w.coverage.Index.Listed) {
		if shown.Log.Project != w.Survey.Project {
			continue
		}
		known := 0
		for _, seat := range seats {
			if seat.skill.Modified.After(shown.Time) {
				return nil
			}
			if shown.Entry(seat.skill.Origin) != nil {
				known++
			} else if !w.account.Traits.Omits || seat.State != budget.Omitted && !w.full(shown) {
				return nil // moved in since
			}
		}
		for _, entry := range shown.Listing.Entries {
			if !entry.Bundled {
				known--
			}
		}
		if known < 0 || w.account.Configured.After(shown.Time) {
			return nil // a skill has gone since, or a setting has changed
		}
		return shown
	}
	return nil
}

// observe replaces the prediction with a listing on record, and returns what is left for other text.
func (b *Budget) observe(shown *health.Shown) (fixed int) {
	b.Recorded, fixed = shown.Time, 0
	for _, entry := range shown.Listing.Entries {
		fixed += entry.Chars + 1
	}
	// least is the smallest addition that would have completed an entry.
	least := math.MaxInt32
	for i := range b.Skills {
		seat := &b.Skills[i]
		entry := shown.Entry(seat.skill.Origin)
		seat.State, seat.Used = budget.Omitted, 0
		if entry != nil {
			seat.State, seat.Used = budget.InFull, entry.Chars+1
			if _, _, cut := cutFrom(entry.Description, seat.skill.Description); cut {
				seat.State = budget.Cut
			}
			if entry.Description == "" && seat.skill.Description != "" {
				seat.State = budget.BareEntry
			}
		}
		fixed -= seat.Used
		if seat.State == ownLoss(seat.skill) {
			seat.Wanted = seat.Used
		} else if seat.State != budget.Omitted {
			least = min(least, seat.Wanted-seat.Used)
		}
	}
	// The forecast of the limit is wrong if it had room for what was cut, or none for what was not.
	size, described := fixed, false
	for _, seat := range b.Skills {
		size, described = size+seat.Used, described || seat.State == budget.InFull
	}
	if cut := least < math.MaxInt32; cut && ((size+least)*10 < b.Limit*9 || described && size*10 > b.Limit*11) {
		b.Limit, b.Basis = size, "the size at which the recorded listing was cut"
	}
	return fixed
}
