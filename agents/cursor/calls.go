package cursor

import (
	"cmp"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// describe says what the call of a step did, as transcripts and hooks name the tools. File is absolute, or empty.
func describe(step *evidence.Step, file, command, home string) {
	switch step.Tool {
	case "Shell":
		shell.Describe(step, command, home)
	case "Read", "ReadFile":
		if step.Action = evidence.ActionRead; file != "" {
			step.Reads = []string{file}
		}
	case "Write", "StrReplace", "Delete":
		if step.Action = evidence.ActionEdit; file != "" {
			step.Edits = []evidence.Edit{{Path: file}}
		}
	case "Grep", "Glob":
		step.Action = evidence.ActionSearch
	case "Task", "Subagent":
		step.Action = evidence.ActionSpawn
	}
}

// call returns the step of a call in a transcript. Its paths may also tell the workspace.
func (t *transcript) call(tool string, input jsonl.Node) evidence.Step {
	file := t.abs(cmp.Or(input.Str("path"), input.Str("file_path")))
	dir := t.abs(cmp.Or(input.Str("working_directory"), input.Str("target_directory")))
	if t.dir == "" {
		t.dir = cmp.Or(workspaceAbove(file, t.slug), workspaceAbove(dir, t.slug))
	}
	step := evidence.ToolStep(tool, cmp.Or(dir, t.dir))
	describe(&step, file, input.Keep("command"), t.home)
	return step
}

// abs returns a path that outlives the line. One from Windows gets slashes, and one spelling of its drive.
func (t *transcript) abs(file string) string {
	switch {
	case file == "":
		return ""
	case len(file) > 2 && file[1] == ':' && (file[2] == '\\' || file[2] == '/'):
		return strings.ToLower(file[:1]) + strings.ReplaceAll(file[1:], `\`, "/")
	}
	return shell.Abs(strings.Clone(file), t.dir, t.home)
}
