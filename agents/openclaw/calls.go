package openclaw

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/command"
	"example.com/st/evidence/secret"
)

const (
	readTool, execTool, spawnTool = "read", "exec", "sessions_spawn"
	// wrapperTool carries the calls to most tools, as {id, args}.
	wrapperTool = "tool_call"
)

// call is a tool call whose result has not come. It is stored, so it holds no arguments.
type call struct {
	// ID is the model's, which need not be unique; Step is.
	ID      string             `cbor:"1,keyasint"`
	Step    string             `cbor:"2,keyasint"`
	Tool    string             `cbor:"3,keyasint"`
	Message evidence.MessageID `cbor:"4,keyasint"`
	Time    time.Time          `cbor:"5,keyasint"`
	Wrapped bool               `cbor:"6,keyasint,omitempty"`
	// Skills are the skill files that it would print.
	Skills []shell.Read `cbor:"7,keyasint,omitempty"`
	// Label is a sub-agent's, or the program that decides a scheduled command's status.
	Label string `cbor:"8,keyasint,omitempty"`
}

// maxCalls bounds the calls kept waiting; one whose session was killed never gets a result.
const maxCalls = 256

func (t *transcript) call(id, tool string, arguments jsonl.Node, message evidence.MessageID) {
	c := call{ID: strings.Clone(id), Step: t.id + "/" + id, Message: message, Time: t.at, Wrapped: tool == wrapperTool}
	if c.Wrapped {
		// An id may name the tool's source too: openclaw:core:read.
		tool, arguments = cmp.Or(evidence.BareName(arguments.Str("id")), tool), arguments.Get("args")
	}
	c.Tool = strings.Clone(tool)
	t.Span.Tool(t.Log, message, c.Tool)
	switch tool {
	case readTool:
		c.Skills = []shell.Read{{Path: t.fileOf(arguments), Sure: true}}
	case execTool:
		if command := arguments.Str("command"); t.JobTurn || strings.Contains(command, evidence.SkillFile) {
			line := shell.Parse(command, t.dirOf(arguments), t.home)
			c.Skills, c.Label = line.Reads, decidingProgram(line.Commands)
		}
	case spawnTool:
		c.Label = secret.Mask(arguments.Keep("label"))
	}
	t.touch(tool, arguments)
	// A pattern reads many skills, so the model has not chosen one.
	c.Skills = slices.DeleteFunc(c.Skills, func(r shell.Read) bool {
		return r.Executed || path.Base(r.Path) != evidence.SkillFile || tool == execTool && strings.ContainsAny(r.Path, "*?") && !disk.Exists(r.Path)
	})
	t.Calls = append(t.Calls[max(0, len(t.Calls)-maxCalls):], c)
	t.startStep(c, arguments)
}

// touch notes the files of skills that a call reads or runs.
func (t *transcript) touch(tool string, arguments jsonl.Node) {
	if tool != readTool && tool != execTool || !logfile.MayTouch(arguments.JSON()) {
		return
	}
	step := evidence.ToolStep(tool, t.dirOf(arguments))
	if tool == readTool {
		step.Reads = []string{t.fileOf(arguments)}
	} else {
		shell.Describe(&step, arguments.Str("command"), t.home)
	}
	t.Touch(logfile.WithoutSkillFiles(step), t.at)
}

// decidingProgram names the last program of a line that its exit status covers.
func decidingProgram(commands []evidence.Command) string {
	name := ""
	for _, command := range commands {
		if command.Decides || name == "" {
			name = command.Name
		}
	}
	return strings.Clone(cmp.Or(name, execTool))
}

func (t *transcript) fileOf(arguments jsonl.Node) string {
	return t.abs(cmp.Or(arguments.Str("path"), arguments.Str("file_path"), arguments.Str("filePath")))
}

func (t *transcript) dirOf(arguments jsonl.Node) string {
	return t.abs(cmp.Or(arguments.Str("workdir"), arguments.Str("cwd")))
}

func (t *transcript) abs(file string) string {
	return strings.Clone(shell.Abs(file, t.Log.Dir, t.home))
}

// take ends the wait for the latest call with that id.
func (t *transcript) take(id string) (call, bool) {
	for i, c := range slices.Backward(t.Calls) {
		if c.ID == id {
			t.Calls = slices.Delete(t.Calls, i, i+1)
			return c, true
		}
	}
	return call{}, false
}

