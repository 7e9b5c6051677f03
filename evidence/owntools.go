package evidence

import (
	"slices"
	"strings"
)

// The tools of `st mcp`.
const (
	ContextTool    = "skill_trace_context"
	EventTool      = "skill_log_event"
	ReflectionTool = "skill_trace_reflection"
)

// OwnTool reports whether an agent's name for a tool, such as mcp__st__skill_log_event, is one of st's.
func OwnTool(name string) bool {
	for _, tool := range [...]string{EventTool, ReflectionTool, ContextTool} {
		if server, ok := strings.CutSuffix(name, tool); ok {
			// Some releases of Gemini CLI leave the server out.
			server = strings.TrimRight(server, "_-")
			return server == "" || server == "st" || strings.HasSuffix(server, "_st")
		}
	}
	return false
}

// Own reports whether the step is a call to st's own MCP server, which a plugin may have brought.
func (s *Step) Own() bool { return s.Server == "st" || strings.HasSuffix(s.Server, "_st_st") }

// ownMessages is how many of a use's messages only called st's tools. Readers leave those out, but the first
// release counted them, and of a log that is gone it kept only sums. Each other call and the closing reply are
// taken to have had a message of their own, so that no real work is dropped.
func (u *Use) ownMessages() int {
	own, other := 0, 0
	for _, count := range u.Tools {
		if OwnTool(count.Tool) {
			own += count.Count
		} else {
			other += count.Count
		}
	}
	// A use that ended by loading the next skill has no closing reply.
	if len(u.Messages) == own+other {
		return own
	}
	return max(0, min(own, len(u.Messages)-other-1))
}

// withoutOwnCalls returns the use with st's calls left out. Which messages made them is not on record, so the first ones go.
func (u *Use) withoutOwnCalls() *Use {
	own := func(count ToolCount) bool { return OwnTool(count.Tool) }
	if !slices.ContainsFunc(u.Tools, own) {
		return u
	}
	clean := *u
	clean.Messages, clean.Tools = u.Messages[u.ownMessages():], slices.DeleteFunc(slices.Clone(u.Tools), own)
	return &clean
}
