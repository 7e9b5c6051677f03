package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/linediff"
	"example.com/st/evidence"
)

const patchStart = "*** Begin Patch"

// changeEdits counts the lines of the changes that Codex made, which are keyed by file.
func changeEdits(changes gjson.Result) (edits []evidence.Edit) {
	for file, change := range changes.ForEach {
		edit := evidence.Edit{Path: cmp.Or(jsonl.Keep(change.Get("move_path")), jsonl.Keep(file))}
		switch content := change.Get("content").Str; change.Get("type").Str {
		case "add":
			edit.Added, edit.Removed = linediff.Count("", content)
		case "delete":
			edit.Added, edit.Removed = linediff.Count(content, "")
		default:
			// Before the first hunk may stand the file's names, with signs of their own.
			_, hunks, _ := strings.Cut(change.Get("unified_diff").Str, "@@")
			for line := range strings.Lines(hunks) {
				edit.Count(line)
			}
		}
		edits = append(edits, edit)
	}
	return edits
}
