package standalone

import (
	"path/filepath"
	"slices"
)

// ProfileRoots are the folders of skills in dirs that an agent st does not know is likely
// to read. The profile is "agents", "claude-code", or "auto" for both.
func ProfileRoots(profile string, dirs []string) (roots []string) {
	folders := []string{".agents", ".claude"}
	switch profile {
	case "agents":
		folders = []string{".agents"}
	case "claude-code":
		folders = []string{".claude"}
	}
	for _, dir := range dirs {
		for _, folder := range folders {
			if root := filepath.Join(dir, folder, "skills"); !slices.Contains(roots, root) {
				roots = append(roots, root)
			}
		}
	}
	return roots
}
