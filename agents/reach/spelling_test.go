package reach

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSpelledAmong(t *testing.T) {
	names := []string{"Both", "Code", "both", "cafe\u0301"}
	for name, want := range map[string]string{"code": "Code", "both": "both", "Both": "Both", "CAF\u00c9": "cafe\u0301", "new": "new"} {
		if got := spelledAmong(names, name); got != want {
			t.Errorf("%+q is spelled %+q, want %+q", name, got, want)
		}
	}
}

func TestEvalSymlinksKeepsFoldersThatDifferInCase(t *testing.T) {
	top, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"codE", "code"} {
		if err := os.Mkdir(filepath.Join(top, name), 0o700); err != nil {
			t.Skip("this disk ignores case")
		}
	}
	for _, path := range []string{top + "/codE", top + "/code", "/"} {
		if got, err := EvalSymlinks(path); got != path {
			t.Errorf("%s is %s (%v)", path, got, err)
		}
	}
}
