package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

func clock(t time.Time) string { return t.Local().Format(time.TimeOnly) }

// TimelineColumns are the columns that EventCells fills.
func TimelineColumns() []style.Column {
	return []style.Column{{Title: "TIME"}, {Title: "SOURCE"}, {Title: "EVENT", Min: 10}, {Title: "WHAT", Min: 16}, {Title: "OUTCOME"}}
}

func everyEvent(OutlineLine) bool { return true }

// timeline draws the wanted events under their turns: the last so many, or all for limit 0. It returns how many are wanted.
func timeline(p *style.Page, run *evidence.Run, outline *Outline, limit int, wanted func(OutlineLine) bool) int {
	var all []int
	for i, line := range outline.Lines {
		if wanted(line) {
			all = append(all, i)
		}
	}
	shown, table := Last(all, limit), &style.Table{Columns: TimelineColumns()}
	for _, i := range shown {
		table.Add(EventCells(p, run, outline.Lines[i])...)
	}
	layout, turn := table.Fit(p.Width), ""
	for row, i := range shown {
		if row == 0 {
			p.Raw(layout.Row(layout.Titles()))
		}
		if outline.Turn(i) != turn {
			turn = outline.Turn(i)
			p.Raw(style.Cell{Text: turn, Look: &style.Bold}.String())
		}
		p.Raw(layout.Row(table.Rows[row]))
	}
	return len(all)
}

// EventCells is one line of the timeline. The page only shortens paths.
func EventCells(p *style.Page, run *evidence.Run, line OutlineLine) []style.Cell {
	event := line.Event
	name, what := describeEvent(p, run, event, true)
	if line.opensSubagent() {
		what = joinKnown(what, "in subagent "+ShortID(event.Thread))
	}
	look := &style.Plain
	switch {
	case event.Kind == runs.EventFire, event.Kind == runs.EventPreload:
		look = &style.Good
	case event.Kind == runs.EventRefused, event.Kind == runs.EventInterrupt:
		look = &style.Warn
	case event.Source == runs.FromDeclared, event.Source == runs.FromReflection:
		look = &style.Accent
	case event.Skill == "" && event.Kind != runs.EventTool:
		look = &style.Faint
	}
	return []style.Cell{style.Dim(clock(event.Time)), style.Dim(string(event.Source)), {Text: line.guide + name, Look: look}, style.Text(what), eventOutcome(event)}
}

// EventLines draws events as they happen, with no table to line them up.
func EventLines(p *style.Page, run *evidence.Run, events []runs.Event) {
	for i := range events {
		name, what := describeEvent(p, run, &events[i], true)
		p.Cells("", style.Dim(fmt.Sprintf("%s  %-5s  ", clock(events[i].Time), events[i].Source)), style.Text(name+" "+joinKnown(what, onlyIf(events[i].Thread != "", "in a subagent"))))
	}
}

func eventOutcome(event *runs.Event) style.Cell {
	if event.Kind == runs.EventRead {
		return style.Text("")
	}
	outcome := style.Outcome(event.Outcome)
	if event.ExitCode != nil && event.Outcome == "" {
		outcome.Text = "status " + strconv.Itoa(*event.ExitCode)
	} else if event.ExitCode != nil && *event.ExitCode != 0 {
		outcome.Text += " (" + strconv.Itoa(*event.ExitCode) + ")"
	}
	return outcome
}

// describeEvent names an event and says what it was about, with the model's own words only if asked.
func describeEvent(p *style.Page, run *evidence.Run, event *runs.Event, words bool) (name, what string) {
	name, file := string(event.Kind), runPath(p, run, event.File)
	if _, rest, ok := strings.Cut(event.File, "/"+event.Skill[strings.LastIndex(event.Skill, ":")+1:]+"/"); ok && event.Skill != "" {
		file = event.Skill + "/" + rest
	}
	said := onlyIf(words, event.Text)
	switch event.Kind {
	case runs.EventFire, runs.EventPreload, runs.EventFailedCall:
		what = joinKnown(event.Skill, event.Text) + onlyIf(event.By != "", ", by the "+string(event.By))
	case runs.EventRead:
		what = file + onlyIf(event.Count > 2, fmt.Sprintf(" ×%d", event.Count)) + onlyIf(event.Shared, " (perhaps another run's)")
	case runs.EventSweep:
		what = wording.Count(int(event.Count), "file")
	case runs.EventTool:
		name, what = event.Tool, cmp.Or(commandsLine(event.Commands), file)
	case runs.EventSession:
		what = ShortID(event.ID)
	case runs.EventConnected:
		what = "st's MCP server"
	case runs.EventOverlap, runs.EventOverlapEnded:
		what = "run " + event.ID
	case runs.EventSkillStarted:
		name, what = "started", joinKnown(event.Skill, said)
	case runs.EventSkillFinished:
		name, what = "finished", joinKnown(event.Skill, said)
	case runs.EventReferenceRead:
		name, what = "reference", joinKnown(file, said)
	case runs.EventInterrupt:
		what = "by you"
	case runs.EventRefused:
		name, what = "refused", joinKnown(event.Tool, cmp.Or(event.Text, "the agent did not pass the call on"))
	case runs.EventRemark:
		what = joinKnown(onlyIf(words, joinKnown(event.Skill, strings.Join(event.Detail(runs.DetailEventType), ", "), said)), "not taken as a start, read or finish")
	case runs.EventContext, runs.EventReflection:
		what = said
	}
	return name, what
}

func runPath(p *style.Page, run *evidence.Run, path string) string {
	if rest, ok := strings.CutPrefix(path, run.Dir+"/"); ok {
		return rest
	}
	return p.Path(path)
}

func commandsLine(commands []evidence.Command) string {
	names := textsOf(commands, func(c evidence.Command) string { return c.Name + onlyIf(c.Check != "", " ["+string(c.Check)+"]") })
	return strings.Join(slices.Compact(names), ", ")
}

// checksLine gives the last outcome of each test, lint, typecheck and build command.
func checksLine(events []runs.Event) string {
	var names []string
	last, times := map[string]evidence.Outcome{}, map[string]int{}
	for i := range events {
		for _, command := range events[i].Commands {
			if command.Check == "" {
				continue
			}
			if times[command.Name] == 0 {
				names = append(names, command.Name)
			}
			times[command.Name]++
			last[command.Name] = command.Outcome
		}
	}
	for i, name := range names {
		names[i] += ": " + string(last[name]) + onlyIf(times[name] > 1, fmt.Sprintf(" (the last of %d)", times[name]))
	}
	return joinKnown(names...)
}
