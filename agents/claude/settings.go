package claude

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

func (d *discovery) settingsAt(place workdir.Place) layers.Stack {
	user := layers.Layer{Name: "user", Path: d.settingsPath()}
	found := slices.Clone(d.managed())
	// Started in a subfolder or a linked worktree, the client reads the main checkout's local settings but not its shared ones.
	for _, l := range []layers.Layer{
		{Name: "local", Path: d.localSettingsPath(place), Project: place.Project},
		{Name: "local", Path: filepath.Join(place.Dir, localSettings), Project: place.Project},
		{Name: "project", Path: filepath.Join(place.Dir, ".claude", "settings.json"), Project: place.Project},
		user,
	} {
		if l.Path == user.Path {
			l = user
		}
		if !slices.ContainsFunc(found, func(known *layers.Layer) bool { return known.Path == l.Path }) {
			found = append(found, d.readLayer(l))
		}
	}
	return found
}

const localSettings = ".claude/settings.local.json"

// localSettingsPath is the strongest of a place's own files. A bare repository has none, and nor has a home that is a checkout.
func (a *Agent) localSettingsPath(place workdir.Place) string {
	if place.Worktree == "" || place.Project == a.env.Home || place.Worktree != place.Project && !disk.Exists(filepath.Join(place.Project, ".git")) {
		return filepath.Join(place.Dir, localSettings)
	}
	return filepath.Join(place.Project, localSettings)
}

// readLayer fills in a layer from its file, which it reads once.
func (d *discovery) readLayer(l layers.Layer) *layers.Layer {
	if known := d.layers[l.Path]; known != nil {
		return known
	}
	d.layers[l.Path] = &l
	if text := discover.ReadSettings(&d.inventory, l.Path); strings.TrimSpace(text) != "" {
		err := checkSettings(text)
		_, isValue := errors.AsType[*badValue](err)
		switch {
		case err == nil:
			l.Text = withoutRepeats(text)
		case l.Managed && isValue:
			l.Text = withoutBadSkillSettings(withoutRepeats(text))
		case l.Managed:
			d.addProblem(l.Path, fmt.Errorf("%w, so none of it holds, and Claude Code may refuse to start", err))
		default:
			d.addProblem(l.Path, fmt.Errorf("%w, so Claude Code ignores it", err))
			l.Dropped = &layers.Dropped{Text: forgiving(text), Why: err.Error()}
			_, where, _ := strings.Cut(l.Dropped.Why, "(line ")
			_, _ = fmt.Sscanf(where, "%d", &l.Dropped.Line) // not every fault has a line
		}
	}
	discover.DigestSettings(&d.inventory, l.Path, l.Text, settingsKeys()...)
	return &l
}

// variable returns an environment variable as a session has it: env in the settings beats the shell.
func (d *discovery) variable(s layers.Stack, name string) string {
	if set := s.Get("env." + name); set.Layer != nil {
		return set.String()
	}
	return d.env.Getenv(name)
}

func (d *discovery) variableIsOn(s layers.Stack, name string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(d.variable(s, name))))
}

// settingsKeys are the settings that bear on skills.
func settingsKeys() []string {
	return []string{
		"model", "env", "enabledPlugins", "disableBundledSkills", "hooks.PreToolUse", syncKey, "disableWorkflows", "enableWorkflows",
		pluginsOnlyKey, "skillOverrides", "skillListingBudgetFraction", "skillListingMaxDescChars", "permissions.defaultMode", "permissions.additionalDirectories",
		`permissions.allow.#(%"Skill*")#`, `permissions.ask.#(%"Skill*")#`, `permissions.deny.#(%"Skill*")#`,
	}
}

// switches are the settings that act on single skills.
type switches struct {
	stack          layers.Stack
	overrides      map[string]layers.Setting
	denials        []layers.Setting
	pluginsOnly    layers.Setting
	maxDescription int
}

func descriptionLimit(s layers.Stack) int {
	return cmp.Or(int(s.Get("skillListingMaxDescChars").Int()), maxDescription)
}

func switchesIn(s layers.Stack) *switches {
	sw := &switches{stack: s, overrides: s.Entries("skillOverrides"), maxDescription: descriptionLimit(s)}
	sw.pluginsOnly = policy{all: s}.pluginsOnly("skills")
	for _, l := range s {
		for _, rule := range gjson.Get(l.Text, "permissions.deny").ForEach {
			if rule.Str == "Skill" || strings.HasPrefix(rule.Str, "Skill(") {
				sw.denials = append(sw.denials, layers.Setting{Result: rule, Layer: l})
			}
		}
	}
	return sw
}

