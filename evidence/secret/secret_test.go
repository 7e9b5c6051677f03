package secret_test

import (
	"strings"
	"testing"

	"example.com/st/evidence/secret"
)

// The tokens are put together here, so that no scanner takes this file for a leak.
var tail = strings.Repeat("a1B2c3", 6)

func TestRedact(t *testing.T) {
	for text, want := range map[string]string{
		"gh auth login ghp_" + tail:                 "gh auth login <secret>",
		"KEY=sk-ant-" + tail + " make":              "KEY=<secret> make",
		"id AKIA" + "Q7W2E9R4T1Y6U3I8":              "id <secret>",
		"psql postgres://app:hunter2@db/app":        "psql postgres://app:<secret>@db/app",
		"-H 'Authorization: Bearer " + tail + "'":   "-H 'Authorization: Bearer <secret>'",
		`"api_key": "` + tail + `",`:                `"api_key": "<secret>",`,
		"deploy --token " + tail:                    "deploy --token <secret>",
		"cat /Users/ada/notes /home/ada/x":          "cat ~/notes ~/x",
		`C:\Users\ada\x`:                            `~\x`,
		"-----BEGIN PRIVATE" + " KEY-----\n" + tail: "<secret>",
	} {
		if got := secret.Redact(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestExamplesAreNoSecrets(t *testing.T) {
	for _, text := range []string{
		"API_KEY=your-key-here", "token: $GITHUB_TOKEN", "postgres://user:password@host/db", "https://a:${PASS}@host",
		"/home/user/project", "https://example.org/home/page", "src/home/index.ts", "token = base64url2text(x)",
		"the token expires", "risk-assessment-for-the-whole-team", "AKIAIOSFODNN7EXAMPLE",
	} {
		if hits := secret.Find(text); len(hits) > 0 {
			t.Errorf("%q holds %s", text, hits[0].Kind)
		}
	}
}

func TestLines(t *testing.T) {
	hits := secret.Find("one\n/home/ada\n\nghp_" + tail)
	if len(hits) != 2 || hits[0].Line != 2 || hits[0].Kind != secret.HomePath || hits[1].Line != 4 {
		t.Errorf("got %+v", hits)
	}
}
