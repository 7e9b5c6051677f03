package view

import (
	"example.com/st/evidence/forget"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// ForgetCounts previews what `st forget` removes. Dated is set when the user gave the time.
func ForgetCounts(p *style.Page, rules forget.Rules, dated bool, counts forget.Counts) {
	where := ""
	if rules[0].Folder != "" {
		where = " of " + p.Path(rules[0].Folder)
	}
	for _, former := range rules[1:] {
		where += ", which was " + p.Path(former.Folder)
	}
	if dated {
		where += " from before " + style.Stamp(rules[0].Before)
	}
	if counts == (forget.Counts{}) {
		p.Textf("The store holds no history%s.", where)
		return
	}
	p.Textf("This removes the stored history%s, and cannot be undone:", where)
	for _, lost := range []struct {
		n    int
		noun string
	}{
		{counts.Sessions, "session"}, {counts.Fires, "fire"}, {counts.Runs, "traced run"}, {counts.Reports, "self-report"},
		{counts.JobExecutions, "cron run"}, {counts.MemoryChanges, "memory change"}, {counts.Tests, "test result"},
		{counts.ToolCalls, "observed tool call"}, {counts.Patterns, "remembered pattern"},
		{counts.Versions, "earlier skill version"}, {counts.Damaged, "damaged value"},
	} {
		if lost.n > 0 {
			p.Cells("  ", style.Text(wording.Count(lost.n, lost.noun)))
		}
	}
}
