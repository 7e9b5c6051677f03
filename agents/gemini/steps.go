package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/linediff"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// visitCall gives out a call once, when it has ended.
func (c *chat) visitCall(record, call jsonl.Node, w *messageProgress) {
	id := logfile.MessageID(call.Str("id"))
	if slices.Contains(w.Ended, id) {
		return
	}
	step := toolStep(call.Keep("name"), call.Get("args"), c.dir, c.home)
	// The tool's name alone cannot tell an underscore in the server's name from the one after it.
	if label, ok := strings.CutSuffix(call.Keep("displayName"), " MCP Server)"); ok {
		step.Tool, step.Server, _ = strings.Cut(label, " (")
		step.Action, step.Text = evidence.ActionMCP, call.Get("args").JSON()
	}
	step.ID, step.Time = callKey(record, call), evidence.UnixMillisOf(record.Time("timestamp"))
	if looksTyped(call) {
		step.Time = evidence.UnixMillisOf(call.Time("timestamp"))
	}
	result := resultOf(call)
	if result.outcome == evidence.Unknown {
		c.running.Start(step, struct{}{})
		return
	}
	c.running.Take(step.ID)
	w.Ended = append(w.Ended, id)
	step.End, step.Child = evidence.UnixMillisOf(call.Time("timestamp")), call.Keep("agentId")
	if step.Child != "" || result.display.Bool("isSubagentProgress") {
		step.Action = evidence.ActionSpawn // each subagent once was a tool of its own
		step.ChildLabel = secret.Mask(cmp.Or(call.Get("args").Keep("agent_name"), step.Tool))
	}
	result.finish(&step)
	c.Visit(step)
}

// toolStep describes a call from its arguments, which logs and hooks give alike.
func toolStep(tool string, args jsonl.Node, dir, home string) evidence.Step {
	step := evidence.ToolStep(tool, dir)
	abs := func(file string) string { return strings.Clone(shell.Abs(file, dir, home)) }
	file := cmp.Or(args.Str("file_path"), args.Str("absolute_path"))
	switch tool {
	case "read_file":
		step.Action, step.Reads = evidence.ActionRead, []string{abs(file)}
	case "read_many_files":
		step.Action = evidence.ActionRead
		for _, key := range []string{"include", "paths"} {
			for pattern := range args.Get(key).Items {
				step.Reads = append(step.Reads, abs(pattern.Str()))
			}
		}
	case "replace", "write_file":
		added, removed := linediff.Count(args.Str("old_string"), cmp.Or(args.Str("new_string"), args.Str("content")))
		step.Action, step.Edits = evidence.ActionEdit, []evidence.Edit{{Path: abs(file), Added: added, Removed: removed, BeforeUnknown: tool == "write_file"}}
	case "run_shell_command":
		if sub := cmp.Or(args.Str("dir_path"), args.Str("directory")); sub != "" {
			step.Dir = abs(sub)
		}
		shell.Describe(&step, args.Keep("command"), home)
	case "grep_search", "search_file_content", "glob", "list_directory", "google_web_search", "web_fetch":
		step.Action = evidence.ActionSearch
	case activateTool:
		step.Action = evidence.ActionSkill
	case "invoke_agent", "delegate_to_agent":
		step.Action = evidence.ActionSpawn
	default:
		if rest, ok := strings.CutPrefix(tool, "mcp_"); ok {
			step.Action, step.Text = evidence.ActionMCP, args.JSON()
			step.Server, step.Tool, _ = strings.Cut(rest, "_")
		}
	}
	return step
}

// finish completes a step with its result.
func (r result) finish(step *evidence.Step) {
	step.Outcome, step.Output = r.outcome, strings.Clone(r.text)
	if r.outcome != evidence.Success {
		return
	}
	// The CLI's own diff knows what a whole-file write replaced.
	if stat := r.display.Get("diffStat"); stat.Get("model_added_lines").Exists() && len(step.Edits) > 0 {
		step.Edits[0] = evidence.Edit{Path: step.Edits[0].Path, Added: int(stat.Int("model_added_lines")), Removed: int(stat.Int("model_removed_lines"))}
	}
	if step.Action == evidence.ActionShell {
		judgeCommand(step)
	}
}

// judgeCommand reads the lines that the CLI puts after a command's output: a call whose command fails is still a success.
func judgeCommand(step *evidence.Step) {
	text := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(step.Output, "<untrusted_context>"), "</untrusted_context>"))
	switch {
	case strings.HasPrefix(text, "Command moved to background"), strings.HasPrefix(text, "Command is running in background"):
		step.Outcome = evidence.Unknown
	case strings.HasPrefix(text, "Command was automatically cancelled"):
		step.Outcome = evidence.Failed
	case strings.HasPrefix(text, "Command was cancelled"):
		step.Outcome = evidence.Aborted
	}
	for _, label := range []string{"Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: "} {
		start := strings.LastIndexByte(text, '\n') + 1
		value, ok := strings.CutPrefix(text[start:], label)
		if !ok {
			continue
		}
		text = text[:max(0, start-1)]
		// Early versions write every line, with "(none)" for no value.
		if number, err := strconv.Atoi(value); err == nil && (label == "Signal: " || label == "Exit Code: ") {
			if number != 0 {
				step.Outcome = evidence.Failed
			}
			if label == "Exit Code: " {
				step.ExitCode = &number
			}
		}
	}
}