func (t *transcript) result(m jsonl.Node) {
	c, ok := t.take(m.Str("toolCallId"))
	if !ok {
		return
	}
	failed := m.Bool("isError")
	if inner := m.Get("details", "result"); c.Wrapped && inner.Exists() {
		m = inner
	}
	t.finish(c, newResult(m, failed))
}

// nested handles the record of a call that another made. For the wrapper it has the
// result, and the wrapper's own, which follows, then finds no call waiting.
func (t *transcript) nested(details jsonl.Node) {
	id, message := details.Str("parentToolCallId"), evidence.MessageID(0)
	if id == "" {
		return // its details were too long to keep
	}
	i := slices.IndexFunc(t.Calls, func(c call) bool { return c.ID == id })
	if i < 0 || !t.Calls[i].Wrapped {
		id = details.Str("toolCallId")
		if i >= 0 {
			message = t.Calls[i].Message
		}
		t.call(id, details.Str("toolName"), details.Get("input"), message)
	}
	c, _ := t.take(id)
	t.finish(c, newResult(details.Get("result"), details.Bool("isError")))
}

// result is what a tool gave back.
type result struct {
	content, details jsonl.Node
	outcome          evidence.Outcome
	exitCode         *int
}

// newResult looks past isError, which is false for a command that fails, and in early releases for everything.
func newResult(m jsonl.Node, failed bool) result {
	r := result{content: m.Get("content"), details: m.Get("details"), outcome: evidence.Success, exitCode: m.OptionalInt("details", "exitCode")}
	failed = failed || r.exitCode != nil && *r.exitCode != 0
	switch r.details.Str("status") {
	case "error", "failed", "not_found", "forbidden", "denied", "blocked", "timeout":
		failed = true
	case "running", "approval-pending":
		r.outcome = evidence.Unknown
	}
	if failed {
		r.outcome = evidence.Failed
	}
	return r
}

func (t *transcript) finish(c call, r result) {
	for i, read := range c.Skills {
		use := evidence.Use{ID: c.Step, Kind: evidence.Fire, Name: path.Base(path.Dir(read.Path)), Path: read.Path, By: evidence.ByModel, Time: c.Time}
		if i > 0 {
			use.ID += "/" + strconv.Itoa(i)
		}
		t.read(use, c, read.Sure, r)
	}
	if turn := t.jobTurn(); turn != nil && c.Tool == execTool && r.outcome == evidence.Failed {
		if command.NotFound(c.Label, r.content.Text()) {
			c.Label = execTool
		}
		turn.Failed = append(slices.Clip(turn.Failed), c.Label)
	}
	if child := r.details.Keep("childSessionKey"); c.Tool == spawnTool && child != "" && !t.copied() {
		t.Log.Spawns = append(t.Log.Spawns, evidence.Spawn{Call: c.Step, Time: c.Time, Thread: child, Label: c.Label})
	}
	// The output of a command that went into the background comes through the process tool.
	if c.Tool == execTool || c.Tool == "process" {
		t.Markers(r.content.Text())
	}
	t.finishStep(c, r)
}

// read judges one call's reading of a skill file. Sure says that its success proves the read.
func (t *transcript) read(use evidence.Use, c call, sure bool, r result) {
	text := r.content.Text()
	whole := c.Tool == readTool || len(c.Skills) == 1
	complaint := strings.Contains(text, use.Name+"/"+evidence.SkillFile+": ") || strings.Contains(text, use.Name+"/"+evidence.SkillFile+"' for reading")
	switch {
	case r.outcome == evidence.Success && sure:
	case c.Tool == execTool && !complaint && strings.Contains(text, "\ndescription:"):
		// Another command of the line decided its status, but the output shows a skill.
	case c.Tool == readTool || complaint:
		use.Kind, use.Refusal = evidence.FailedCall, evidence.RefusedOther
		if lower := strings.ToLower(text); r.details.Str("status") == "not_found" || strings.Contains(lower, "not found") || strings.Contains(lower, "no such file") {
			use.Refusal = evidence.RefusedUnknown
		}
		t.Log.Uses = append(t.Log.Uses, use)
		return
	default:
		return
	}
	if slices.Contains(t.Loaded, use.Path) {
		return
	}
	// The folder need not be named after the skill.
	if whole && strings.HasPrefix(text, "---") {
		use.Name, use.BodyTokens = cmp.Or(t.nameIn(skillfile.New(use.Path, text)), use.Name), tokens(text)
	}
	if slices.Contains(t.Typed, commandID(use.Name)) {
		use.By = evidence.ByUser
	}
	t.Loaded = append(t.Loaded, use.Path)
	t.Span.Load(t.Log, use, c.Message)
}
