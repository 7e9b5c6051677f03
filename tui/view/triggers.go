package view

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Tests draws the results of `st test`: with detail every prompt, else a row for each skill.
func Tests(p *style.Page, results *triggers.Results, detail bool) {
	if detail {
		for _, test := range results.Tests {
			testDetail(p, test)
		}
	} else {
		testSummary(p, results.Tests)
	}
	p.Gap()
	skippedTests(p, results.Skipped)
	if len(results.Tests) == 0 {
		return
	}
	if fix := results.FirstFix(); fix != "" {
		p.Styledf(style.Faint, "To test one more, %s.", fix)
	}
	if !results.Live {
		p.Styledf(style.Faint, "This test only compares words with the listing. --live shows what a model does.")
	}
	if slices.ContainsFunc(results.Tests, hasGenerated) {
		p.Styledf(style.Faint, "Generated prompts repeat the skill's own words, so a pass proves little. Reword them in the prompts file before you rely on one.")
	}
	Problems(p, results.Problems)
	for _, test := range results.Tests {
		for _, failure := range test.Failures {
			p.Styledf(style.Bad, "Failed: %s: %s.", testTitle(test.Skill, test.Agent), failure)
		}
	}
	nextAfterTest(p, results, detail)
}

func hasGenerated(test *triggers.Test) bool {
	return slices.ContainsFunc(test.Prompts, func(a triggers.Attempt) bool { return a.Origin.Generated() })
}

// skippedTests has a line for each reason, with the first skills that it holds for.
func skippedTests(p *style.Page, all []triggers.Skipped) {
	const named = 8
	var reasons []string
	titles := map[string][]string{}
	for _, skipped := range all {
		if titles[skipped.Reason] == nil {
			reasons = append(reasons, skipped.Reason)
		}
		titles[skipped.Reason] = append(titles[skipped.Reason], testTitle(skipped.Skill, skipped.Agent))
	}
	for _, reason := range reasons {
		p.Styledf(style.Faint, "Not tested: %s. %s", wording.Some(titles[reason], named), reason)
	}
}

func nextAfterTest(p *style.Page, results *triggers.Results, detail bool) {
	if first := results.Tests[0]; detail && first.File == "" && first.Subject.Editable() {
		p.Next(results.Command(first, "--save"), "keeps the prompts in a file to edit")
		return
	}
	for _, test := range results.Tests {
		for _, attempt := range test.Prompts {
			switch {
			case !attempt.Wrong() || detail && !test.Candidates.Installed():
			case !detail:
				p.Next(results.Command(test), "shows each prompt")
				return
			case attempt.ShouldTrigger:
				p.Next(wording.ShellCommand("st", "why", test.Skill, "--prompt", attempt.Query), "says which skill matches instead")
				return
			}
		}
	}
}

func testTitle(skill, agent string) string { return skill + onlyIf(agent != "", " ("+agent+")") }

func testDetail(p *style.Page, test *triggers.Test) {
	p.Headingf("%s", testTitle(test.Skill, test.Agent))
	if test.File != "" {
		p.Styledf(style.Faint, "Prompts from %s", p.Path(test.File))
	}
	if note := listedNote(test.Listed); note != "" {
		p.Styledf(style.Warn, "%s", note)
	}
	table := &style.Table{Columns: []style.Column{{Title: "RESULT"}, {Title: "SHOULD"}, {Title: "CHANGE"}, {Title: "PICKED", Min: 12}, {Title: "PROMPT", Min: 30}}}
	var errors []string
	for i := range test.Prompts {
		attempt := &test.Prompts[i]
		should, picked := "not", style.Text(attempt.Rival)
		if attempt.ShouldTrigger {
			should = "fire"
		}
		if attempt.Fired {
			picked = style.Dim(test.Skill)
		}
		table.Add(attemptResult(attempt), style.Dim(should), flip(attempt), picked, style.Text(attempt.Query))
		if attempt.Error != "" && !slices.Contains(errors, attempt.Error) {
			errors = append(errors, attempt.Error)
		}
	}
	p.Table(table)
	p.Gap()
	recall, falseFires := scores(test)
	p.Styledf(style.Bold, "recall %s, false fires %s", recall, falseFires)
	if before := test.Previous; before != nil {
		version := cmp.Or(onlyIf(before.Version != test.Version, "version "+before.Version), "this version")
		prompts := onlyIf(!before.SamePrompts, ", which had other prompts")
		same := before.SamePrompts && test.Errors == 0 && !slices.ContainsFunc(test.Prompts, func(a triggers.Attempt) bool { return a.Flipped })
		p.Styledf(style.Faint, "%s the test of %s on %s%s.", cmp.Or(onlyIf(same, "The same result as"), "Compared with"), version, style.Stamp(before.Time), prompts)
	}
	if test.Errors > 0 {
		p.Styledf(style.Warn, "Not counted, because of errors: %s (%s).", wording.Count(test.Errors, "prompt"), strings.Join(First(errors, 3), "; "))
	}
}

