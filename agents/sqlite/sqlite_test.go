package sqlite

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

func writer(t *testing.T) (path string, exec func(sql string), closeIt func() error) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "a.db")
	conn, err := sqlite3.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	exec = func(sql string) {
		if err := conn.Exec(sql); err != nil {
			t.Error(err)
		}
	}
	exec("PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE n (v INTEGER, pad TEXT); INSERT INTO n VALUES (1, 'x')")
	return path, exec, conn.Close
}

func folder(t *testing.T, path string) map[string]string {
	t.Helper()
	files := map[string]string{}
	names, _ := filepath.Glob(path + "*")
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(name)] = string(text)
	}
	return files
}

var sum = Query{Table: "n", Columns: []string{"(sum(v))", "(count(*))", "missing"}}

func TestReadsTheLogAndChangesNoFile(t *testing.T) {
	path, exec, closeIt := writer(t)
	reader := &Reader{}
	check := func(state, path string, want int64) {
		t.Helper()
		before := folder(t, path)
		if rows, err := reader.Rows(path, sum); err != nil || rows[0][0].Number != want || rows[0][2] != (Cell{}) {
			t.Errorf("%s: got %v, %v, want %d", state, rows, err, want)
		}
		if !maps.Equal(before, folder(t, path)) {
			t.Errorf("%s: the files changed", state)
		}
	}
	check("live", path, 1)
	exec("INSERT INTO n VALUES (2, 'x')")
	check("written since", path, 3)

	killed := filepath.Join(t.TempDir(), "a.db")
	for _, end := range []string{"", "-wal"} {
		if err := os.WriteFile(killed+end, []byte(folder(t, path)["a.db"+end]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	c, err := connect(killed)
	if err != nil {
		t.Fatal(err)
	}
	before := folder(t, killed)
	if rows, err := c.run(sum); errors.Join(err, c.Close()) != nil || rows[0][0].Number != 3 || !maps.Equal(before, folder(t, killed)) {
		t.Errorf("with a log and no -shm: got %v, %v", rows, err)
	}
	if err := closeIt(); err != nil {
		t.Fatal(err)
	}
	check("at rest", path, 3)
	if _, err := reader.Rows(path+"x", sum); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestNeverSeesHalfATransaction(t *testing.T) {
	path, exec, _ := writer(t)
	exec("DELETE FROM n; PRAGMA wal_autocheckpoint=50")
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := range 400 {
			exec(fmt.Sprintf("BEGIN; INSERT INTO n VALUES (%d, zeroblob(3000)); UPDATE n SET v = v - %[1]d WHERE rowid = 1; COMMIT", i))
		}
	}()
	reader := &Reader{}
	for last := false; !last; {
		select {
		case <-done:
			last = true
		default:
		}
		rows, err := reader.Rows(path, sum)
		if err != nil || rows[0][0].Number != 0 || last && rows[0][1].Number != 400 {
			t.Errorf("got %v, %v", rows, err)
			<-done
			return
		}
	}
}
