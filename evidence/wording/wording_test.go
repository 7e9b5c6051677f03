package wording

import (
	"strings"
	"testing"
)

func TestWording(t *testing.T) {
	names := []string{"deploy", "kit:review", "review", "ab"}
	for _, test := range []struct{ got, want string }{
		{Count(0, "skill"), "0 skills"}, {Count(1, "skill"), "1 skill"},
		{List(nil), ""}, {List([]string{"a"}), "a"}, {List([]string{"a", "b", "c"}), "a, b and c"},
		{Some([]string{"a", "b"}, 2), "a, b"}, {Some([]string{"a", "b", "c"}, 2), "a, b and 1 more"},
		{Shorten("äöüß", 4), "äöüß"}, {Shorten("äöüßx", 4), "äöü…"}, {Excerpt("a\nbcd", 3), `"a\nb…"`},
		{OneLine(" a\n\tb  c "), "a b c"},
		{ShellQuote("kit:a-b_c/d.md"), "kit:a-b_c/d.md"}, {ShellQuote(""), "''"}, {ShellQuote("a$(b)c"), "'a$(b)c'"}, {ShellQuote("it's"), `'it'\''s'`}, {ShellQuote("~"), "'~'"},
		{ShellCommand("st", "why", "my skill"), "st why 'my skill'"},
		{YAMLQuote("a: \"b\"\n"), `"a: \"b\"\n"`},
		{VersionIn("tool-cli v1.20.3 (build 7)"), "1.20.3"}, {VersionIn("Tool 1.0.102.\nRun it."), "1.0.102"}, {VersionIn("v no version. Sorry"), ""},
		{Nearest("Depoly", names), "deploy"}, {Nearest("pfd", []string{"kit:pdf"}), "kit:pdf"}, {Nearest("zebra", names), ""}, {Nearest("xy", names), ""},
		{Nearest("rewiew", names), "review"}, {Nearest("kit:rewiew", names), "kit:review"}, {Nearest("toolbox:deploy", names), "deploy"},
		{UnknownName("skill", "depoly", names, "look").Error(), `no skill is named "depoly"; did you mean "deploy"?`},
		{UnknownName("skill", "jira", []string{"kit:using-jira", "jiraffe-care"}, "look").Error(), `no skill is named "jira"; did you mean "kit:using-jira"?`},
		{UnknownName("skill", "jira", []string{"using-jira", "jira-export"}, "look").Error(), `no skill is named "jira"; look`},
		{UnknownName("skill", "zebra", names, "look").Error(), `no skill is named "zebra"; look`},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestShortenMasksBeforeItCuts(t *testing.T) {
	if got := Shorten("key ghp_"+strings.Repeat("aB3dE6gH9", 4), 20); strings.Contains(got, "aB3d") {
		t.Errorf("%q shows the start of a credential", got)
	}
}
