package app

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
)

func looksLikePath(name string) bool { return strings.Contains(name, "/") || name == "." }

// skillPath makes a skill's name absolute if it is a path.
func skillPath(name string) string {
	if path, err := filepath.Abs(name); err == nil && looksLikePath(name) && disk.Exists(path) {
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
