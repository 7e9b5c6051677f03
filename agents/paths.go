package agents

import "example.com/st/agents/reach"

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := reach.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether path leads to anything.
func Exists(path string) bool {
	_, err := reach.Stat(path)
	return err == nil
}
