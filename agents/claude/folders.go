package claude

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/reach"
)

const commandsFolder = "/.claude/commands"

var memoryFolder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/projects/(-[-0-9A-Za-z]+)/memory/`) })

func (t *transcript) addRoot(dir string) {
	dir = slashed(dir)
	if path.IsAbs(dir) && !slices.Contains(t.Log.Roots, dir) {
		t.Log.Roots = append(t.Log.Roots, dir)
	}
}

// environment handles the client's account of the folders that a session works in.
func (t *transcript) environment(snapshot jsonl.Node) {
	for dir := range snapshot.Get("additionalWorkingDirectories").Items {
		t.addRoot(dir.Str() + commandsFolder)
	}
	t.WorktreeGone = (t.Log.Project == "" || t.Log.Unplaced) && snapshot.Bool("isWorktree") && !disk.IsDir(t.Log.Dir)
}

// findMainWorktree finds the project of a worktree that is gone. The only trace is in the
// system prompt: worktrees share a memory folder, which is named after the main one.
func (t *transcript) findMainWorktree(prompt jsonl.Node) {
	if !t.WorktreeGone {
		return
	}
	t.WorktreeGone = false
	for part := range prompt.Items {
		if match := memoryFolder().FindStringSubmatch(part.Str()); match != nil {
			t.Log.Project = checkoutNamed("/", match[1])
			t.Log.InGit, t.Log.Unplaced = t.Log.Project != "", false
			return
		}
	}
}

// checkoutNamed returns the git checkout below dir whose folder under projects has the name, if there is one.
func checkoutNamed(dir, name string) string {
	entries, _ := reach.ReadDir(dir) // a file, or a folder that cannot be listed, holds none
	for _, entry := range entries {
		next := filepath.Join(dir, entry.Name())
		if flat := projectFolder(next); flat == name && disk.Exists(filepath.Join(next, ".git")) {
			return next
		} else if strings.HasPrefix(name, flat+"-") {
			if found := checkoutNamed(next, name); found != "" {
				return found
			}
		}
	}
	return ""
}
