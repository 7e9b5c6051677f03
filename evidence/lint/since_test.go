package lint

import "testing"

func TestKeepNew(t *testing.T) {
	const path, link = "/r/notes/SKILL.md", "See [it](gone.md).\n"
	for _, c := range []struct {
		name, path, text string
		maxTokens        int
		want             string
		earlier          int
	}{
		{"no change", path, fenced(sound, link), 0, "", 1},
		{"on another line", path, fenced(sound, "\n\n"+link), 0, "", 1},
		{"moved", "/r/kit/notes/SKILL.md", fenced(sound, link), 0, "", 1},
		{"another of the same rule", path, fenced(sound, link+"[More](gone-too.md)\n"), 0, "broken-link warning 6", 1},
		{"another in its place", path, fenced(sound, "[More](gone-too.md)\n"), 0, "broken-link warning 5", 0},
		{"the same in another skill", "/r/tags/SKILL.md", fenced("name: tags\ndescription: Use when tagging.\n", link), 0, "broken-link warning 5", 0},
		{"no further over the budget", path, fenced(sound, ""), 5, "", 1},
	} {
		rules := Rules{MaxTokens: c.maxTokens}
		report := run(rules, file(c.path, c.text))
		report.KeepNew(run(rules, file("/old"+path, fenced(sound, link))), "/old", true)
		if got := describe(t, report); got != c.want || report.Earlier != c.earlier || report.Passed != (c.want == "") {
			t.Errorf("%s: got %q, with %d left out and passed %t", c.name, got, report.Earlier, report.Passed)
		}
	}
}

func TestAListingThatGrowsOverItsBudgetIsNew(t *testing.T) {
	rules, notes := Rules{MaxTokens: 5}, fenced(sound, "")
	report := run(rules, file("/r/.beta/skills/notes/SKILL.md", notes), file("/r/.beta/skills/tags/SKILL.md", fenced("name: tags\ndescription: Use when tagging.\n", "")))
	report.KeepNew(run(rules, file("/old/r/.beta/skills/notes/SKILL.md", notes)), "/old", false)
	if got := describe(t, report); got != "beta over-budget error 1" {
		t.Errorf("got %q", got)
	}
}
