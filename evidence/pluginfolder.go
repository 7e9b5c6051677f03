package evidence

// PluginFolder is a plugin or extension as its author keeps it, and what one agent would take from it.
type PluginFolder struct {
	Agent string
	// Name is empty for a project's own folder of commands.
	Name, Dir string
	// Refused is set if the agent would not load it.
	Refused bool
	// Skills are the files and folders that its skills come from.
	Skills []string
	// Commands has the name of each command, by its file.
	Commands map[string]string
}
