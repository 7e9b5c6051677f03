package snapshot

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/st/evidence/runs"
)

func TestWhatIsKept(t *testing.T) {
	const commit = "; git add -A; git -c user.name=a -c user.email=a@b commit -qm a; "
	for name, c := range map[string]struct {
		script     string
		state      runs.GitState
		text, base string
	}{
		"committed":           {"echo one >RULES.md" + commit, runs.Committed, "one\n", ""},
		"modified":            {"echo one >RULES.md" + commit + "echo two >RULES.md", runs.Modified, "two\n", "one\n"},
		"untracked":           {`printf 'one\r\n' >RULES.md`, runs.Untracked, "one\n", ""},
		"in a folder below":   {"mkdir sub; echo one >sub/RULES.md" + commit, runs.Committed, "one\n", ""},
		"with a credential":   {"echo PGPASSWORD=horse >RULES.md", runs.Untracked, "PGPASSWORD=<secret>\n", ""},
		"a link to a secret":  {"echo one >.env; ln -s .env RULES.md", "", "", ""},
		"no instruction file": {"echo one >README.md" + commit, "", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			top, err := filepath.EvalSymlinks(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			t.Setenv("HOME", top)
			t.Setenv("XDG_CONFIG_HOME", top)
			setup := exec.Command("sh", "-ec", "git init -q; "+c.script)
			setup.Dir, setup.Env = top, []string{"HOME=" + top, "PATH=" + os.Getenv("PATH")}
			if out, err := setup.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			taker := Begin(top, []string{"RULES.md"}, func(path string) (string, error) {
				text, err := os.ReadFile(path)
				return string(text), err
			})
			taker.Read([]string{top}, nil)
			snapshot, contents := taker.Finish()
			file := append(snapshot.Files, runs.InstructionFile{})[0]
			if len(snapshot.Files) > 1 || file.State != c.state || contents[file.Hash] != c.text || contents[file.Base] != c.base {
				t.Errorf("got %+v with %q", snapshot, contents)
			}
		})
	}
}
