package codex

import (
	"cmp"
	"encoding/base64"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/layers"
	"example.com/st/agents/managed"
	"example.com/st/evidence"
)

// policy is what an administrator imposes, as JSON. Its methods return the rule that forbids
// a thing, or nothing if it is allowed.
type policy struct {
	// requirements bound the configuration, and managed is configuration that outranks flags.
	requirements, managed layers.Stack
	// defaults are the administrator's files that users may overrule.
	defaults layers.Stack
}

const managedConfig = "managed_config.toml"

func readPolicy() policy {
	profilePath := filepath.Join(managed.ManagedPreferences, "com.openai.codex.plist")
	profile := managed.ReadProfile(profilePath)
	read := func(profileKey, name string) layers.Stack {
		// Codex itself reports a policy that cannot be read.
		fromProfile, _ := base64.StdEncoding.DecodeString(gjson.Get(profile, profileKey).Str)
		file := filepath.Join(adminDir, name)
		text, _ := disk.ReadFile(file)
		return layers.Stack{policyLayer(profilePath, string(fromProfile)), policyLayer(file, text)}
	}
	config, hooks := filepath.Join(adminDir, "config.toml"), filepath.Join(adminDir, "hooks.json")
	configText, _ := disk.ReadFile(config)
	hooksText, _ := disk.ReadFile(hooks)
	return policy{
		requirements: read("requirements_toml_base64", "requirements.toml"), managed: read("config_toml_base64", managedConfig),
		defaults: layers.Stack{policyLayer(config, configText), {Path: hooks, Text: hooksText}},
	}
}

func policyLayer(path, text string) *layers.Layer {
	var values map[string]any
	if edit.DecodeTOML(text, &values) != nil {
		return &layers.Layer{Path: path}
	}
	return &layers.Layer{Path: path, Text: jsonl.Encode(values)}
}

// feature is the value at which the policy holds a feature, if it does.
func (p policy) feature(name string) layers.Setting {
	if pinned := p.requirements.Get("feature_requirements." + name); pinned.Exists() {
		return pinned
	}
	set := slices.Concat(p.requirements, p.managed).Get("features." + name)
	if !set.Exists() && name == "hooks" {
		return p.feature("codex_hooks") // Codex still takes the feature's earlier name
	}
	return set
}

// hooksFile returns the file in which the administrator has hooks or holds them on, or nothing.
func (p policy) hooksFile() string {
	feature := p.feature("hooks")
	if hooks := slices.Concat(p.requirements, p.managed, p.defaults).Get("hooks"); len(hooks.Map()) > 0 && !feature.Off() {
		return hooks.Layer.Path
	}
	if feature.Bool() {
		return feature.Layer.Path
	}
	return ""
}

// userHooksOff is the setting that keeps the user's hooks out of a headless launch. Switching
// the feature off would silence the administrator's too, so then each trusted hook is named.
func (p policy) userHooksOff(settings config) string {
	if p.hooksFile() == "" {
		return "features.hooks=false"
	}
	off := map[string]bool{}
	for _, l := range settings {
		for key := range l.Hooks.State {
			off[jsonl.Encode(key)+"={enabled=false}"] = true
		}
	}
	return "hooks.state={" + strings.Join(slices.Sorted(maps.Keys(off)), ",") + "}"
}

const managedHooksOnly = "allow_managed_hooks_only"

func (p policy) noHooks() string {
	return cmp.Or(p.requirements.Get(managedHooksOnly).RuleIfOn(managedHooksOnly), p.feature("hooks").RuleIfOff("features.hooks"))
}

// noServer holds the command line of st's server against the list of allowed servers.
func (p policy) noServer(command []string) string {
	const key = "mcp_servers"
	const own = key + "." + agents.ServerName
	if off := p.managed.Get(own + ".enabled").RuleIfOff(key); off != "" || admits(p.requirements.Get(own+".identity.command").Result, command) {
		return off
	}
	return p.requirements.Get(key).Rule(key)
}

// admits reports whether an identity, which is a program or a program with a rule for each argument, fits a command line.
func admits(identity gjson.Result, command []string) bool {
	if !identity.IsObject() {
		return identity.Str == command[0]
	}
	return identity.Get("executable").Str == command[0] && slices.EqualFunc(identity.Get("args").Array(), command[1:], func(rule gjson.Result, arg string) bool {
		switch rule.Get("match").Str {
		case "exact":
			return arg == rule.Get("value").Str
		case "prefix":
			return strings.HasPrefix(arg, rule.Get("value").Str)
		case "regex":
			fits, _ := regexp.MatchString("^(?:"+rule.Get("expression").Str+")$", arg)
			return fits
		}
		return false
	})
}

// restriction is what a run loses. Its instructions come by a hook, so the server is of no use without one.
func (p policy) restriction(server []string) managed.Restriction {
	return managed.Restriction{Hooks: p.noHooks(), Server: cmp.Or(p.noServer(server), p.noHooks())}
}

// stillStarts says what a headless launch cannot switch off.
func (p policy) stillStarts() string {
	var what []string
	if file := p.hooksFile(); file != "" {
		what = append(what, "the administrator's hooks ("+file+")")
	}
	for _, name := range actingFeatures() {
		what = append(what, p.feature(name).RuleIfOn("features."+name))
	}
	if notify := p.managed.Get("notify"); len(notify.Array()) > 0 {
		what = append(what, notify.Rule("notify"))
	}
	if servers := p.managed.Get("mcp_servers.@values.#(enabled==true)"); servers.Exists() {
		what = append(what, "the MCP servers in "+servers.Layer.Path)
	}
	return managed.StillStarts(what...)
}

// Restrictions implements agents.Managed.
func (*Agent) Restrictions(_, program string) []string {
	p := readPolicy()
	return managed.Sentences(p.restriction([]string{program, "mcp", "--run", "id", "--store", "folder"}).Notice(evidence.ModeFull), p.stillStarts())
}
