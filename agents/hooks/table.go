package hooks

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/edit"
	"example.com/st/evidence/wording"
)

// Table is the shape of hooks that several agents share: under "hooks", each event
// has a list of groups, and each group a list of commands.
type Table struct {
	File *edit.Document
	// Programs are paths known to be st's, beside any whose name is st.
	Programs []string
}

// Position is where a hook stands among those of its event.
type Position struct{ Group, Index int }

// Key leads to the hook.
func (s Position) Key(event string) []string {
	return []string{"hooks", event, strconv.Itoa(s.Group), "hooks", strconv.Itoa(s.Index)}
}

// Handler is a hook as it stands in a table. Timeout is in the agent's own unit.
type Handler struct {
	Type    string `json:"type"`
	Name    string `json:"name,omitempty"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

// HandlerGroup is an item in an event's list.
type HandlerGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []Handler `json:"hooks"`
}

// NewHandler returns a hook that runs a command line.
func NewHandler(command string, timeout int) Handler {
	return Handler{Type: "command", Command: command, Timeout: timeout}
}

// Command is the command line of the registered hook.
func Command(program string) string { return wording.ShellCommand(program, "hook") }

// ProgramOf is the reverse of Command. It returns nothing for any other command line.
func ProgramOf(command string) string {
	program := strings.TrimSuffix(command, " hook")
	if quoted, ok := strings.CutPrefix(program, "'"); ok {
		program = strings.ReplaceAll(strings.TrimSuffix(quoted, "'"), `'\''`, "'")
	}
	if Command(program) != command {
		return ""
	}
	return program
}

// program returns the st that a hook starts, or nothing for a hook that is not st's.
func (t Table) program(hook gjson.Result) string {
	if program := ProgramOf(hook.Get("command").Str); filepath.Base(program) == "st" || slices.Contains(t.Programs, program) {
		return program
	}
	return ""
}

// Positions lists where the hooks of an event stand: st's, and the others.
func (t Table) Positions(event string) (ours, others []Position) {
	for group, each := range t.File.Get("hooks", event).Array() {
		for index, hook := range each.Get("hooks").Array() {
			if t.program(hook) != "" {
				ours = append(ours, Position{group, index})
			} else {
				others = append(others, Position{group, index})
			}
		}
	}
	return ours, others
}

// Program returns the path of the st that all of the events start, if one does.
func (t Table) Program(events ...string) (program string) {
	for _, event := range events {
		ours, _ := t.Positions(event)
		if len(ours) == 0 {
			return ""
		}
		program = t.program(t.File.Get(ours[0].Key(event)...))
	}
	return program
}

// Register gives an event st's hook, after all others, or takes it away. Of one
// that is there it changes only the command.
func (t Table) Register(event string, wanted bool, hook Handler) {
	ours, _ := t.Positions(event)
	isOurs := func(hook gjson.Result) bool { return t.program(hook) != "" }
	switch {
	case wanted && len(ours) == 0:
		t.File.Append(HandlerGroup{Hooks: []Handler{hook}}, "hooks", event)
	case wanted:
		for _, position := range ours {
			t.File.Set(hook.Command, append(position.Key(event), "command")...)
		}
	default:
		t.File.Drop(func(group gjson.Result) bool {
			hooks := group.Get("hooks").Array()
			return len(hooks) > 0 && len(slices.DeleteFunc(hooks, isOurs)) == 0
		}, "hooks", event)
		// What is left shares its group with a hook of the user's.
		ours, _ = t.Positions(event)
		for _, position := range ours {
			t.File.Drop(isOurs, position.Key(event)[:4]...)
		}
	}
}
