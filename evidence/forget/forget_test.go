package forget

import (
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/schedule"
	"example.com/st/fixtures/facts"
)

func TestCover(t *testing.T) {
	week := facts.Ago(7)
	for _, test := range []struct {
		name         string
		rules        Rules
		dir, project string
		daysAgo      int
		want         bool
	}{
		{"no rule", nil, "/a", "/a", 8, false},
		{"everywhere", Rules{{Before: week}}, "/a", "/a", 8, true},
		{"at the time itself", Rules{{Before: week}}, "/a", "/a", 7, false},
		{"below the folder", Rules{{Folder: "/a", Before: week}}, "/a/b", "/a", 8, true},
		{"a folder whose name starts alike", Rules{{Folder: "/a", Before: week}}, "/ab", "/ab", 8, false},
		{"another repository below the folder", Rules{{Folder: "/a", Before: week, Except: []string{"/a/b"}}}, "/a/b/c", "/a/b", 8, false},
		{"a worktree elsewhere", Rules{{Folder: "/a", Before: week}}, "/fix", "/a", 8, false},
		{"a worktree, by a rule that takes those", Rules{{Folder: "/a", Before: week, Worktrees: true}}, "/fix", "/a", 8, true},
		{"the later of two rules", Rules{{Folder: "/a", Before: week}, {Before: facts.Ago(30)}}, "/a", "/a", 8, true},
	} {
		if got := test.rules.Cover(test.dir, test.project, facts.Ago(test.daysAgo)); got != test.want {
			t.Errorf("%s: got %t", test.name, got)
		}
	}
}

func TestScrub(t *testing.T) {
	for _, test := range []struct {
		name               string
		rule               Rule
		changed, forgotten bool
		uses, listings     int
	}{
		{"a later session", Rule{Before: facts.Ago(20)}, false, false, 2, 1},
		{"another folder", Rule{Folder: facts.Other, Before: facts.Now}, false, false, 2, 1},
		{"its start", Rule{Before: facts.Ago(5)}, true, false, 1, 0},
		{"all of it", Rule{Before: facts.Now}, true, true, 0, 0},
	} {
		m := facts.New()
		skill := m.Skill("notes")
		session := m.Session(10).Lists(skill).Compacts()
		session.Fires(skill)
		session.Fires(skill).Time = facts.Ago(1)
		session.Cursor.Offset = 99
		log, rules := session.Log, Rules{test.rule}
		changed := rules.Scrub(log)
		if changed != test.changed || log.Forgotten() != test.forgotten || len(log.Uses) != test.uses || len(log.ListingsSent) != test.listings || len(log.Compactions) != test.listings {
			t.Errorf("%s: changed is %t, and left is %+v", test.name, changed, log)
		}
		if changed && log.Cursor.Offset != 0 || test.forgotten && log.Dir != "" {
			t.Errorf("%s: the reader's place or the folder is left in %+v", test.name, log)
		}
		if rules.Scrub(log) {
			t.Errorf("%s: a second scrub changed the log", test.name)
		}
	}
}

func TestScrubReportsAndJobs(t *testing.T) {
	rules, old, recent := Rules{{Folder: "/a", Before: facts.Ago(7)}}, evidence.UnixMillisOf(facts.Ago(8)), evidence.UnixMillisOf(facts.Ago(6))
	reports := rules.ScrubReports([]evidence.SelfReport{
		{ID: "old", Dir: "/a/b", Time: old}, {ID: "old, with no folder", Project: "/a", Time: old}, {ID: "recent", Dir: "/a", Time: recent}, {ID: "other", Dir: "/b", Time: old},
	})
	if len(reports) != 2 || reports[0].ID != "recent" || reports[1].ID != "other" {
		t.Errorf("left are the reports %+v", reports)
	}
	left := rules.ScrubExecutions(schedule.JobHistory{
		Jobs:       []schedule.Job{{ID: "a", Dir: "/a"}, {ID: "b", Dir: "/b"}},
		Executions: []schedule.JobExecution{{Job: "a", Started: old}, {Job: "a", Started: recent}, {Job: "b", Started: old}},
	}).Executions
	if len(left) != 2 || left[0].Started != recent || left[1].Job != "b" {
		t.Errorf("left are the executions %+v", left)
	}
}
