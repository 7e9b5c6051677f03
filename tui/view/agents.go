package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/st/evidence/health"
	"example.com/st/tui/style"
)

// fewAgents is how many agents each get a sentence or a section of their own on a terminal.
const fewAgents = 3

// withHistory names the agents that have any.
func withHistory(agents []health.Coverage) (names []string) {
	for _, c := range agents {
		if c.HasHistory() {
			names = append(names, c.Agent)
		}
	}
	return names
}

// fireColumns are one for each of several agents, which fold into their sum where they do not fit.
func fireColumns(agents []string) (columns []style.Column) {
	if len(agents) < 2 {
		return []style.Column{{Title: "FIRES", Right: true}}
	}
	for _, agent := range agents {
		columns = append(columns, style.Column{Title: strings.ToUpper(agent), Group: "fires", Right: true, Drop: 2, Fold: style.Unfolded})
	}
	return append(columns, style.Column{Title: "FIRES", Right: true, Fold: style.Folded})
}

// fireCells are a folder's cells in the fireColumns.
func fireCells(folder health.Folder, agents []string) (cells []style.Cell) {
	if len(agents) < 2 {
		return []style.Cell{fires(folder.Sum())}
	}
	for _, agent := range agents {
		cells = append(cells, fires(folder.In(agent)))
	}
	return append(cells, fires(folder.Sum()))
}

// fires is empty for an agent that does not read the folder. It has a ~ if some are inferred, and is ? where a lack says nothing.
func fires(v *health.SkillHealth) style.Cell {
	switch {
	case v == nil:
		return style.Cell{}
	case v.Fires+v.FiresUnlogged == 0:
		return style.Dim(cmp.Or(onlyIf(v.Inferred, "?"), "0"))
	}
	return style.Text(onlyIf(v.FiresInferred > 0, "~") + strconv.Itoa(v.Fires) + onlyIf(v.FiresUnlogged > 0, "+"+strconv.Itoa(v.FiresUnlogged)))
}

// agentsCell is agentCell for a row of several agents' skills. It names the one whose costs the row shows, and counts the others.
func agentsCell(main string, skills []*health.SkillHealth, present []health.Coverage) style.Cell {
	agents := map[string]bool{}
	for _, v := range skills {
		agents[v.Agent] = true
	}
	return agentCell(main+onlyIf(len(agents) > 1, " +"+strconv.Itoa(len(agents)-1)), present)
}

// agentsLegend explains an agentsCell, if any of the rows has several agents.
func agentsLegend(folders []health.Folder) string {
	return onlyIf(slices.ContainsFunc(folders, func(f health.Folder) bool { return len(f) > 1 }), " Tokens are those of the AGENT named, and +2 means that two more agents have the skill.")
}
