package evidence

import (
	"slices"
	"strings"

	"example.com/st/evidence/command"
	"example.com/st/evidence/intent"
)

// StepKind is what happened in a step.
type StepKind string

// The kinds of step.
const (
	// StepPrompt is a person's prompt, and StepNotice anything else that starts a turn.
	StepPrompt StepKind = "prompt"
	StepNotice StepKind = "notice"
	// StepMessage is a model response. A log may repeat it under the same ID.
	StepMessage    StepKind = "message"
	StepTool       StepKind = "tool"
	StepCompaction StepKind = "compaction"
	// StepInterrupt is the user stopping a turn.
	StepInterrupt StepKind = "interrupt"
)

// Action is what a tool does, whatever the agent calls it.
type Action string

// The actions.
const (
	ActionRead   Action = "read"
	ActionEdit   Action = "edit"
	ActionShell  Action = "shell"
	ActionSearch Action = "search"
	ActionSkill  Action = "skill"
	ActionSpawn  Action = "spawn"
	ActionMCP    Action = "mcp"
	ActionOther  Action = "other"
)

// Step is one thing that a log shows, in words common to all agents. Everything but
// Private may be stored. Readers put all that a user or a tool wrote into Private, and
// Public takes from there the little that may be kept.
type Step struct {
	Kind StepKind `cbor:"1,keyasint"`
	// ID is the same in every log that copies the step.
	ID string `cbor:"2,keyasint,omitempty"`
	// Time is when the step began, and End when a tool's result came.
	Time   UnixMillis `cbor:"3,keyasint,omitempty"`
	End    UnixMillis `cbor:"4,keyasint,omitempty"`
	Tokens Tokens     `cbor:"5,keyasint,omitzero"`
	// Tool is the agent's name for the tool; for an MCP call, Server is split off.
	Tool    string  `cbor:"6,keyasint,omitempty"`
	Server  string  `cbor:"7,keyasint,omitempty"`
	Action  Action  `cbor:"8,keyasint,omitempty"`
	Outcome Outcome `cbor:"9,keyasint,omitempty"`
	// ExitCode is nil when the log gives none.
	ExitCode *int `cbor:"10,keyasint,omitempty"`
	// Reads are the absolute paths of the files that the step printed or ran.
	Reads    []string  `cbor:"11,keyasint,omitempty"`
	Edits    []Edit    `cbor:"12,keyasint,omitempty"`
	Commands []Command `cbor:"13,keyasint,omitempty"`
	// Child is the thread that the call started, and ChildLabel its name where only the call gives that.
	Child      string `cbor:"14,keyasint,omitempty"`
	ChildLabel string `cbor:"20,keyasint,omitempty"`
	// Intent is all that is kept of a prompt.
	Intent intent.Intent `cbor:"21,keyasint,omitempty"`

	Private `cbor:"-" json:"-"`
}

// Private is the part of a step that is never encoded. It is empty in a step that comes from the store.
type Private struct {
	// Text is a prompt, a command line, or an MCP call's JSON arguments, and Output is a tool's result.
	Text, Output string
	// Dir is where a command ran, and Model is who wrote a message.
	Dir, Model string
	// Parsed has each command of a command line. What stands in a program's place may be a pasted password.
	Parsed []Command
	// Operands are the words of a command line that stand where a file to print or run would, as absolute paths.
	Operands []string
}

// ToolStep returns the step of a call of which only the tool and the folder are known so far.
func ToolStep(tool, dir string) Step {
	return Step{Kind: StepTool, Tool: tool, Action: ActionOther, Outcome: Unknown, Private: Private{Dir: dir}}
}

// Public returns the step as it is stored: with a prompt's intent, a command line's programs and
// the operands that are recognisably files, and with nothing private.
func (s Step) Public() Step {
	if s.Kind == StepPrompt && s.Text != "" {
		s.Intent = intent.Of(s.Text)
	}
	for _, operand := range s.Operands {
		if command.IsFile(operand, s.Dir) {
			s.Reads = append(s.Reads, operand)
		}
	}
	deciders := 0
	for _, c := range s.Parsed {
		if c.Decides {
			deciders++
		}
	}
	for _, c := range s.Found() {
		c.Args, c.Dir = nil, ""
		// When `a && b` fails, either may be the cause.
		if c.Decides && (s.Outcome == Success || deciders == 1) {
			c.Outcome = s.Outcome
		}
		s.Commands = append(s.Commands, c)
	}
	s.Private = Private{}
	return s
}

// Found returns the parsed commands without those that the shell did not find.
func (p *Private) Found() []Command {
	return slices.DeleteFunc(slices.Clone(p.Parsed), func(c Command) bool { return command.NotFound(c.Name, p.Output) })
}

// Edit is a change to one file.
type Edit struct {
	Path    string `cbor:"1,keyasint"`
	Added   int    `cbor:"2,keyasint,omitempty"`
	Removed int    `cbor:"3,keyasint,omitempty"`
	// BeforeUnknown is set when the log does not show what a write replaced: every line then counts as added.
	BeforeUnknown bool `cbor:"4,keyasint,omitempty"`
}

// Count counts one line of a diff's hunk by its sign.
func (e *Edit) Count(line string) {
	if strings.HasPrefix(line, "+") {
		e.Added++
	} else if strings.HasPrefix(line, "-") {
		e.Removed++
	}
}

// Command is one program that a shell command line runs.
type Command struct {
	// Name is the program, with its subcommand for well-known programs: "git commit".
	Name  string `cbor:"1,keyasint" json:"name"`
	Check Check  `cbor:"2,keyasint,omitempty" json:"check,omitzero"`
	// Decides is set when the line's exit status is known to cover this command:
	// a zero status means that it succeeded.
	Decides bool `cbor:"3,keyasint,omitempty" json:"-"`
	// Outcome is set when the line's exit status proves it.
	Outcome Outcome `cbor:"4,keyasint,omitempty" json:"outcome"`
	// Args is the whole command as written, with the variables that it sets and the files that it
	// redirects. Dir is where it ran, if that is known. Both are private.
	Args []string `cbor:"-" json:"-"`
	Dir  string   `cbor:"-" json:"-"`
}

// Check is the kind of verification that a command does.
type Check string

// The checks.
const (
	CheckTest      Check = "test"
	CheckLint      Check = "lint"
	CheckTypecheck Check = "typecheck"
	CheckBuild     Check = "build"
)
