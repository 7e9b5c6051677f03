package openclaw

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"example.com/st/agents"
	"example.com/st/evidence"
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
	skill                   *evidence.Skill
}

// applyBudget predicts one agent's listing: past the limit all descriptions shrink to
// one length, then vanish, and then the end of the alphabet is left out.
func (d *discovery) applyBudget(p persona) {
	limit := cmp.Or(p.settings.Get("skillsLimits.maxSkillsPromptChars").Int(), d.config.Get("skills.limits.maxSkillsPromptChars").Int())
	b := evidence.Budget{Chars: int(limit), Fixed: frameChars, Basis: "skills.limits.maxSkillsPromptChars", Raise: "Raise skills.limits.maxSkillsPromptChars in openclaw.json"}
	if limit == 0 {
		if b.Chars, b.Basis = defaultChars, "OpenClaw's default"; d.snapshot(p).early {
			b.Chars = earlyChars
		}
	}
	all := d.candidates(p)
	for _, c := range all {
		if c.skill == nil {
			b.Fixed += agents.Length(d.entry(c.name, c.description, c.path)) + 1
		}
	}
	d.inventory.Budget = b

	size := func(listed []candidate, shown func(string) string) int {
		total := frameChars
		for _, c := range listed {
			total += agents.Length(d.entry(c.name, shown(c.description), c.path)) + 1
		}
		return total
	}
	fits := func(listed []candidate, most int) bool {
		return size(listed, func(text string) string { return shorten(text, most) })+noticeChars <= b.Chars
	}
	most := int(cmp.Or(d.config.Get("skills.limits.maxSkillsInPrompt").Int(), defaultListed))
	listed := all[:min(len(all), max(most, 0))]
	wanted, cut := size(listed, func(text string) string { return text }), 0
	over := fmt.Sprintf("The listing needs %d characters and has %d (%s)", wanted, b.Chars, b.Basis)
	fix := "Switch off unused skills (`st budget` shows which). " + b.Raise + " to make more room."
	left, leftFix := fmt.Sprintf("OpenClaw lists %d skills at most, of %d", most, len(all)), "Switch off unused skills, or raise skills.limits.maxSkillsInPrompt."
	if wanted > b.Chars {
		if n := sort.Search(len(listed), func(n int) bool { return !fits(listed[:n+1], 0) }); n < len(listed) {
			listed, left, leftFix = listed[:n], over, fix
		}
		if cut = sort.Search(longestCut, func(n int) bool { return !fits(listed, n+1) }); cut < shortestCut {
			cut = 0
		}
	}
	for i, c := range all {
		o := evidence.Obstacle{Effect: evidence.Degraded, Predicted: true, Fix: fix}
		switch {
		case c.skill == nil:
			continue
		case i >= len(listed):
			o.Cause, o.Effect, o.Evidence, o.Fix = evidence.ListingLost, evidence.Unlisted, left+", so this one, late in the alphabet, is left out.", leftFix
		case wanted <= b.Chars || agents.Length(c.description) <= cut:
			continue
		case cut == 0:
			o.Cause, o.Evidence = evidence.NameOnly, over+", so every skill is listed by name only."
		default:
			o.Cause, o.Evidence = evidence.CutShort, fmt.Sprintf("%s, so every description is cut to %d characters.", over, cut)
		}
		d.setEntry(c.skill, shorten(c.description, cut))
		c.skill.Obstruct(o)
	}
}

// candidates are in the listing's order.
func (d *discovery) candidates(p persona) []candidate {
	var all []candidate
	onDisk := map[string]bool{}
	for i := range d.inventory.Skills {
		if skill := &d.inventory.Skills[i]; d.sees(p, skill) {
			if onDisk[skill.Name] = true; skill.Entry != "" {
				all = append(all, candidate{skill.Name, skill.Description, skill.Path, skill})
			}
		}
	}
	if d.search.Listing != nil {
		for _, entry := range d.search.Listing.Entries {
			if entry.Bundled && !onDisk[entry.Name] {
				all = append(all, candidate{name: entry.Name, description: entry.Description, path: entry.Path})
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
	if description = strings.Join(strings.Fields(description), " "); agents.Length(description) <= most {
		return description
	}
	return strings.TrimRight(agents.Cut(description, most-len(dots), ""), " ") + dots
}
