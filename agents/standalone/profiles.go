package standalone

// Profiles are those that ProfileRoots takes, besides "auto".
func Profiles() []string { return []string{"agents", "claude-code"} }
