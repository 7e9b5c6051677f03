package logfile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFindFiles(t *testing.T) {
	dir, written := t.TempDir(), time.Unix(5, 7000)
	in := func(name string) string { return filepath.Join(dir, name) }
	var err error
	for _, name := range []string{"root/a.jsonl", "root/a.txt", "root/folder.jsonl/b.jsonl", "root/skipped/c.jsonl", "outside/d.jsonl"} {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(in(name)), 0o700), os.WriteFile(in(name), []byte("{}\n"), 0o600), os.Chtimes(in(name), written, written))
	}
	for link, target := range map[string]string{"linked": "outside", "twice": "outside", "loop": "root", "link.jsonl": "outside/d.jsonl", "dangling.jsonl": "gone"} {
		err = errors.Join(err, os.Symlink(in(target), in("root/"+link)))
	}
	if err := errors.Join(err, syscall.Mkfifo(in("root/pipe.jsonl"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for root, names := range map[string][]string{"root": {"a.jsonl", "link.jsonl", "folder.jsonl/b.jsonl", "linked/d.jsonl"}, "gone": nil, "root/a.txt": nil} {
		var want []Source
		for _, name := range names {
			want = append(want, Source{in("root/" + name), 3, written.UnixNano()})
		}
		got, problems := FindFiles(in(root), func(name string) bool { return strings.HasSuffix(name, ".jsonl") }, func(name string) bool { return name == "skipped" })
		if !slices.Equal(got, want) || len(problems) > 0 {
			t.Errorf("%s: got %v with problems %v, want %v", root, got, problems, want)
		}
	}
}
