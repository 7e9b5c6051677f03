package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// layer is what one config.toml says about skills and tracing.
type layer struct {
	path, text string
	// fault is why the file cannot be decoded. If it parses all the same, a value has the wrong type.
	fault  error
	parses bool

	Model         *string   `toml:"model"`
	ContextWindow *int      `toml:"model_context_window"`
	RootMarkers   *[]string `toml:"project_root_markers"`
	Profile       *string   `toml:"profile"`
	Features      struct {
		OmitDescriptions *bool `toml:"omit_skill_descriptions"`
		Plugins          *bool `toml:"plugins"`
		Hooks            *bool `toml:"hooks"`
		// CodexHooks is the earlier name of Hooks.
		CodexHooks *bool `toml:"codex_hooks"`
	} `toml:"features"`
	Skills struct {
		IncludeInstructions *bool       `toml:"include_instructions"`
		MaxContextTokens    *int        `toml:"max_context_tokens"`
		Bundled             toggle      `toml:"bundled"`
		Config              []skillRule `toml:"config"`
	} `toml:"skills"`
	Plugins map[string]toggle `toml:"plugins"`
	Markets map[string]market `toml:"marketplaces"`
	Servers map[string]struct {
		Args []string `toml:"args"`
	} `toml:"mcp_servers"`
	Hooks struct {
		State map[string]toggle `toml:"state"`
	} `toml:"hooks"`
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	} `toml:"projects"`
}

type toggle struct {
	Enabled *bool `toml:"enabled"`
}

// skillRule is one [[skills.config]] entry.
type skillRule struct {
	Name    string `toml:"name"`
	Path    string `toml:"path"`
	Enabled *bool  `toml:"enabled"`
}

func (r skillRule) incomplete() bool { return r.Enabled == nil }

// config is a stack of layers, of which the last to set a key wins.
type config []*layer

// readLayer reads a configuration file. One that is missing or damaged sets nothing.
func readLayer(inventory *evidence.Inventory, path string) *layer {
	l := &layer{path: path, text: discover.ReadSettings(inventory, path)}
	if err := edit.DecodeTOML(l.text, l); err != nil {
		discover.AddProblem(inventory, path, fmt.Errorf("its settings are not valid (%w)", err))
		return &layer{path: path, fault: err, parses: edit.DecodeTOML(l.text, &struct{}{}) == nil}
	}
	// Stored digests are of this spelling. Encoding cannot fail, as there are only texts, numbers and switches.
	known, _ := json.Marshal(l, json.Deterministic(true), json.FormatNilMapAsNull(true), json.FormatNilSliceAsNull(true))
	discover.DigestSettings(inventory, path, string(known), "Model", "ContextWindow", "RootMarkers", "Features", "Skills", "Plugins", "Projects")
	return l
}

// readConfig reads the layers that hold in every project.
func (a *Agent) readConfig(inventory *evidence.Inventory) config {
	return config{readLayer(inventory, filepath.Join(adminDir, "config.toml")), readLayer(inventory, a.configPath())}
}

// within adds the layers of a project's folders, given innermost first, and the managed layer, which outranks all.
func (c config) within(inventory *evidence.Inventory, place workdir.Place, dirs []string) config {
	return append(slices.Clip(c.withProject(inventory, place, dirs)), readLayer(inventory, filepath.Join(adminDir, managedConfig)))
}

// withProject adds the layers of those of a project's folders that the user trusts. A folder without an entry
// of its own goes by the project's root, and then by the main worktree.
func (c config) withProject(inventory *evidence.Inventory, place workdir.Place, dirs []string) config {
	global := c
	level := func(dir string) string {
		level, _ := setting(global, func(l *layer) *string { return nonZero(disk.ByPath(l.Projects, dir).TrustLevel) })
		return level
	}
	for _, dir := range slices.Backward(dirs) {
		path := filepath.Join(dir, ".codex", "config.toml")
		if cmp.Or(level(dir), level(dirs[len(dirs)-1]), level(place.Project)) == "trusted" && !c.has(path) {
			c = append(slices.Clip(c), readLayer(inventory, path))
			// A linked worktree takes its hooks from the main one's file, which therefore has to parse.
			if rest, linked := strings.CutPrefix(path, place.Worktree+"/"); linked && place.Worktree != "" && place.Worktree != place.Project && disk.IsDir(filepath.Dir(path)) {
				if twin := readLayer(inventory, filepath.Join(place.Project, rest)); twin.fault != nil && !twin.parses {
					c = append(c, twin)
				}
			}
		}
	}
	return c
}

func (c config) has(path string) bool {
	return slices.ContainsFunc(c, func(l *layer) bool { return l.path == path })
}

func nonZero(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// setting returns a key's value and the layer that it comes from, which is nil if none sets it.
func setting[T any](c config, key func(*layer) *T) (value T, from *layer) {
	for _, l := range slices.Backward(c) {
		if set := key(l); set != nil {
			return *set, l
		}
	}
	return value, nil
}

// switchedOff returns the layer that sets a key to false, or nil.
func (c config) switchedOff(key func(*layer) *bool) *layer {
	if on, from := setting(c, key); !on {
		return from
	}
	return nil
}

// line finds the first line that is no comment and holds the last of the words, each
// sought from the line of the one before. It is 0 if there is none.
func (l *layer) line(words ...string) int {
	number := 0
	for line := range strings.Lines(l.text) {
		number++
		for !strings.HasPrefix(strings.TrimSpace(line), "#") && strings.Contains(line, words[0]) {
			if words = words[1:]; len(words) == 0 {
				return number
			}
		}
	}
	return 0
}

// turnedOff makes the obstacle of a setting in this layer.
func (l *layer) turnedOff(what, fix string, words ...string) evidence.Obstacle {
	return evidence.Obstacle{Cause: evidence.TurnedOff, Effect: evidence.Disabled, File: l.path, Line: l.line(words...), Evidence: what, Fix: fix}
}
