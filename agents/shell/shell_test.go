package shell

import (
	"fmt"
	"strings"
	"testing"
)

func TestReads(t *testing.T) {
	for line, want := range map[string]string{
		`cat a b`:                              "/p/a /p/b",
		`sed -n '1,20p' ~/s/SKILL.md`:          "/h/s/SKILL.md",
		`cd sub && head -n 5 "$HOME/x" y`:      "/h/x /p/sub/y",
		`(cd sub; cat a); cat b`:               "/p/sub/a /p/b",
		`nl -ba a | sed -n 1,9p`:               "/p/a",
		`for s in x y; do cat $s/F; done`:      "/p/x/F /p/y/F",
		`D=s; cat "$D"/{a,b}`:                  "/p/s/a /p/s/b",
		`bash -lc 'cat "my file"'`:             "/p/my file",
		`python3 -u scripts/run.py in.txt`:     "/p/scripts/run.py",
		`cat < a`:                              "/p/a",
		`cat a | wc -l`:                        "",
		`cat a > b`:                            "",
		`cat >> a <<EOF` + "\ncat b\nEOF":      "",
		`sed -i.bak s/x/y/ a`:                  "",
		`rg cat a; ls a; echo cat a`:           "",
		`cat $UNSET/a "$(pwd)/b"; cat 'broken`: "",
	} {
		var got []string
		for _, read := range Parse(line, "/p", "/h").Reads {
			got = append(got, read.Path)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: reads %q, want %q", line, got, want)
		}
	}
}

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`git -C x commit -m 'secret text'`:       "git commit//true",
		`CI=1 timeout 5 go test ./... | tail -3`: "go test/test/false tail//true",
		`go vet . && npm run build:web`:          "go vet/lint/true npm run build:web/build/true",
		`python -m pytest || echo no`:            "pytest/test/false echo//false",
		`npx tsc --noEmit; test -f a`:            "tsc/typecheck/false test//true",
		`gh pr create --title x`:                 "gh pr create//true",
		`mytool hunter2`:                         "mytool//true",
		`make sk-Live123`:                        "make/build/true",
	} {
		var got []string
		for _, c := range Parse(line, "/p", "/h").Commands {
			got = append(got, fmt.Sprintf("%s/%s/%t", c.Name, c.Check, c.Decides))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: runs %q, want %q", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`for s in {1..9}; do cd "$s" && sh -c 'cat ${a:-b} < c' | head; done`)
	f.Add(`env -i sudo timeout 1 python -m x`)
	f.Fuzz(func(t *testing.T, line string) {
		for _, read := range Parse(line, "/p", "/h").Reads {
			if !strings.HasPrefix(read.Path, "/") {
				t.Errorf("%q is not absolute", read.Path)
			}
		}
	})
}
