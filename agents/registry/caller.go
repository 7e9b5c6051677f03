package registry

import "cmp"

// Caller tells from a command's environment who runs it: a session or thread, else
// the name of an agent that does not say which, or nobody.
func Caller(getenv func(string) string) string {
	switch thread := cmp.Or(getenv("CODEX_THREAD_ID"), getenv("CLAUDE_CODE_SESSION_ID")); {
	case thread != "":
		return thread
	case getenv("GEMINI_CLI") != "":
		return "gemini"
	case getenv("OPENCLAW_SHELL") != "":
		return "openclaw"
	}
	return ""
}
