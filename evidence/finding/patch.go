package finding

import (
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

// NewPatch joins the edits of the findings, file by file, for someone who works in the folder here.
func NewPatch(here string, findings []Finding) Patch {
	byFile := map[string][]*Finding{}
	// Neither patch nor git follows a link or a path that leaves its folder.
	dir := here
	for i := range findings {
		if f := &findings[i]; f.Mechanical() {
			file := f.Document.RealPath
			byFile[file] = append(byFile[file], f)
			for !evidence.Within(file, dir) && dir != "/" {
				dir = filepath.Dir(dir)
			}
		}
	}
	patch := Patch{Dir: dir, Apply: "patch -p1"}
	if dir != here {
		patch.Apply += " -d " + wording.ShellQuote(dir)
	}
	var text strings.Builder
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		var edits []skilldoc.LineEdit
		for _, f := range byFile[file] {
			edits = append(edits, f.Edits...)
		}
		raw := byFile[file][0].Document.Raw
		text.WriteString(Diff(strings.TrimPrefix(file[len(dir):], "/"), raw, skilldoc.ApplyEdits(raw, edits)))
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
