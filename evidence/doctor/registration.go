package doctor

// Registration says how st's MCP server and hook are entered in an agent's settings.
type Registration struct {
	// Server and Hook are the paths of the st that each starts, or empty if it is not registered.
	Server, Hook string
	// Tools is set if the hook runs on every tool call.
	Tools bool
	// Files are those that were looked in.
	Files []string
	// Blockers say why the agent would not run what is registered.
	Blockers []Blocker
}

// Blocker is something that keeps a registration from working.
type Blocker struct {
	// Evidence and Fix are whole sentences.
	Evidence, Fix string
	// Local is set if it holds only for some sessions, such as those in the current folder.
	Local bool
	// Imposed is set if an administrator's policy is the cause, so that the user cannot lift it.
	Imposed bool
}
