package view

import (
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Loss previews what `st forget` removes. Dated is set when the user gave the time.
func Loss(p *style.Page, horizon evidence.Horizon, dated bool, loss evidence.Loss) {
	where := ""
	if horizon.Project != "" {
		where = " of " + p.Path(horizon.Project)
	}
	if dated {
		where += " from before " + style.Stamp(horizon.Before)
	}
	if loss == (evidence.Loss{}) {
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
	} {
		if lost.n > 0 {
			p.Cells("  ", style.Text(wording.Count(lost.n, lost.noun)))
		}
	}
}
