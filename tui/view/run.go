package view

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// RunList draws the newest runs: all of them for limit 0. With none, it suggests tracing the given agent.
func RunList(p *style.Page, runs []*evidence.Run, limit int, agent string) {
	if len(runs) == 0 {
		p.Textf("No traced run is on record.")
		p.Next("st run "+agent, "traces one")
		return
	}
	shown := First(runs, limit)
	p.Table(runTable(shown))
	p.Gap()
	if len(shown) < len(runs) {
		p.Textf("The newest %d of %d runs; --limit 0 shows all.", len(shown), len(runs))
	}
	p.Next("st show "+runs[0].ID, "has its matrix and timeline")
}

// runTable has a row for each run.
func runTable(runs []*evidence.Run) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "RUN"}, {Title: "STARTED"}, {Title: "AGENT", Min: 6}, {Title: "MODE", Min: 9}, {Title: "RESULT"}, {Title: "EXIT", Right: true, Drop: 2},
		{Title: "TOOK", Right: true, Drop: 5}, {Title: "PROJECT", Min: 8, Drop: 4}, {Title: "SKILLS", Min: 10, Drop: 3}, {Title: "NOTE", Min: 8, Drop: 1},
	}}
	for _, run := range runs {
		table.Add(style.Cell{Text: run.ID, Look: &style.Accent}, style.Text(style.Stamp(run.Started)), style.Text(run.Agent), style.Text(string(run.Mode)),
			style.Verdict(run.Result), exitCell(run.ExitCode), style.Dim(took(run)), style.Text(filepath.Base(run.Project)),
			style.Text(strings.Join(run.Skills, ", ")), style.Dim(run.Note))
	}
	return table
}

func exitCell(code *int) style.Cell {
	switch {
	case code == nil:
		return style.Text("")
	case *code == 0:
		return style.Dim("0")
	}
	return style.Cell{Text: strconv.Itoa(*code), Look: &style.Bad}
}

func took(run *evidence.Run) string {
	return onlyIf(!run.Ended.IsZero(), style.Duration(run.Duration()))
}

// runLine says who ran, how, and for how long.
func runLine(run *evidence.Run) string {
	mode := string(run.Mode) + onlyIf(run.ModeAsked != "", " (asked for "+string(run.ModeAsked)+")")
	exit := onlyIf(run.ExitCode != nil, "exit "+exitCell(run.ExitCode).Text)
	return joinKnown(strings.TrimSpace(run.Agent+" "+run.Version), run.Model, mode, took(run), exit, tokenCount(run.Tokens))
}

// observersLine says what watched a run.
func observersLine(run *evidence.Run) string {
	return joinKnown("probe "+run.Probe, "log "+strings.ReplaceAll(string(run.Log), "-", " "), onlyIf(run.StVersion != "", "st "+run.StVersion+" on "+run.Platform))
}

func runTitle(p *style.Page, run *evidence.Run) {
	p.Cells("", style.Cell{Text: "Run " + run.ID + ": ", Look: &style.Heading}, style.Verdict(run.Result))
	p.Styledf(style.Faint, "%s", runLine(run))
	if cost := tracingLine(run); cost != "" {
		p.Styledf(style.Faint, "%s", cost)
	}
}

// tracingLine says what tracing added to the agent's work, if the log tells.
func tracingLine(run *evidence.Run) string {
	cost := run.Tracing
	if !run.Mode.Instructs() || cost.TokensPerRequest == 0 || cost.Requests+cost.OtherRequests == 0 {
		return ""
	}
	each := "about " + style.Number(cost.TokensPerRequest) + " tokens to "
	if cost.Requests == 0 {
		return "Tracing added no request, and " + each + "each of the " + strconv.Itoa(cost.OtherRequests) + " that were made."
	}
	return "Tracing added " + wording.Count(cost.Requests, "request") + " (" + wording.Count(int(cost.RequestTokens), "token") + "), and " + each + "each of the other " + strconv.Itoa(cost.OtherRequests) + "."
}

// RunHeader draws a run's context and its notices.
func RunHeader(p *style.Page, recording *runs.Recording) {
	run := &recording.Run
	runTitle(p, run)
	p.Styledf(style.Faint, "%s", joinKnown(style.Stamp(run.Started), p.Path(run.Dir), observersLine(run)))
	if run.Note != "" {
		p.Cells("Note: ", style.Text(run.Note))
	}
	RunNotices(p, recording)
}

// RunNotices draws what a run lacks or lost.
func RunNotices(p *style.Page, recording *runs.Recording) { notices(p, recording.Notices...) }

// RunSummary is what is printed when the agent exits.
func RunSummary(p *style.Page, recording *runs.Recording) {
	runTitle(p, &recording.Run)
	RunNotices(p, recording)
	p.Gap()
	Matrix(p, recording, false)
	if checks := checksLine(recording.Timeline); checks != "" {
		p.Cells("Checks: ", style.Text(checks))
	}
	p.Next("st show "+recording.ID, "has the timeline")
}

// shownEvents is how much of a timeline is printed unless all is asked for.
const shownEvents = 200

