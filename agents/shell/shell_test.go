package shell

import (
	"fmt"
	"strings"
	"testing"
)

func TestReads(t *testing.T) {
	for line, want := range map[string]string{
		`cat a b`:                                         "/p/a /p/b",
		`sed -n '1,20p' ~/s/SKILL.md`:                     "/h/s/SKILL.md",
		`cd sub && head -n 5 "$HOME/x" y`:                 "/h/x /p/sub/y",
		`(cd sub; cat a); cat b`:                          "/p/sub/a /p/b",
		`nl -ba a | sed -n 1,9p`:                          "/p/a",
		`for s in x y; do cat $s/F; done`:                 "/p/x/F /p/y/F",
		`D=s; cat "$D"/{a,b}`:                             "/p/s/a /p/s/b",
		`bash -lc 'cat "my file"'`:                        "/p/my file",
		`python3 -u scripts/run.py in.txt`:                "/p/scripts/run.py",
		`bash -eu -o pipefail s.sh a.txt`:                 "/p/s.sh",
		`./run.sh a.txt; . env.sh; "/my tools/x.py"`:      "/p/run.sh /p/env.sh /my tools/x.py",
		`uv run --with a.b s.py; node -r a.js b.js`:       "/p/s.py /p/b.js",
		`head -200 a; tail --lines=+3 b; nl -ba -w3 c`:    "/p/a /p/b /p/c",
		`sed -ne 1p -ne s/a/b.txt/p a`:                    "/p/a",
		`awk -F: '{print}' x=y.z a`:                       "/p/a",
		`bat --odd x.y s/SKILL.md`:                        "/p/s/SKILL.md",
		`perl -pi -e 's/a/b.pl/' c.pl; python3 -m a b.py`: "",
		`python3 - a.py; bash -s b.sh; node -p c.js`:      "",
		`sh -c "cat $UNSET/a"`:                            "",
		`cat < a`:                                         "/p/a",
		`cat a | wc -l`:                                   "",
		`cat a > b`:                                       "",
		`cat >> a <<EOF` + "\ncat b\nEOF":                 "",
		`sed -i.bak s/x/y/ a`:                             "",
		`rg cat a; ls a; echo cat a`:                      "",
		`cat $UNSET/a "$(pwd)/b"; cat 'broken`:            "",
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
		`git -C x commit -m 'secret text'`:                   "git commit//true",
		`CI=1 timeout 5 go test ./... | tail -3`:             "go test/test/false tail//true",
		`go vet . && npm run build:web`:                      "go vet/lint/true npm run build:web/build/true",
		`python -m pytest || echo no`:                        "pytest/test/false echo//false",
		`npx tsc --noEmit; test -f a`:                        "tsc/typecheck/false test//true",
		`gh pr create --title x`:                             "gh pr create//true",
		`mytool hunter2`:                                     "mytool//true",
		`make hunter; make -j 4`:                             "make//false make/build/true",
		`sudo -u postgres psql; sudo --odd x y`:              "psql//false sudo//true",
		`env -u KEY A=b nice -n 5 timeout -s KILL 9 mytool`:  "mytool//true",
		`uv run --with rich pytest -q`:                       "pytest/test/true",
		`npx -y prettier@3 . && npx -c 'a b'`:                "prettier//true npx//true",
		`sh -exc 'git push origin'`:                          "git push//true",
		`bash -euo pipefail -c "cd $D && make test"`:         "make test/test/true",
		`bash run.sh -c word`:                                "bash//true",
		`G=git; $G status; W=word; $W; "$HOME/bin/mytool"`:   "git status//false mytool//true",
		`aws s3 cp a b; gh api word; docker compose up word`: "aws s3 cp//false gh api//false docker compose up//true",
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
