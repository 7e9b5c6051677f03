package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/argv"
	"example.com/st/agents/layers"
	"example.com/st/evidence/doctor"
)

// blockers are what keeps st's hook, its server, or both out of a session, though they are registered.
type blockers struct{ both, hook, server []doctor.Blocker }

func (b blockers) all() []doctor.Blocker { return slices.Concat(b.both, b.hook, b.server) }

// blockers judges a session that starts in dir with the given arguments.
func (a *Agent) blockers(dir string, line argv.Line) (b blockers) {
	add := func(to *[]doctor.Blocker, what, fix string) {
		*to = append(*to, doctor.Blocker{Evidence: what, Fix: fix, Local: to == &b.both})
	}
	c := a.configuration()
	if distrust := c.untrusted(dir); distrust != nil && !line.Has("--skip-trust") {
		add(&b.both, fmt.Sprintf("Gemini CLI runs no hook and no MCP server in a folder that it does not trust, and %s.", distrust.why), distrust.fix)
		dir = ""
	}
	s := c.settings(dir)
	if c.sandboxed(s, line) {
		add(&b.both, "Gemini CLI runs in its sandbox, from which no hook or server can reach st's store.", "Start it with GEMINI_SANDBOX=false where st needs more than its logs.")
	}
	in := func(by layers.Setting, what string) string { return fmt.Sprintf("In %s, %s.", by.Layer.Path, what) }
	if hooks := s.Get("hooksConfig.enabled"); isFalse(hooks) {
		add(&b.hook, in(hooks, "hooksConfig.enabled is false"), "Remove that entry.")
	}
	ours := func(name layers.Setting) bool { return name.Str == agents.ServerName }
	excludes := func(key string, to *[]doctor.Blocker) {
		names := s.Union(key)
		if i := slices.IndexFunc(names, ours); i >= 0 {
			add(to, in(names[i], key+" lists st"), "Take st off that list.")
		}
	}
	excludes("hooksConfig.disabled", &b.hook)
	excludes("mcp.excluded", &b.server)
	const flag = "--allowed-mcp-server-names"
	if allowed := s.Union("mcp.allowed"); !line.Has(flag) && len(allowed) > 0 && !slices.ContainsFunc(allowed, ours) {
		add(&b.server, in(allowed[0], "mcp.allowed does not list st"), "Add st to that list.")
	}
	if line.Has(flag) && !slices.Contains(strings.Split(strings.Join(line.Values(flag), ","), ","), agents.ServerName) {
		add(&b.server, flag+" does not list st.", "Add st to that list.")
	}
	if gjson.Get(c.files.Text(filepath.Join(a.home, "mcp-server-enablement.json")), agents.ServerName+".enabled").Type == gjson.False {
		add(&b.server, "st's MCP server is switched off in Gemini CLI.", "Run `gemini mcp enable st`.")
	}
	return b
}

// sandboxed reports whether the CLI will start itself again inside a container or a profile.
func (c *configuration) sandboxed(s layers.Stack, line argv.Line) bool {
	choice := s.Get("tools.sandbox").Result
	if choice.IsObject() {
		choice = choice.Get("enabled")
	}
	wanted := choice.String()
	if line.Has("-s --sandbox") {
		wanted = cmp.Or(strings.Join(line.Values("--sandbox"), ""), "true")
	} else if line.Has("--no-sandbox") {
		wanted = ""
	}
	wanted = cmp.Or(strings.ToLower(c.env.Getenv("GEMINI_SANDBOX")), wanted)
	// SANDBOX is set once inside, where st then runs too.
	return c.env.Getenv("SANDBOX") == "" && !slices.Contains([]string{"", "0", "false"}, wanted)
}
