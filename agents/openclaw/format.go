package openclaw

import (
	"path"
	"slices"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// hasKnownContent reports whether a message's content is text, or blocks that are all of known types.
func hasKnownContent(m jsonl.Node) bool {
	for block := range m.Get("content").Items {
		if !slices.Contains([]string{"text", "thinking", "image", "toolCall"}, block.Str("type")) {
			return false
		}
	}
	return m.Get("content").IsText()
}

// callChanged reports whether a call may read a skill, in a form that st does not know.
func (t *transcript) callChanged(block jsonl.Node) bool {
	name, arguments := block.Str("name"), block.Get("arguments")
	if name == "" || !arguments.Exists() {
		return true
	}
	return name == readTool && path.Base(t.fileOf(arguments)) != evidence.SkillFile && strings.Contains(arguments.JSON(), "/"+evidence.SkillFile+`"`)
}
