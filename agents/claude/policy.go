package claude

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/layers"
	"example.com/st/agents/managed"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

const managedLayer = "managed"

// managedSettings reads what an administrator imposes, strongest first: the copy of the
// server's settings, the profiles of macOS, the drop-in files and the main file.
func (d *discovery) managedSettings() (found layers.Stack) {
	read := func(path string) *layers.Layer {
		return d.readLayer(layers.Layer{Name: managedLayer, Managed: true, Path: path})
	}
	found = append(found, read(filepath.Join(d.home, "remote-settings.json")))
	for _, user := range slices.Compact([]string{d.env.Getenv("USER"), ""}) {
		profile := filepath.Join(managed.ManagedPreferences, user, "com.anthropic.claudecode.plist")
		found = append(found, &layers.Layer{Name: managedLayer, Managed: true, Path: profile, Text: managed.ReadProfile(profile)})
	}
	dropIns, _ := filepath.Glob(filepath.Join(managedDir(), "managed-settings.d", "[^.]*.json")) // the pattern is valid
	slices.Reverse(dropIns)
	for _, file := range append(dropIns, filepath.Join(managedDir(), "managed-settings.json")) {
		found = append(found, read(file))
	}
	return found
}

// policy is the settings that decide what st may add to a launch. Its methods return the
// rule that forbids a thing, or nothing if it is allowed.
type policy struct {
	// all has every layer, because the lists of servers and permissions take entries from each.
	all layers.Stack
	// serverFile is managed-mcp.json if there is one. It then names the only servers that start.
	serverFile string
}

func (a *Agent) policyAt(dir string) policy {
	p := policy{all: a.layersAt(new(workdir.ProjectResolver).Locate(dir))}
	if file := filepath.Join(managedDir(), "managed-mcp.json"); disk.Exists(file) {
		p.serverFile = file
	}
	return p
}

func (p policy) managed() layers.Stack {
	return slices.DeleteFunc(slices.Clone(p.all), func(l *layers.Layer) bool { return !l.Managed })
}

// set returns the rule for a switch that the administrator has turned on.
func (p policy) set(key string) string { return p.managed().Get(key).RuleIfOn(key) }

// unset returns the rule for a switch that the administrator holds off, whatever a flag says.
func (p policy) unset(key string) string { return p.managed().Get(key).RuleIfOff(key + " is false") }

const pluginsOnlyKey = "strictPluginOnlyCustomization"

// pluginsOnly returns the setting by which only plugins and the administrator may bring
// a kind of thing: skills, hooks or mcp. Its layer is nil if users may too. A faulty value counts as true.
func (p policy) pluginsOnly(kind string) layers.Setting {
	if all := p.managed().Get(pluginsOnlyKey); all.Exists() && !all.IsArray() && !all.Off() && all.Type != gjson.Null {
		return all
	}
	for _, item := range p.managed().Union(pluginsOnlyKey) {
		if item.Str == kind {
			return item
		}
	}
	return layers.Setting{}
}

func (p policy) onlyFromPlugins(kind string) string { return p.pluginsOnly(kind).Rule(pluginsOnlyKey) }

func (p policy) noHooks() string {
	return cmp.Or(p.set("allowManagedHooksOnly"), p.set("disableAllHooks"))
}

func (p policy) noSideloading() string { return p.set("disableSideloadFlags") }

func (p policy) noOwnRules() string { return p.set("allowManagedPermissionRulesOnly") }

// noPlugin concerns the plugin that carries a run's hooks.
func (p policy) noPlugin() string {
	state := p.managed().Entries("enabledPlugins")[agents.ServerName+"@inline"]
	return cmp.Or(state.RuleIfOff("enabledPlugins"), p.noSideloading(), p.noHooks())
}

// noAddedServer concerns any server that a flag or a plugin of a launch brings.
func (p policy) noAddedServer() string { return cmp.Or(p.serverFile, p.noSideloading()) }

// noServer holds a server's name and command line against the lists of denied and allowed ones.
func (p policy) noServer(name string, command []string) string {
	for _, entry := range p.all.Union("deniedMcpServers") {
		// A run's server has further arguments, and is still the one that an entry for `st mcp` means.
		denied := words(entry.Get("serverCommand"))
		sameProgram := len(denied) > 1 && filepath.Base(denied[0]) == filepath.Base(command[0]) && denied[1] == command[1]
		if named := entry.Get("serverName").Str; sameProgram || named == name || named == agents.ServerName {
			return entry.Rule("deniedMcpServers")
		}
	}
	const key = "allowedMcpServers"
	lists := p.all
	if p.set("allowManagedMcpServersOnly") != "" {
		lists = p.managed()
	}
	// Once any entry gives a command, a name no longer admits a local server.
	byName, byCommand, anyCommand := false, false, false
	for _, entry := range lists.Union(key) {
		allowed := words(entry.Get("serverCommand"))
		anyCommand = anyCommand || len(allowed) > 0
		byCommand = byCommand || slices.Equal(allowed, command)
		byName = byName || entry.Get("serverName").Str == name
	}
	if byCommand || byName && !anyCommand {
		return ""
	}
	return lists.Get(key).Rule(key)
}

