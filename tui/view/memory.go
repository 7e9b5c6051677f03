package view

import (
	"cmp"
	"fmt"
	"slices"

	"charm.land/lipgloss/v2"

	"example.com/st/evidence/memory"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Memory draws the newest changes to memory files: all of them for limit 0.
func Memory(p *style.Page, history *memory.History, limit int) {
	shown := First(history.Changes, limit)
	p.Table(MemoryChanges(p, shown))
	p.Gap()
	files, added, removed := map[string]bool{}, 0, 0
	for _, change := range history.Changes {
		files[change.Path], added, removed = true, added+change.Added, removed+change.Removed
	}
	if total := len(history.Changes); total == 0 {
		p.Textf("No change to a memory file is on record since %s.", style.Stamp(history.Since))
	} else {
		p.Textf("%s to %s since %s: +%d -%d lines.", wording.Count(total, "change"), wording.Count(len(files), "file"), style.Stamp(history.Since), added, removed)
	}
	if len(shown) < len(history.Changes) {
		p.Textf("These are the newest %d; --limit 0 shows all.", len(shown))
	}
	if slices.ContainsFunc(shown, func(c *memory.Entry) bool { return c.Source == memory.FoundChange }) {
		p.Styledf(style.Faint, "unknown: the file changed between two scans, and no log explains it.")
	}
	Problems(p, history.Problems)
}

// MemoryChanges is a table of changes. A file keeps its short name unless another shares it.
func MemoryChanges(p *style.Page, changes []*memory.Entry) *style.Table {
	paths, shared := map[string]string{}, map[string]bool{}
	for _, change := range changes {
		paths[change.File] = cmp.Or(paths[change.File], change.Path)
		shared[change.File] = shared[change.File] || paths[change.File] != change.Path
	}
	table := &style.Table{Columns: []style.Column{
		{Title: "WHEN"}, {Title: "BY", Min: 22, Tail: true}, {Title: "FILE", Min: 18, Tail: true}, {Title: "ADDED", Right: true}, {Title: "REMOVED", Right: true},
		{Title: "SKILL", Min: 14, Drop: 2}, {Title: "NOTE", Min: 12, Drop: 1},
	}}
	for _, change := range changes {
		by, file := style.Text(change.By), change.File
		if change.Source == memory.FoundChange {
			by.Look = &style.Warn
		}
		if shared[file] {
			file = change.Path
		}
		removed := lineCount("-", change.Removed, &style.Bad)
		if change.BeforeUnknown {
			removed = style.Dim("?")
		}
		table.Add(style.Text(style.Stamp(change.Time)), by, style.Text(p.Path(file)), lineCount("+", change.Added, &style.Good), removed,
			style.Dim(change.Skill), style.Dim(change.Description))
	}
	return table
}

func lineCount(sign string, n int, look *lipgloss.Style) style.Cell {
	if n == 0 {
		return style.Dim("0")
	}
	return style.Cell{Text: fmt.Sprint(sign, n), Look: look}
}
