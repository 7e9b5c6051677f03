package style

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
)

func TestWording(t *testing.T) {
	now := time.Date(2026, 3, 12, 9, 0, 0, 0, time.Local)
	for _, c := range [][2]string{
		{Number(999), "999"}, {Number(1000), "1.0k"}, {Number(9949), "9.9k"}, {Number(9950), "10k"},
		{Number(999_499), "999k"}, {Number(999_500), "1.0M"}, {Number(int64(999_950_000)), "1.0G"},
		{Duration(999 * time.Millisecond), "999ms"}, {Duration(1500 * time.Millisecond), "1.5s"},
		{Duration(61 * time.Second), "1m01s"}, {Duration(125 * time.Minute), "2h05m"},
		{Ago(time.Time{}, now), "never"}, {Ago(now.Add(-time.Hour), now), "today"}, {Ago(now.Add(-10*time.Hour), now), "1d ago"},
		{Stamp(time.Time{}), "unknown"}, {Stamp(now), "2026-03-12 09:00"},
		{Spark([]int{0, 1, 4}), "·▂█"}, {Spark([]int{1, 80}), "▁█"}, {Spark(nil), ""},
		{Line("a\x1b[2Jb\tc\nd\u202e\xff"), "ab c d\uFFFD"}, {Clean("a\x07\tb\n"), "a\tb\n"},
		{Line("PGPASS\x1b[mWORD=horse"), "PGPASSWORD=<secret>"},
		{ansi.Strip(Dim("é").Padded(3)), "é  "},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestFiguresAreReadBackForSorting(t *testing.T) {
	for text, want := range map[string]float64{"12": 12, "2.5k": 2500, "3M": 3e6, "$0.25": 0.25, "≥7": 7, "1m30s": 90, "80%": 80, "-": 0} {
		if got := Text(text).Figure(); got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

func TestAPrefixIsCutBeforeTheName(t *testing.T) {
	layout := Layout{Columns: []Column{{}}, Widths: []int{14}}
	for text, want := range map[string]string{
		"toolbox:review":          "toolbox:review",
		"big-toolbox:review":      "big-to…:review",
		"big-toolbox:review-code": "big…:review-c…",
		"kit:review-all-code":     "kit:review-al…",
		"failed twice: no file":   "failed twice:…",
		"https://example.com":     "https://examp…",
	} {
		if got := layout.Row([]Cell{Text(text)}); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestTableGivesWay(t *testing.T) {
	table := &Table{Columns: []Column{{Title: "NAME", Min: 5}, {Title: "EMPTY"}, {Title: "N", Right: true, Drop: 1}, {Title: "PATH", Min: 6, Tail: true, Drop: 2}}}
	table.Add(Text("abcdefgh"), Cell{}, Text("10"), Text("/one/two"))
	for width, want := range map[int]string{
		0:  "abcdefgh  10  /one/two",
		22: "abcdefgh  10  /one/two",
		17: "abcd…  10  …e/two",
		16: "abcdefgh  10",
		8:  "abcdefgh",
		4:  "abc…",
	} {
		if got := table.Fit(width).Row(table.Rows[0]); got != want {
			t.Errorf("at width %d got %q, want %q", width, got, want)
		}
	}
}

func TestPage(t *testing.T) {
	long := strings.Repeat("x", 30)
	for name, c := range map[string]struct {
		draw func(*Page)
		want []string
	}{
		"wraps below its lead":  {func(p *Page) { p.Cells("- ", Text("one two three four five")) }, []string{"- one two three four", "  five"}},
		"keeps a flag whole":    {func(p *Page) { p.Textf("one two three --dry-run") }, []string{"one two three", "--dry-run"}},
		"never cuts a command":  {func(p *Page) { p.Command("", long) }, []string{long}},
		"has no gap at the top": {func(p *Page) { p.Gap(); p.Textf("a"); p.Gap(); p.Headingf("b") }, []string{"a", "", "b"}},
		"shortens the home":     {func(p *Page) { p.Textf("%s /h/a/y /h/ab", p.Path("/h/a/x")) }, []string{"~/x ~/y /h/ab"}},
	} {
		p := &Page{Width: 20, Home: "/h/a"}
		c.draw(p)
		if got := strings.Split(ansi.Strip(strings.Join(p.Lines, "\n")), "\n"); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestColumnsFoldTogether(t *testing.T) {
	table := &Table{Columns: []Column{
		{Title: "N"}, {Title: "ALPHA", Drop: 1, Fold: Unfolded}, {Title: "BETA", Drop: 1, Fold: Unfolded}, {Title: "SUM", Fold: Folded}, {Title: "X", Drop: 2},
	}}
	table.Add(Text("n"), Text("1"), Text("2"), Text("3"), Text("x"))
	for width, want := range map[int]string{0: "N  ALPHA  BETA  X", 14: "N  ALPHA  BETA", 13: "N  SUM  X", 6: "N  SUM"} {
		if layout := table.Fit(width); ansi.Strip(layout.Row(layout.Titles())) != want {
			t.Errorf("at %d: got %q, want %q", width, layout.Row(layout.Titles()), want)
		}
	}
}
