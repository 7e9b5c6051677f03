package codex

import "strings"

// checkCall notes a call that may read a skill and has no name, is a shell's with no command, or is a command of an unknown tool.
func (r *rollout) checkCall() {
	if !upperNeedle.In(r.payload) {
		return
	}
	var changed bool
	switch tool := r.toolName(); {
	case tool == scriptTool:
		changed = !r.tree().Get("input").Exists()
	case !strings.HasPrefix(tool, mcpPrefix):
		changed = tool == "" || isShellTool(tool) == (r.commands(tool)[0].text == "")
	}
	if changed {
		r.Unrecognized(r.text)
	}
}

// checkOutput notes an output that may be that of a skill's read, and cannot be matched or read.
func (r *rollout) checkOutput() {
	if len(r.Current.Calls) > 0 && r.subkind != "tool_search_output" && (r.tree().Str("call_id") == "" || !r.tree().Get("output").Exists()) {
		r.MissCall()
	}
}
