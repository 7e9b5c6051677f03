package patterns

import (
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func labelsOf(p *Pattern) string {
	return strings.Join(slices.DeleteFunc(append([]string{string(p.Intent), string(p.Method)}, p.Architecture...), func(s string) bool { return s == "" }), ", ")
}

func TestLabels(t *testing.T) {
	for steps, want := range map[string]string{
		"+a_test.go, go test!, +a.go, go test":                       "test-first",
		"> add a flag, +a_test.go, go test!, +a.go, go test":         "implement, test-first",
		"go test!, ?, +a.go, gofmt, go test":                         "debug, systematic debugging",
		"> fix the login, +a.go, gofmt, go vet":                      "debug",
		"> simplify it, go test, +a.go, gofmt, go test":              "refactor, safe refactoring",
		"> add a flag, ?, ?, ?, +a.go, gofmt, go vet":                "implement, explore then implement",
		"> update the docs, +a.md, vale, mkdocs":                     "document",
		"+a_test.go, gofmt, go vet":                                  "test",
		"kubectl get, kubectl describe, kubectl logs":                "explore",
		"+app/models/a.rb, +app/controllers/a.rb, rubocop, rspec":    "MVC",
		"go test, +a.go, gofmt, go test":                             "",
		"?, ?, ?, +a.go, gofmt, go vet":                              "",
		"?, ?, ?, npm version, git tag, fly deploy":                  "",
		"> explain and release it, npm version, git tag, fly deploy": "",
		"> add the version, +package.json, git tag, fly deploy":      "",
		"+CHANGELOG.md, git tag, fly deploy":                         "",
		"go test, git tag, fly deploy":                               "",
		"> fix the login, git add, git commit, git push":             "",
		"> add unit tests, +a.go, gofmt, go vet":                     "",
		"+latest, +app.spec, rpmbuild, scp":                          "",
	} {
		found := mine(repeat(0, 6, 0, strings.Split(steps, ", ")...), defaults).Patterns
		if len(found) == 0 {
			t.Errorf("no pattern in %q", steps)
		} else if got := labelsOf(found[0]); got != want {
			t.Errorf("%s: labelled %q, want %q", steps, got, want)
		}
	}
}

func TestPromptsThatDisagreeGiveNoLabel(t *testing.T) {
	history := slices.Concat(repeat(0, 3, 0, "> fix it", "+a.go", "gofmt", "go vet"), repeat(10, 3, 0, "> add a flag", "+a.go", "gofmt", "go vet"))
	if got := labelsOf(mine(history, defaults).Patterns[0]); got != "" {
		t.Errorf("labelled %q", got)
	}
}

func TestArchitectureGoesByWholeWords(t *testing.T) {
	for files, want := range map[string]string{
		"user_factory.go": "factory", "src/UserFactory.java": "factory", "strategies/cheap.py": "strategy", "ui/CartViewModel.kt": "MVVM",
		"ports/store.go adapters/sql.go": "ports and adapters", "views/a.rb models/a.rb controllers/a.rb": "MVC",
		"refactor.go": "", "factorial.go": "", "factory_reset.go": "", "spec/factories/user.rb": "", "docs/strategy.md": "",
		"reports/a.go adapters/b.go": "", "review/remodel.rb controllers/a.rb": "", "main.go": "",
	} {
		paths := strings.Fields(files)
		for i := range paths {
			paths[i] = "/tests/observer/" + paths[i]
		}
		if got := strings.Join(architectures(&evidence.Log{Project: "/tests/observer"}, paths), ", "); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func TestAnIntentNarrowsADescription(t *testing.T) {
	p := &Pattern{Steps: []string{"gofmt", "go vet"}, Intent: "debug"}
	if got, want := p.describe(nil), "Use when a task calls for gofmt and then go vet, as part of fixing a fault."; !strings.HasSuffix(got, want) {
		t.Errorf("got %q", got)
	}
}
