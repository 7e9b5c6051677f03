package openclaw

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/discover"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// gate applies the switches of the configuration and each skill's requirements.
func (d *discovery) gate() {
	for i := range d.inventory.Skills {
		skill := &d.inventory.Skills[i]
		if !skill.Loads() {
			continue
		}
		g := &requirementCheck{discovery: d, skill: skill, block: gjson.Parse(skill.Metadata), key: settingsKey(skill)}
		g.settings = d.config.Get("skills.entries." + gjson.Escape(g.key))
		if o := cmp.Or(g.switchedOff(), g.unmet()); o.Cause != "" {
			skill.AddObstacle(o)
		}
	}
}

// requirementCheck is the judgement of one skill.
type requirementCheck struct {
	*discovery
	skill *evidence.Skill
	// block is its metadata.openclaw.
	block gjson.Result
	// settings is its entry under skills.entries, which key names.
	key      string
	settings gjson.Result
}

// words reads a list, or a string with commas.
func words(value gjson.Result) []string {
	var all []string
	for _, item := range value.Array() {
		for word := range strings.SplitSeq(item.String(), ",") {
			if word = strings.TrimSpace(word); word != "" {
				all = append(all, word)
			}
		}
	}
	return all
}

func (g *requirementCheck) switchedOff() evidence.Obstacle {
	name := g.skill.Name
	allows := func(p configuredAgent) bool {
		list := p.settings.Get("skills")
		if !list.Exists() {
			list = g.config.Get("agents.defaults.skills")
		}
		return !list.IsArray() || slices.Contains(words(list), name)
	}
	switch bundled := words(g.config.Get("skills.allowBundled")); {
	case g.settings.Get("enabled").Type == gjson.False:
		return discover.Switchable(g.config.obstacle(evidence.TurnedOff, fmt.Sprintf("The configuration sets skills.entries.%s.enabled to false.", g.key),
			fmt.Sprintf("Set it to true, or run `st on %s`.", wording.ShellQuote(name)), "skills", "entries", g.key), name)
	case g.skill.Source == evidence.SourceBundled && len(bundled) > 0 && !slices.Contains(bundled, name) && !slices.Contains(bundled, g.key):
		return g.config.obstacle(evidence.TurnedOff, "The configuration lists the bundled skills to allow, and this is not one.", "Add it to skills.allowBundled.", "allowBundled")
	case !slices.ContainsFunc(g.visibleTo[g.skill.Path], allows):
		return g.config.obstacle(evidence.TurnedOff, "The configuration lists the skills that the agent may have, and this is not one.",
			"Add it to agents.defaults.skills, or to the agent's own list under agents.entries.", "agents", "skills")
	}
	return evidence.Obstacle{}
}

// unmet judges the requirements. They depend on the gateway's PATH and environment,
// not on st's, so what a session recorded outranks what st can see.
func (g *requirementCheck) unmet() evidence.Obstacle {
	var newest snapshot
	for _, p := range g.visibleTo[g.skill.Path] {
		s := g.snapshot(p)
		if s.eligible[g.skill.Name] {
			return evidence.Obstacle{}
		} else if s.taken.After(newest.taken) && (s.filter == nil || slices.Contains(s.filter, g.skill.Name)) {
			newest = s
		}
	}
	passedOver := newest.taken.After(g.skill.Modified)
	needs, missing := g.requirements(passedOver && !g.inventory.Configured.After(newest.taken))
	o := evidence.Obstacle{
		Cause: evidence.Gated, Effect: evidence.Disabled, File: g.skill.Path, Line: g.skill.MetadataLine,
		Fix: "Provide that where the gateway runs and start a new session; `openclaw skills check` shows what it finds.",
	}
	session := "OpenClaw's session of " + newest.taken.Local().Format(time.DateOnly)
	switch {
	case passedOver && newest.early && g.nested[g.skill.Path] && len(needs) == 0:
		o.Cause, o.Effect, o.Line = evidence.WrongLayout, evidence.Rejected, 0
		o.Evidence = "It lies in a nested folder, which early releases do not search, and " + session + " did not find it."
		o.Fix = "Move its folder directly under the skills folder, or update OpenClaw."
	case passedOver && len(needs) > 0:
		if len(missing) > 0 {
			needs = missing
		}
		o.Evidence = fmt.Sprintf("It requires %s, and %s left it out.", strings.Join(needs, " and "), session)
	case len(missing) > 0:
		o.Evidence = fmt.Sprintf("It requires %s, which st does not find here; no session has judged it yet.", strings.Join(missing, " and "))
		o.Predicted = true
	default:
		return evidence.Obstacle{}
	}
	return o
}

// requirements lists what the skill needs and what of that is missing here. What the
// configuration provides is no need, unless a session has judged the skill since.
func (g *requirementCheck) requirements(judged bool) (needs, missing []string) {
	need := func(what string, met, configured bool) {
		if judged || !configured {
			needs = append(needs, what)
		}
		if !met && !configured {
			missing = append(missing, what)
		}
	}
	if systems := words(g.block.Get("os")); len(systems) > 0 && !slices.Contains(systems, runtime.GOOS) {
		need("the system "+strings.Join(systems, " or "), false, false)
	}
	if g.block.Get("always").Bool() {
		return needs, missing
	}
	onPath := func(name string) bool { return g.program(name) != "" }
	for _, name := range words(g.block.Get("requires.bins")) {
		need("the program "+name, onPath(name), false)
	}
	if names := words(g.block.Get("requires.anyBins")); len(names) > 0 {
		need("one of the programs "+strings.Join(names, ", "), slices.ContainsFunc(names, onPath), false)
	}
	for _, name := range words(g.block.Get("requires.env")) {
		given := truthy(g.settings.Get("env."+gjson.Escape(name))) || name == g.block.Get("primaryEnv").Str && truthy(g.settings.Get("apiKey"))
		need("the variable "+name, g.config.variable(name) != "", given)
	}
	for _, key := range words(g.block.Get("requires.config")) {
		value := g.config.Result
		for part := range strings.SplitSeq(key, ".") {
			value = value.Get(gjson.Escape(part))
		}
		need("the setting "+key, false, truthy(value) || !value.Exists() && (key == "browser.enabled" || key == "browser.evaluateEnabled"))
	}
	return needs, missing
}

func truthy(value gjson.Result) bool {
	return value.Type == gjson.JSON || value.Type == gjson.True || value.Num != 0 || strings.TrimSpace(value.Str) != ""
}

// snapshot is the skills that an agent's newest session found eligible.
type snapshot struct {
	eligible map[string]bool
	// filter, if set, has the only skills that the session asked for.
	filter []string
	taken  time.Time
	// early is set for a release that kept its sessions in files.
	early bool
}

func (d *discovery) snapshot(p configuredAgent) snapshot {
	s, known := d.snapshots[p.id]
	if !known {
		if entry, early := d.newestEntry(p.id); entry.Exists() {
			s = snapshot{eligible: map[string]bool{}, taken: snapshotTime(entry), early: early}
			if filter := entry.Get("skillsSnapshot.skillFilter"); filter.IsArray() {
				s.filter = append([]string{}, words(filter)...)
			}
			for _, skill := range entry.Get("skillsSnapshot.skills").ForEach {
				s.eligible[skill.Get("name").Str] = true
			}
		}
		d.snapshots[p.id] = s
	}
	return s
}
