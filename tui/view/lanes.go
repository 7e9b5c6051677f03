package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/tui/style"
)

// Lanes draws a run's streams over a time axis, on which long pauses are cut short.
type Lanes struct {
	events []runs.Event
	// places has each event's place on the axis, and pauses the middle of each pause.
	places, pauses []time.Duration
	// drawn has the lanes at the last width, since the cursor moves more often than that changes.
	drawn []string
	width int
}

// longPause is the time with no event from which the axis is cut.
const longPause = 30 * time.Second

// NewLanes takes events that are in order of time.
func NewLanes(events []runs.Event) *Lanes {
	l := &Lanes{events: events, places: make([]time.Duration, len(events))}
	gap := func(i int) time.Duration { return events[i].Time.Sub(events[i-1].Time) }
	var busy, pauses time.Duration
	for i := 1; i < len(events); i++ {
		if gap(i) < longPause {
			busy += gap(i)
		} else {
			pauses++
		}
	}
	// A pause takes a small part of the axis, and all of them together at most a quarter.
	short := max(busy/max(20, 3*pauses), time.Millisecond)
	for i := 1; i < len(events); i++ {
		if l.places[i] = l.places[i-1] + gap(i); gap(i) >= longPause {
			l.places[i], l.pauses = l.places[i-1]+short, append(l.pauses, l.places[i-1]+short/2)
		}
	}
	return l
}

const laneLabel = len("reflection ")

// signs are what a lane shows, the later hiding the earlier where events share a column.
var signs = []style.Cell{
	{Text: "─", Look: &style.Faint}, {Text: "┆", Look: &style.Faint}, {Text: "•"}, {Text: "≡", Look: &style.Idle}, {Text: "●", Look: &style.Accent},
	{Text: "✗", Look: &style.Bad}, {Text: "◆", Look: &style.Good},
}

const pauseSign = 1

func signOf(event *runs.Event) int {
	switch {
	case event.Kind == runs.EventFire, event.Kind == runs.EventPreload:
		return 6
	case event.Kind == runs.EventFailedCall, event.Kind == runs.EventRefused, event.Outcome == evidence.Failed:
		return 5
	case event.Skill != "", event.Kind == runs.EventReflection:
		return 4
	case event.Kind == runs.EventSweep:
		return 3
	}
	return 2
}

func (l *Lanes) column(place time.Duration, width int) int {
	return min(max(0, int(float64(place)/float64(max(l.places[len(l.places)-1], 1))*float64(width))), width-1)
}

// Draw draws the lanes, and points at the selected event unless that is -1.
func (l *Lanes) Draw(p *style.Page, selected int) {
	width := p.Width - laneLabel
	if width < 12 || len(l.events) == 0 {
		return
	}
	if l.width != width {
		l.width, l.drawn = width, l.lanes(width)
	}
	p.Lines = append(p.Lines, l.drawn...)
	end := style.Duration(l.events[len(l.events)-1].Time.Sub(l.events[0].Time))
	axis := []rune("0" + strings.Repeat(" ", width-1-len(end)) + end)
	if legend := []rune("◆ fire  ● of a skill  ≡ sweep  ✗ failed" + onlyIf(len(l.pauses) > 0, "  ┆ pause")); len(legend)+2*len(end)+4 < width {
		copy(axis[(width-len(legend))/2:], legend)
	}
	line := style.Faint.Render(string(axis))
	if selected >= 0 {
		pointer := l.column(l.places[selected], width)
		p.Raw(strings.Repeat(" ", laneLabel+pointer) + style.Bold.Render("▲"))
	} else {
		p.Raw("")
	}
	p.Lines = slices.Insert(p.Lines, len(p.Lines)-len(l.drawn)-1, strings.Repeat(" ", laneLabel)+line)
}

func (l *Lanes) lanes(width int) []string {
	names := []string{"probe", "log", "declared", "reflection"}
	laneOf := map[runs.EventSource]int{runs.FromProbe: 0, runs.FromLog: 1, runs.FromHook: 1, runs.FromDeclared: 2, runs.FromReflection: 3}
	grid := make([]int, len(names)*width)
	for _, pause := range l.pauses {
		for lane := range names {
			grid[lane*width+l.column(pause, width)] = pauseSign
		}
	}
	for i := range l.events {
		if lane, ok := laneOf[l.events[i].Source]; ok {
			at := lane*width + l.column(l.places[i], width)
			grid[at] = max(grid[at], signOf(&l.events[i]))
		}
	}
	lines := make([]string, len(names))
	for lane, name := range names {
		lines[lane] = fmt.Sprintf("%-*s", laneLabel, name)
		for row := grid[lane*width : (lane+1)*width]; len(row) > 0; {
			same := slices.IndexFunc(row, func(sign int) bool { return sign != row[0] })
			if same < 0 {
				same = len(row)
			}
			lines[lane] += style.Cell{Text: strings.Repeat(signs[row[0]].Text, same), Look: signs[row[0]].Look}.String()
			row = row[same:]
		}
	}
	return lines
}

// CompareEvents orders events, given their indexes, by one of the TimelineColumns.
func CompareEvents(column int, events []runs.Event) func(i, j int) int {
	switch TimelineColumns()[column].Title {
	case "SOURCE":
		return func(i, j int) int { return cmp.Compare(events[i].Source, events[j].Source) }
	case "EVENT":
		return func(i, j int) int {
			return cmp.Or(cmp.Compare(events[i].Kind, events[j].Kind), cmp.Compare(events[i].Tool, events[j].Tool))
		}
	case "WHAT":
		return func(i, j int) int {
			return cmp.Or(cmp.Compare(events[i].Skill, events[j].Skill), cmp.Compare(events[i].File, events[j].File))
		}
	case "OUTCOME":
		return func(i, j int) int { return cmp.Compare(events[j].Outcome, events[i].Outcome) }
	}
	return func(i, j int) int { return events[i].Time.Compare(events[j].Time) }
}

// EventDetail draws all that is kept of one event.
func EventDetail(p *style.Page, run *evidence.Run, event *runs.Event) {
	name, _ := describeEvent(p, run, event, false)
	p.Styledf(style.Heading, "%s", name)
	facts := [][2]string{
		{"when", clock(event.Time) + ", " + style.Duration(max(0, event.Time.Sub(run.Started))) + " in"}, {"source", string(event.Source)},
		{"skill", event.Skill}, {"file", p.Path(event.File)}, {"by", string(event.By)}, {"commands", commandsLine(event.Commands)},
		{"outcome", eventOutcome(event).Text}, {"subagent", event.Thread}, {"text", event.Text},
	}
	if event.Kind == runs.EventSweep {
		facts = append(facts, [2]string{"files", fmt.Sprint(event.Count, ", read at once as when the agent searches for skills")})
	}
	for _, detail := range event.Details {
		facts = append(facts, [2]string{detailName(detail), strings.Join(detail.Values, "; ")})
	}
	Facts(p, facts)
}

// Facts draws labelled values, leaving out the empty ones.
func Facts(p *style.Page, facts [][2]string) {
	facts = slices.DeleteFunc(facts, func(fact [2]string) bool { return strings.TrimSpace(fact[1]) == "" })
	width := 0
	for _, fact := range facts {
		width = min(max(width, style.Width(fact[0])), 18)
	}
	for _, fact := range facts {
		label := style.Line(fact[0])
		p.Cells(style.Faint.Render(label+strings.Repeat(" ", max(0, width-style.Width(label))+2)), style.Text(fact[1]))
	}
}
