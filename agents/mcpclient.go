package agents

// StrictMCPClient is an agent that reports an MCP server with no tool, prompt or resource as broken.
type StrictMCPClient interface {
	// MCPClientName is the name that it gives in the handshake.
	MCPClientName() string
}

// RejectsEmptyServer reports whether the MCP client of that name is a StrictMCPClient.
func RejectsEmptyServer(all []Agent, client string) bool {
	for _, agent := range all {
		if strict, ok := agent.(StrictMCPClient); ok && strict.MCPClientName() == client {
			return true
		}
	}
	return false
}
