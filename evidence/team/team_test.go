package team

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"example.com/st/evidence"
)

var window = evidence.Window{Now: time.Date(2026, 3, 15, 9, 0, 0, 0, time.UTC), Days: 14}

func keptFiles(t testing.TB) (files [][]byte) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/format-1/*.jsonl")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, text)
	}
	return files
}

func judge(t *testing.T, window evidence.Window, files ...[]byte) *Report {
	t.Helper()
	var summaries []*Summary
	for i, text := range files {
		summary, err := Summarize(fmt.Sprint(i), bytes.NewReader(text), window)
		if err != nil {
			t.Fatal(err)
		}
		summaries = append(summaries, summary)
	}
	return Judge(People(summaries), window, nil)
}

func figures(r *Report) (lines []string) {
	for _, s := range r.Skills {
		lines = append(lines, fmt.Sprintf("%s %s: %d of %d, %d of %d fires, %d sessions, %q", s.Name, s.Status, s.PeopleFired, s.PeopleListed, s.FiresInWindow, s.Fires, s.SessionsListed, s.Notes))
	}
	return lines
}

// The second file is of a machine that imported an early part of the first one's history.
func TestKeptFilesOfFormat1(t *testing.T) {
	files := keptFiles(t)
	want := []string{
		`notes healthy: 1 of 1, 4 of 5 fires, 5 sessions, ["does not load in codex for anyone: it is in a folder that the agent does not read" "1 person has an old version"]`,
		`style indirect: 0 of 0, 0 of 0 fires, 0 sessions, ["used or needed with no fire on record by 1 person"]`,
		`office:sheets unknown: 0 of 0, 0 of 0 fires, 0 sessions, ["the logs of 1 person may hide fires"]`,
		`idle dead: 0 of 1, 0 of 0 fires, 5 sessions, ["no fire in 5 sessions that listed it" "listed by name only for 1 of 1"]`,
	}
	for range 2 {
		if r := judge(t, window, files...); !slices.Equal(figures(r), want) || r.People != 1 || r.DaysCovered != 24 {
			t.Errorf("%d people, %d days:\n%s", r.People, r.DaysCovered, strings.Join(figures(r), "\n"))
		}
		slices.Reverse(files)
	}
	past := evidence.Window{Now: window.Now.AddDate(0, 0, -10), Days: 5, Past: true}
	if got := figures(judge(t, past, files...)); !slices.ContainsFunc(got, func(line string) bool { return strings.HasPrefix(line, "notes dead: 0 of 1, 0 of 1 fires, 2 sessions") }) {
		t.Error(got)
	}
}

// file has one series with sessions before and in the window, and then rows about one skill.
func file(rows ...string) []byte {
	text := fmt.Sprintf(`{"kind":"file","format":1,"person":"p","day":"2026-03-15","rows":%d}
{"kind":"series","series":"s","project":"p"}
{"kind":"sessions","series":"s","agent":"a","day":"2026-02-01","sessions":1}
{"kind":"sessions","series":"s","agent":"a","day":"2026-03-10","sessions":1}
`, len(rows)+3)
	for _, row := range rows {
		text += `{"series":"s","agent":"a","skill":"x",` + row + "}\n"
	}
	return []byte(text)
}

func TestALaterKindIsSkippedWhateverItHolds(t *testing.T) {
	later := file(`"kind":"skill"`, `"kind":"later","by_user":2`, `"kind":"later","day":{},"fires":-1.5`, `"kind":"later","name":"`+strings.Repeat("x", 2*MaxText)+`"`)
	if got, want := figures(judge(t, window, later)), figures(judge(t, window, file(`"kind":"skill"`))); !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestOnlyAListedSkillWithNoSignOfUseIsDead(t *testing.T) {
	const skill, listed, use = `"kind":"skill"`, `"kind":"listed","day":"2026-02-01","last_day":"2026-03-10","sessions":2`, `"kind":"use","day":"2026-03-10",`
	for _, c := range []struct {
		want Status
		rows []string
	}{
		{Dead, []string{skill, listed, `"kind":"later","more":[1]`}},
		{Dead, []string{skill, listed, `"kind":"use","day":"2026-02-28","fires":1`}},
		{Healthy, []string{skill, listed, `"kind":"use","day":"2026-03-01","fires":1`}},
		{Healthy, []string{skill, listed, use + `"fires":2,"by_user":2`}},
		{Misfiring, []string{skill, listed, use + `"fires":2,"engaged_by_model":3`}},
		{Failing, []string{skill, listed, use + `"failed_calls":1`}},
		{Indirect, []string{skill + `,"last_used":"2026-03-10"`, listed}},
		{Blocked, []string{skill + `,"effect":"disabled"`, listed}},
		{Unknown, []string{skill + `,"unsure":true`, listed}},
		{Unknown, []string{skill + `,"effect":"unlisted"`}},
		{Unknown, []string{listed}},
		{New, []string{skill, `"kind":"listed","day":"2026-03-10","sessions":1`}},
	} {
		if got := judge(t, window, file(c.rows...)).Skills[0].Status; got != c.want {
			t.Errorf("%s is %s, want %s", c.rows, got, c.want)
		}
	}
}

func TestABadRowRefusesItsFile(t *testing.T) {
	for row, want := range map[string]string{
		`"kind":"use","day":"2026-03-10","fires":-1`:                "impossible",
		`"kind":"use","day":"2026-03-10","fires":99999999999`:       "impossible",
		`"kind":"use","day":"2026-03-10","fires":1,"by_user":2`:     "impossible",
		`"kind":"use","day":"2026-03-10","fires":1,"fires":1`:       "schema",
		`"kind":"use","day":"2026-13-10"`:                           "schema",
		`"kind":"use","day":"2026-03-16"`:                           "after the file",
		`"kind":"use"`:                                              "lacks",
		`"kind":"series","project":"p"`:                             "twice",
		`"kind":"skill","cause":"` + strings.Repeat("x", 300) + `"`: "256 bytes",
		`"more":"` + strings.Repeat("x", maxLine) + `"`:             "64 KiB",
	} {
		if _, err := Summarize("", bytes.NewReader(file(row)), window); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gives %v, want %q", row, err, want)
		}
	}
}

func TestAnInstallationKnowsOnlyItsOwnFiles(t *testing.T) {
	one, other := FileName("origin", "one"), FileName("origin", "other")
	if !Owns("origin", one) || !Owns("origin", other) || Owns("another", one) || Owns("origin", "st-") || !IsFileName(one) || one[:9] == other[:9] || one[15:] == other[15:] {
		t.Error(one, other)
	}
}

func FuzzPlainLinesAreReadAsJSONIs(f *testing.F) {
	for line := range bytes.Lines(bytes.Join(keptFiles(f), nil)) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var plain, decoded Row
		if newParser().parsePlain(line, &plain) && (json.Unmarshal(line, &decoded) != nil || plain != decoded) {
			t.Errorf("%q is %+v, want %+v", line, plain, decoded)
		}
	})
}
