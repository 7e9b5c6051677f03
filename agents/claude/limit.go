package claude

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/layers"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

const (
	limitVariable = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
	fractionKey   = "skillListingBudgetFraction"
	// The listing gets 1% of the context window.
	defaultFraction          = 0.01
	smallWindow, largeWindow = 200_000, 1_000_000
	// longSuffix ends the name of a model that is asked for with the large window.
	longSuffix = "[1m]"
)

// window is a context window, and the characters that the client reckons for each of its tokens.
type window struct{ tokens, charsPerToken int }

func (w window) chars(fraction float64) int { return int(float64(w.tokens*w.charsPerToken) * fraction) }

// earlierModel matches the models up to version 4.6, which have the small window unless the large one is asked
// for, and four characters a token. Later ones, and those that the client does not know, have the large one and three.
var earlierModel = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`claude-(3-|(opus|sonnet|haiku)-4(-[0-6]\b|-\d{8}|[^-\d]|$))`)
})

// retiredModel matches the names for which the client takes its current Opus.
var retiredModel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^claude-opus-4-([01]\b|\d{8})`) })

// model returns the model of the next session here, and whether that is the one of the newest session on record.
func (d *discovery) model(s layers.Stack) (name string, recorded bool) {
	chosen := strings.ToLower(cmp.Or(d.variable(s, "ANTHROPIC_MODEL"), s.Get("model").Str, d.variable(s, "ANTHROPIC_DEFAULT_MODEL")))
	name, long := strings.CutSuffix(chosen, longSuffix)
	name = cmp.Or(map[string]string{"best": "opus", "opusplan": "sonnet"}[name], strings.TrimPrefix(name, "default"))
	if retiredModel().MatchString(name) && !strings.Contains(d.search.Model, name) {
		name = "opus"
	}
	// The record knows what an alias stands for, and of a choice by flag; a later choice in the settings outranks it.
	recorded = d.search.Model != "" && (strings.Contains(strings.ToLower(d.search.Model), name) ||
		d.env.Getenv("ANTHROPIC_MODEL") == "" && !d.changedSinceListing(s, "model", "env.ANTHROPIC_MODEL"))
	switch {
	case recorded:
		long = long && strings.Contains(strings.ToLower(d.search.Model), name)
		name = strings.ToLower(d.search.Model)
	case name == "", name == "opus" && !long && d.migratesModel(s):
		// The default is Opus, with the large window if the model behind that name has one.
		name = cmp.Or(strings.ToLower(d.variable(s, "ANTHROPIC_DEFAULT_OPUS_MODEL")), name)
		long = strings.Contains(name, "opus-4-6") || strings.Contains(name, "sonnet-4")
	case slices.Contains([]string{"opus", "sonnet", "haiku"}, name):
		name = cmp.Or(strings.ToLower(d.variable(s, "ANTHROPIC_DEFAULT_"+strings.ToUpper(name)+"_MODEL")), name)
	}
	if name = cmp.Or(name, "the default model"); long {
		name = strings.TrimSuffix(name, longSuffix) + longSuffix
	}
	return name, recorded
}

// migratesModel reports whether the model is the one in the user's settings, and the client has yet to bring
// those up to date. It then rewrites opus to mean what the default does.
func (d *discovery) migratesModel(s layers.Stack) bool {
	const testedMigration = 15
	set := s.Get("model").Layer
	return set != nil && set.Path == d.settingsPath() && d.variable(s, "ANTHROPIC_MODEL") == "" &&
		gjson.Get(d.state(), "migrationVersion").Int() < testedMigration
}

// changedSinceListing reports whether a file that decides one of the keys is newer than the listing on record.
func (d *discovery) changedSinceListing(s layers.Stack, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		l := s.Get(key).Layer
		return l != nil && d.inventory.Settings[l.Path].Modified.After(d.search.Listed)
	})
}

// window returns the window that a model has with an API key. It is assumed if the account or the provider may give a smaller one.
func (d *discovery) window(s layers.Stack, model string) (w window, assumed bool) {
	w, long := window{largeWindow, 3}, strings.HasSuffix(model, longSuffix)
	if earlierModel().MatchString(model) {
		w.charsPerToken = 4
	}
	own, _ := strconv.Atoi(d.variable(s, "CLAUDE_CODE_MAX_CONTEXT_TOKENS"))
	isClaude := slices.ContainsFunc([]string{"claude", "opus", "sonnet", "haiku", "fable", "default"}, func(word string) bool { return strings.Contains(model, word) })
	switch {
	case own > 0 && !isClaude && !long:
		w.tokens = own
	case d.variableIsOn(s, "CLAUDE_CODE_DISABLE_1M_CONTEXT"), w.charsPerToken == 4 && !long:
		w.tokens = smallWindow
	default:
		assumed = !long
	}
	return w, assumed
}

// limit works out the listing's limit in the current project, from the settings and the newest listing on record.
func (d *discovery) limit(here layers.Stack, listed []*evidence.Skill) budget.Budget {
	if limit, _ := strconv.Atoi(d.variable(here, limitVariable)); limit > 0 {
		return budget.Budget{
			Chars: limit, Basis: limitVariable, Raise: "Raise " + limitVariable,
			Setting: func(chars int) (string, int) { return fmt.Sprintf("set %s to %d", limitVariable, chars), chars },
		}
	}
	fraction := cmp.Or(here.Get(fractionKey).Float(), defaultFraction)
	model, recorded := d.model(here)
	w, assumed := d.window(here, model)
	limit, source := w.chars(fraction), ""
	if least, below := d.recordedBounds(here, listed); recorded {
		fits := func(w window) bool { return w.chars(fraction) >= least && w.chars(fraction) < below }
		other := smallWindow + largeWindow - w.tokens
		windows := []window{w, {other, w.charsPerToken}, {w.tokens, 7 - w.charsPerToken}, {other, 7 - w.charsPerToken}}
		if i := slices.IndexFunc(windows, fits); i > 0 {
			w, limit, source = windows[i], windows[i].chars(fraction), ", as the newest listing shows"
			assumed = false
		} else if i == 0 {
			assumed = assumed && fits(window{smallWindow, w.charsPerToken})
		} else if !d.inventory.Configured.After(d.search.Listed) {
			limit, assumed = d.search.Listing.Chars+1, below == math.MaxInt
		}
	}
	b := budget.Budget{Chars: limit, Assumed: assumed, Raise: "Raise " + fractionKey + " in settings.json"}
	part, size := "1%", fmt.Sprintf("%dk", w.tokens/1000)
	if fraction != defaultFraction {
		part = fmt.Sprintf("%.3g%% (%s)", 100*fraction, fractionKey)
	}
	if w.tokens == largeWindow {
		size = "1M"
	}
	b.Basis = fmt.Sprintf("%s of the %s-token window of %s%s", part, size, model, source)
	switch {
	case limit != w.chars(fraction) && assumed:
		b.Basis = "not known, but at least the size of the newest listing"
	case limit != w.chars(fraction):
		b.Basis = "the size at which the newest listing was cut"
	case assumed:
		b.Basis = fmt.Sprintf("assumed to be %s; it is a fifth of that if your plan or provider gives 200k tokens", b.Basis)
	}
	b.Setting = func(chars int) (string, int) {
		if needed := math.Ceil(float64(chars)*math.Round(fraction*1e6)/float64(limit)/1000) / 1000; needed < 1 {
			return fmt.Sprintf(`set %q: %g in settings.json`, fractionKey, needed), int(float64(limit) * needed / fraction)
		}
		return "", 0
	}
	return b
}

// recordedBounds returns what the newest listing shows of the limit: it is at least the one and below the other.
// A listing that was sent under other settings shows nothing.
func (d *discovery) recordedBounds(here layers.Stack, listed []*evidence.Skill) (least, below int) {
	keys := []string{fractionKey, "env.CLAUDE_CODE_DISABLE_1M_CONTEXT", "env." + limitVariable}
	if d.search.Listing == nil || d.changedSinceListing(here, keys...) {
		return 0, math.MaxInt
	}
	// Only another project's own files can differ.
	if place := d.search.Projects.Locate(d.search.ListedIn); place.Dir != d.search.Here().Dir && slices.Contains(d.search.Places, place) {
		there := d.layersAt(place)
		if slices.ContainsFunc(keys, func(key string) bool { return there.Get(key).Raw != here.Get(key).Raw }) {
			return 0, math.MaxInt
		}
	}
	wants := make(map[string]int, len(listed))
	for _, skill := range listed {
		if !skill.Modified.After(d.search.Listed) {
			wants[skill.Name] = chars.Count(skill.Entry)
		}
	}
	size, described, cut, smallestLoss := d.search.Listing.Chars, false, 0, math.MaxInt
	for _, entry := range d.search.Listing.Entries {
		size += width(entry.Description) - chars.Count(entry.Description)
		described = described || !entry.Bundled && entry.Description != ""
		if loss := wants[entry.Name] - entry.Chars; !entry.Bundled && loss > 0 && (entry.Description == "" || strings.HasSuffix(entry.Description, "…")) {
			cut, smallestLoss = cut+1, min(smallestLoss, loss)
		}
	}
	// The margin allows for what takes no room, such as a line break. Names alone may exceed any limit, and an override that has gone since explains a bare name or two.
	const margin = 20
	if below = math.MaxInt; cut > 2 || cut > 0 && !d.inventory.Configured.After(d.search.Listed) {
		below = size + smallestLoss + margin
	}
	if described {
		least = size - margin
	}
	return least, below
}
