package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/pane"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

func (m *Model) noteRun(run *evidence.Run) tea.Msg {
	if run.Result == evidence.VerdictRunning {
		return pane.Note("A run can be noted once it has ended.")
	}
	set := func(note, done string) *Plan {
		return &Plan{Apply: func() error { return m.backend.Runs.SetNote(run.ID, note) }, Done: done}
	}
	return pane.Ask("Note for run "+run.ID, run.Note, func(note string) tea.Msg {
		plan := set(strings.TrimSpace(note), "Noted.")
		plan.Undo = func(*health.Health) (*Plan, error) {
			undo := set(run.Note, "The note is as it was.")
			undo.Preview = func(p *style.Page) { p.Textf("The note of run %s goes back to %q.", run.ID, run.Note) }
			return undo, nil
		}
		return apply(plan, nil)
	})
}

func (m *Model) exportRun(id string) tea.Msg {
	as := func(label, aside, extension string, format Format) pane.Choice {
		return pane.Choice{Label: label, Aside: aside, Do: func() tea.Msg {
			return pane.Ask("Export to this new file", "st-run-"+id+extension, func(path string) tea.Msg {
				return pane.Later(func() tea.Msg {
					written, err := m.backend.Edits.Export(id, strings.TrimSpace(path), format)
					return pane.Outcome("Wrote "+written, err)
				})
			})
		}}
	}
	return pane.Pick("Export as", []pane.Choice{
		as("Markdown, to share", "without the note and the model's words", ".md", Markdown),
		as("Markdown, in full", "with them", ".md", FullMarkdown), as("JSON", "all that is kept", ".json", JSON),
	})
}

func (m *Model) deleteRuns(all []*evidence.Run, accepted func()) tea.Msg {
	var ids []string
	for _, run := range all {
		if run.Result == evidence.VerdictRunning {
			return pane.Note("A run in progress cannot be deleted; end it first.")
		}
		ids = append(ids, run.ID)
	}
	count := wording.Count(len(all), "run")
	return confirm("delete", accepted, func() (*Plan, error) {
		return &Plan{
			Preview: func(p *style.Page) {
				p.Styledf(style.Warn, "This deletes %s for good, and cannot be undone. The fires in the agent's own log still count.", count)
				p.Gap()
				p.Table(view.RunTable(all))
			},
			Apply: func() error { _, err := m.backend.Runs.Remove(ids); return err },
			Done:  "Deleted " + count + ".",
		}, nil
	})
}
