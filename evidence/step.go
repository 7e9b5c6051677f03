package evidence

import (
	"slices"
	"strings"
	"time"

	"example.com/st/evidence/command"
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

// Step is one thing that a log shows, in words common to all agents. Steps are read on
// demand and hold private text: a Step is never stored as it is.
type Step struct {
	Kind StepKind
	// ID is the same in every log that copies the step.
	ID string
	// Time is when the step began, and End when a tool's result came.
	Time, End time.Time

	// Text is a prompt, a command line, or an MCP call's JSON arguments. Private.
	Text string
	// Output is a tool's result. Private.
	Output string

	Model  string
	Tokens Tokens

	// Tool is the agent's name for the tool; for an MCP call, Server is split off.
	Tool, Server string
	Action       Action
	Outcome      Outcome
	// ExitCode is nil when the log gives none.
	ExitCode *int
	// Dir is where a command ran.
	Dir string
	// Reads are the absolute paths of the files that the step printed or ran. Those of a
	// command line are only words in a file's place, and so private; see Files.
	Reads    []string
	Edits    []Edit
	Commands []Command
	// Child is the thread that the call started, and ChildLabel its name where only the call gives that.
	Child, ChildLabel string
}

// Files returns the reads that may be stored.
func (s *Step) Files() []string {
	if s.Action != ActionShell {
		return s.Reads
	}
	return slices.DeleteFunc(slices.Clone(s.Reads), func(file string) bool { return !command.IsFile(file, s.Dir) })
}

// Programs returns the commands whose names may be stored: all but those that the shell did not find.
func (s *Step) Programs() []Command {
	return slices.DeleteFunc(slices.Clone(s.Commands), func(c Command) bool { return command.NotFound(c.Name, s.Output) })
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
	Name  string
	Check Check
	// Args is the whole command, word by word, as written, with the variables that it sets
	// and the files that it redirects. Private.
	Args []string
	// Dir is where it ran, if that is known.
	Dir string
	// Decides is set when the line's exit status is known to cover this command:
	// a zero status means that it succeeded.
	Decides bool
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
