package codex

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

const (
	windowPercent = 2
	// maxConfiguredBudget caps skills.max_context_tokens.
	maxConfiguredBudget = 10_000
	// The first releases, as 0.N, known to leave descriptions out and to shorten paths whenever that is cheaper.
	omitsDescriptionsSince, prefersAliasesSince = 173, 143
)

// budget works out how many tokens the entries of the listing may take.
func (d *discovery) budget() (limit int, b budget.Budget) {
	b.Raise = fmt.Sprintf("Raise skills.max_context_tokens in config.toml (at most %d)", maxConfiguredBudget)
	if set, _ := setting(d.here, func(l *layer) *int { return l.Skills.MaxContextTokens }); set > 0 {
		limit, b.Basis = min(set, maxConfiguredBudget), "skills.max_context_tokens"
	} else {
		chosen, _ := setting(d.here, func(l *layer) *string { return l.Model })
		model := cmp.Or(chosen, d.search.Model)
		window, most, known := d.contextWindow(model)
		set, _ := setting(d.here, func(l *layer) *int { return l.ContextWindow })
		if set > 0 {
			window = min(set, most)
		}
		limit = max(1, window*windowPercent/100)
		b.Basis = fmt.Sprintf("%d%% of the %dk-token window of %s", windowPercent, window/1000, cmp.Or(model, "the default model"))
		if !known && window == most {
			b.Basis += ", which st assumes as it does not know that model"
		}
	}
	if limit >= maxConfiguredBudget {
		b.Raise = "Shorten descriptions"
	}
	b.Chars = limit * bytesPerToken
	b.TokensPerChar = func(text string) float64 { return float64(tokens(text)) / float64(len(text)) }
	b.Setting = func(chars int) (string, int) {
		if tokensOf(chars) > maxConfiguredBudget {
			return "", 0
		}
		return fmt.Sprintf("set skills.max_context_tokens = %d in config.toml", tokensOf(chars)), chars
	}
	return limit, b
}

// contextWindow returns a model's window, and the most that a setting can raise it to. It prefers the catalogue that
// Codex caches to the one that it ships with. As in Codex, the longest known name that starts the model's counts.
func (d *discovery) contextWindow(model string) (window, most int, known bool) {
	const usual, widest = 272_000, 872_000
	sizes := map[string][2]int{"gpt-5.5": {usual, usual}, "gpt-daybreak-red-latest": {372_000, 372_000}}
	for _, name := range []string{"gpt-6.1-sol", "gpt-6.1-terra", "gpt-6.2-sol"} {
		sizes[name] = [2]int{500_000, widest}
	}
	for name := range strings.FieldsSeq("gpt-6.3-astra gpt-6.2-astra gpt-6-astra gpt-6-sol gpt-6-luna gpt-5.6-sol gpt-5.6-terra gpt-5.6-luna gpt-daybreak-blue-latest") {
		sizes[name] = [2]int{usual, widest}
	}
	cached, _ := disk.ReadFile(filepath.Join(d.home, "models_cache.json")) // there is none before a sign-in
	for _, entry := range gjson.Get(cached, "models").ForEach {
		if window := int(entry.Get("context_window").Int()); window > 0 {
			sizes[entry.Get("slug").Str] = [2]int{window, cmp.Or(int(entry.Get("max_context_window").Int()), math.MaxInt32)}
		}
	}
	if model == "" {
		return usual, widest, true
	}
	if _, bare, ok := strings.Cut(model, "/"); ok && !strings.Contains(bare, "/") {
		model = bare // a provider's prefix
	}
	for ; model != ""; model = model[:len(model)-1] {
		if size, ok := sizes[model]; ok {
			return size[0], size[1], true
		}
	}
	return usual, usual, false
}

