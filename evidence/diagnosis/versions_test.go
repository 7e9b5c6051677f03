package diagnosis

import (
	"testing"

	"example.com/st/fixtures/facts"
)

func TestTrend(t *testing.T) {
	for _, test := range []struct {
		sessions, firesBefore, firesAfter int
		edited                            bool
		want                              Trend
	}{
		{10, 1, 9, false, Unedited}, {9, 1, 9, true, TooFew}, {10, 1, 9, true, Rose}, {10, 9, 1, true, Fell}, {10, 4, 6, true, Unclear}, {10, 0, 0, true, Unclear},
	} {
		m := facts.New()
		notes := m.Skill("notes")
		work := func(daysAgo, fires int) {
			m.Sessions(test.sessions-fires, daysAgo, notes)
			for range fires {
				m.Session(daysAgo).Lists(notes).Fires(notes)
			}
		}
		work(10, test.firesBefore)
		if m.Judge(); test.edited {
			m.Describe(notes, "Other words.")
			notes.Modified = facts.Ago(5)
		}
		work(1, test.firesAfter)
		report := m.Judge()
		if got := ByVersion(report, report.Skills)[0]; got.Trend != test.want {
			t.Errorf("%+v: got %+v", test, got)
		}
	}
}
