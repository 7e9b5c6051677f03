package agents

import "os"

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Exists reports whether path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
