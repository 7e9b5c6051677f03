package edit

import (
	"regexp"
	"testing"
)

// withTrailingCommas stands for JSON5, whose commas the editor has to keep.
func withTrailingCommas() Format {
	trailing := regexp.MustCompile(`,(\s*[}\]])`)
	return Format{Name: "JSON", Standard: func(text string) (string, error) {
		plain, _ := standardJSONC(text)
		return checkJSON(trailing.ReplaceAllString(plain, " $1"))
	}}
}

func TestStandardJSONC(t *testing.T) {
	// An empty result stands for an error.
	for text, want := range map[string]string{
		`{"a": "//x,}"}`:           `{"a": "//x,}"}`,
		"[1, /* a\nb */ 2] // c":   "[1,     \n     2]     ",
		`{"a": [1,]}`:              "",
		`{"a": "\"/*", "a": "\\"}`: `{"a": "\"/*", "a": "\\"}`,
		`[,]`:                      "",
		`[1,,]`:                    "",
		`{"a":,}`:                  "",
		`{} /* never closed`:       "",
		`{'a': 1}`:                 "",
		`[1/**/2]`:                 "",
	} {
		if got, err := standardJSONC(text); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %q, %v", text, got, err)
		}
	}
}
