package jsonl

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/tidwall/gjson"
)

func TestScan(t *testing.T) {
	long := `{"a":"` + strings.Repeat("x", 3*chunk) + `"}`
	for name, c := range map[string]struct {
		text, left string
		want       []string
	}{
		"nothing":                        {},
		"blank lines are left out":       {text: "{}\n\n \n[]\n", want: []string{"{}", "[]"}},
		"what editors add is trimmed":    {text: "\uFEFF{}\r\n {} \n", want: []string{"{}", "{}"}},
		"a whole last line is used":      {text: "{}\n{\"a\":1}", want: []string{"{}", `{"a":1}`}},
		"a half-written line waits":      {text: "{}\n", left: `{"a":`, want: []string{"{}"}},
		"also if it ends in a brace":     {text: "{}\n", left: `{"a":{}`, want: []string{"{}"}},
		"a line larger than the buffer":  {text: "{}\n" + long + "\n{}\n", want: []string{"{}", long, "{}"}},
		"damage is the caller's concern": {text: "junk\n", want: []string{"junk"}},
	} {
		for _, deliver := range []func(io.Reader) io.Reader{iotest.HalfReader, iotest.OneByteReader, iotest.DataErrReader} {
			var got []string
			var progress int64
			used, err := Scan(deliver(strings.NewReader(c.text+c.left)), func(n int64) { progress += n }, func(line string, _ error) { got = append(got, strings.Clone(line)) })
			if err != nil || !slices.Equal(got, c.want) || used != int64(len(c.text)) || progress != int64(len(c.text+c.left)) {
				t.Errorf("%s: got %.40q, used %d, progress %d, error %v", name, got, used, progress, err)
			}
		}
	}
}

func TestParseRefusesDamage(t *testing.T) {
	for _, text := range []string{
		``, ` `, `{`, `{"a`, `{"a"`, `{"a":`, `{"a":}`, `{"a":1`, `{"a":1,}`, `{"a" 1}`, `{a:1}`, `{"a":1]`, `[1,]`, `[1 2]`, `{}{}`, `{} x`,
		`"a\"`, `{"a":tru}`, `{"a":truer}`, "{\"a\":\x001}", strings.Repeat("[", 1000) + strings.Repeat("]", 1000),
	} {
		if node, ok := new(Parser).Parse(text); ok || node.Exists() {
			t.Errorf("%.40q was accepted", text)
		}
	}
}

func TestNode(t *testing.T) {
	line, _ := new(Parser).Parse(`{"s":"a\nb","n":-7,"f":1.5,"huge":1e300,"yes":true,"at":"2027-01-02T04:04:05+01:00",
		"o":{"s":"inner", "list": [1, 2]},"parts":[{"text":"a"},{"image":1},{"text":"b"}]}`)
	for i, c := range []struct{ got, want any }{
		{line.Str("s"), "a\nb"}, {line.Keep("o", "s"), "inner"}, {line.Str("n"), ""}, {line.Str("s", "s"), ""}, {line.Str("list"), ""},
		{line.Int("n"), int64(-7)}, {line.Int("f"), int64(0)}, {*line.OptionalInt("n"), -7}, {line.OptionalInt("s") == nil, true},
		{line.Float("f"), 1.5}, {line.Float("huge"), 0.0}, {line.Bool("yes"), true}, {line.Bool("no"), false},
		{line.Time("at"), time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC)}, {line.Time("s"), time.Time{}},
		{line.Get("parts").Text(), "a\nb"}, {line.Get("s").Text(), "a\nb"}, {line.Get("o").IsText(), false},
		{line.Get("o").JSON(), `{"s":"inner","list":[1,2]}`}, {line.Get("no").JSON(), ""},
		{line.Get("o", "list").First().JSON(), "1"}, {line.Get("o").First().Exists(), false},
	} {
		if c.got != c.want {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func TestNeedle(t *testing.T) {
	for line, want := range map[string]string{"skill": "", "k skil skills": "s", "a skill, a skill": ", a skill", "kill": "none", "ski": "none", "": "none"} {
		got, found := NewNeedle("skill", 'k').After(line)
		if found != (want != "none") || found && got != want {
			t.Errorf("%q: got %q, %t; want %q", line, got, found, want)
		}
	}
}

func TestTime(t *testing.T) {
	for text, want := range map[string]time.Time{
		`"2027-01-02T03:04:05.006Z"`: time.Date(2027, 1, 2, 3, 4, 5, 6e6, time.UTC), `1500`: time.UnixMilli(1500),
		`"1969-12-31T23:59:59Z"`: {}, `"9999-01-01T00:00:00Z"`: {}, `"yesterday"`: {}, `null`: {},
	} {
		if got := Time(gjson.Parse(text)); !got.Equal(want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
