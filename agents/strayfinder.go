package agents

import (
	"example.com/st/agents/discover"
	"example.com/st/evidence"
)

// StrayFinder is an agent that can have skills on disk, outside its folders, that it was meant to load.
type StrayFinder interface {
	// FindStrays returns them, each with the obstacle that keeps it out.
	FindStrays(search *discover.Search) []evidence.Skill
}