// predictListing gives each skill the entry that the next session would show.
func (d *discovery) predictListing() {
	limit, budget := d.budget()
	omit, omitFrom := setting(d.here, func(l *layer) *bool { return l.Features.OmitDescriptions })
	if omitFrom == nil {
		omit = !before(d.search.Version, omitsDescriptionsSince)
	}
	unlisted := d.here.switchedOff(func(l *layer) *bool { return l.Skills.IncludeInstructions })

	var here, elsewhere []candidate
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		inScope := skill.Dir == "" || slices.Contains(d.dirs, skill.Dir)
		if skill.Entry != "" && unlisted != nil && (inScope || slices.Contains(d.global, unlisted)) {
			o := unlisted.turnedOff("skills.include_instructions is false, so the model is told of no skill and only a $mention loads one.", "Remove that setting.", "include_instructions")
			o.Cause, o.Effect = evidence.ManualOnly, evidence.Unlisted
			skill.AddObstacle(o)
		}
		if skill.Entry == "" {
			continue
		}
		o := d.candidate(skill)
		if omit {
			// A description that is not listed is not cut either.
			skill.Obstacles = slices.DeleteFunc(skill.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.CutShort })
		} else {
			o.description = listedDescription(skill.Description)
		}
		if inScope {
			here = append(here, o)
		} else {
			elsewhere = append(elsewhere, o)
		}
	}
	if unlisted == nil {
		budget.Fixed = d.unpackedLater()
	}
	prefersAliases := !before(d.search.Version, prefersAliasesSince)
	budget.Fit = simulate(here, budget.Fixed, prefersAliases)
	d.inventory.Budget = budget
	plan := planListing(here, limit-tokensOf(budget.Fixed), prefersAliases)
	if omit {
		d.markUndescribed(slices.Concat(here, elsewhere), omitFrom, roomIfDescribed(here, limit-tokensOf(budget.Fixed), prefersAliases))
	}
	shortage := fmt.Sprintf("The listing needs %d tokens and has %d (%s)", plan.wanted, limit, budget.Basis)
	for i, o := range here {
		plan.lines[i].apply(o, shortage, &budget)
	}
	// The budget of another project is not worked out; its own listings show it.
	for _, o := range elsewhere {
		path := o.path
		if prefersAliases {
			path = "r0" + strings.TrimPrefix(path, o.root.real)
		}
		setEntry(o.skill, entryLine(o.skill.Name, o.description, path))
	}
}

// markUndescribed notes that Codex lists no descriptions. Room says what would become of them if it did.
func (d *discovery) markUndescribed(candidates []candidate, from *layer, room string) {
	o := evidence.Obstacle{
		Cause: evidence.NameOnly, Effect: evidence.Degraded, Predicted: true, Universal: true, File: d.configPath(),
		Evidence: "Codex lists every skill without its description (the feature omit_skill_descriptions), so the model chooses by name and path alone.",
	}
	if from != nil {
		o.File, o.Line = from.path, from.line("omit_skill_descriptions")
	}
	const command = "`codex features disable omit_skill_descriptions`."
	for _, c := range candidates {
		if o.Fix = "To have descriptions listed, run " + command + room; c.skill.Editable() {
			o.Fix = "Give the skill a name that says when to use it, or run " + command + room
		}
		c.skill.AddObstacle(o)
	}
}

// roomIfDescribed is a sentence, with a space before it, on how the budget would cut descriptions. It is empty if all would fit.
func roomIfDescribed(candidates []candidate, limit int, prefersAliases bool) string {
	described := slices.Clone(candidates)
	for i := range described {
		described[i].description = listedDescription(described[i].skill.Description)
	}
	plan, most := planListing(described, limit, prefersAliases), 0
	if plan.lost+plan.dropped == 0 {
		return ""
	}
	for i, l := range plan.lines {
		most = max(most, utf8.RuneCountInString(described[i].description[:l.kept]))
	}
	return fmt.Sprintf(" The listing then has room for at most %d characters of each, unless you switch off some skills.", most)
}

// unpackedLater is the size of the bundled skills' entries while they are not on disk.
func (d *discovery) unpackedLater() (chars int) {
	if d.search.Listing == nil || slices.ContainsFunc(d.inventory.Skills, func(s evidence.Skill) bool { return s.Source == evidence.SourceBundled }) {
		return 0
	}
	for _, entry := range d.search.Listing.Entries {
		if entry.Bundled {
			chars += entry.Chars + 1
		}
	}
	return chars
}

// candidate takes, of the paths by which a session here reaches a skill, the shallowest in the root that Codex reads first.
func (d *discovery) candidate(skill *evidence.Skill) candidate {
	path, root := skill.Path, d.foundIn[skill.Path]
	if root == nil {
		above := filepath.Dir(filepath.Dir(path))
		root = &loadedRoot{Root: evidence.Root{Path: above, Source: skill.Source}, real: above, order: math.MaxInt32}
	}
	for _, link := range skill.Links {
		other := d.foundIn[link]
		if other != nil && other.order < root.order && slices.Contains(d.dirs, other.Dir) || other == root && strings.Count(link, "/") < strings.Count(path, "/") {
			path, root = link, other
		}
	}
	return candidate{skill: skill, root: root, path: root.real + strings.TrimPrefix(path, root.Path)}
}

// apply sets a skill's entry to the line, and says what the budget took from it.
func (l line) apply(o candidate, shortage string, b *budget.Budget) {
	setEntry(o.skill, entryLine(o.skill.Name, o.description[:l.kept], l.path))
	fit, outcome := l.fit(o), "this skill is listed by name only"
	switch fit {
	case budget.InFull:
		return
	case budget.Omitted:
		outcome = "this skill is left out and only a $mention loads it"
	case budget.Cut:
		outcome = fmt.Sprintf("the description is cut to its first %d of %d characters",
			utf8.RuneCountInString(o.description[:l.kept]), utf8.RuneCountInString(o.skill.Description))
	}
	o.skill.AddObstacle(discover.OverBudget(b, fit, shortage+", so "+outcome+"."))
}
