package agents

import (
	"cmp"
	"path/filepath"
	"strings"

	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/workdir"
)

// Instructed is an agent that takes instructions from files other than skills. Any of them may call for a skill.
type Instructed interface {
	// InstructionSources says where those would be, for the user and in the search's places. It may be slow.
	InstructionSources(search *discover.Search) []InstructionSource
}

// InstructionSource is where the user, one project or one plugin keeps instructions. No file need exist.
type InstructionSource struct {
	Project, Plugin string
	// Subfolder is where Dir lies in its checkout, if that is below the top.
	Subfolder string
	// Dir is what a relative path in a hook's command starts from.
	Dir string
	// Files are standing instructions, and Subagents the definitions of those. Each is a file or a folder of them.
	Files, Subagents []string
	// Hooks are settings in JSON, with their hooks under that key.
	Hooks layers.Stack
}

// ProjectSources makes a source for each folder from the search's places up to the top of their checkouts, and for each
// other folder of those that has an entry of one of the names. Home is the user's.
func ProjectSources(search *discover.Search, home string, names []string, in func(dir string) InstructionSource) (sources []InstructionSource) {
	// A checkout is searched once, however many of its folders had a session.
	var checkouts []workdir.Place
	seen := map[string]bool{}
	add := func(place workdir.Place, dirs []string) {
		for _, dir := range dirs {
			if !seen[dir] {
				source := in(dir)
				source.Project, source.Dir, seen[dir] = place.Project, dir, true
				if below, ok := strings.CutPrefix(dir, cmp.Or(place.Worktree, place.Dir)+"/"); ok {
					source.Subfolder = below
				}
				sources = append(sources, source)
			}
		}
	}
	for _, place := range search.Places {
		if !seen[cmp.Or(place.Worktree, place.Dir)] {
			checkouts = append(checkouts, place)
		}
		add(place, append(place.Ancestors(), place.Project))
	}
	for i, dirs := range workdir.FoldersWith(checkouts, home, names...) {
		add(checkouts[i], dirs)
	}
	return sources
}

// Paths joins each name to a folder.
func Paths(dir string, names ...string) (paths []string) {
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// HookFiles reads settings that may have hooks. One that cannot be read or parsed has none.
func HookFiles(format edit.Format, paths ...string) (stack layers.Stack) {
	for _, path := range paths {
		if text, _ := disk.ReadFile(path); strings.Contains(text, "hooks") {
			text, _ = format.Standard(text)
			stack = append(stack, &layers.Layer{Path: path, Text: text})
		}
	}
	return stack
}
