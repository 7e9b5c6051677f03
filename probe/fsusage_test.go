package probe

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func TestFSUsageLines(t *testing.T) {
	dir := t.TempDir()
	skill := filepath.Join(dir, "skills", "Release Notes")
	main := filepath.Join(skill, "SKILL.md")
	if err := os.MkdirAll(skill, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(main, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	files := newFSUsageParser(newTree(func(string) bool { return false }, nil), &Watch{Dir: dir, Roots: []string{filepath.Dir(skill)}})
	now := time.Date(2027, 3, 2, 9, 15, 3, 0, time.UTC)
	for _, test := range []struct {
		line   string
		kind   runs.EventKind
		shared bool
	}{
		{line: "open              F=21       (R__________X)  " + main + "      0.000043   codex.7731902", kind: runs.EventRead},
		{line: "open_nocancel     F=3        (R___________)  " + strings.ToLower(main) + "  0.000029 W Code Helper (Plu.88", kind: runs.EventRead},
		{line: "openat            F=9        (R___________)  [-2]//System/Volumes/Data" + main + "  0.000011   node.5", kind: runs.EventRead},
		{line: "open              F=4        " + main + "  0.000011   python3.13.5", kind: runs.EventRead},
		{line: "open              F=3        (R___________)  skills/Release Notes/SKILL.md  0.000029   cat.6", kind: runs.EventRead, shared: true},
		{line: "open_nocancel     F=5        (R_____N____X)  " + skill + "  0.000029   node.6", kind: runs.EventFolder},
		{line: "open              F=4        (R___________)  " + main + "  0.000018   git.7"},
		{line: "open              F=4        (_WC_T_______)  " + main + "  0.000018   vim.7"},
		{line: "open                   [  2] (R___________)  " + main + "  0.000018   cat.7"},
		{line: "open              F=4        (R___________)  " + main + ".orig  0.000018   cat.7"},
		{line: "stat64                                       " + main + "  0.000006   open.8"},
	} {
		event, ok := files.read("09:15:02.500000  "+test.line, now)
		if ok != (test.kind != "") || ok && (event.Kind != test.kind || event.Shared != test.shared || !evidence.Within(event.File, skill) || now.Sub(event.Time) != 500*time.Millisecond) {
			t.Errorf("%s\ngave %+v, %v", test.line, event, ok)
		}
	}
}

func FuzzParseOpening(f *testing.F) {
	f.Add("09:15:02.500000  open  F=21  (R__________X)  /a b/c  0.000043   codex.7731902")
	f.Fuzz(func(t *testing.T, line string) {
		if open, ok := parseFileOpen(line); ok && (open.path == "" || !strings.Contains(line, open.path)) {
			t.Errorf("%q has the path %q", line, open.path)
		}
	})
}
