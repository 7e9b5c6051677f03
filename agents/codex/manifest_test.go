package codex

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/agents/disk"
)

func TestReadManifest(t *testing.T) {
	const codex, claude, cursor, top = ".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json", "plugin.json"
	const portable = `{"$schema": "` + portableSchema + `", `
	for _, test := range []struct {
		files              map[string]string
		name, roots, fault string
	}{
		{files: map[string]string{cursor: `{"name": "a"}`}, name: "a"},
		{files: map[string]string{cursor: `{"name": "a"}`, claude: `{"name": "b", "version": null}`}, name: "b"},
		{files: map[string]string{claude: `{"name": "a", "skills": ["./z", "x", "./", "./../y", "./b/"]}`}, name: "a", roots: "b z"},
		{files: map[string]string{claude: `{"skills": ["./z", 5]}`}, name: "kit"},
		{files: map[string]string{top: portable + `"name": "a", "skills": "./z"}`, codex: `{"name": "b"}`}, name: "a"},
		{files: map[string]string{top: `{"name": "a"}`}, fault: "no plugin.json"},
		{files: map[string]string{top: portable + `"name": "My_Kit"}`}, name: "My_Kit", fault: "lower-case"},
		{files: map[string]string{top: portable + `"name": "a", "author": "Ann"}`}, name: "a", fault: "author"},
		{files: map[string]string{codex: `{"name": "a",}`, claude: `{"name": "b"}`}, fault: "not valid JSON"},
		{files: map[string]string{codex: "\uFEFF{}"}, fault: "not valid JSON"},
		{files: map[string]string{codex: `{"name": "a", "keywords": "b"}`}, name: "a", fault: "keywords"},
	} {
		dir := filepath.Join(t.TempDir(), "kit")
		if err := disk.WriteFiles(dir, test.files); err != nil {
			t.Fatal(err)
		}
		m := readManifest(dir)
		roots := strings.ReplaceAll(strings.Join(m.roots, " "), dir+"/", "")
		if m.name != test.name || roots != test.roots || (m.fault == "") != (test.fault == "") || !strings.Contains(m.fault, test.fault) {
			t.Errorf("%v: got %+v", test.files, m)
		}
	}
}
