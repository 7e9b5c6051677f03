package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/layers"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

func (d *discovery) settingsAt(place workdir.Place) layers.Stack {
	local := func(dir string) layers.Layer {
		return layers.Layer{Name: "local", Path: filepath.Join(dir, ".claude", "settings.local.json"), Project: place.Project}
	}
	user := layers.Layer{Name: "user", Path: d.settingsPath()}
	found := slices.Clone(d.managed())
	// Started in a subfolder, the client reads the checkout's local settings but not its shared ones.
	for _, l := range []layers.Layer{
		local(place.Dir),
		local(cmp.Or(place.Worktree, place.Dir)),
		{Name: "project", Path: filepath.Join(place.Dir, ".claude", "settings.json"), Project: place.Project},
		user,
	} {
		if l.Path == user.Path {
			l = user
		}
		if !slices.ContainsFunc(found, func(known *layers.Layer) bool { return known.Path == l.Path }) {
			found = append(found, d.settings.Read(l))
		}
	}
	return found
}

// settingsKeys are the settings that bear on skills.
func settingsKeys() []string {
	return []string{
		"model", "env", "enabledPlugins", "disableBundledSkills", "hooks.PreToolUse",
		pluginsOnlyKey, "skillOverrides", "skillListingBudgetFraction", "skillListingMaxDescChars", "permissions.defaultMode", "permissions.additionalDirectories",
		`permissions.allow.#(%"Skill*")#`, `permissions.ask.#(%"Skill*")#`, `permissions.deny.#(%"Skill*")#`,
	}
}

// switches are the settings that act on single skills.
type switches struct {
	overrides      map[string]layers.Setting
	denials        []layers.Setting
	pluginsOnly    layers.Setting
	maxDescription int
}

func switchesIn(s layers.Stack) *switches {
	sw := &switches{overrides: s.Entries("skillOverrides"), maxDescription: cmp.Or(int(s.Get("skillListingMaxDescChars").Int()), maxDescription)}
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
	if n := chars.Count(escaped(skill.Description)); n > sw.maxDescription && skill.Entry != "" {
		skill.AddObstacle(evidence.Obstacle{
			Cause: evidence.CutShort, Effect: evidence.Degraded, File: skill.Path, Predicted: true,
			Evidence: fmt.Sprintf("The description has %d characters with when_to_use, and Claude Code cuts it at %d.", n, sw.maxDescription),
			Fix:      "Shorten it, and put the words that should trigger it first.",
		})
	}
	ownSources := []evidence.Source{evidence.SourceUser, evidence.SourceProject, evidence.SourceNested, evidence.SourceCommand}
	if sw.pluginsOnly.Layer != nil && slices.Contains(ownSources, skill.Source) {
		skill.AddObstacle(sw.pluginsOnly.Obstacle(evidence.TurnedOff, evidence.Disabled,
			pluginsOnlyKey+" lets only plugins and the administrator bring skills", "Ask your administrator how to get it into an approved plugin."))
	}
	if override := sw.overrides[skill.Name]; skill.Source != evidence.SourcePlugin && override.Layer != nil {
		what := fmt.Sprintf("skillOverrides sets %q to %q", skill.Name, override.Str)
		fix := override.SwitchOnFix(skill.Name)
		switch override.Str {
		case "off":
			skill.AddObstacle(override.Obstacle(evidence.TurnedOff, evidence.Disabled, what, fix))
		case "user-invocable-only":
			skill.AddObstacle(override.Obstacle(evidence.ManualOnly, evidence.Unlisted, what+", so only a typed command loads it", fix))
		case "name-only":
			skill.AddObstacle(override.Obstacle(evidence.NameOnly, evidence.Degraded, what+", so the model never sees its description", fix))
			shrinkToName(skill)
		}
	}
	if i := slices.IndexFunc(sw.denials, func(rule layers.Setting) bool { return denies(rule.Str, skill.Name) }); i >= 0 {
		rule, effect, what := sw.denials[i], evidence.Refused, "refuses the model's calls, though the skill is still listed and paid for"
		if rule.Str == "Skill" {
			effect, what = evidence.Unlisted, "takes the Skill tool and its listing from the model"
		}
		skill.AddObstacle(rule.Obstacle(evidence.TurnedOff, effect, fmt.Sprintf("the deny rule %s %s", rule.Str, what), "Remove the rule from permissions.deny."))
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
