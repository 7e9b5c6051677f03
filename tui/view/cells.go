package view

import (
	"slices"
	"strings"

	"example.com/st/evidence/health"
	"example.com/st/tui/style"
)

// onlyIf returns a text or a cell if the condition holds, and else an empty one.
func onlyIf[T string | style.Cell](condition bool, value T) (result T) {
	if condition {
		result = value
	}
	return result
}

// joinKnown joins the parts that are not blank, with a dot between them.
func joinKnown(parts ...string) string { return joinWith(" · ", parts...) }

func joinWith(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), separator)
}

// Figure is a number in a table, where zero is faint.
func Figure[N int | int64](n N) style.Cell {
	if n == 0 {
		return style.Dim("0")
	}
	return style.Text(style.Number(n))
}

// nonZero is a number in a table, where zero is left out.
func nonZero[N int | int64](n N) style.Cell { return onlyIf(n != 0, Figure(n)) }

// orDash is a text that is known, or else a faint dash.
func orDash(known bool, text string) style.Cell {
	if !known {
		return style.Dim("-")
	}
	return style.Text(text)
}

// agentCell names an agent only where there are several.
func agentCell(agent string, present []health.Coverage) style.Cell {
	return onlyIf(len(present) > 1, style.Text(agent))
}

// textsOf returns the text of each item.
func textsOf[T any](items []T, text func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return texts
}
