package app

import (
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/tui"
	"example.com/st/tui/style"
)

func (b *backend) Patterns(data *tui.Data) (*patterns.Report, error) {
	// The window of health is no look-back, so the query's days are left out.
	var s scan.Scope
	if data.Query.Agent != "" {
		s.Agents = []string{data.Query.Agent}
	}
	return b.patterns(data.Survey, data.Health, s)
}

func (b *backend) PlanAccept(data *tui.Data, pattern *patterns.Pattern) (*tui.Plan, error) {
	a, err := b.draft(data.Survey, pattern, false)
	if err != nil {
		return nil, err
	}
	change, err := a.plan(a.draft.Text())
	return &tui.Plan{
		Preview: func(p *style.Page) { a.preview(p, change) },
		Apply: func() (string, error) {
			defer b.Scanner.DropInventories()
			return "Wrote the skill " + a.draft.Name + "; e edits it.", b.accept(pattern, change)
		},
	}, err
}

func (b *backend) Reject(pattern *patterns.Pattern) error { return b.reject(pattern) }

func (b *backend) PlanUndo(pattern *patterns.Pattern) (*tui.Plan, error) {
	changes, undo, err := b.planUndo(pattern)
	return &tui.Plan{
		Preview: func(p *style.Page) {
			p.Textf("%s will be suggested again.", pattern.ID)
			preview(p, changes)
		},
		Apply: func() (string, error) {
			defer b.Scanner.DropInventories()
			return "It is a suggestion again.", undo()
		},
	}, err
}
