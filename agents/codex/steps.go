package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/linediff"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

const (
	mcpPrefix = "mcp__"
	shellTool = "exec_command"
	patchTool = "apply_patch"
)

type runningCall = logfile.Call[callState]

// callState is what finishing a call needs besides its step.
type callState struct {
	// commands are those that a script spells out. They become steps if it leaves no item.
	commands []command
	// session names a command that went on after its call returned, and polls the one that a call waits for.
	session, polls string
}

func (r *rollout) visit(step evidence.Step) {
	if r.Visit != nil {
		step.Time = cmp.Or(step.Time, evidence.UnixMillisOf(r.time()))
		r.Visit(step)
	}
}

// visitPrompt gives out the prompt at a path in the payload.
func (r *rollout) visitPrompt(path string) {
	if r.Visit == nil {
		return
	}
	// A person may add prompts to a turn as it runs, and older releases give those no id.
	text := jsonl.Text(r.get(path))
	step := evidence.Step{Kind: evidence.StepNotice, ID: fmt.Sprintf("%s:prompt:%d", r.responseKey(), len(text))}
	if r.Log.Main() {
		step.Kind, step.Text = evidence.StepPrompt, strings.Clone(text)
	}
	r.visit(step)
}

func (r *rollout) visitResponse(used evidence.Tokens) {
	if r.Visit != nil {
		r.visit(evidence.Step{Kind: evidence.StepMessage, ID: r.responseKey(), Time: evidence.UnixMillisOf(r.Current.Response.Began), Tokens: used, Private: evidence.Private{Model: r.Model}})
	}
}

// toolStep describes a call, as rollouts and hooks give it alike. Its input is a
// command line, a patch, or an MCP call's arguments.
func (a *Agent) toolStep(tool, input, dir string) evidence.Step {
	tool, input = strings.Clone(tool), strings.Clone(input)
	step := evidence.ToolStep(tool, strings.Clone(dir))
	switch {
	case tool == patchTool, isShellTool(tool) && strings.HasPrefix(input, patchTool) && strings.Contains(input, patchStart):
		step.Tool, step.Action, step.Edits = patchTool, evidence.ActionEdit, linediff.PatchEdits(input, step.Dir, a.env.Home)
	case isShellTool(tool):
		shell.Describe(&step, input, a.env.Home)
	case strings.HasSuffix(tool, "spawn_agent"):
		step.Action = evidence.ActionSpawn
	case tool == "web_search", tool == "tool_search":
		step.Action = evidence.ActionSearch
	case tool == "view_image":
		step.Action, step.Reads = evidence.ActionRead, []string{shell.Abs(gjson.Get(input, "path").Str, step.Dir, a.env.Home)}
	case strings.Contains(tool, "__"):
		step.Action, step.Text = evidence.ActionMCP, input
		step.Server, step.Tool, _ = strings.Cut(strings.TrimPrefix(tool, mcpPrefix), "__")
	}
	return step
}

func (r *rollout) startCall(tool string) {
	var c runningCall
	switch {
	case tool == scriptTool:
		c.Step = r.agent.toolStep(tool, "", r.Dir)
		for _, spelled := range r.commands(tool) {
			c.Extra.commands = append(c.Extra.commands, command{strings.Clone(spelled.text), strings.Clone(spelled.dir)})
		}
	case isShellTool(tool):
		spelled := r.commands(tool)[0]
		c.Step = r.agent.toolStep(tool, spelled.text, spelled.dir)
	default:
		arguments := r.arguments()
		c.Step = r.agent.toolStep(tool, cmp.Or(r.str("input"), arguments.Get("input").Str, arguments.Raw), r.Dir)
		if tool == "write_stdin" {
			c.Extra.polls = strings.Clone(arguments.Get("session_id").String())
		} else if c.Action == evidence.ActionMCP {
			c.Text = strings.Clone(arguments.Raw)
		}
	}
	c.ID, c.Time = r.keep("call_id"), evidence.UnixMillisOf(r.time())
	if c.ID != "" {
		r.running.Start(c.Step, c.Extra)
		return
	}
	// The provider runs its own tools, such as web search, and there is no result to wait for.
	c.ID, c.End, c.Outcome = cmp.Or(r.keep("id"), r.responseKey()+":"+r.timestamp), c.Time, statusOutcome(r.str("status"))
	r.visit(c.Step)
}

func statusOutcome(status string) evidence.Outcome {
	switch status {
	case "completed":
		return evidence.Success
	case "failed":
		return evidence.Failed
	case "declined":
		return evidence.Aborted
	}
	return evidence.Unknown
}

