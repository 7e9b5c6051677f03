package openclaw

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/linediff"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// fileAccess is what a call's arguments say of a file, which counting its changes needs.
type fileAccess struct {
	// content is what a write puts in a Markdown file.
	content string
	// partial is set for a read of some lines only.
	partial bool
}

func (t *transcript) startStep(c call, arguments jsonl.Node) {
	if t.Visit == nil {
		return
	}
	if t.written == nil {
		t.written = map[string]string{}
	}
	step, access := evidence.ToolStep(c.Tool, t.Log.Dir), fileAccess{}
	step.ID, step.Time = c.Step, evidence.UnixMillisOf(c.Time)
	switch c.Tool {
	case readTool:
		step.Action, step.Reads = evidence.ActionRead, []string{t.fileOf(arguments)}
		access.partial = arguments.Get("offset").Exists() || arguments.Get("limit").Exists()
	case "write":
		step.Action, step.Edits, access.content = evidence.ActionEdit, []evidence.Edit{{Path: t.fileOf(arguments)}}, arguments.Keep("content")
	case "edit":
		step.Action, step.Edits = evidence.ActionEdit, []evidence.Edit{replacements(t.fileOf(arguments), arguments)}
	case "apply_patch":
		step.Action, step.Edits = evidence.ActionEdit, linediff.PatchEdits(arguments.Keep("input"), t.Log.Dir, t.home)
	case execTool:
		step.Dir = t.dirOf(arguments)
		shell.Describe(&step, arguments.Keep("command"), t.home)
		maps.DeleteFunc(t.written, func(file, _ string) bool { return strings.Contains(step.Text, path.Base(file)) })
	case spawnTool:
		step.Action = evidence.ActionSpawn
	case "ls", "grep", "find", "web_search", "web_fetch", "memory_search":
		step.Action = evidence.ActionSearch
	default:
		if server, tool, ok := strings.Cut(c.Tool, "__"); ok {
			step.Action, step.Server, step.Tool, step.Text = evidence.ActionMCP, server, tool, arguments.JSON()
		}
	}
	t.running.Start(step, access)
}

// replacements counts an edit from its arguments, in any of their spellings.
func replacements(file string, arguments jsonl.Node) evidence.Edit {
	edit := evidence.Edit{Path: file}
	for _, change := range append(slices.Collect(arguments.Get("edits").Items), arguments) {
		added, removed := linediff.Count(cmp.Or(change.Str("oldText"), change.Str("old_string")), cmp.Or(change.Str("newText"), change.Str("new_string")))
		edit.Added, edit.Removed = edit.Added+added, edit.Removed+removed
	}
	return edit
}

func (t *transcript) finishStep(c call, r result) {
	step := t.running.Take(c.Step)
	if step == nil {
		return
	}
	step.End, step.Outcome, step.Output = evidence.UnixMillisOf(t.at), r.outcome, strings.Clone(r.content.Text())
	switch {
	case step.Action == evidence.ActionShell:
		step.ExitCode = r.exitCode
	case r.outcome != evidence.Success:
	case step.Action == evidence.ActionSpawn:
		step.Child = r.details.Keep("childSessionKey")
	case step.Action == evidence.ActionRead && !step.Extra.partial:
		t.remember(step.Reads[0], step.Output)
	case step.Action == evidence.ActionEdit:
		t.countEdits(step, r.details)
	}
	t.Visit(step.Step)
}

func (t *transcript) remember(file, content string) {
	if strings.HasSuffix(file, ".md") {
		t.written[file] = content
	}
}

// countEdits takes OpenClaw's own diff. Early releases give none for a write, and a long one is not kept.
func (t *transcript) countEdits(step *logfile.Call[fileAccess], details jsonl.Node) {
	for i := range step.Edits {
		edit := &step.Edits[i]
		before, known := t.written[edit.Path]
		delete(t.written, edit.Path)
		switch diff := details.Str("diff"); {
		case details.Get("changed").JSON() == "false":
			edit.Added, edit.Removed = 0, 0
		case diff != "" && len(step.Edits) == 1:
			edit.Added, edit.Removed = 0, 0
			for line := range strings.Lines(diff) {
				edit.Count(line)
			}
		case step.Tool == "write":
			edit.Added, edit.Removed = linediff.Count(before, step.Extra.content)
			edit.BeforeUnknown = !known && !details.Bool("created")
		}
		if step.Tool == "write" {
			t.remember(edit.Path, step.Extra.content)
		}
	}
}