// apply gives a skill its listing entry and what the settings hold against it.
func (sw *switches) apply(skill *evidence.Skill) {
	setEntry(skill, sw.maxDescription)
	if n := chars.Count(listedText(skill)); n > sw.maxDescription && skill.Entry != "" {
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.CutShort, Effect: evidence.Degraded, File: skill.Path, Predicted: true,
			Evidence: fmt.Sprintf("The description has %d characters with when_to_use, and Claude Code cuts it at %d.", n, sw.maxDescription),
			Fix:      evidence.FixShorten,
		})
	}
	ownSources := []evidence.Source{evidence.SourceUser, evidence.SourceProject, evidence.SourceNested, evidence.SourceSynced}
	if sw.pluginsOnly.Layer != nil && (slices.Contains(ownSources, skill.Source) && !fromDesktop(skill) || isOwnCommand(skill)) {
		o := sw.pluginsOnly.Obstacle(evidence.TurnedOff, evidence.Disabled,
			pluginsOnlyKey+" lets only plugins and the administrator's skills folder bring skills", "Ask your administrator how to get it into an approved plugin.")
		o.Untested = skill.Source == evidence.SourceSynced
		skill.AddObstacle(o)
	}
	if skill.Source == evidence.SourcePlugin {
		sw.blameDroppedFile(skill)
	} else if !fromDesktop(skill) {
		sw.override(skill)
	}
	if i := slices.IndexFunc(sw.denials, func(rule layers.Setting) bool { return denies(rule.Str, skill.Name) }); i >= 0 {
		rule, effect, what := sw.denials[i], evidence.Refused, "refuses the model's calls, though the skill is still listed and paid for"
		if rule.Str == "Skill" {
			effect, what = evidence.Unlisted, "takes the Skill tool and its listing from the model"
		}
		skill.AddObstacle(rule.Obstacle(evidence.TurnedOff, effect, fmt.Sprintf("the deny rule %s %s", rule.Str, what), "Remove the rule from permissions.deny."))
	}
}

// override applies skillOverrides.
func (sw *switches) override(skill *evidence.Skill) {
	name := skill.Name
	if sw.overrides[name].Layer == nil && skill.Source == evidence.SourceSynced {
		name = evidence.BareName(name)
	}
	set := sw.overrides[name]
	var o evidence.Obstacle
	switch what := fmt.Sprintf("skillOverrides sets %q to %q", name, set.Str); set.Str {
	case "off":
		o = discover.Switchable(set.Obstacle(evidence.TurnedOff, evidence.Disabled, what, set.SwitchOnFix(skill.Name)), skill.Name)
	case manual:
		o = set.Obstacle(evidence.ManualOnly, evidence.Unlisted, what+", so it loads only when you type its command", set.SwitchOnFix(skill.Name))
	case "name-only":
		o = set.Obstacle(evidence.NameOnly, evidence.Degraded, what+", so the model never sees its description", set.SwitchOnFix(skill.Name))
		shrink(skill, "- "+skill.Name)
	default:
		return
	}
	o.Untested = skill.Source == evidence.SourceSynced
	if ignored := sw.stack.Ignored("skillOverrides." + gjson.Escape(name)); ignored.Str == "on" {
		skill.AddObstacle(ignored.IgnoredObstacle(title, o.Effect, fmt.Sprintf("skillOverrides switches %q back on", name)))
	}
	skill.AddObstacle(o)
}

// blameDroppedFile names the true cause if a plugin is off only because the file that enables it is dropped.
func (sw *switches) blameDroppedFile(skill *evidence.Skill) {
	ignored := sw.stack.Ignored("enabledPlugins." + gjson.Escape(skill.Plugin))
	for i, o := range skill.Obstacles {
		if ignored.Bool() && (o.Cause == evidence.TurnedOff || o.Cause == evidence.OtherProject && o.Effect == evidence.Conditional) {
			skill.Obstacles[i] = ignored.IgnoredObstacle(title, o.Effect, "enabledPlugins enables "+skill.Plugin)
			return
		}
	}
}

func denies(rule, name string) bool {
	pattern := strings.TrimPrefix(strings.TrimSuffix(strings.TrimPrefix(rule, "Skill("), ")"), "/")
	if prefix, wild := strings.CutSuffix(pattern, "*"); wild {
		return strings.HasPrefix(name, strings.TrimRight(prefix, ": "))
	}
	return rule == "Skill" || pattern == name
}

// layersAt reads the settings of a place outside a search for skills.
func (a *Agent) layersAt(place workdir.Place) layers.Stack {
	return a.discovery(nil).settingsAt(place)
}
