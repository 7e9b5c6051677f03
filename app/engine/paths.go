package engine

import (
	"path/filepath"

	"example.com/st/agents/reach"
)

func Reachable(path string) bool { return reach.Check(path) == nil }

// RealDir is the absolute path of a folder, with symbolic links resolved.
func RealDir(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return reach.EvalSymlinks(abs)
}

// RealPath resolves the symbolic links in an absolute path. It is empty for any other, and for one that leads nowhere.
func RealPath(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	target, _ := reach.EvalSymlinks(path)
	return target
}

// ResolveExisting resolves the links in as much of a path as still exists, as sessions' folders have theirs resolved.
func ResolveExisting(path string) string {
	if resolved := RealPath(path); resolved != "" || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(ResolveExisting(filepath.Dir(path)), filepath.Base(path))
}
