package openclaw

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/wording"
)

// The defaults of skills.limits, and what OpenClaw does beyond them.
const (
	defaultChars, earlyChars = 18_000, 30_000
	defaultListed            = 150
	// frameChars is the text around the entries, and noticeChars the line that says that they were cut.
	frameChars, noticeChars = 372, 105
	// Descriptions that must shrink share one length between these.
	shortestCut, longestCut = 4, 220
)

// candidate is an entry that wants a place. Its skill is nil if st knows it only from a listing.
type candidate struct {
	name, description, path string
	// line is the description as a squeezed listing has it, before any cut.
	line  string
	skill *evidence.Skill
}

func newCandidate(name, description, path string, skill *evidence.Skill) candidate {
	return candidate{name, description, path, wording.OneLine(description), skill}
}

// applyBudget predicts one agent's listing: past the limit all descriptions shrink to
// one length, then vanish, and then the end of the alphabet is left out.
func (d *discovery) applyBudget(p configuredAgent) {
	limit := cmp.Or(p.settings.Get("skillsLimits.maxSkillsPromptChars").Int(), d.config.Get("skills.limits.maxSkillsPromptChars").Int())
	b := budget.Budget{Chars: int(limit), Fixed: frameChars, Basis: "skills.limits.maxSkillsPromptChars", Raise: "Raise skills.limits.maxSkillsPromptChars in openclaw.json"}
	if limit == 0 {
		b.Chars, b.Basis = defaultChars, "OpenClaw's default"
		if d.snapshot(p).early {
			b.Chars = earlyChars
		}
	}
	all := d.candidates(p)
	for _, c := range all {
		if c.skill == nil {
			b.Fixed += d.entrySize(c, c.description)
		}
	}
	most := int(cmp.Or(d.config.Get("skills.limits.maxSkillsInPrompt").Int(), defaultListed))
	b.Fit = func(chars int, without map[string]bool) []budget.Share {
		left := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return c.skill != nil && without[c.skill.Path] })
		return d.shares(left, d.allocate(left, most, chars))
	}
	b.TokensPerChar = func(text string) float64 { return float64(tokens(text)) / float64(chars.Count(text)) }
	b.Setting = func(chars int) (string, int) {
		setting := fmt.Sprintf("set skills.limits.maxSkillsPromptChars to %d", chars)
		if len(all) > most {
			setting += fmt.Sprintf(" and maxSkillsInPrompt to %d", len(all))
		}
		return setting + " in openclaw.json", chars
	}
	d.inventory.Budget = b
	d.fitEntries(all, most)
}

// fitEntries gives each skill the entry that the budget leaves it, and says what it lost.
func (d *discovery) fitEntries(all []candidate, most int) {
	b := &d.inventory.Budget
	r := d.allocate(all, most, b.Chars)
	over := fmt.Sprintf("The listing needs %d characters and has %d (%s)", r.wanted, b.Chars, b.Basis)
	for i, c := range all {
		fit := r.fit(i, c)
		o := discover.OverBudget(b, fit, fmt.Sprintf("%s, so every description is cut to %d characters.", over, r.cut))
		const leftOut = ", so this one, late in the alphabet, is left out."
		switch {
		case c.skill == nil, fit == budget.InFull && !r.squeezed:
			continue
		case fit == budget.InFull:
			d.setEntry(c.skill, c.line)
			continue
		case fit == budget.Omitted && r.listed < min(most, len(all)):
			o.Evidence = over + leftOut
		case fit == budget.Omitted:
			o.Evidence = fmt.Sprintf("OpenClaw lists %d skills at most, of %d", most, len(all)) + leftOut
			o.Fix = "Switch off unused skills, or raise skills.limits.maxSkillsInPrompt."
		case fit == budget.BareEntry:
			o.Evidence = over + ", so every skill is listed by name only."
		}
		d.setEntry(c.skill, shorten(c.line, r.cut))
		c.skill.AddObstacle(o)
	}
}

// allocation is what a limit leaves of the candidates.
type allocation struct {
	// listed counts those that stay, and wanted is their size with whole descriptions.
	listed, wanted int
	// cut is the length that descriptions share when they are squeezed.
	squeezed bool
	cut      int
}

func (d *discovery) allocate(all []candidate, most, chars int) allocation {
	size := func(listed []candidate, shown func(candidate) string) int {
		total := frameChars
		for _, c := range listed {
			total += d.entrySize(c, shown(c))
		}
		return total
	}
	fits := func(listed []candidate, most int) bool {
		return size(listed, func(c candidate) string { return shorten(c.line, most) })+noticeChars <= chars
	}
	r := allocation{listed: min(len(all), max(most, 0))}
	r.wanted = size(all[:r.listed], func(c candidate) string { return c.description })
	r.squeezed = r.wanted > chars
	if r.squeezed {
		r.listed = sort.Search(r.listed, func(n int) bool { return !fits(all[:n+1], 0) })
		if r.cut = sort.Search(longestCut, func(n int) bool { return !fits(all[:r.listed], n+1) }); r.cut < shortestCut {
			r.cut = 0
		}
	}
	return r
}

func (d *discovery) entrySize(c candidate, description string) int {
	return chars.Count(d.entry(c.name, description, c.path)) + 1
}

// fit says what becomes of the candidate at index i.
func (r allocation) fit(i int, c candidate) budget.Fit {
	switch {
	case i >= r.listed:
		return budget.Omitted
	case !r.squeezed || chars.Count(c.line) <= r.cut:
		return budget.InFull
	case r.cut == 0:
		return budget.BareEntry
	}
	return budget.Cut
}

func (d *discovery) shares(all []candidate, r allocation) []budget.Share {
	var shares []budget.Share
	for i, c := range all {
		share := budget.Share{Wants: d.entrySize(c, c.description), Fit: r.fit(i, c)}
		if share.Fit == budget.InFull {
			share.Gets = share.Wants
		} else if share.Fit != budget.Omitted {
			share.Gets = d.entrySize(c, shorten(c.line, r.cut))
		}
		if c.skill != nil {
			share.Path = c.skill.Path
			shares = append(shares, share)
		}
	}
	return shares
}

// candidates are in the listing's order.
func (d *discovery) candidates(p configuredAgent) []candidate {
	var all []candidate
	onDisk := map[string]bool{}
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; d.sees(p, skill) {
			onDisk[skill.Name] = true
			if skill.Entry != "" {
				all = append(all, newCandidate(skill.Name, skill.Description, skill.RealPath, skill))
			}
		}
	}
	if d.search.Listing != nil {
		for _, entry := range d.search.Listing.Entries {
			if entry.Bundled && !onDisk[entry.Name] {
				all = append(all, newCandidate(entry.Name, entry.Description, entry.Path, nil))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
	return all
}

func shorten(description string, most int) string {
	const dots = "..."
	if most < shortestCut {
		return ""
	}
	if chars.Count(description) <= most {
		return description
	}
	return strings.TrimRight(chars.Cut(description, most-len(dots), ""), " ") + dots
}
