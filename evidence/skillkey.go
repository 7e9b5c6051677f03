package evidence

import "strings"

// ParseKey returns the agent, name and project that a skill's key stands for.
func ParseKey(key string) Skill {
	agent, rest, _ := strings.Cut(key, "\x00")
	name, rest, _ := strings.Cut(rest, "\x00")
	project, _, _ := strings.Cut(rest, "\x00")
	return Skill{Agent: agent, Name: name, Project: project}
}
