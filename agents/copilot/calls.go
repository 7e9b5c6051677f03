package copilot

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/chars"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/linediff"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

func (t *thread) call(event, data jsonl.Node) {
	id, tool, args, at := data.Keep("toolCallId"), data.Keep("toolName"), data.Get("arguments"), event.Time("timestamp")
	if tool == skillTool {
		if t.Calls == nil {
			t.Calls = map[string]string{}
		}
		t.Calls[id] = calledSkill(args)
	}
	step := toolStep(tool, args, t.Dir, t.home)
	t.Touch(step, at)
	if t.Visit == nil {
		return
	}
	if server := data.Keep("mcpServerName"); server != "" {
		step.Action, step.Server, step.Tool, step.Text = evidence.ActionMCP, server, cmp.Or(data.Keep("mcpToolName"), tool), args.JSON()
	}
	// The model's id for a call can recur in another session.
	step.ID, step.Time = event.Keep("id"), evidence.UnixMillisOf(at)
	t.running.Start(step, id)
}

func calledSkill(args jsonl.Node) string { return chars.Cut(args.Keep("skill"), 200, "…") }

// loadedName spells a skill as the call's result does, since the model may ask for it in any case.
func loadedName(called, result string) string {
	if parts := strings.SplitN(result, `"`, 3); len(parts) == 3 && strings.EqualFold(parts[1], called) {
		return parts[1]
	}
	return called
}

func (t *thread) result(event, data jsonl.Node) {
	id, at, succeeded := data.Str("toolCallId"), event.Time("timestamp"), data.Bool("success")
	message, code := data.Str("error", "message"), data.Str("error", "code")
	if name, called := t.Calls[id]; called && succeeded {
		t.Loaded++
	} else if called && name != "" {
		t.Log.Uses = append(t.Log.Uses, evidence.Use{ID: event.Keep("id"), Kind: evidence.FailedCall, Name: name, By: evidence.ByModel, Time: at, Refusal: refusal(message, code)})
	}
	delete(t.Calls, id)
	call := t.running.TakeFunc(func(call *logfile.Call[string]) bool { return call.Extra == id })
	if call == nil {
		return
	}
	call.End, call.Output = evidence.UnixMillisOf(at), strings.Clone(cmp.Or(message, data.Str("result", "content")))
	if finish(&call.Step, succeeded, data.OptionalInt("shellExecution", "exitCode")); code == "rejected" {
		call.Outcome = evidence.Aborted
	}
	t.Visit(call.Step)
}

func refusal(message, code string) evidence.Refusal {
	switch {
	case code == "denied":
		return evidence.RefusedByRule
	case code == "rejected":
		return evidence.RefusedByUser
	case strings.HasPrefix(message, "Skill not found"), strings.HasPrefix(message, "Skill ambiguous"):
		return evidence.RefusedUnknown
	case strings.Contains(message, "does not exist"):
		return evidence.RefusedNoTool
	}
	return evidence.RefusedOther
}

// toolStep describes a call from its arguments, which logs and hooks give alike.
func toolStep(tool string, args jsonl.Node, dir, home string) evidence.Step {
	step := evidence.ToolStep(tool, dir)
	abs := func(file string) string { return strings.Clone(shell.Abs(file, dir, home)) }
	switch tool {
	case "view":
		step.Action, step.Reads = evidence.ActionRead, []string{abs(args.Str("path"))}
	case "create", "edit":
		added, removed := linediff.Count(args.Str("old_str"), cmp.Or(args.Str("new_str"), args.Str("file_text")))
		step.Action, step.Edits = evidence.ActionEdit, []evidence.Edit{{Path: abs(args.Str("path")), Added: added, Removed: removed}}
	case "apply_patch":
		step.Action, step.Edits = evidence.ActionEdit, linediff.PatchEdits(cmp.Or(args.Str(), args.Str("input"), args.Str("patch")), dir, home)
	case "bash":
		shell.Describe(&step, args.Keep("command"), home)
	case "grep", "rg", "glob", "web_fetch", "web_search":
		step.Action = evidence.ActionSearch
	case skillTool:
		step.Action = evidence.ActionSkill
	case "task":
		step.Action = evidence.ActionSpawn
	default:
		if own, ok := strings.CutPrefix(tool, agents.ServerName+"-"); ok && evidence.OwnTool(tool) {
			step.Action, step.Server, step.Tool, step.Text = evidence.ActionMCP, agents.ServerName, own, args.JSON()
		}
	}
	return step
}

// finish gives a step its outcome. A command that fails is a successful call, and early versions have its status only in its output.
func finish(step *evidence.Step, succeeded bool, exitCode *int) {
	if step.Outcome = evidence.Failed; !succeeded {
		return
	}
	if step.Outcome = evidence.Success; step.Action != evidence.ActionShell {
		return
	}
	switch step.ExitCode = cmp.Or(exitCode, statusIn(step.Output)); {
	case step.ExitCode == nil:
		step.Outcome = evidence.Unknown // it goes on in the background
	case *step.ExitCode != 0:
		step.Outcome = evidence.Failed
	}
}

// statusIn reads the line that the CLI puts after a command's output.
func statusIn(output string) *int {
	last, closed := strings.CutSuffix(output[strings.LastIndexByte(output, '\n')+1:], ">")
	_, number, _ := strings.Cut(last, "exit code ")
	if status, err := strconv.Atoi(number); closed && err == nil {
		return &status
	}
	return nil
}