func words(list gjson.Result) (all []string) {
	for _, word := range list.Array() {
		all = append(all, word.Str)
	}
	return all
}

// noCalls concerns the model's calls to the tools of st's server, whose names start with prefix.
func (p policy) noCalls(prefix string) string {
	rules := p.all
	if p.noOwnRules() != "" {
		rules = p.managed()
	}
	covering := func(key string) string {
		for _, rule := range rules.Union(key) {
			if wild, _ := path.Match(rule.Str, prefix+"skill_"); wild || rule.Str == strings.TrimSuffix(prefix, "__") {
				return rule.Rule(key)
			}
		}
		return ""
	}
	if rule := cmp.Or(covering("permissions.deny"), covering("permissions.ask")); rule != "" || covering("permissions.allow") != "" {
		return rule
	}
	return p.noOwnRules()
}

// stillStarts says what a headless launch cannot switch off.
func (p policy) stillStarts() string {
	var what []string
	if rule := p.unset("disableAllHooks"); rule != "" {
		what = append(what, "all hooks ("+rule+")")
	} else if hooks := p.managed().Get("hooks"); len(hooks.Map()) > 0 && p.set("disableAllHooks") == "" {
		what = append(what, "the hooks in "+hooks.Layer.Path)
	}
	if rule := p.unset("disableSkillShellExecution"); rule != "" {
		what = append(what, "the commands in a skill's body ("+rule+")")
	}
	if text, _ := disk.ReadFile(p.serverFile); len(gjson.Get(text, "mcpServers").Map()) > 0 {
		what = append(what, "the MCP servers in "+p.serverFile)
	}
	return managed.StillStarts(what...)
}

// permission is what a policy leaves to one launch.
type permission struct {
	managed.Restriction
	// registered is set when the launch may not bring a server, but the client starts st's by itself.
	registered bool
	// approved is set when the administrator alone approves tools.
	approved bool
}

func (a *Agent) permit(p policy, launch *agents.Launch) permission {
	allowed := permission{Restriction: managed.Restriction{Hooks: p.noPlugin()}, approved: p.noOwnRules() != ""}
	if launch.Wrapped {
		// The plugin brings the server, and its hook approves the calls.
		name := "plugin:" + agents.ServerName + ":" + agents.ServerName
		allowed.Server = cmp.Or(allowed.Hooks, p.noAddedServer(), p.noServer(name, launch.Server), p.noCalls(pluginTools))
		return allowed
	}
	allowed.Server = cmp.Or(p.noAddedServer(), p.noServer(agents.ServerName, launch.Server))
	if allowed.Server != "" && !syntax.Parse(launch.Args).Has("--strict-mcp-config --bare --setting-sources") {
		if command := a.registeredServer(p); command != nil && p.noServer(agents.ServerName, command) == "" {
			allowed.Server, allowed.registered = "", true
		}
	}
	allowed.Server = cmp.Or(allowed.Server, p.noCalls(serverTools))
	return allowed
}

// registeredServer returns the command line of the `st mcp` that the administrator or `st install` has set up.
func (a *Agent) registeredServer(p policy) []string {
	if p.serverFile == "" && p.onlyFromPlugins("mcp") != "" {
		return nil
	}
	text, _ := disk.ReadFile(cmp.Or(p.serverFile, a.statePath())) // the client starts no server from a file that it cannot read
	entry := gjson.Get(text, "mcpServers."+agents.ServerName)
	program := entry.Get("command").Str
	if entry.Get("args.0").Str != "mcp" || filepath.IsAbs(program) && !disk.Exists(program) {
		return nil
	}
	return append([]string{program}, words(entry.Get("args"))...)
}

// Restrictions implements agents.Managed.
func (a *Agent) Restrictions(dir, program string) []string {
	p := a.policyAt(dir)
	allowed := a.permit(p, &agents.Launch{Server: []string{program, "mcp", "--run"}})
	return managed.Sentences(allowed.Notice(evidence.ModeFull), p.stillStarts())
}