func (r *rollout) finishCall(id string, res result) {
	c := r.running.Take(id)
	switch {
	case c == nil:
		return
	case c.Action == evidence.ActionShell && res.session != "":
		c.Extra.session, c.Output = strings.Clone(res.session), strings.Clone(res.output)
		r.running.Start(c.Step, c.Extra)
		return
	case c.Extra.polls != "":
		// A poll that sees the command end has its exit code, which is not the poll's own.
		if res.exit != nil {
			if polled := r.running.TakeFunc(func(p *runningCall) bool { return p.Extra.session == c.Extra.polls }); polled != nil {
				r.finish(polled.Step, result{output: polled.Output + res.output, exit: res.exit})
			}
		}
		res.exit, res.session = nil, ""
	case c.Action == evidence.ActionSpawn && c.Child == "":
		c.Child = jsonl.Keep(gjson.Get(res.output, "agent_id"))
	case len(c.Extra.commands) > 0 && res.outcome == "":
		r.finishScript(c, res)
		return
	}
	r.finish(c.Step, res)
}

// finishScript gives out the commands of a script that left no item.
func (r *rollout) finishScript(c *runningCall, res result) {
	// In a release with items, a command that still runs gets one when it ends.
	if r.ordinal >= 0 && res.exit == nil {
		if res.session == "" {
			r.finish(c.Step, res)
		}
		return
	}
	if len(c.Extra.commands) > 1 {
		res.exit = nil
	}
	for i, spelled := range c.Extra.commands {
		step := r.agent.toolStep(shellTool, spelled.text, spelled.dir)
		step.ID, step.Time = fmt.Sprintf("%s:%d", c.ID, i), c.Time
		r.finish(step, res)
	}
}

func (r *rollout) finish(step evidence.Step, res result) {
	step.End, step.Output, step.Outcome = evidence.UnixMillisOf(r.time()), strings.Clone(res.output), res.verdict()
	if step.Action == evidence.ActionShell {
		step.ExitCode = res.exit
		if res.exit == nil && res.outcome == "" {
			step.Outcome = evidence.Unknown
		}
	}
	r.visit(step)
}

func (r *rollout) noteChild(callID, thread string) {
	if i := slices.IndexFunc(r.running, func(c *runningCall) bool { return c.ID == callID && c.Action == evidence.ActionSpawn }); i >= 0 {
		r.running[i].Child = strings.Clone(thread)
	}
}

func itemTool(kind, item string) string {
	switch kind {
	case commandItem:
		return shellTool
	case patchItem:
		return patchTool
	}
	invocation := invocationOf(item)
	return mcpPrefix + invocation.Get("server").Str + "__" + invocation.Get("tool").Str
}

// invocationOf returns the part of an MCP item or event that names the call.
func invocationOf(item string) gjson.Result {
	if nested := gjson.Get(item, "invocation"); nested.Exists() {
		return nested
	}
	return gjson.Parse(item)
}

// visitItem gives out the step of a completed item, which outranks the call that led to it.
func (r *rollout) visitItem(kind, item, id string, res result) {
	if r.Visit == nil {
		return
	}
	var step evidence.Step
	if outcome := statusOutcome(gjson.Get(item, "status").Str); outcome != evidence.Unknown {
		res.outcome = outcome
	}
	switch kind {
	case commandItem:
		step = r.agent.toolStep(shellTool, commandLine(gjson.Get(item, "command")), r.abs(gjson.Get(item, "cwd").Str))
	case patchItem:
		step = r.agent.toolStep(patchTool, "", r.Dir)
		step.Edits, res.output = changeEdits(gjson.Get(item, "changes")), gjson.Get(item, "stdout").Str+gjson.Get(item, "stderr").Str
		if gjson.Get(item, "success").Type == gjson.False && res.outcome == "" {
			res.outcome = evidence.Failed
		}
	default:
		step = r.agent.toolStep(itemTool(kind, item), invocationOf(item).Get("arguments").Raw, r.Dir)
		answer := gjson.Get(item, "result")
		if answer.Get("Ok").Exists() {
			answer = answer.Get("Ok")
		}
		res.output = jsonl.Text(answer.Get("content"))
		if answer.Get("isError").Bool() || answer.Get("Err").Exists() {
			res.outcome = evidence.Failed
		}
	}
	step.ID = strings.Clone(id)
	if started := r.get("started_at_ms").Int(); started > 0 {
		step.Time = evidence.UnixMillisOf(r.time()) - evidence.UnixMillis(r.get("completed_at_ms").Int()-started)
	}
	if direct := r.running.Take(id); direct != nil {
		step.Time = direct.Time
	} else {
		r.running.TakeFunc(func(c *runningCall) bool { return c.Tool == scriptTool })
	}
	r.finish(step, res)
}

// flushSteps gives out the calls that have no result yet. A script's may still come as items.
func (r *rollout) flushSteps() {
	r.running = slices.DeleteFunc(r.running, func(c *runningCall) bool { return c.Tool == scriptTool })
	r.running.Flush(r.Visit)
	if r.Current.Response.AwaitsUsage {
		r.visitResponse(evidence.Tokens{})
	}
}
