package edit

import (
	"testing"
)

func TestTrailingCommas(t *testing.T) {
	// An empty result stands for an error.
	for text, want := range map[string]string{
		`{"a": [1, /**/], "b": ",]",}`: `{"a": [1      ], "b": ",]" }`,
		`[,]`:                          "",
		`[1,,]`:                        "",
		`{"a":,}`:                      "",
	} {
		if got, err := JSONCCommas.Standard(text); (err != nil) != (want == "") || err == nil && got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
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
