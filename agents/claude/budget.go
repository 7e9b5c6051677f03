package claude

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clipperhouse/displaywidth"

	"example.com/st/agents/discover"
	"example.com/st/agents/layers"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

// ownEntry is an entry that the client itself brings. Most keep their description whatever the
// budget; one that yields competes for it, after all other skills.
type ownEntry struct {
	name   string
	chars  int
	yields bool
}

// ownEntries returns the client's entries as the record has them, or else as the tested version lists them.
func (d *discovery) ownEntries(here layers.Stack, listed []*evidence.Skill) []ownEntry {
	entries := []ownEntry{
		{"dataviz", 1447, false}, {"update-config", 707, false}, {"keybindings-help", 248, false}, {"code-review", 1075, false},
		{"simplify", 188, false}, {"fewer-permission-prompts", 191, false}, {"loop", 344, false}, {"claude-api", 1184, false},
		{"workflow-authoring", 252, false}, {"run", 368, false}, {"plugin-authoring", 275, false}, {"init", 67, true}, {"security-review", 90, true},
	}
	if d.search.Listing != nil {
		tested := entries
		entries = nil
		for _, entry := range d.search.Listing.Entries {
			if i := slices.IndexFunc(tested, func(e ownEntry) bool { return e.name == entry.Name }); entry.Bundled && i >= 0 && tested[i].yields {
				entries = append(entries, ownEntry{entry.Name, max(entry.Chars, tested[i].chars), true})
			} else if entry.Bundled {
				entries = append(entries, ownEntry{entry.Name, entry.Chars - strings.Count(entry.Description, "\n"), false})
			}
		}
	}
	overrides := here.Entries("skillOverrides")
	noneBundled := d.noneBundled(here)
	entries = slices.DeleteFunc(entries, func(e ownEntry) bool {
		return noneBundled && e.name != "plugin-authoring" || e.name == "workflow-authoring" && d.workflowsOff(here) != nil ||
			overrides[e.name].Str == "off" || overrides[e.name].Str == "user-invocable-only" ||
			slices.ContainsFunc(listed, func(skill *evidence.Skill) bool { return skill.Name == e.name })
	})
	limit := descriptionLimit(here)
	for i, e := range entries {
		entries[i].chars = min(e.chars, len("- "+e.name+": ")+limit)
		if overrides[e.name].Str == "name-only" {
			entries[i].chars = len("- " + e.name)
		}
	}
	return entries
}

func (d *discovery) noneBundled(s layers.Stack) bool {
	return s.Get("disableBundledSkills").Bool() || d.variableIsOn(s, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS")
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
	var listed []*evidence.Skill
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; skill.Entry != "" && d.inScopeHere(skill) {
			listed = append(listed, skill)
		}
	}
	listed = inListingOrder(listed)
	b := d.limit(here, listed)
	// Each asks for its whole line, and is sure of the part with its name. The last line has no line break.
	var asks []budget.Share
	var scores []float64
	ask := func(name, path string, wants, least int) {
		asks = append(asks, budget.Share{Path: path, Wants: wants + 1, Gets: min(least, wants) + 1, Fit: budget.BareEntry})
		scores = append(scores, usageScore(d.inventory.Ledger[name], d.search.Now))
	}
	for _, skill := range listed {
		ask(skill.Name, skill.Path, width(skill.Entry), width(bareEntry(skill)))
	}
	for _, e := range d.ownEntries(here, listed) {
		if e.yields {
			ask(e.name, "", e.chars, len("- "+e.name))
		} else {
			b.Fixed += e.chars + 1
		}
	}
	order, fixed, wanted := make([]int, len(asks)), b.Fixed, b.Fixed-1
	for i := range asks {
		order[i], wanted = i, wanted+asks[i].Wants
	}
	slices.SortStableFunc(order, func(x, y int) int { return cmp.Compare(scores[y], scores[x]) })
	b.TokensPerChar = func(text string) float64 { return float64(tokens(text)) / float64(max(1, width(text))) }
	b.Fit = func(chars int, without map[string]bool) []budget.Share {
		shares := share(asks, order, without, chars-fixed+1)
		return slices.DeleteFunc(shares, func(s budget.Share) bool { return without[s.Path] })
	}
	shortage := discover.OverBudget(&b, budget.BareEntry,
		fmt.Sprintf("The listing needs %d characters and has %d (%s), so this skill is listed by name only.", wanted, b.Chars, b.Basis))
	ignored := cmp.Or(here.Ignored("env."+limitVariable).Layer, here.Ignored(fractionKey).Layer)
	for i, got := range share(asks, order, nil, b.Chars-fixed+1) {
		if i >= len(listed) {
			b.Fixed += got.Gets
		} else if got.Fit != budget.InFull {
			shrink(listed[i], bareEntry(listed[i]))
			listed[i].AddObstacle(shortage)
			if ignored != nil {
				listed[i].AddObstacle(layers.Setting{Layer: ignored}.IgnoredObstacle(title, evidence.Degraded, "the listing's limit is changed"))
			}
		}
	}
	d.inventory.Budget = b
}

// share gives the room that the names leave to the descriptions, in the given order.
func share(asks []budget.Share, order []int, without map[string]bool, room int) []budget.Share {
	shares := slices.Clone(asks)
	for _, s := range shares {
		if !without[s.Path] {
			room -= s.Gets
		}
	}
	for _, i := range order {
		if s := &shares[i]; !without[s.Path] && s.Wants-s.Gets <= max(room, 0) {
			room -= s.Wants - s.Gets
			s.Gets, s.Fit = s.Wants, budget.InFull
		}
	}
	return shares
}
