package view

import (
	"fmt"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/tui/style"
)

// LastDays names a window.
func LastDays(days int) string {
	if days == 1 {
		return "last 24 hours"
	}
	return fmt.Sprintf("last %d days", days)
}

// WindowTable is the health table with the window's fires, and how they fall over it, before the figures of all time.
func WindowTable(report *health.Health, folders []health.Folder) *style.Table {
	table := HealthTable(report, folders, false)
	column := func(title string) int {
		return slices.IndexFunc(table.Columns, func(c style.Column) bool { return c.Title == title })
	}
	first, engaged := column("SOURCE")+1, column("ENGAGED")
	for i := first; i <= engaged; i++ {
		if table.Columns[i].Group = "all time"; table.Columns[i].Fold == style.Folded {
			table.Columns[i].Drop = 2
		}
	}
	table.Columns[0].Min, table.Columns[first-1].Drop = 22, 1
	step, title := sparkStep(report.Days)
	window := LastDays(report.Days)
	table.Columns = slices.Insert(table.Columns, first, style.Column{Title: "FIRES", Group: window, Right: true}, style.Column{Title: title, Group: window})
	for i, folder := range folders {
		table.Rows[i] = slices.Insert(table.Rows[i], first, firesInWindow(folder), Sparkline(firesOver(report.Window, step, folder)))
	}
	return table
}

// firesInWindow is marked as the figure of all time is.
func firesInWindow(folder health.Folder) style.Cell {
	recent := health.SkillHealth{Inferred: folder[0].Inferred}
	for _, v := range folder {
		if recent.Fires += v.FiresInWindow; v.Inferred {
			recent.FiresInferred += v.Fired.RecentByModel
		}
	}
	return fires(&recent)
}

// sparkStep is the time that one bar covers, so that a window takes at most 15.
func sparkStep(days int) (step time.Duration, title string) {
	const day, most = 24 * time.Hour, 15
	switch each := (days + most - 1) / most; {
	case days == 1:
		return 2 * time.Hour, "BY 2 HOURS"
	case each == 1:
		return day, "BY DAY"
	default:
		return time.Duration(each) * day, fmt.Sprintf("BY %d DAYS", each)
	}
}

// firesOver counts a window's fires in steps back from its end, oldest first.
func firesOver(window evidence.Window, step time.Duration, folder health.Folder) []int {
	counts := make([]int, max(1, (window.Now.Sub(window.Start())+step-1)/step))
	for _, v := range folder {
		for _, a := range v.Activations {
			if a.Kind == evidence.Fire && window.Contains(a.Time) {
				counts[len(counts)-1-min(max(0, int(window.Now.Sub(a.Time)/step)), len(counts)-1)]++
			}
		}
	}
	return counts
}
