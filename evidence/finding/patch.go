package finding

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	// Files has the same fixes, file by file.
	Files []FileFix `json:"-"`
}

// FileFix is the text of a skill's file before and after its mechanical fixes. Path has no links in it.
type FileFix struct{ Path, Before, After string }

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
		raw, path := byFile[file][0].Document.Raw, strings.TrimPrefix(file[len(dir):], "/")
		fixed := skilldoc.ApplyEdits(raw, edits)
		patch.Files = append(patch.Files, FileFix{file, raw, fixed})
		text.WriteString(udiff.Unified(label("a/"+path), label("b/"+path), raw, fixed))
	}
	patch.Text = text.String()
	return patch
}

// label writes a path for the header of a diff. Apple's patch reads no quotes, and like GNU patch and git
// takes all up to a tab for the name. So only a path that is unsafe to print is quoted, as git does it.
func label(path string) string {
	if wording.ShellQuote(path) == path {
		return path
	}
	if utf8.ValidString(path) && !strings.ContainsFunc(path, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
		return path + "\t"
	}
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(quoted) + `"`
}
