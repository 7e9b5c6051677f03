package app

import (
	"example.com/st/evidence/patterns"
	"example.com/st/tui"
	"example.com/st/tui/style"
)

func (b *backend) Patterns(board *tui.Board) (*patterns.Report, error) {
	// The window of health is no look-back, so the query's days are left out.
	var s scope
	if board.Query.Agent != "" {
		s.Agent = []string{board.Query.Agent}
	}
	return b.patterns(board.Survey, board.Health, s)
}

func (b *backend) PlanAccept(board *tui.Board, pattern *patterns.Pattern) (*tui.Plan, error) {
	a, err := b.draft(board.Survey, pattern, false)
	if err != nil {
		return nil, err
	}
	change, err := a.plan(a.draft.Text())
	return &tui.Plan{
		Preview: func(p *style.Page) { a.preview(p, change) },
		Apply: func() (string, error) {
			defer b.inventories.Clear()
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
			defer b.inventories.Clear()
			return "It is a suggestion again.", undo()
		},
	}, err
}
