package patterns

import (
	"strings"
	"testing"

	"example.com/st/evidence/secret"
)

func TestTemplate(t *testing.T) {
	key := strings.Repeat("a1B2c3", 6)
	// Words are split at spaces, and · stands for a space within one.
	for _, c := range []struct {
		step, want string
		lines      []string
	}{
		{"git commit", `git commit -m "<message>"`, []string{"git commit -m 'Fix·a·bug'", "git commit -m 'Add·one'", "git commit --amend -m 'Third·try'"}},
		{"git tag", "git tag v<version>", []string{"git tag v1.2.0", "git tag v1.2.1", "git tag v1.3.0"}},
		{"git add", "git add src/<name>.go", []string{"git add src/a.go", "git add src/b.go", "git add src/c.go"}},
		{"git add", "git add <path>", []string{"git add a.go b.md", "git add c.py d.txt", "git add e.rs f.css"}},
		{"make", "CGO=0 make --jobs=<jobs> all", []string{"CGO=0 make --jobs=2 all", "CGO=0 make --jobs=4 all"}},
		{"pg_dump", "pg_dump shop > backups/<name>.sql", []string{"pg_dump shop > backups/mon.sql", "pg_dump shop > backups/tue.sql"}},
		{"deploy", "deploy --env <env>", []string{"deploy --env acme"}},
		{"login.sh", "./login.sh <name> staging --team shop a.txt", []string{"./login.sh correcthorse staging --team shop a.txt", "./login.sh correcthorse staging --team shop a.txt"}},
		{"psql", "PIN=<pin> psql shop <name>", []string{"PIN=hunter2 psql shop Tr0ub4dor", "PIN=hunter2 psql shop Tr0ub4dor"}},
		{"make", "make acme", []string{"make acme", "make acme"}},
		{"python3 manage.py", "uv run python3 manage.py migrate", []string{"uv run python3 manage.py migrate", "uv run python3 manage.py migrate"}},
		{"deploy", "deploy <name>", []string{"deploy !`id`", "deploy !`id`"}},
		{"deploy", "DB_PASSWORD=<secret> deploy --token <secret> --api-key=<secret>", []string{"DB_PASSWORD=horse deploy --token battery --api-key=staple"}},
		{"deploy", "TOKEN=$TOKEN deploy --token $T <secret>", []string{"TOKEN=$TOKEN deploy --token $T " + key}},
		{"curl", `curl -u <secret> -H "X-Api-Key: <secret>" -d <secret> "https://h/x?<secret>"`, []string{`curl -u ada:horse -H 'X-Api-Key:·horse' -d '{"password":"horse"}' https://h/x?a=1&token=horse`}},
		{"mysql", "mysql -p<secret> shop", []string{"mysql -phorse shop"}},
		{"psql", "psql postgres://app:<secret>@db/shop", []string{"psql postgres://app:horse@db/shop"}},
	} {
		if strings.Contains(c.want, secret.Placeholder) {
			c.lines = append(c.lines, c.lines[0]) // a secret that never changes
		}
		var samples [][]string
		for _, line := range c.lines {
			words := strings.Fields(line)
			for i := range words {
				words[i] = strings.ReplaceAll(words[i], "·", " ")
			}
			samples = append(samples, words)
		}
		if got := template(c.step, samples); got != c.want {
			t.Errorf("%q gave %q, want %q", c.lines, got, c.want)
		}
	}
}

func TestArgumentsTemplate(t *testing.T) {
	got := argumentsTemplate([]map[string]string{
		{"repo": `"shop"`, "title": `"One"`, "token": `"horse"`, "rare": "1"},
		{"repo": `"shop"`, "title": `"Two"`, "token": `"horse"`},
	})
	if want := `repo: "shop", title: <title>, token: <token>`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCleanStep(t *testing.T) {
	for stored, want := range map[string]string{
		"git commit": "git commit", "edit *.go": "edit *.go", "mcp a/b": "mcp a/b", "python3 manage.py": "python3 manage.py", "make acme": "make", "sh curl -u a:b x.sh": "sh",
	} {
		if got := CleanStep(stored); got != want {
			t.Errorf("%q became %q, want %q", stored, got, want)
		}
	}
}
