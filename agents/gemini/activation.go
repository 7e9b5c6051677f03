package gemini

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/reach"
)

const (
	// maxTreeItems is how many files and folders of a skill a fire names.
	maxTreeItems = 200
	// maxOutput is the size in bytes at which the CLI cuts what a tool returns.
	maxOutput = 64 << 10
)

// activation is what a fire of the skill in dir returns.
func activation(name, body, dir string) string {
	root, _ := readTree(dir)
	var tree strings.Builder
	root.write(&tree, "")
	summary := "Showing up to 200 items (files + folders)."
	if strings.Contains(tree.String(), "...\n") {
		summary += " Folders or files indicated with ... contain more items not shown, were ignored, or the display limit (200 items) was reached."
	}
	text := `<activated_skill name="` + name + "\">\n  <instructions>\n    " + strings.TrimSpace(body) +
		"\n  </instructions>\n\n  <available_resources>\n    " + summary + "\n\n" + dir + "/\n" + tree.String() + "  </available_resources>\n</activated_skill>"
	return text[:min(len(text), maxOutput)]
}

// LoadFolders implements discover.FolderLoader.
func (*Agent) LoadFolders(path string) []string {
	_, folders := readTree(filepath.Dir(path))
	return folders
}

// treeLine is a line of the tree of a skill's files. Dir is set for a folder whose content is shown below it.
type treeLine struct {
	text, dir string
	below     []*treeLine
}

// readTree lists a folder level by level, the files of each folder first, until it has maxTreeItems.
// Links are left out. It also returns the folders that it read.
func readTree(dir string) (root *treeLine, folders []string) {
	root, items := &treeLine{dir: dir}, 0
	for queue := []*treeLine{root}; len(queue) > 0 && items < maxTreeItems; queue = queue[1:] {
		folder := queue[0]
		folders = append(folders, folder.dir)
		entries, _ := reach.ReadDir(folder.dir) // the CLI shows a folder that it cannot read as empty
		// This is close to the CLI's order, which only decides the names that fall beyond the limit.
		slices.SortStableFunc(entries, func(a, b fs.DirEntry) int {
			return strings.Compare(strings.ToLower(a.Name()), strings.ToLower(b.Name()))
		})
		for _, kind := range []fs.FileMode{0, fs.ModeDir} {
			for _, entry := range entries {
				if entry.Type() != kind {
					continue
				}
				line := &treeLine{text: entry.Name()}
				folder.below = append(folder.below, line)
				if items++; items > maxTreeItems {
					line.text = "..."
					break
				}
				switch {
				case kind != fs.ModeDir:
				case slices.Contains([]string{"node_modules", ".git", "dist", "__pycache__"}, line.text):
					line.text += "/..."
				default:
					line.text, line.dir, queue = line.text+"/", filepath.Join(folder.dir, line.text), append(queue, line)
				}
			}
		}
	}
	return root, folders
}

func (t *treeLine) write(to *strings.Builder, indent string) {
	for i, line := range t.below {
		branch, further := "├───", "│   "
		if i == len(t.below)-1 {
			branch, further = "└───", "    "
		}
		to.WriteString(indent + branch + line.text + "\n")
		line.write(to, indent+further)
	}
}
