// Package hooks has the hook formats that several agents share: the entry in their settings, the
// input and the answer.
package hooks

import (
	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/jsonl"
)

// Fields are the top-level fields of what an agent gave a hook.
type Fields map[string]gjson.Result

// Parse reads, in one pass, input in the form that Claude Code and Codex share.
// The hook's kind is HookOther, as what an event means is the agent's own.
func Parse(input string) (agents.Hook, Fields) {
	fields := Fields{}
	for key, value := range gjson.Parse(input).ForEach {
		fields[key.Str] = value
	}
	return agents.Hook{
		Kind: agents.HookOther, Event: fields["hook_event_name"].Str, Session: fields["session_id"].Str, Thread: fields["agent_id"].Str,
		Log: fields["transcript_path"].Str, Dir: fields["cwd"].Str, Model: fields["model"].Str,
	}, fields
}

// Answer is a hook's reply in that form.
type Answer struct {
	Event    string `json:"hookEventName"`
	Context  string `json:"additionalContext,omitempty"`
	Decision string `json:"permissionDecision,omitempty"`
}

// String is what the hook prints.
func (a Answer) String() string {
	return jsonl.Encode(map[string]Answer{"hookSpecificOutput": a})
}
