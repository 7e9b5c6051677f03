package copilot

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

const (
	listingStart, listingEnd = "<available_skills>", "</available_skills>"
	entryStart, entryEnd     = "<skill>\n", "</skill>\n"
	// bareNames starts the line of the skills that the budget has no room for.
	bareNames, nameSeparator = "Additional skills available (invoke by name): ", ", "
	// That line has its own room, beyond the budget. If it runs out, moreNames and a count end the line.
	bareRoom, moreNames = 5_000, "... and "

	budgetVariable, defaultBudget = "SKILL_CHAR_BUDGET", 15_000
)

// builtIns has the size of the entry of each skill that ships inside the CLI.
var builtIns = map[string]int{"customize-cloud-agent": 444, "github-pr-media": 325}

func builtInNames() []string { return slices.Sorted(maps.Keys(builtIns)) }

func setEntry(skill *evidence.Skill, location string) {
	skill.Entry = entryStart + "  <name>" + skill.Name + "</name>\n  <description>" + chars.EscapeXML(skill.Description) +
		"</description>\n  <location>" + location + "</location>\n" + entryEnd
	skill.EntryTokens = tokens(skill.Entry)
}

// parseListing reads what lies between the listing's tags. An entry's size leaves out its last line break.
func parseListing(text string) evidence.Listing {
	listing, rest := evidence.Listing{Chars: chars.Count(text)}, text
	for block := range strings.SplitAfterSeq(text, entryEnd) {
		if rest = block; strings.HasSuffix(block, entryEnd) {
			field := func(tag string) string { return html.UnescapeString(logfile.Tagged(block, tag)) }
			listing.Entries = append(listing.Entries, evidence.Entry{
				Name: field("name"), Description: field("description"), Bundled: field("location") == "builtin",
				Chars: chars.Count(strings.TrimSpace(block)), Tokens: tokens(strings.TrimLeft(block, "\n")),
			})
		}
	}
	if _, names, cut := strings.Cut(rest, bareNames); cut {
		names, _, _ = strings.Cut(names, moreNames)
		for name := range strings.SplitSeq(strings.TrimSpace(names), nameSeparator) {
			listing.Entries = append(listing.Entries, evidence.Entry{Name: name, Bundled: builtIns[name] > 0, Chars: len(name) + 1, Tokens: tokens(name + nameSeparator)})
		}
	}
	return listing
}

// candidate is an entry that wants a place. Its skill is nil if it ships inside the CLI.
type candidate struct {
	// key is the skill's ShareKey.
	name, key, origin string
	size              int
	skill             *evidence.Skill
}

// candidates are the entries of a session in the current folder, in order of precedence.
func (d *discovery) candidates() (all []candidate) {
	taken := map[string]bool{}
	for _, root := range d.order(d.search.Here()) {
		if root.origin == builtIn {
			all = append(all, d.builtInCandidates(taken)...)
		}
		for skill := range d.skillsOf(root) {
			if taken[skill.Name] = taken[skill.Name] || !skill.Has(evidence.Rejected); skill.Entry != "" {
				all = append(all, candidate{skill.Name, skill.Path, root.originIn(d.search.Here()), chars.Count(skill.Entry), skill})
			}
		}
	}
	return all
}

func (d *discovery) builtInCandidates(taken map[string]bool) (all []candidate) {
	sizes := maps.Clone(builtIns)
	for _, entry := range cmp.Or(d.search.Listing, &evidence.Listing{}).Entries {
		if entry.Bundled && entry.Description != "" {
			sizes[entry.Name] = entry.Chars + 1
		}
	}
	for name, size := range sizes {
		if !taken[name] && disabledBy(union(d.settings(d.search.Here()), disabledKeys), name).Layer == nil {
			all = append(all, candidate{name: name, key: name, origin: builtIn, size: size})
		}
	}
	return all
}

// fit sorts the neighbours of one origin by name, describes them until one has no room, and names the rest until one has none.
func fit(all []candidate, limit int) []budget.Share {
	for start, end := 0, 0; start < len(all); start = end {
		for end < len(all) && all[end].origin == all[start].origin {
			end++
		}
		slices.SortStableFunc(all[start:end], func(a, b candidate) int { return strings.Compare(a.name, b.name) })
	}
	shares, room := make([]budget.Share, len(all)), bareRoom-len(bareNames)+len(nameSeparator)
	for i, c := range all {
		shares[i] = budget.Share{Path: c.key, Wants: c.size, Gets: c.size, Fit: budget.InFull}
		if limit -= c.size; limit < 0 {
			shares[i].Gets, shares[i].Fit = len(c.name+nameSeparator), budget.BareEntry
			if room -= shares[i].Gets; room < 0 {
				shares[i].Gets, shares[i].Fit = 0, budget.Omitted
			}
		}
	}
	return shares
}

func (d *discovery) applyBudget() {
	b, all := &d.inventory.Budget, d.candidates()
	*b = budget.Budget{Chars: defaultBudget, NamesFree: true, Basis: "Copilot CLI's default", Raise: "Set " + budgetVariable + " in your shell's profile"}
	if limit, _ := strconv.Atoi(d.env.Getenv(budgetVariable)); limit > 0 {
		b.Chars, b.Basis = limit, budgetVariable
	}
	kept := slices.Clone(all)
	b.Fit = func(limit int, without map[string]bool) []budget.Share {
		return fit(slices.DeleteFunc(slices.Clone(kept), func(c candidate) bool { return without[c.key] }), limit)
	}
	b.TokensPerChar = func(text string) float64 { return float64(tokens(text)) / float64(chars.Count(text)) }
	b.Setting = func(limit int) (string, int) {
		return fmt.Sprintf("set %s=%d in your shell's profile", budgetVariable, limit), limit
	}
	wanted := 0
	for _, c := range all {
		wanted += c.size
	}
	for i, share := range fit(all, b.Chars) {
		if skill := all[i].skill; skill == nil {
			b.Fixed += share.Gets
		} else if share.Fit != budget.InFull {
			skill.Entry, skill.EntryTokens = skill.Name+nameSeparator, tokens(skill.Name+nameSeparator)
			loss := "the skills at its end are listed by name only"
			if share.Fit == budget.Omitted {
				skill.Entry, skill.EntryTokens, loss = "", 0, "this one, near its end, is left out"
			}
			skill.AddObstacle(discover.OverBudget(b, share.Fit, fmt.Sprintf("The listing needs %d characters and has %d (%s), so %s.", wanted, b.Chars, b.Basis, loss)))
		}
	}
}
