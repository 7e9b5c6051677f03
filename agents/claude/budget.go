package claude

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"example.com/st/agents/discover"
	"example.com/st/agents/layers"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

const (
	// The listing gets 1% of the context window, at 3 or 4 characters a token by model.
	defaultFraction            = 0.01
	largeBudget, smallBudget   = 30_000, 8_000
	largeBudgetOfEarlierModels = 40_000
	// bundledChars is what the bundled skills take, where no listing is on record.
	bundledChars = 6_400
)

// budget works out the listing's limit in the current project.
func (d *discovery) budget(here layers.Stack) budget.Budget {
	b := budget.Budget{Chars: largeBudget, Basis: "1% of the default model's 1M-token window", Raise: "Raise skillListingBudgetFraction in settings.json"}
	recorded := 0
	if !here.Get("disableBundledSkills").Bool() {
		b.Fixed = bundledChars
	}
	if listing := d.search.Listing; listing != nil {
		recorded = listing.Chars
		if b.Fixed > 0 {
			b.Fixed = 0
			for _, entry := range listing.Entries {
				if entry.Bundled {
					b.Fixed += entry.Chars + 1 - strings.Count(entry.Description, "\n")
				}
			}
		}
	}
	const variable = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
	if chars, _ := strconv.Atoi(cmp.Or(here.Get("env."+variable).String(), d.env.Getenv(variable))); chars > 0 {
		b.Chars, b.Basis, b.Raise = chars, variable, "Raise "+variable
		b.Setting = func(chars int) string { return fmt.Sprintf("set %s to %d", variable, chars) }
		return b
	}
	scale := cmp.Or(here.Get("skillListingBudgetFraction").Float(), defaultFraction) / defaultFraction
	chosen := cmp.Or(d.env.Getenv("ANTHROPIC_MODEL"), here.Get("model").Str)
	model := cmp.Or(d.search.Model, chosen)
	if strings.Contains(model, "-4") || strings.Contains(model, "-3") || strings.Contains(model, "haiku") {
		b.Chars, b.Basis = smallBudget, "1% of the 200k-token window of "+model
		// A transcript does not say that a model had the long window, but its listing shows it.
		if strings.Contains(chosen, "[1m]") || float64(recorded) > 1.05*smallBudget*scale && d.describesAny() {
			b.Chars, b.Basis = largeBudgetOfEarlierModels, "1% of the 1M-token window of "+model
		}
	}
	onePercent := float64(b.Chars)
	b.Setting = func(chars int) string {
		if fraction := math.Ceil(float64(chars)/onePercent*10) / 1000; fraction < 1 {
			return fmt.Sprintf(`set "skillListingBudgetFraction": %g in settings.json`, fraction)
		}
		return ""
	}
	if scale != 1 {
		b.Chars, b.Basis = int(float64(b.Chars)*scale+0.5), strings.Replace(b.Basis, "1%", fmt.Sprintf("%.3g%% (skillListingBudgetFraction)", scale), 1)
	}
	return b
}

// describesAny reports whether the recorded listing had room for a description. Bare names alone may exceed any budget.
func (d *discovery) describesAny() bool {
	return slices.ContainsFunc(d.search.Listing.Entries, func(e evidence.Entry) bool { return !e.Bundled && e.Description != "" })
}

// width is what text takes of the budget. The client counts terminal cells, so a Chinese character takes two.
func width(text string) int { return displaywidth.String(text) }

// usageScore is a skill's claim to its description: its uses, halved for each week since the last, down to a tenth.
func usageScore(tally evidence.LedgerEntry, now time.Time) float64 {
	if tally.Count == 0 {
		return 0
	}
	return float64(tally.Count) * max(math.Exp2(-now.Sub(tally.Last).Hours()/(7*24)), 0.1)
}

// applyBudget predicts which skills of the current project lose their descriptions.
// Every name stays; descriptions go to used skills first, then in listing order,
// and one that does not fit is skipped for a later one that may.
func (d *discovery) applyBudget(here layers.Stack) {
	b := d.budget(here)
	session := &evidence.Log{Dir: d.search.Here().Dir, Project: d.search.Here().Project, InGit: d.search.Here().Worktree != ""}
	var listed []*evidence.Skill
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; skill.Entry != "" && (skill.Project == "" || skill.InScopeOf(session)) {
			listed = append(listed, skill)
		}
	}
	now := time.Now()
	slices.SortStableFunc(listed, func(x, y *evidence.Skill) int {
		return cmp.Compare(usageScore(d.inventory.Ledger[y.Name], now), usageScore(d.inventory.Ledger[x.Name], now))
	})
	// Each asks for its whole line, and is sure of the part with its name.
	asks, wanted := make([]budget.Share, len(listed)), b.Fixed-1
	for i, skill := range listed {
		asks[i] = budget.Share{Path: skill.Path, Wants: width(skill.Entry) + 1, Gets: width(bareEntry(skill)) + 1, Fit: budget.BareEntry}
		wanted += asks[i].Wants
	}
	b.Fit = func(chars int, without map[string]bool) []budget.Share {
		return share(slices.DeleteFunc(slices.Clone(asks), func(s budget.Share) bool { return without[s.Path] }), chars-b.Fixed+1)
	}
	d.inventory.Budget = b
	shortage := discover.OverBudget(&b, budget.BareEntry,
		fmt.Sprintf("The listing needs %d characters and has %d (%s), so this skill is listed by name only.", wanted, b.Chars, b.Basis))
	for i, got := range b.Fit(b.Chars, nil) {
		if got.Fit != budget.InFull {
			shrinkToName(listed[i])
			listed[i].AddObstacle(shortage)
		}
	}
}

// share gives the room that the names leave to the descriptions, in order.
func share(shares []budget.Share, room int) []budget.Share {
	for _, s := range shares {
		room -= s.Gets
	}
	for i := range shares {
		if s := &shares[i]; s.Wants-s.Gets <= max(room, 0) {
			room -= s.Wants - s.Gets
			s.Gets, s.Fit = s.Wants, budget.InFull
		}
	}
	return shares
}
