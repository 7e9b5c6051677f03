package opencode

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/st/agents/linediff"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// call reads one call that a response made.
func (t *transcript) call(m *message, by evidence.MessageID, c call) {
	t.span.Tool(t.Log, by, strings.Clone(c.tool))
	outcome := c.outcome()
	if c.changed() {
		t.MissCall()
	} else if c.tool == skillTool && outcome != evidence.Unknown {
		if use := c.use(); use.Kind == evidence.Fire {
			t.span.Load(t.Log, use, by)
		} else if use.Name != "" {
			t.Log.Uses = append(t.Log.Uses, use)
		}
	}
	if outcome == evidence.Aborted {
		t.span.SetOutcome(t.Log, outcome) // a refusal at the prompt ends the turn
	}
	if t.Visit == nil && !mayHoldFact(c.input.JSON()) {
		return
	}
	step := c.step(cmp.Or(m.dir, t.Log.Dir), t.home)
	if outcome == evidence.Success {
		t.Touch(step, timeOf(c.start))
	}
	// A call has no time, and so no lasting id, until it runs.
	if t.Visit != nil && c.start > 0 {
		t.Visit(step)
	}
}

// changed reports whether a call may load a skill, in a form that st does not know.
func (c *call) changed() bool {
	if c.tool != skillTool {
		return c.tool == "" || strings.EqualFold(c.tool, skillTool)
	}
	return !slices.Contains([]string{"pending", "running", "completed", "error"}, c.status) || c.status == "completed" && c.use().Name == ""
}

// use is the fire or the failed call that a finished call of the skill tool stands for.
func (c *call) use() evidence.Use {
	use := evidence.Use{
		ID: c.key(), Kind: evidence.FailedCall, By: evidence.ByModel, Time: timeOf(c.start), Name: cmp.Or(c.result.Keep("name"), c.input.Keep("name")),
	}
	switch outcome := c.outcome(); {
	case outcome == evidence.Success:
		use.Kind, use.BodyTokens = evidence.Fire, tokens(c.output())
		if dir := cmp.Or(c.result.Str("dir"), c.result.Str("directory")); path.IsAbs(dir) && dir != "/builtin" {
			use.Path = path.Join(dir, evidence.SkillFile)
		}
	case outcome == evidence.Aborted:
		use.Refusal = evidence.RefusedByUser
	case c.says("specified a rule which prevents", "PermissionDeniedError"):
		use.Refusal = evidence.RefusedByRule
	case c.says("not found. Available skills"):
		use.Refusal = evidence.RefusedUnknown
	default:
		use.Refusal = evidence.RefusedOther
	}
	return use
}

// step describes a call that was made in dir.
func (c *call) step(dir, home string) evidence.Step {
	step := evidence.ToolStep(strings.Clone(c.tool), dir)
	step.ID, step.Outcome, step.Output = c.key(), c.outcome(), strings.Clone(c.output())
	step.Time, step.End = evidence.UnixMillisOf(timeOf(c.start)), evidence.UnixMillisOf(timeOf(c.end))
	abs := func(file string) string { return strings.Clone(shell.Abs(file, dir, home)) }
	file := cmp.Or(c.input.Str("filePath"), c.input.Str("path"))
	switch c.tool {
	case "read":
		step.Action, step.Reads = evidence.ActionRead, []string{abs(file)}
	case "edit", "write":
		added, removed := linediff.Count(c.input.Str("oldString"), cmp.Or(c.input.Str("newString"), c.input.Str("content")))
		step.Action, step.Edits = evidence.ActionEdit, []evidence.Edit{{Path: abs(file), Added: added, Removed: removed, BeforeUnknown: c.result.Bool("exists")}}
	case "apply_patch":
		step.Action = evidence.ActionEdit
		for f := range c.result.Get("files").Items {
			step.Edits = append(step.Edits, evidence.Edit{
				Path: abs(cmp.Or(f.Str("movePath"), f.Str("filePath"))), Added: int(f.Int("additions")), Removed: int(f.Int("deletions")),
			})
		}
	case "bash":
		if sub := c.input.Str("workdir"); sub != "" {
			step.Dir = abs(sub)
		}
		shell.Describe(&step, c.input.Keep("command"), home)
		// A call whose command fails is still completed. One that timed out or was stopped has null for its status.
		step.ExitCode = c.result.OptionalInt("exit")
		if step.Outcome == evidence.Success && c.result.Get("exit").Exists() && (step.ExitCode == nil || *step.ExitCode != 0) {
			step.Outcome = evidence.Failed
		}
	case "grep", "glob", "list", "webfetch", "websearch", "codesearch":
		step.Action = evidence.ActionSearch
	case skillTool:
		step.Action = evidence.ActionSkill
	case "task":
		step.Action, step.Child, step.ChildLabel = evidence.ActionSpawn, c.result.Keep("sessionId"), secret.Mask(c.input.Keep("subagent_type"))
	case "invalid":
		step.Outcome = evidence.Failed // it stands in for a tool that was withheld, or called wrongly
	case "plan_enter", "plan_exit", "list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource":
	default:
		if server, tool, ok := strings.Cut(step.Tool, "_"); ok {
			step.Action, step.Server, step.Tool, step.Text = evidence.ActionMCP, server, tool, c.input.JSON()
		}
	}
	return step
}
