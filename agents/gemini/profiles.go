package gemini

import (
	"path/filepath"
	"strings"

	"example.com/st/agents"
)

// homeVariable names the folder that holds the CLI's own, and not that folder itself.
const homeVariable = "GEMINI_CLI_HOME"

// ProfileOf implements agents.Profiled. Under macOS's sandbox the logs lie in the cache.
func (*Agent) ProfileOf(key string) string {
	if base := agents.HomeAbove(key, ".gemini/tmp"); base != "" {
		return filepath.Join(strings.TrimSuffix(base, "/.cache"), ".gemini")
	}
	return ""
}

// InProfile implements agents.Profiled. It takes the CLI's folder, or the one above it.
func (a *Agent) InProfile(home string) agents.Agent {
	return New(a.env.WithFolder(homeVariable, strings.TrimSuffix(home, "/.gemini")))
}

// ProfileVariable implements agents.Profiled.
func (a *Agent) ProfileVariable() (name, value string) {
	return homeVariable, a.env.Getenv(homeVariable)
}
