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
	p.Table(RunTable(shown))
	p.Gap()
	if len(shown) < len(runs) {
		p.Textf("The newest %d of %d runs; --limit 0 shows all.", len(shown), len(runs))
	}
	p.Next("st show "+runs[0].ID, "shows what that run used")
}

// RunTable has a row for each run.
func RunTable(runs []*evidence.Run) *style.Table {
	table := &style.Table{Columns: []style.Column{
		{Title: "RUN"}, {Title: "STARTED"}, {Title: "AGENT"}, {Title: "MODE", Min: 9}, {Title: "RESULT"}, {Title: "EXIT", Right: true, Drop: 2},
		{Title: "TOOK", Right: true, Drop: 5}, {Title: "PROJECT", Min: 8, Drop: 4}, {Title: "SKILLS", Min: 10, Drop: 3}, {Title: "NOTE", Min: 8, Drop: 1},
	}}
	for _, run := range runs {
		table.Add(style.Cell{Text: run.ID, Look: &style.Accent}, style.Text(style.Stamp(run.Started)), style.Text(run.Agent), style.Text(string(run.Mode)),
			style.Verdict(run.Result), exitCell(run.ExitCode), style.Dim(Took(run)), style.Text(filepath.Base(run.Project)),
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

// Took is how long a run took, or nothing until it has ended.
func Took(run *evidence.Run) string {
	return onlyIf(!run.Ended.IsZero(), style.Duration(run.Duration()))
}

// runLine says who ran, how, and for how long.
func runLine(run *evidence.Run) string {
	mode := string(run.Mode) + onlyIf(run.ModeAsked != "", " (asked for "+string(run.ModeAsked)+")")
	exit := onlyIf(run.ExitCode != nil, "exit "+exitCell(run.ExitCode).Text)
	return joinKnown(strings.TrimSpace(run.Agent+" "+run.Version), run.Model, mode, Took(run), exit, tokenCount(run.Tokens))
}

// observersLine says what watched a run.
func observersLine(run *evidence.Run) string {
	return joinKnown("probe "+run.Probe, "log "+strings.ReplaceAll(string(run.Log), "-", " "), onlyIf(run.StVersion != "", "st "+run.StVersion+" on "+run.Platform))
}

func runTitle(p *style.Page, recording *runs.Recording) {
	run := &recording.Run
	Answer(p, recording)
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
		return "Tracing added no request, and " + each + onlyIf(cost.OtherRequests > 1, "each of ") + "the agent's " + wording.Count(cost.OtherRequests, "request") + "."
	}
	others := ", and " + each + onlyIf(cost.OtherRequests > 1, "each of ") + "the other " + strconv.Itoa(cost.OtherRequests)
	return "Tracing added " + wording.Count(cost.Requests, "request") + " (" + style.Number(cost.RequestTokens) + " tokens)" + onlyIf(cost.OtherRequests > 0, others) + "."
}

// RunHeader draws a run's context and its notices.
func RunHeader(p *style.Page, recording *runs.Recording) {
	run := &recording.Run
	runTitle(p, recording)
	p.Styledf(style.Faint, "%s", joinKnown(style.Stamp(run.Started), p.Path(run.Dir), observersLine(run)))
	if run.Note != "" {
		p.Cells("Note: ", style.Text(run.Note))
	}
	RunNotices(p, recording)
}

// RunFacts draws what a list of runs may have no room for.
func RunFacts(p *style.Page, run *evidence.Run) {
	p.Textf("%s", joinKnown("Run "+run.ID, run.Note))
	p.Styledf(style.Faint, "%s", runLine(run))
}

// RunNotices draws what a run lacks or lost.
func RunNotices(p *style.Page, recording *runs.Recording) { notices(p, recording.Notices...) }

// RunSummary is what is printed when the agent exits.
func RunSummary(p *style.Page, recording *runs.Recording) {
	runTitle(p, recording)
	RunNotices(p, recording)
	p.Gap()
	Matrix(p, recording, false)
	if checks := checksLine(recording.Timeline); checks != "" {
		p.Cells("Checks: ", style.Text(checks))
	}
}

// shownEvents is how much of a timeline is printed unless all is asked for.
const shownEvents = 200

// Recording draws a run whole. Unless full is set, it folds swept files and a very long timeline.
func Recording(p *style.Page, recording *runs.Recording, full bool) {
	RunHeader(p, recording)
	if recording.Snapshot != nil {
		Checkout(p, recording.Snapshot)
	}
	if len(recording.Matrix) > 0 {
		p.Headingf("Matrix")
	}
	Matrix(p, recording, full)
	Reflections(p, recording.Reflections)
	p.Headingf("Timeline")
	limit := limitUnless(full, shownEvents)
	if limit > 0 && limit < len(recording.Timeline) {
		p.Styledf(style.Faint, "The last %d of %d events; --full shows all.", limit, len(recording.Timeline))
	}
	timeline(p, &recording.Run, NewOutline(recording.Timeline), limit, everyEvent)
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
		onlyIf(!full && stray > 0, "Something read "+wording.Count(stray, "more file")+" that the log does not show."),
		onlyIf(!full && swept > 0, "Left out: "+wording.Count(swept, "file")+" that the agent opened only while searching for skills."))
}

// Matrix draws the consistency matrix, and what to check about each row in doubt.
func Matrix(p *style.Page, recording *runs.Recording, full bool) {
	rows, folded := FoldMatrix(recording.Matrix, full)
	p.Table(MatrixTable(rows))
	p.Gap()
	for _, doubt := range groupAdvice(rows) {
		p.Cells("• ", style.Cell{Text: doubt.subject + ": ", Look: &style.Bold}, style.Text(doubt.advice))
	}
	if folded != "" {
		p.Styledf(style.Faint, "%s", folded)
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
	const observed, said = "observed", "the model's word"
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 10}, {Title: "FILE", Min: 10, Tail: true}, {Title: "PROBE", Group: observed}, {Title: "LOG", Group: observed},
		{Title: "DECLARED", Group: said}, {Title: "REFLECTED", Group: said}, {Title: "VERDICT"},
	}}
	matrixCell := style.Looks[runs.Cell]{runs.Seen: &style.Good, runs.Partial: &style.Warn, runs.Missing: &style.Bad}.Cell
	for _, row := range rows {
		logged, declared := matrixCell(row.Log), matrixCell(row.Declared)
		if row.Fires > 1 {
			logged.Text += " ×" + strconv.Itoa(row.Fires)
			if row.Declared == runs.Partial {
				declared.Text = strconv.Itoa(row.Declarations) + " of " + strconv.Itoa(row.Fires)
			}
		}
		table.Add(style.Text(row.Skill), style.Text(row.Name), matrixCell(row.Probe), logged, declared, matrixCell(row.Reflected), style.Verdict(row.Verdict))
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
