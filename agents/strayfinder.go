package agents

import (
	"example.com/st/agents/discover"
	"example.com/st/evidence"
)

// Overlooker is an agent that can have skills on disk, outside its folders, that it was meant to load.
type Overlooker interface {
	// Overlooked returns them, each with the obstacle that keeps it out.
	Overlooked(search *discover.Search) []evidence.Skill
}
