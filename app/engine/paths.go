package engine

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/st/agents/reach"
)

// Reachable reports whether a path lies outside any mount that does not answer.
func Reachable(path string) bool { return reach.Check(path) == nil }

// AbsRealPath is the absolute path of a folder or a file, with symbolic links resolved and folders spelled as on disk.
func AbsRealPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return reach.EvalSymlinks(abs)
}

// realPath resolves the symbolic links in an absolute path. It is empty for any other, and for one that leads nowhere.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	target, _ := reach.EvalSymlinks(path)
	return target
}

func looksLikePath(name string) bool { return strings.Contains(name, "/") || name == "." }

// skillPath makes a skill's name absolute and real if it is a path.
func skillPath(name string) string {
	if path, err := AbsRealPath(name); err == nil && looksLikePath(name) {
		return path
	}
	return name
}

// stablePath is the path by which agents are to start this st. A link on PATH outlives
// an upgrade, where the file that it leads to may not.
func stablePath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("st cannot find its own program: %w", err)
	}
	if path, err := exec.LookPath(filepath.Base(os.Args[0])); err == nil && sameFile(path, self) {
		return filepath.Abs(path)
	}
	return self, nil
}

func sameFile(a, b string) bool {
	x, errX := reach.Stat(a)
	y, errY := reach.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
