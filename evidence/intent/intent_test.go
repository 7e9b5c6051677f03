package intent

import (
	"strings"
	"testing"
)

func TestIntentOfAPrompt(t *testing.T) {
	for prompt, want := range map[string]Intent{
		"Please FIX the login": Debug, "add a retry": Implement, "tidy this up": Refactor, "how does it start?": Explore, "hello": "",
		"add tests for the parser":                           Test,
		"write the release docs":                             Document,
		"add a flag and tests":                               Implement,
		"add a flag with docs":                               Implement,
		"add a long option that skips tests":                 Implement,
		"add an error message":                               Implement,
		"The login is broken. Can you fix it?":               Debug,
		"update the README":                                  Document,
		"update the lock file":                               "",
		"create a new release":                               "",
		"bump the version, tag it and tell me where it runs": "",
		"deploy without the tests":                           "",
		"don't fix anything yet":                             "",
		"refactor.go needs a licence header":                 "",
		"fixtures are in testdata":                           "",
		"explain why it fails":                               Explore,
		strings.Repeat("x ", requestBytes) + "fix it":        "",
	} {
		if got := Of(prompt); got != want {
			t.Errorf("%.40q: got %q, want %q", prompt, got, want)
		}
	}
}
