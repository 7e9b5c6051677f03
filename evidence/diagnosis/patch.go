package diagnosis

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// Patch is mechanical fixes as a unified diff.
type Patch struct {
	// Text is empty if nothing can be fixed that way.
	Text string `json:"text"`
	// Dir is the folder that its paths start from, and Apply the command that takes it on stdin.
	Dir   string `json:"dir"`
	Apply string `json:"apply"`
}

// editable reports whether a skill's file is the user's own. An update would undo an edit to any other.
func editable(skill *evidence.Skill) bool {
	return skill.Source != evidence.SourcePlugin && skill.Source != evidence.SourceBundled && skill.Source != evidence.SourceAdmin
}

// patch joins the edits of the findings, file by file.
func (c *Case) patch(findings []Finding) Patch {
	byFile := map[string][]*Finding{}
	// Neither patch nor git follows a link or a path that leaves its folder.
	dir := c.Survey.Dir
	for i := range findings {
		if f := &findings[i]; f.Mechanical() {
			file := f.document.RealPath
			byFile[file] = append(byFile[file], f)
			for !evidence.Within(file, dir) && dir != "/" {
				dir = filepath.Dir(dir)
			}
		}
	}
	patch := Patch{Dir: dir, Apply: "patch -p1"}
	if dir != c.Survey.Dir {
		patch.Apply += " -d " + wording.ShellQuote(dir)
	}
	var text strings.Builder
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var edits []skilldoc.LineEdit
		for _, f := range byFile[file] {
			edits = append(edits, f.edits...)
		}
		raw := byFile[file][0].document.Raw
		text.WriteString(Diff(strings.TrimPrefix(file[len(dir):], "/"), raw, applyEdits(raw, edits)))
	}
	patch.Text = text.String()
	return patch
}

// Diff is the change to one file, whose path is relative, in the form that patch -p1 and git apply take.
func Diff(path, before, after string) string {
	label := func(side string) string {
		if name := side + path; wording.ShellQuote(name) != name {
			return quoteC(name)
		}
		return side + path
	}
	return udiff.Unified(label("a/"), label("b/"), before, after)
}

// quoteC quotes a path as git does, with octal escapes for all but printable ASCII.
func quoteC(path string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			octal := strconv.FormatInt(int64(b)+0o1000, 8)
			quoted = append(append(quoted, '\\'), octal[1:]...)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}

// applyEdits keeps the file's line ends. Of edits that overlap, the first is made; the next patch has the rest.
func applyEdits(raw string, edits []skilldoc.LineEdit) string {
	lines := slices.Collect(strings.Lines(raw))
	end := "\n"
	if strings.HasSuffix(lines[0], "\r\n") {
		end = "\r\n"
	}
	slices.SortStableFunc(edits, func(a, b skilldoc.LineEdit) int { return cmp.Or(a.Line-b.Line, a.Count-b.Count) })
	edits = slices.CompactFunc(edits, func(a, b skilldoc.LineEdit) bool { return a.Line == b.Line && a.Count == b.Count })
	var edited strings.Builder
	done := 0
	for _, edit := range edits {
		if edit.Line <= done {
			continue
		}
		edited.WriteString(strings.Join(lines[done:edit.Line-1], ""))
		for _, line := range edit.Lines {
			edited.WriteString(line + end)
		}
		done = edit.Line - 1 + edit.Count
	}
	return edited.String() + strings.Join(lines[done:], "")
}
