package secret_test

import (
	"strings"
	"testing"

	"example.com/st/evidence/secret"
)

func TestRedactWords(t *testing.T) {
	// A | stands between the words.
	for command, want := range map[string]string{
		"deploy|--token|abc":                 "deploy|--token|<secret>",
		"deploy|--token|$TOKEN":              "deploy|--token|$TOKEN",
		"deploy|--token|--quiet":             "deploy|--token|--quiet",
		"env|DB_PASS=abc|make":               "env|DB_PASS=<secret>|make",
		"curl|-H|'X-Auth: abc'":              `curl|-H|"X-Auth: <secret>"`,
		"curl|-u|ada:abc":                    "curl|-u|<secret>",
		"curl|https://h/x?a=1&key=b":         `curl|"https://h/x?<secret>"`,
		`curl|-d|{"a":1,"pwd":"b"}`:          "curl|-d|<secret>",
		"mysql|-pabc":                        "mysql|-p<secret>",
		"mkdir|-p|abc":                       "mkdir|-p|abc",
		"redis-cli|-a|abc":                   "redis-cli|-a|<secret>",
		"gh|secret|set|NAME|--body|abc":      "gh|secret|set|NAME|--body|<secret>",
		"run|" + tail + "|/home/ada/x|a-b-1": "run|<secret>|~/x|a-b-1",
	} {
		if got := strings.Join(secret.RedactWords(strings.Split(command, "|")), "|"); got != want {
			t.Errorf("%q became %q, want %q", command, got, want)
		}
	}
}

func TestRedactField(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"api_key", `"abc"`, ""}, {"id", `"` + tail + `"`, ""}, {"path", `"/home/ada/x"`, `"~/x"`}, {"body", `{"token":"a"}`, secret.Placeholder},
	} {
		if got, kept := secret.RedactField(c.name, c.value); got != c.want || kept != (got != "") {
			t.Errorf("%+v: got %q, %t", c, got, kept)
		}
	}
}
