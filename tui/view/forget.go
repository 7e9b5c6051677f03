package view

import (
	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Forget previews what `st forget` removes, and what it leaves.
func Forget(p *style.Page, rule forget.Rule, preview forget.Preview) {
	where := ""
	if rule.Origin() != "" {
		where = " imported from the origin " + rule.Origin()
	} else if rule.Folder != "" {
		where = " of " + p.Path(rule.Folder)
	}
	for _, former := range preview.Former {
		if evidence.OriginOf(former) != "" {
			where += ", and of " + former
		} else {
			where += ", which was " + p.Path(former)
		}
	}
	if !rule.Before.IsZero() {
		where += " from before " + style.Stamp(rule.Before)
	}
	forgetCounts(p, where, preview.Counts)
	if preview.TeamPushes > 0 {
		p.Textf("What you pushed stays with the team, until `st team leave` removes it or a later push replaces it.")
	}
	for _, dir := range preview.Stay {
		p.Textf("The history of %s stays: it is another checkout. Name it with --project to forget it.", p.Path(dir))
	}
	Problems(p, preview.Problems)
}

func forgetCounts(p *style.Page, where string, counts forget.Counts) {
	if counts == (forget.Counts{}) {
		p.Textf("The store holds no history%s.", where)
		return
	}
	p.Textf("This removes the stored history%s, and cannot be undone:", where)
	for _, lost := range counted([]tally{
		{counts.Sessions, "session"}, {counts.Fires, "fire"}, {counts.Runs, "traced run"}, {counts.Reports, "self-report"},
		{counts.JobExecutions, "cron run"}, {counts.MemoryChanges, "memory change"}, {counts.Tests, "test result"},
		{counts.ToolCalls, "observed tool call"}, {counts.Patterns, "remembered pattern"},
		{counts.Versions, "earlier skill version"}, {counts.TeamPushes, "team push record"},
		{counts.TeamCopies, "team download"}, {counts.Damaged, "damaged value"},
	}) {
		p.Cells("  ", style.Text(lost))
	}
}

// tally is so many of one thing.
type tally struct {
	n    int
	noun string
}

// counted words the tallies that are not zero.
func counted(tallies []tally) (texts []string) {
	for _, t := range tallies {
		if t.n > 0 {
			texts = append(texts, wording.Count(t.n, t.noun))
		}
	}
	return texts
}
