package agents

// Managed is an agent whose administrator can restrict what st adds to a launch.
type Managed interface {
	Agent
	// Restrictions says, a sentence each, what the policy takes from a traced run and from
	// a headless launch in dir. Program is st's path.
	Restrictions(dir, program string) []string
}
