package gemini

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
)

// override is a setting that a headless launch must have, whatever the user's or the project's say.
type override struct {
	key   string
	value any
}

// overrides turn off all by which the CLI starts a program without a tool call.
func overrides() []override {
	return []override{
		{"hooksConfig.enabled", false},
		{"tools.discoveryCommand", ""},
		{"tools.callCommand", ""},
		// A remote agent's credentials may come from a command, which runs at start-up.
		{"experimental.enableAgents", false},
		{"experimental.gemmaModelRouter.autoStartServer", false},
	}
}

// undoesOverride reports whether a project's settings, which outrank the user's, turn any of that on again.
func undoesOverride(project string) bool {
	return slices.ContainsFunc(overrides(), func(o override) bool {
		own := gjson.Get(project, o.key)
		return own.Exists() && own.Value() != o.value
	})
}

// merge lays a value over the user's settings as the CLI does with a project's: objects are merged, and lists add up.
func merge(settings *edit.Document, value gjson.Result, key ...string) {
	switch old := settings.Get(key...); {
	case value.IsObject() && (old.IsObject() || len(key) == 0):
		for name, member := range value.ForEach {
			merge(settings, member, append(slices.Clip(key), name.Str)...)
		}
	case value.IsArray() && old.IsArray():
		for _, item := range value.Array() {
			if !slices.ContainsFunc(old.Array(), func(had gjson.Result) bool { return had.Raw == item.Raw }) {
				settings.Append(jsontext.Value(item.Raw), key...)
			}
		}
	default:
		settings.Set(jsontext.Value(value.Raw), key...)
	}
}

// temporarySettings is the user's settings with a project's, if given, and the overrides laid over them.
func (c *configuration) temporarySettings(task *agents.HeadlessTask, project string) (string, error) {
	settings := edit.Open(c.settingsPath(), edit.JSONC, nil)
	if project != "" {
		merge(settings, gjson.Parse(project))
	}
	all := append(overrides(), override{"hooksConfig.disabled", c.hookNames(task)})
	if !task.TriggerTest {
		all = append(all, override{"skills.enabled", false})
	}
	for _, o := range all {
		settings.Set(o.value, strings.Split(o.key, ".")...)
	}
	if problems := c.inventory.Problems; len(problems) > 0 {
		return "", errors.New(problems[0].Path + ": " + problems[0].Message)
	}
	return settings.Text(), settings.Err()
}

// hookNames lists the hooks of all settings and extensions, by the names that switch them off.
// The list is what keeps them out where the system's settings switch hooks on for everyone.
func (c *configuration) hookNames(task *agents.HeadlessTask) []string {
	names := []string{}
	add := func(text string, variables *strings.Replacer) {
		for _, hook := range gjson.Get(text, "hooks.@values.@flatten.#.hooks|@flatten").Array() {
			names = append(names, variables.Replace(cmp.Or(hook.Get("name").Str, hook.Get("command").Str)))
		}
	}
	for _, layer := range c.settings(task.Dir) {
		add(layer.Text, strings.NewReplacer())
	}
	// The CLI skips an extension's file that it cannot parse, so that is no reason to give up.
	extensions := c.configuration()
	for _, extension := range extensions.extensions() {
		seenAs := extension.dir
		if !extension.linked() {
			seenAs = filepath.Join(task.Scratch, ".gemini", "extensions", extension.folder)
		}
		add(extensions.files.Text(filepath.Join(extension.dir, "hooks", "hooks.json")), extensionVariables(seenAs, task.Dir))
	}
	return names
}

// temporaryHome makes scratch a home with other settings, and links to all else of the user's except the history.
func (a *Agent) temporaryHome(scratch, settings string) error {
	home := filepath.Join(scratch, ".gemini")
	errs := []error{os.Mkdir(home, 0o700), os.Symlink(filepath.Join(a.base, ".agents"), filepath.Join(scratch, ".agents"))}
	// Without a .env here, the CLI would look for one in the shared temporary folder above.
	if dotenv := filepath.Join(a.base, ".env"); disk.Exists(dotenv) {
		errs = append(errs, os.Symlink(dotenv, filepath.Join(scratch, ".env")))
	} else {
		errs = append(errs, os.WriteFile(filepath.Join(scratch, ".env"), nil, 0o600))
	}
	// The CLI warns of a project's hooks only until it has noted them in trusted_hooks.json.
	private := []string{"tmp", "history", "projects.json", "settings.json", "policies", "trusted_hooks.json"}
	entries, _ := os.ReadDir(a.home)
	for _, entry := range entries {
		if name := entry.Name(); !slices.Contains(private, name) {
			errs = append(errs, os.Symlink(filepath.Join(a.home, name), filepath.Join(home, name)))
		}
	}
	return errors.Join(append(errs, os.WriteFile(filepath.Join(home, "settings.json"), []byte(settings), 0o600))...)
}
