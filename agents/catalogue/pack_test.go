package catalogue

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/evidence/sharing"
)

func TestArchivesAreSearched(t *testing.T) {
	pack := func(text string) string {
		var inner, outer strings.Builder
		compressed, archive := gzip.NewWriter(&inner), zip.NewWriter(&outer)
		_, err := io.WriteString(compressed, strings.Repeat(text+"\n", 50))
		file, createErr := archive.Create("a.gz")
		if err := errors.Join(err, compressed.Close(), createErr); err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(file, inner.String()); errors.Join(err, archive.Close()) != nil {
			t.Fatal("the archive cannot be written")
		}
		return outer.String()
	}
	for content, want := range map[string]string{pack("notes"): "", pack("DB_PASSWORD=horse"): "holds a credential", pack("notes")[:40]: "is an archive that cannot be checked"} {
		objections := checkArchive(&sharing.File{Path: "a.zip", Content: content})
		if (len(objections) == 0) != (want == "") || want != "" && !strings.HasPrefix(objections[0].What, want) {
			t.Errorf("got %v, want %q", objections, want)
		}
	}
}

func TestPackLeavesOutWhatGitIgnores(t *testing.T) {
	const (
		rules = `printf 'secrets/\n*.local.*\n'`
		all   = "SKILL.md a.local.json docs/more.md run.sh secrets/pw.txt"
		clean = "SKILL.md docs/more.md run.sh"
	)
	// Each setup runs in the folder p, which holds the skill in $S.
	for _, c := range []struct{ name, setup, want string }{
		{"no rule", `git init -q`, all},
		{"top", `git init -q; ` + rules + ` > .gitignore`, clean},
		{"nested", `git init -q; printf '/skills/a/secrets\na.local.json' > .claude/.gitignore`, clean},
		{"own, with an exception", `git init -q; echo '*.sh' > .gitignore; (` + rules + `; echo '!run.sh') > $S/.gitignore`, ".gitignore " + clean},
		{"info/exclude", `git init -q; ` + rules + ` > .git/info/exclude`, clean},
		{"a repository inside", `git init -q $S/secrets; echo pw.txt > $S/secrets/.git/info/exclude; rm $S/a.local.json`, clean},
		{"worktree", `git init -q ../m; git -C ../m -c user.name=a -c user.email=a@example.com commit -qm a --allow-empty; git -C ../m worktree add -q ../w; mv ../w/.git .; ` +
			rules + ` > ../m/.git/info/exclude`, clean},
		{"global", `git init -q; mkdir -p ~/.config/git; (echo .claude/; ` + rules + `) > ~/.config/git/ignore`, clean},
		{"the repository's excludesFile", `git init -q; git config core.excludesFile mine; ` + rules + ` > mine`, clean},
		{"outside git", `git config --global core.excludesFile '~/mine'; ` + rules + ` > ~/mine`, clean},
		{"whole folder", `git init -q; (echo .claude/; ` + rules + `) > .gitignore`, clean},
		{"everything", `git init -q; (` + rules + `; echo '.claude/**'; echo '*') > .gitignore; echo skills > .claude/.gitignore`, clean},
		{"tracked", `git init -q; echo '*' > .gitignore; git add -f $S/SKILL.md $S/docs $S/run.sh`, clean},
		{"linked", `git init -q; echo secrets/ > .gitignore; git init -q ../o; echo '*.local.*' > ../o/.gitignore; mv $S ../o/b; ln -s ../../../o/b $S`, clean},
		{"linked parent", `git init -q; ` + rules + ` > .gitignore; mv .claude ../c; ln -s ../c .claude`, clean},
	} {
		t.Run(c.name, func(t *testing.T) {
			home := t.TempDir()
			for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": home + "/.config", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": home} {
				t.Setenv(name, value)
			}
			setup := exec.CommandContext(t.Context(), "sh", "-ec", `S=.claude/skills/a; mkdir -p p/$S/docs p/$S/secrets; (cd p/$S; touch .envrc `+all+`); cd p; `+c.setup)
			setup.Dir, setup.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
			if out, err := setup.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			found := filepath.Join(home, "p/.claude/skills/a")
			folder, err := filepath.EvalSymlinks(found)
			if err != nil {
				t.Fatal(err)
			}
			p := &sharing.Publication{Folder: folder}
			draft, err := NewDraft(p, "")
			if err != nil {
				t.Fatal(err)
			}
			defer draft.Close()
			if err := draft.Pack(t.Context(), found, home); err != nil {
				t.Fatal(err)
			}
			var sent []string
			for _, file := range p.Files {
				sent = append(sent, file.Path)
			}
			if got := strings.Join(sent, " "); got != c.want {
				t.Errorf("it would send %s, want %s", got, c.want)
			}
		})
	}
}