func listedNote(listed triggers.Listed) string {
	return map[triggers.Listed]string{
		triggers.ByNameOnly: "The model is shown only its name, so the description cannot help; `st budget` says why.",
		triggers.CutShort:   "The model is shown only the start of its description; `st budget` says why.",
		triggers.NotListed:  "The model is not told of it, so no prompt can fire it.",
	}[listed]
}

func testSummary(p *style.Page, tests []*triggers.Test) {
	table := &style.Table{Columns: []style.Column{
		{Title: "SKILL", Min: 18}, {Title: "AGENT"}, {Title: "RECALL", Right: true}, {Title: "FALSE FIRES", Right: true},
		{Title: "ERRORS", Right: true}, {Title: "PROMPTS", Min: 20}, {Title: "LISTED", Drop: 1}, {},
	}}
	flips := &style.Table{Columns: []style.Column{{Title: "FLIPPED"}, {Title: "SKILL", Min: 14}, {Title: "AGENT", Drop: 1}, {Title: "PROMPT", Min: 30}}}
	firstError := ""
	for _, test := range tests {
		origin := cmp.Or(onlyIf(test.File == "", "generated"), onlyIf(hasGenerated(test), "file, with drafts"), "file") + onlyIf(test.Previous != nil && !test.Previous.SamePrompts, ", not the same as before")
		listed := onlyIf(test.Listed != triggers.InFull, string(test.Listed))
		failed := style.Cell{Text: onlyIf(len(test.Failures) > 0, "failed"), Look: &style.Bad}
		recall, falseFires := scores(test)
		table.Add(style.Text(test.Skill), style.Text(test.Agent), style.Text(recall), style.Text(falseFires), nonZero(test.Errors), style.Dim(origin), style.Dim(listed), failed)
		for i := range test.Prompts {
			if attempt := &test.Prompts[i]; attempt.Flipped {
				flips.Add(flip(attempt), style.Text(test.Skill), style.Text(test.Agent), style.Text(attempt.Query))
			} else if firstError == "" {
				firstError = attempt.Error
			}
		}
	}
	p.Table(table)
	p.Gap()
	p.Table(flips)
	if firstError != "" {
		p.Gap()
		p.Styledf(style.Warn, "A prompt with an error is not counted. The first: %s", firstError)
	}
}

// scores words a test's two figures, each after the previous one where that differs.
func scores(test *triggers.Test) (recall, falseFires string) {
	now, before := test.Score, test.Score
	if test.Previous != nil {
		before = test.Previous.Score
	}
	change := func(oldHits, oldTotal, hits, total int) string {
		return onlyIf(oldHits != hits || oldTotal != total, fmt.Sprintf("%d/%d → ", oldHits, oldTotal)) + fmt.Sprintf("%d/%d", hits, total)
	}
	return change(before.Fired, before.ShouldFire, now.Fired, now.ShouldFire), change(before.FalseFires, before.ShouldNotFire, now.FalseFires, now.ShouldNotFire)
}

func attemptResult(attempt *triggers.Attempt) style.Cell {
	switch {
	case attempt.Error != "":
		return style.Cell{Text: "error", Look: &style.Warn}
	case !attempt.Wrong():
		return style.Cell{Text: "ok", Look: &style.Good}
	case attempt.Fired:
		return style.Cell{Text: "false fire", Look: &style.Bad}
	}
	return style.Cell{Text: "missed", Look: &style.Bad}
}

func flip(attempt *triggers.Attempt) style.Cell {
	switch {
	case !attempt.Flipped:
		return style.Cell{}
	case attempt.Wrong():
		return style.Cell{Text: "broke", Look: &style.Bad}
	}
	return style.Cell{Text: "fixed", Look: &style.Good}
}

// TestProgress follows a live test: in place on a terminal, and a line for each prompt elsewhere.
type TestProgress struct {
	To       io.Writer
	Terminal bool
	Total    int

	done, wrong, errors int
}

// Start shows that nothing is done yet.
func (t *TestProgress) Start() {
	if t.Terminal {
		_, _ = fmt.Fprintf(t.To, "\r\x1b[KTested %d of %d: %d wrong, %s", t.done, t.Total, t.wrong, wording.Count(t.errors, "error"))
	}
}

// Done counts one prompt.
func (t *TestProgress) Done(test *triggers.Test, attempt *triggers.Attempt) {
	t.done++
	if attempt.Wrong() {
		t.wrong++
	} else if attempt.Error != "" {
		t.errors++
	}
	t.Start()
	if !t.Terminal {
		_, _ = fmt.Fprintf(t.To, "%d/%d %s: %s\n", t.done, t.Total, style.Line(test.Skill), attemptResult(attempt).Text)
	}
}

// Close takes the progress off a terminal.
func (t *TestProgress) Close() {
	if t.Terminal {
		_, _ = io.WriteString(t.To, "\r\x1b[K")
	}
}
