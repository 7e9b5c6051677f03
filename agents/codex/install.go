package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/hooks"
	"example.com/st/agents/install"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/managed"
	"example.com/st/evidence/doctor"
)

// hookEvent is an event by its name in a table of hooks, and in a record of trust.
type hookEvent struct{ name, label string }

var stopEvent, toolEvent = hookEvent{"Stop", "stop"}, hookEvent{"PostToolUse", "post_tool_use"}

// installation is the files that st registers itself in.
type installation struct {
	config *edit.Document
	server install.Entry
	// tables has config.toml, and hooks.json if the user has one.
	tables []hooks.Table
	// home is Codex's folder as it names it in a record of trust.
	home string
}

func (a *Agent) installation(editor *edit.Editor, program string) installation {
	in := installation{config: editor.Open(a.configPath(), edit.TOML), home: a.home}
	in.server = install.Entry{File: in.config, Servers: []string{"mcp_servers"}}
	programs := []string{program, in.server.Program()}
	in.tables = []hooks.Table{{File: in.config, Programs: programs}}
	if path := filepath.Join(a.home, "hooks.json"); disk.Exists(path) {
		in.tables = append(in.tables, hooks.Table{File: editor.Open(path, edit.JSON), Programs: programs})
	}
	if resolved, err := filepath.EvalSymlinks(a.home); err == nil && a.env.Getenv("CODEX_HOME") != "" {
		in.home = resolved
	}
	return in
}

// table is the one that has st's hook, or should: Codex warns at every start of a user who has hooks in both.
func (in installation) table() hooks.Table {
	if in.tables[0].Program(stopEvent.name) != "" {
		return in.tables[0]
	}
	return in.tables[len(in.tables)-1]
}

// Register implements agents.Installer. Codex runs only hooks that the user has reviewed,
// so st's is recorded as that, by its place and hash. That trusts no other.
func (a *Agent) Register(editor *edit.Editor, want agents.InstallOptions) error {
	in := a.installation(editor, want.Program)
	// A run enables the server. Any that is enabled, however silent, adds three tools for MCP resources to every request.
	err := in.server.Register(want, install.Server{Enabled: new(false)})
	chosen := in.table().File
	for _, table := range in.tables {
		in.registerHook(table, stopEvent, want.Present && table.File == chosen, want.Program)
		in.registerHook(table, toolEvent, want.Tools && table.File == chosen, want.Program)
	}
	return err
}

// installedTimeout is in seconds.
const installedTimeout = 5

func (in installation) registerHook(table hooks.Table, event hookEvent, wanted bool, program string) {
	ours, others := table.Positions(event.name)
	// Trust in st's hook is of no use where it was, once the hook is to go or has moved.
	for _, position := range ours {
		hash, current := installedHash(table, event, position), in.stateKey(table, event, position)[2]
		for name, state := range in.config.Get("hooks", "state").ForEach {
			trustsOurs := state.Get("trusted_hash").Str == hash && strings.HasPrefix(name.Str, in.source(table))
			if trustsOurs && (!wanted || name.Str != current) {
				in.config.Unset("hooks", "state", name.Str)
			}
		}
	}
	table.Register(event.name, wanted, hooks.NewHandler(hooks.Command(program), installedTimeout))

	// The user's hooks that move up take their trust along, or they would stop running.
	ours, moved := table.Positions(event.name)
	for i, position := range moved {
		from, to := in.stateKey(table, event, others[i]), in.stateKey(table, event, position)
		if state := in.config.Get(from...); position != others[i] && state.Exists() {
			in.config.Set(state.Value(), to...)
			in.config.Unset(from...)
		}
	}
	for _, position := range ours {
		hash := installedHash(table, event, position)
		in.config.Set(hash, append(in.stateKey(table, event, position), "trusted_hash")...)
	}
}

func (in installation) source(table hooks.Table) string {
	return filepath.Join(in.home, filepath.Base(table.File.Path())) + ":"
}

func (in installation) stateKey(table hooks.Table, event hookEvent, position hooks.Position) []string {
	return []string{"hooks", "state", fmt.Sprintf("%s%s:%d:%d", in.source(table), event.label, position.Group, position.Index)}
}

func installedHash(table hooks.Table, event hookEvent, position hooks.Position) string {
	key := position.Key(event.name)
	var matcher *string
	if given := table.File.Get(key[:3]...).Get("matcher"); given.Exists() && event == toolEvent {
		matcher = &given.Str
	}
	return hookHash(event, matcher, table.File.Get(key...))
}

// hookHash is Codex's hash of a hook: of its fields with their defaults, as sorted and compact JSON.
// The user may have added any field to st's own.
func hookHash(event hookEvent, matcher *string, hook gjson.Result) string {
	fields := map[string]any{"async": false, "timeout": 600}
	for name, value := range hook.ForEach {
		fields[name.Str] = value.Value()
	}
	identity := jsonl.Encode(struct {
		Event   string  `json:"event_name"`
		Hooks   []any   `json:"hooks"`
		Matcher *string `json:"matcher,omitzero"`
	}{event.label, []any{fields}, matcher})
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(identity)))
}

// Registration implements agents.Installer.
func (a *Agent) Registration(string) (agents.Registration, error) {
	in := a.installation(edit.NewEditor(nil), "")
	table := in.table()
	r := agents.Registration{Server: in.server.Program(), Hook: table.Program(stopEvent.name), Tools: table.Program(toolEvent.name) != ""}
	for _, each := range in.tables {
		r.Files = append(r.Files, each.File.Path())
	}
	block := func(what, fix string) { r.Blockers = append(r.Blockers, doctor.Blocker{Evidence: what, Fix: fix}) }
	if rule := readPolicy().noHooks(); rule != "" {
		r.Blockers = append(r.Blockers, managed.HookBlocker(rule))
	} else if in.config.Get("features", "hooks").Type == gjson.False {
		block("The hooks feature is switched off, so st's hook does not run.", "Run `codex features enable hooks`.")
	}
	for _, event := range []hookEvent{stopEvent, toolEvent} {
		ours, _ := table.Positions(event.name)
		for _, position := range ours {
			switch state := in.config.Get(in.stateKey(table, event, position)...); {
			case state.Get("trusted_hash").Str != installedHash(table, event, position):
				block(fmt.Sprintf("Codex skips st's %s hook, which has moved or changed since it was trusted.", event.name), "Run `st install`.")
			case state.Get("enabled").Type == gjson.False:
				block(fmt.Sprintf("st's %s hook is switched off.", event.name), "Switch it on under /hooks in Codex.")
			}
		}
	}
	return r, cmp.Or(in.config.Err(), table.File.Err())
}