// Recording draws a run whole. Unless full is set, it folds swept files and a very long timeline.
func Recording(p *style.Page, recording *runs.Recording, full bool) {
	RunHeader(p, recording)
	if recording.Snapshot != nil {
		Checkout(p, recording.Snapshot)
	}
	p.Headingf("Matrix")
	Matrix(p, recording, full)
	Reflections(p, recording.Reflections)
	p.Headingf("Timeline")
	events := Last(recording.Timeline, limitUnless(full, shownEvents))
	if len(events) < len(recording.Timeline) {
		p.Styledf(style.Faint, "The last %d of %d events; --full shows all.", shownEvents, len(recording.Timeline))
	}
	p.Table(timelineTable(p, &recording.Run, events))
	if checks := checksLine(recording.Timeline); checks != "" {
		p.Gap()
		p.Cells("Checks: ", style.Text(checks))
	}
}

// unjudgedRows is how many rows that bear on no verdict are printed unless all are asked for.
const unjudgedRows = 8

// FoldMatrix returns the rows worth a line, and a sentence on the others.
func FoldMatrix(rows []runs.MatrixRow, full bool) (shown []runs.MatrixRow, folded string) {
	counts := map[evidence.Verdict]int{}
	for _, row := range rows {
		counts[row.Verdict]++
		folds := row.Verdict == evidence.VerdictDiscovered || row.Verdict == evidence.VerdictUnattributed && counts[row.Verdict] > unjudgedRows
		if full || !folds {
			shown = append(shown, row)
		}
	}
	swept, stray := counts[evidence.VerdictDiscovered], counts[evidence.VerdictUnattributed]-unjudgedRows
	return shown, joinWith(" ",
		onlyIf(!full && stray > 0, "Only the probe saw "+wording.Count(stray, "file")+" more."),
		onlyIf(!full && swept > 0, "A discovery sweep opened "+wording.Count(swept, "file")+" that nothing else touched."))
}

// Matrix draws the consistency matrix, and what to check about each row in doubt.
func Matrix(p *style.Page, recording *runs.Recording, full bool) {
	rows, folded := FoldMatrix(recording.Matrix, full)
	p.Table(MatrixTable(rows))
	if len(rows) == 0 && recording.Result == evidence.VerdictNoSkill {
		p.Textf("No skill was used.")
	} else if len(rows) == 0 {
		p.Textf("No use of a skill was seen.")
	}
	if folded != "" {
		p.Styledf(style.Faint, "%s", folded)
	}
	p.Gap()
	for _, doubt := range groupAdvice(rows) {
		p.Cells("• ", style.Cell{Text: doubt.subject + ": ", Look: &style.Bold}, style.Text(doubt.advice))
	}
	p.Gap()
}

// adviceGroup is advice and the files that it holds for.
type adviceGroup struct{ subject, advice string }

func groupAdvice(rows []runs.MatrixRow) (all []adviceGroup) {
	for _, row := range rows {
		if row.Advice == "" || row.Verdict == evidence.VerdictCaptured || row.Verdict == evidence.VerdictDiscovered {
			continue
		}
		subject := row.Skill + onlyIf(row.Kind == runs.KindReference, "/"+row.Name)
		if i := slices.IndexFunc(all, func(d adviceGroup) bool { return d.advice == row.Advice }); i >= 0 {
			all[i].subject += ", " + subject
		} else {
			all = append(all, adviceGroup{subject, row.Advice})
		}
	}
	return all
}

// MatrixTable has a row for each file.
func MatrixTable(rows []runs.MatrixRow) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 10}, {Title: "FILE", Min: 10, Tail: true}, {Title: "PROBE"}, {Title: "LOG"}, {Title: "DECLARED"}, {Title: "REFLECTED"}, {Title: "VERDICT"},
	}}
	matrixCell := style.Looks[runs.Cell]{runs.Seen: &style.Good, runs.Partial: &style.Warn, runs.Missing: &style.Bad}.Cell
	for _, row := range rows {
		table.Add(style.Text(row.Skill), style.Text(row.Name), matrixCell(row.Probe), matrixCell(row.Log), matrixCell(row.Declared), matrixCell(row.Reflected), style.Verdict(row.Verdict))
	}
	return table
}

// Reflections draws the model's own accounts.
func Reflections(p *style.Page, reflections []runs.Reflection) {
	for _, reflection := range reflections {
		p.Headingf("Reflection at %s", clock(reflection.Time))
		for _, detail := range reflectionDetails(&reflection) {
			p.Cells("  ", style.Dim(detailName(detail)+": "), style.Text(strings.Join(detail.Values, "; ")))
		}
	}
}

func reflectionDetails(r *runs.Reflection) []runs.Detail {
	return slices.DeleteFunc(append([]runs.Detail{
		{Name: "outcome", Values: []string{r.Outcome}}, {Name: "summary", Values: []string{r.Summary}}, {Name: "skills used", Values: r.SkillsUsed},
		{Name: "skills read", Values: r.SkillsRead}, {Name: "references read", Values: r.ReferencesRead},
	}, r.Details...), func(d runs.Detail) bool { return cmp.Or(d.Values...) == "" })
}

func detailName(detail runs.Detail) string { return strings.ReplaceAll(detail.Name, "_", " ") }
