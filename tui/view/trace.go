package view

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Branch is one line of a call tree.
type Branch struct {
	// Trace is the line's node, or for a line of Tools the node that made the calls.
	Trace *activity.Trace
	Tools []evidence.ToolCount
	// Guide is the lines that join it to its parent, and Depth is 0 for a root.
	Guide string
	Depth int
}

// maxGuides is the depth past which a tree is indented no further, and lines say their depth.
const maxGuides = 12

// Branches lays trees out line by line. With tools set, a node's own calls come first
// below it. It does not descend into a node for which folded, if given, returns true.
func Branches(trees []*activity.Trace, tools bool, folded func(*activity.Trace) bool) []Branch {
	var lines []Branch
	var add func(t *activity.Trace, guide, indent string, depth int)
	add = func(t *activity.Trace, guide, indent string, depth int) {
		lines = append(lines, Branch{Trace: t, Guide: guide, Depth: depth})
		if folded != nil && folded(t) {
			return
		}
		join := func(last bool) (guide, below string) {
			switch {
			case depth >= maxGuides:
				return fmt.Sprintf("%s[%d] ", indent, depth+1), indent
			case last:
				return indent + "└─ ", indent + "   "
			}
			return indent + "├─ ", indent + "│  "
		}
		if tools && len(t.OwnTools) > 0 {
			guide, _ := join(len(t.Children) == 0)
			lines = append(lines, Branch{Trace: t, Tools: t.OwnTools, Guide: guide, Depth: depth + 1})
		}
		for i, child := range t.Children {
			guide, below := join(i == len(t.Children)-1)
			add(child, guide, below, depth+1)
		}
	}
	for _, tree := range trees {
		add(tree, "", "", 0)
	}
	return lines
}

// Cells is the line without its guide.
func (b Branch) Cells() []style.Cell {
	if b.Tools != nil {
		return []style.Cell{style.Dim(ToolCounts(b.Tools))}
	}
	t := b.Trace
	var cells []style.Cell
	if t.Kind != activity.TraceSkill {
		cells = append(cells, style.Dim(string(t.Kind)+" "))
	}
	name, look := t.Name(), &style.Bold
	if t.Skill != "" {
		look = &style.Accent
	} else if name == "" {
		name = ShortID(t.ID)
	}
	cells = append(cells, style.Cell{Text: name, Look: look})
	// Most logs do not say how a thread ended, and the word would only be noise.
	if t.Status != evidence.Unknown || t.Kind == activity.TraceSkill {
		cells = append(cells, style.Text("  "), style.Outcome(t.Status))
	}
	tokens, cost := t.Tokens, t.CostUSD
	if t.Kind == activity.TraceSession {
		tokens, cost = t.Spent()
	}
	for _, figure := range []string{Milliseconds(t.DurationMS), tokenCount(tokens), Dollars(cost)} {
		if figure != "" {
			cells = append(cells, style.Text("  "+figure))
		}
	}
	if t.StepsUnsaved {
		cells = append(cells, style.Dim("  tools and tokens are missing: its log was gone before st saved its steps"))
	}
	if t.By == evidence.ByUser {
		cells = append(cells, style.Dim("  by you"))
	} else if t.Inferred {
		cells = append(cells, style.Dim("  inferred"))
	}
	if t.Error != "" {
		cells = append(cells, style.Cell{Text: "  " + brief(t.Error), Look: &style.Bad})
	}
	return cells
}

// brief is the start of a text that may run to kilobytes.
func brief(text string) string { return wording.Shorten(text, 120) }

// Tree draws a call tree with its tools. The root's line starts with lead.
func Tree(p *style.Page, tree *activity.Trace, lead ...style.Cell) {
	for _, branch := range Branches([]*activity.Trace{tree}, true, nil) {
		first := len(p.Lines)
		p.Cells(style.Dim(branch.Guide).String(), slices.Concat(lead, branch.Cells())...)
		lead = nil
		// The guides go on beside a line that wrapped.
		blank, onward := strings.Repeat(" ", style.Width(branch.Guide)), strings.NewReplacer("├─", "│ ", "└─", "  ").Replace(branch.Guide)
		for i := first + 1; i < len(p.Lines); i++ {
			p.Lines[i] = style.Dim(onward).String() + strings.TrimPrefix(p.Lines[i], blank)
		}
	}
}

// ToolCounts writes calls as "read × 3, exec × 1".
func ToolCounts(counts []evidence.ToolCount) string {
	return strings.Join(textsOf(counts, func(c evidence.ToolCount) string { return fmt.Sprintf("%s × %d", c.Tool, c.Count) }), ", ")
}

// Milliseconds writes a duration, or nothing for one that is not known.
func Milliseconds(ms *int64) string {
	if ms == nil {
		return ""
	}
	return style.Duration(time.Duration(*ms) * time.Millisecond)
}

// Dollars writes a cost, or nothing for one that is not known.
func Dollars(usd *float64) string {
	switch {
	case usd == nil:
		return ""
	case *usd > 0 && *usd < 0.0001:
		return "<$0.0001"
	case *usd > 0 && *usd < 0.1:
		return fmt.Sprintf("$%.4f", *usd)
	}
	return fmt.Sprintf("$%.2f", *usd)
}

func tokenCount(tokens evidence.Tokens) string {
	return onlyIf(tokens.Total() != 0, style.Number(tokens.Total())+" tokens")
}
