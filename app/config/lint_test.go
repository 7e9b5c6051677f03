package config

import "testing"

func TestExcludes(t *testing.T) {
	c := Config{ProjectFile: "/r/.st.toml"}
	if want := c.Lint.setExclude([]any{"vendor", "/drafts/", "tests/**/fixtures", "./docs/*.md", "*.bak"}); want != "" {
		t.Fatal(want)
	}
	for path, want := range map[string]bool{
		"/r/vendor/a/SKILL.md":             true,
		"/r/.kit/vendor/a/SKILL.md":        true,
		"/r/vendors/a/SKILL.md":            false,
		"/r/drafts/a/SKILL.md":             true,
		"/r/kit/drafts/a/SKILL.md":         false,
		"/r/tests/fixtures/a/SKILL.md":     true,
		"/r/tests/a/b/fixtures/a/SKILL.md": true,
		"/r/docs/a.md":                     true,
		"/r/docs/a/SKILL.md":               false,
		"/r/skills/a.bak/SKILL.md":         true,
		"/elsewhere/vendor/a/SKILL.md":     false,
	} {
		if c.Excludes(path) != want {
			t.Errorf("%s is excluded: %t", path, !want)
		}
	}
	if c.Lint.setExclude("vendor") == "" || c.Lint.setExclude([]any{"a[z-a]"}) == "" {
		t.Error("a text, or a pattern that is not valid, was accepted")
	}
}
