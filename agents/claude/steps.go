package claude

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/linediff"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

func (t *transcript) visit(r *record, step evidence.Step) {
	if t.Visit != nil {
		step.ID, step.Time = cmp.Or(step.ID, r.Keep("uuid")), evidence.UnixMillisOf(r.at)
		t.Visit(step)
	}
}

func (t *transcript) visitPrompt(r *record, text string) {
	if t.Visit == nil {
		return
	}
	step := evidence.Step{Kind: evidence.StepPrompt, Private: evidence.Private{Text: strings.Clone(text)}}
	// Notifications, command output and a subagent's task are user records too.
	if origin := r.Str("origin", "kind"); t.thread != "" || origin != "" && origin != "human" || origin == "" && strings.HasPrefix(text, "<") {
		step = evidence.Step{Kind: evidence.StepNotice}
	}
	t.visit(r, step)
}

func (t *transcript) startCall(r *record, tool string, block jsonl.Node) {
	touches := (tool == "Read" || tool == "Bash") && logfile.MayTouch(r.text)
	if t.Visit == nil && !touches {
		return
	}
	step := toolStep(tool, gjson.Parse(block.Get("input").JSON()), cmp.Or(r.Keep("cwd"), t.Log.Dir), t.home)
	if touches {
		t.Touch(step, r.at)
	}
	if t.Visit != nil {
		step.ID, step.Time = block.Keep("id"), evidence.UnixMillisOf(r.at)
		t.running.Start(step, struct{}{})
	}
}

// toolStep describes a call from its input, which transcripts and hooks give alike.
func toolStep(tool string, input gjson.Result, dir, home string) evidence.Step {
	step := evidence.ToolStep(tool, dir)
	file := strings.Clone(shell.Abs(cmp.Or(input.Get("file_path").Str, input.Get("notebook_path").Str), dir, home))
	switch tool {
	case "Read":
		step.Action, step.Reads = evidence.ActionRead, []string{file}
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		edit := evidence.Edit{Path: file}
		for _, change := range append(input.Get("edits").Array(), input) {
			added, removed := linediff.Count(change.Get("old_string").Str, cmp.Or(change.Get("new_string").Str, change.Get("content").Str))
			edit.Added, edit.Removed = edit.Added+added, edit.Removed+removed
		}
		step.Action, step.Edits = evidence.ActionEdit, []evidence.Edit{edit}
	case "Bash":
		shell.Describe(&step, jsonl.Keep(input.Get("command")), home)
	case "Grep", "Glob", "LS", "WebSearch", "WebFetch":
		step.Action = evidence.ActionSearch
	case skillTool, commandTool:
		step.Action = evidence.ActionSkill
	case "Agent", "Task":
		step.Action = evidence.ActionSpawn
	default:
		if rest, ok := strings.CutPrefix(tool, "mcp__"); ok {
			step.Action, step.Text = evidence.ActionMCP, strings.Clone(input.Raw)
			step.Server, step.Tool, _ = strings.Cut(rest, "__")
		}
	}
	return step
}

func (t *transcript) finishCall(r *record, block jsonl.Node) {
	call := t.running.Take(block.Str("tool_use_id"))
	if call == nil {
		return
	}
	step := call.Step
	step.End, step.Outcome = evidence.UnixMillisOf(r.at), evidence.Success
	step.Output, step.Child = strings.Clone(block.Get("content").Text()), r.Keep("toolUseResult", "agentId")
	switch {
	case r.Bool("toolUseResult", "interrupted"), r.Str("toolDenialKind") == "user-rejected":
		step.Outcome = evidence.Aborted
	case block.Bool("is_error"):
		step.Output = strings.TrimSuffix(strings.TrimPrefix(step.Output, "<tool_use_error>"), "</tool_use_error>")
		fail(&step, step.Output)
	case r.Get("toolUseResult", "backgroundTaskId").Exists():
		step.Outcome = evidence.Unknown
	case step.Action == evidence.ActionEdit:
		countPatch(&step.Edits[0], slices.Collect(r.Get("toolUseResult", "structuredPatch").Items))
	}
	t.Visit(step)
}

// countPatch takes the client's own diff, which knows what a Write replaced.
func countPatch(edit *evidence.Edit, hunks []jsonl.Node) {
	if len(hunks) > 0 {
		edit.Added, edit.Removed = 0, 0
	}
	for _, hunk := range hunks {
		for line := range hunk.Get("lines").Items {
			edit.Count(line.Str())
		}
	}
}

// fail marks a step as failed. A command's message starts with its exit code.
func fail(step *evidence.Step, message string) {
	step.Outcome = evidence.Failed
	number, _, _ := strings.Cut(strings.TrimPrefix(message, "Exit code "), "\n")
	if code, err := strconv.Atoi(number); err == nil && step.Action == evidence.ActionShell {
		step.ExitCode = &code
	}
}
