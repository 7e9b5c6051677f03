package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

// candidate is a skill that Codex would list.
type candidate struct {
	skill *evidence.Skill
	root  *loadedRoot
	// path is the file as a listing with whole paths names it.
	path string
	// description is what a listing with room to spare would show.
	description string
}

// line is what a listing makes of a candidate.
type line struct {
	path string
	// kept is how many bytes of the description fit.
	kept    int
	dropped bool
}

func (l line) fit(o candidate) budget.Fit {
	switch {
	case l.dropped:
		return budget.Omitted
	case l.kept == len(o.description):
		return budget.InFull
	case l.kept == 0:
		return budget.BareEntry
	}
	return budget.Cut
}

// plan is a listing within a budget, with one line for each candidate.
type plan struct {
	lines []line
	// dropped counts skills, and lost the characters cut from descriptions.
	dropped, lost int
	// spent and wanted are tokens: with the budget, and without one.
	spent, wanted int
}

// The sizes in bytes of the text around the entries, with whole paths and with aliases for roots.
const plainFrame, aliasFrame = 451, 310

func entryLine(name, description, path string) string {
	if description != "" {
		description += " "
	}
	return "- " + name + ": " + description + "(file: " + path + ")"
}

func setEntry(skill *evidence.Skill, entry string) {
	skill.Entry, skill.EntryTokens = entry, tokens(entry)
}

func listedDescription(description string) string {
	if utf8.RuneCountInString(description) <= maxDescription {
		return description
	}
	return string([]rune(description)[:maxDescription-len("...")]) + "..."
}

// planListing sorts candidates into the listing's order, and fits them into limit tokens. Codex
// tries both whole paths and aliases for the roots, and takes the one that says more.
func planListing(candidates []candidate, limit int, prefersAliases bool) plan {
	aliases, table := aliasRoots(candidates)
	order := []evidence.Source{evidence.SourceBundled, evidence.SourceAdmin, evidence.SourceProject}
	rank := func(o candidate) uint { return uint(slices.Index(order, o.root.Source)) } // any other source comes last
	slices.SortFunc(candidates, func(a, b candidate) int {
		if order := cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a.skill.Name, b.skill.Name)); order != 0 {
			return order
		}
		return comparePaths(a.skill.RealPath, b.skill.RealPath)
	})
	plain := fit(candidates, limit, func(o candidate) string { return o.path })
	unsaid := 0
	if len(candidates) > 0 && candidates[0].description == "" {
		unsaid = len(", description,") // a listing without descriptions does not announce them
	}
	overhead := max(0, tokensOf(aliasFrame-unsaid+table)-tokensOf(plainFrame-unsaid))
	if overhead >= limit || !prefersAliases && plain.spent == plain.wanted {
		return plain
	}
	short := fit(candidates, limit-overhead, func(o candidate) string { return aliases[o.skill] })
	short.spent, short.wanted = short.spent+overhead, short.wanted+overhead
	if cmp.Or(short.dropped-plain.dropped, short.lost-plain.lost, short.spent-plain.spent) < 0 {
		return short
	}
	return plain
}

// aliasRoots returns each skill's path below a numbered root, and the size of the table of roots.
func aliasRoots(candidates []candidate) (paths map[*evidence.Skill]string, table int) {
	ofPlugin := map[string]int{}
	for _, o := range candidates {
		if o.root.Source == evidence.SourcePlugin {
			ofPlugin[o.skill.Plugin]++
		}
	}
	var roots []string
	for _, o := range slices.SortedStableFunc(slices.Values(candidates), func(a, b candidate) int { return a.root.order - b.root.order }) {
		root := o.root.real
		// Plugins with a single skill share their marketplace's root.
		if before, after, ok := strings.Cut(root, "/plugins/cache/"); ok && ofPlugin[o.skill.Plugin] == 1 {
			market, _, _ := strings.Cut(after, "/")
			root = filepath.Join(before, "plugins", "cache", market)
		}
		if !slices.Contains(roots, root) {
			table += len(fmt.Sprintf("- `r%d` = `%s`\n", len(roots), root))
			roots = append(roots, root)
		}
	}
	paths = make(map[*evidence.Skill]string, len(candidates))
	for _, o := range candidates {
		longest := 0
		for i, root := range roots {
			if len(root) > longest && evidence.Within(o.path, root) {
				longest, paths[o.skill] = len(root), fmt.Sprintf("r%d%s", i, o.path[len(root):])
			}
		}
	}
	return paths, table
}

// comparePaths goes folder by folder, so that a/b comes before a-b.
func comparePaths(a, b string) int {
	return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
}

// fit keeps every name if it can, and shares what is left among the descriptions.
func fit(candidates []candidate, limit int, pathOf func(candidate) string) plan {
	p := plan{lines: make([]line, len(candidates))}
	bare := make([]int, len(candidates))
	cost := func(i, kept int) int { return tokensOf(bare[i] + kept + min(kept, 1)) }
	for i, o := range candidates {
		p.lines[i].path = pathOf(o)
		bare[i] = len(entryLine(o.skill.Name, "", p.lines[i].path)) + len("\n")
		p.wanted += cost(i, len(o.description))
		if p.spent+cost(i, 0) <= limit {
			p.spent += cost(i, 0)
		} else {
			p.lines[i].dropped = true
			p.dropped++
		}
	}
	if p.wanted <= limit {
		for i, o := range candidates {
			p.lines[i].kept = len(o.description)
		}
		p.spent = p.wanted
		return p
	}
	// Each description gets one character in turn, for as long as any fits.
	for grew := p.dropped == 0; grew; {
		grew = false
		for i, o := range candidates {
			kept := p.lines[i].kept
			_, size := utf8.DecodeRuneInString(o.description[kept:])
			if extra := cost(i, kept+size) - cost(i, kept); size > 0 && p.spent+extra <= limit {
				p.lines[i].kept, p.spent, grew = kept+size, p.spent+extra, true
			}
		}
	}
	for i, o := range candidates {
		p.lost += utf8.RuneCountInString(o.description[p.lines[i].kept:])
	}
	return p
}

// simulate returns the function that fits the candidates into other limits. It keeps its own
// copy of their skills, because the inventory's may move in memory.
func simulate(candidates []candidate, fixed int, prefersAliases bool) func(int, map[string]bool) []budget.Share {
	candidates = slices.Clone(candidates)
	skills := make([]evidence.Skill, len(candidates))
	for i := range candidates {
		skills[i], candidates[i].skill = *candidates[i].skill, &skills[i]
	}
	return func(chars int, without map[string]bool) []budget.Share {
		left := slices.DeleteFunc(slices.Clone(candidates), func(o candidate) bool { return without[o.skill.Path] })
		plan := planListing(left, chars/bytesPerToken-tokensOf(fixed), prefersAliases)
		shares := make([]budget.Share, len(left))
		for i, o := range left {
			l := plan.lines[i]
			size := func(description string) int { return len(entryLine(o.skill.Name, description, l.path)) + len("\n") }
			shares[i] = budget.Share{Path: o.skill.Path, Wants: size(o.description), Fit: l.fit(o)}
			if !l.dropped {
				shares[i].Gets = size(o.description[:l.kept])
			}
		}
		return shares
	}
}
