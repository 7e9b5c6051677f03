package registry

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestNothingOutsideAgentsNamesOne(t *testing.T) {
	names, _ := Names()
	named, module := regexp.MustCompile(`(?i)\b(`+strings.Join(names, "|")+`)\b`), os.DirFS("../..")
	// These are no agent's name: a word that the specification bars from a skill's name, a file of instructions, and the TUI's cursor.
	innocent := regexp.MustCompile(`^"claude"$|^"[A-Z]+\.md"$|(the|a|its) cursor`)
	err := fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == "agents" || path == "fixtures" || path == ".git"):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(module, path)
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile(path, -1, len(source)), source, nil, 0)
		for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
			if kind == token.STRING && named.MatchString(text) && (!innocent.MatchString(text) || text == `"claude"` && path != "evidence/patterns/draft.go") {
				t.Errorf("%s names an agent: %s", path, text)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
