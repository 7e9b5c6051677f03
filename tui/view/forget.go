package view

import (
	"example.com/st/evidence/forget"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Loss previews what `st forget` removes. Dated is set when the user gave the time.
func Loss(p *style.Page, rules forget.ForgetRules, dated bool, loss forget.Loss) {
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
	if loss == (forget.Loss{}) {
		p.Textf("The store holds no history%s.", where)
		return
	}
	p.Textf("This removes the stored history%s, and cannot be undone:", where)
	for _, lost := range []struct {
		n    int
		noun string
	}{
		{loss.Sessions, "session"}, {loss.Fires, "fire"}, {loss.Runs, "traced run"}, {loss.Reports, "self-report"},
		{loss.CronRuns, "cron run"}, {loss.MemoryChanges, "memory change"}, {loss.Tests, "test result"},
		{loss.ToolCalls, "observed tool call"}, {loss.Patterns, "remembered pattern"},
		{loss.Versions, "earlier skill version"}, {loss.Damaged, "damaged value"},
	} {
		if lost.n > 0 {
			p.Cells("  ", style.Text(wording.Count(lost.n, lost.noun)))
		}
	}
}
