package openclaw

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"github.com/titanous/json5"

	"example.com/st/agents/chars"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// maxIncludes is how deep OpenClaw follows $include.
const maxIncludes = 10

// config is openclaw.json with its includes merged.
type config struct {
	gjson.Result
	agent *Agent
	// files are those that it was read from, the main one first.
	files []configFile
}

type configFile struct{ path, text string }

// readConfig notes in the inventory when the files changed, and what is wrong with them.
func (a *Agent) readConfig(inventory *evidence.Inventory) *config {
	c := &config{agent: a}
	// Stored digests are of this spelling. Encoding fails only on NaN, which OpenClaw refuses too.
	merged, _ := json.Marshal(c.include(inventory, a.configPath, nil), json.Deterministic(true), jsontext.EscapeForHTML(true))
	c.Result = gjson.ParseBytes(merged)
	// A skill may require any setting, so only OpenClaw's own bookkeeping is left out.
	var keys []string
	for key := range c.ForEach {
		if key.Str != "meta" && key.Str != "wizard" {
			keys = append(keys, gjson.Escape(key.Str))
		}
	}
	discover.DigestSettings(inventory, a.configPath, c.Raw, keys...)
	return c
}

func (c *config) include(inventory *evidence.Inventory, path string, chain []string) any {
	text := ""
	switch {
	case slices.Contains(chain, path) || len(chain) > maxIncludes:
		discover.AddProblem(inventory, path, errors.New("its $include entries go round in a circle, or more than 10 deep"))
	case len(chain) > 0 && !disk.Exists(path):
		discover.AddProblem(inventory, chain[len(chain)-1], fmt.Errorf("it includes %s, which does not exist", path))
	default:
		text = discover.ReadSettings(inventory, path)
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	value, err := parseJSON5(text)
	if err != nil {
		discover.AddProblem(inventory, path, fmt.Errorf("it is not valid JSON5 (%w), so its settings are not applied; `openclaw doctor` helps to repair it", err))
		return nil
	}
	c.files = append(c.files, configFile{path, text})
	return c.expand(inventory, value, append(slices.Clip(chain), path))
}

// parseJSON5 fails with the place alone: the parser's message quotes the file, which may hold secrets.
func parseJSON5(text string) (value any, err error) {
	if !jsonl.Shallow(text) && !jsonl.Valid(text) {
		return nil, errors.New("it is nested too deeply")
	}
	err = json5.Unmarshal([]byte(text), &value)
	if syntax, ok := errors.AsType[*json5.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d", chars.LineAt(text, int(syntax.Offset)-1))
	} else if err != nil {
		return nil, errors.New("a value is out of range")
	}
	return value, nil
}

func standardJSON5(text string) (string, error) {
	value, err := parseJSON5(text)
	standard, encodeErr := json.Marshal(value, json.Deterministic(true))
	return string(standard), cmp.Or(err, encodeErr)
}

// expand replaces each $include with its files. The keys beside it win.
func (c *config) expand(inventory *evidence.Inventory, value any, chain []string) any {
	object, ok := value.(map[string]any)
	if !ok {
		if list, ok := value.([]any); ok {
			for i := range list {
				list[i] = c.expand(inventory, list[i], chain)
			}
		}
		return value
	}
	names, ok := object["$include"].([]any)
	if !ok {
		names = []any{object["$include"]}
	}
	delete(object, "$include")
	var included any
	for _, name := range names {
		if path, ok := name.(string); ok {
			if !filepath.IsAbs(path) {
				path = filepath.Join(filepath.Dir(chain[len(chain)-1]), path)
			}
			included = merge(included, c.include(inventory, path, chain))
		}
	}
	if included != nil && len(object) == 0 {
		return included
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		object[key] = c.expand(inventory, object[key], chain)
	}
	return merge(included, object)
}

// merge joins objects key by key and appends lists; otherwise the later value wins.
func merge(base, over any) any {
	switch over := over.(type) {
	case nil:
		return base
	case []any:
		list, _ := base.([]any)
		return append(list, over...)
	case map[string]any:
		if object, ok := base.(map[string]any); ok {
			for key, value := range over {
				object[key] = merge(object[key], value)
			}
			return object
		}
	}
	return over
}

// path resolves a configured path, with its ${VARIABLES}.
func (c *config) path(value gjson.Result) string {
	var path strings.Builder
	for rest := value.Str; rest != ""; {
		before, after, opened := strings.Cut(rest, "${")
		name, after, closed := strings.Cut(after, "}")
		if !opened || !closed {
			path.WriteString(rest)
			break
		}
		path.WriteString(before + cmp.Or(c.variable(name), "${"+name+"}"))
		rest = after
	}
	return c.agent.resolve(path.String())
}

// variable looks where OpenClaw does: in the environment, its .env file and its configuration.
func (c *config) variable(name string) string {
	if value := c.agent.env.Getenv(name); value != "" {
		return value
	}
	text, _ := disk.ReadFile(filepath.Join(c.agent.state, ".env")) // most homes have none
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(strings.TrimPrefix(line, "export "), "="); strings.TrimSpace(key) == name {
			return strings.Trim(value, "\"' \t\r\n")
		}
	}
	return cmp.Or(c.Get("env.vars."+gjson.Escape(name)).Str, c.Get("env."+gjson.Escape(name)).Str)
}

// obstacle points at the file and line that have the given words, one after another.
func (c *config) obstacle(cause evidence.Cause, what, fix string, words ...string) evidence.Obstacle {
	o := evidence.Obstacle{Cause: cause, Effect: evidence.Disabled, File: c.agent.configPath, Evidence: what, Fix: fix}
	best := 0
	for _, file := range c.files {
		found, at := 0, 0
		for _, word := range words {
			if i := strings.Index(file.text[at:], word); i >= 0 {
				found, at = found+1, at+i
			} else if word == words[len(words)-1] {
				found = 0
			}
		}
		if found > best {
			best, o.File, o.Line = found, file.path, chars.LineAt(file.text, at)
		}
	}
	return o
}

// configuredAgent is one of the agents that an OpenClaw runs.
type configuredAgent struct {
	id, workspace string
	// settings is its entry in the configuration.
	settings gjson.Result
}

// agents lists the configured agents, the default one first.
func (c *config) agents() []configuredAgent {
	var all []configuredAgent
	add := func(id string, settings gjson.Result) {
		p := configuredAgent{id: strings.ToLower(id), settings: settings}
		if settings.Get("default").Bool() || p.id == "main" && !slices.ContainsFunc(all, func(p configuredAgent) bool { return p.settings.Get("default").Bool() }) {
			all = slices.Insert(all, 0, p)
		} else if id != "" {
			all = append(all, p)
		}
	}
	for id, settings := range c.Get("agents.entries").ForEach {
		add(id.Str, settings)
	}
	for _, settings := range c.Get("agents.list").ForEach {
		add(settings.Get("id").Str, settings)
	}
	if len(all) == 0 {
		all = []configuredAgent{{id: "main"}}
	}
	shared := c.path(c.Get("agents.defaults.workspace"))
	for i := range all {
		p := &all[i]
		usual := filepath.Join(c.agent.state, "workspace-"+p.id)
		if i == 0 {
			usual = cmp.Or(shared, c.agent.resolve(c.agent.env.Getenv("OPENCLAW_WORKSPACE_DIR")), filepath.Join(c.agent.state, "workspace"))
		} else if shared != "" && !disk.IsDir(usual) {
			usual = filepath.Join(shared, p.id)
		}
		p.workspace = cmp.Or(c.path(p.settings.Get("workspace")), usual)
	}
	return all
}
