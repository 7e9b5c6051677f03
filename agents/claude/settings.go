package claude

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/evidence"
)

// layer is one settings file.
type layer struct {
	name, path, text string
	// project is set for a file that holds in one project only.
	project string
}

// settings are the layers that hold in one place, strongest first.
type settings []*layer

// setting is a value and the layer that decides it. The layer is nil if none does.
type setting struct {
	gjson.Result
	layer *layer
}

func (d *discovery) settingsAt(place agents.Place) settings {
	local := func(dir string) layer {
		return layer{name: "local", path: filepath.Join(dir, ".claude", "settings.local.json"), project: place.Project}
	}
	user := layer{name: "user", path: filepath.Join(d.home, "settings.json")}
	var found settings
	// Started in a subfolder, the client reads the checkout's local settings but not its shared ones.
	for _, l := range []layer{
		{name: "managed", path: filepath.Join(managedDir(), "managed-settings.json")},
		local(place.Dir),
		local(cmp.Or(place.Worktree, place.Dir)),
		{name: "project", path: filepath.Join(place.Dir, ".claude", "settings.json"), project: place.Project},
		user,
	} {
		if l.path == user.path {
			l = user
		}
		if read := d.readLayer(l); read.text != "" && !slices.Contains(found, read) {
			found = append(found, read)
		}
	}
	return found
}

func (d *discovery) readLayer(l layer) *layer {
	if known := d.layers[l.path]; known != nil {
		return known
	}
	l.text = d.readJSON(l.path)
	d.layers[l.path] = &l
	return &l
}

// readJSON returns a configuration file's text, or nothing if the client could not parse it either.
func (d *discovery) readJSON(path string) string {
	text := agents.ReadSettings(&d.inventory, path)
	if strings.TrimSpace(text) != "" && !gjson.Valid(text) {
		agents.Complain(&d.inventory, path, errors.New("it is not valid JSON, so Claude Code ignores it"))
		return ""
	}
	return text
}

func (s settings) get(key string) setting {
	for _, l := range s {
		if value := gjson.Get(l.text, key); value.Exists() {
			return setting{value, l}
		}
	}
	return setting{}
}

// entries merges an object key by key.
func (s settings) entries(key string) map[string]setting {
	merged := map[string]setting{}
	for _, l := range slices.Backward(s) {
		for name, value := range gjson.Get(l.text, key).ForEach {
			merged[name.Str] = setting{value, l}
		}
	}
	return merged
}

// obstacle points at the setting as the cause.
func (s setting) obstacle(cause evidence.Cause, effect evidence.Effect, what, fix string) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: cause, Effect: effect, File: s.layer.path, Line: agents.LineAt(s.layer.text, s.Index), Project: s.layer.project,
		Evidence: fmt.Sprintf("In the %s settings, %s.", s.layer.name, what), Fix: fix,
	}
}

// switches are the settings that act on single skills.
type switches struct {
	overrides      map[string]setting
	denials        []setting
	maxDescription int
}

func (s settings) switches() *switches {
	sw := &switches{overrides: s.entries("skillOverrides"), maxDescription: cmp.Or(int(s.get("skillListingMaxDescChars").Int()), maxDescription)}
	for _, l := range s {
		for _, rule := range gjson.Get(l.text, "permissions.deny").ForEach {
			if rule.Str == "Skill" || strings.HasPrefix(rule.Str, "Skill(") {
				sw.denials = append(sw.denials, setting{rule, l})
			}
		}
	}
	return sw
}

// apply gives a skill its listing entry and what the settings hold against it.
func (sw *switches) apply(skill *evidence.Skill) {
	setEntry(skill, sw.maxDescription)
	if n := agents.Length(escaped(skill.Description)); n > sw.maxDescription && skill.Entry != "" {
		skill.Obstruct(evidence.Obstacle{
			Cause: evidence.CutShort, Effect: evidence.Degraded, File: skill.Path, Predicted: true,
			Evidence: fmt.Sprintf("The description has %d characters with when_to_use, and Claude Code cuts it at %d.", n, sw.maxDescription),
			Fix:      "Shorten it, and put the words that should trigger it first.",
		})
	}
	if override := sw.overrides[skill.Name]; skill.Source != evidence.SourcePlugin && override.layer != nil {
		what := fmt.Sprintf("skillOverrides sets %q to %q", skill.Name, override.Str)
		fix := fmt.Sprintf("Remove that entry, or run `st on %s`.", evidence.ShellWord(skill.Name))
		switch override.Str {
		case "off":
			skill.Obstruct(override.obstacle(evidence.TurnedOff, evidence.Disabled, what, fix))
		case "user-invocable-only":
			skill.Obstruct(override.obstacle(evidence.ManualOnly, evidence.Unlisted, what+", so only a typed command loads it", fix))
		case "name-only":
			skill.Obstruct(override.obstacle(evidence.NameOnly, evidence.Degraded, what+", so the model never sees its description", fix))
			shrinkToName(skill)
		}
	}
	if i := slices.IndexFunc(sw.denials, func(rule setting) bool { return denies(rule.Str, skill.Name) }); i >= 0 {
		rule, effect, what := sw.denials[i], evidence.Refused, "refuses the model's calls, though the skill is still listed and paid for"
		if rule.Str == "Skill" {
			effect, what = evidence.Unlisted, "takes the Skill tool and its listing from the model"
		}
		skill.Obstruct(rule.obstacle(evidence.TurnedOff, effect, fmt.Sprintf("the deny rule %s %s", rule.Str, what), "Remove the rule from permissions.deny."))
	}
}

func denies(rule, name string) bool {
	pattern := strings.TrimPrefix(strings.TrimSuffix(strings.TrimPrefix(rule, "Skill("), ")"), "/")
	if prefix, wild := strings.CutSuffix(pattern, "*"); wild {
		return strings.HasPrefix(name, strings.TrimRight(prefix, ": "))
	}
	return rule == "Skill" || pattern == name
}
