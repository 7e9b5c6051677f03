package gemini

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/agents/disk"
)

func TestActivationNamesTheFiles(t *testing.T) {
	many := map[string]string{"z/unread": ""}
	for i := range 250 {
		many[fmt.Sprintf("%03d", i)] = ""
	}
	for _, test := range []struct {
		files   map[string]string
		tail    string
		folders int
	}{
		{map[string]string{"SKILL.md": "", "a/b/c": "", "a/d": "", "z": ""}, "/\n├───SKILL.md\n├───z\n└───a/\n    ├───d\n    └───b/\n        └───c\n", 3},
		{map[string]string{"dist/a": "", "b/c": ""}, "/\n├───b/\n│   └───c\n└───dist/...\n", 2},
		{many, "├───199\n├───...\n└───...\n", 1},
	} {
		dir := t.TempDir()
		if err := disk.WriteFiles(dir, test.files); err != nil {
			t.Fatal(err)
		}
		got, folders := activation("a", "Body.", dir), (*Agent)(nil).LoadFolders(dir+"/SKILL.md")
		if !strings.Contains(got, test.tail+"  </available_resources>") || len(folders) != test.folders {
			t.Errorf("want the end %q, and got %q from %q", test.tail, got, folders)
		}
	}
}

func TestActivationIsCut(t *testing.T) {
	if got := len(activation("a", strings.Repeat("Go on. ", 12_000), t.TempDir())); got != 65536 {
		t.Errorf("%d bytes", got)
	}
}
