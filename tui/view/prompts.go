package view

import (
	"fmt"
	"strings"

	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// whyPrompts draws what a diagnosis learnt from a given prompt and from past ones.
func whyPrompts(p *style.Page, why *diagnosis.Why) {
	if len(why.Ranks) > 0 {
		p.Headingf("For this prompt (by comparing words; no model was asked)")
	}
	for _, s := range why.Ranks {
		p.Cells("  ", style.Cell{Text: s.Agent + ": ", Look: &style.Bold}, style.Text(promptRank(s)))
		if note := listedNote(s.Listed); note != "" {
			p.Cells("  ", style.Cell{Text: note, Look: &style.Warn})
		}
	}
	if missed := why.Missed; missed != nil {
		p.Headingf("Past prompts whose words matched it, and for which it did not fire: %d of %d", len(missed.Misses), missed.Prompts)
		p.Table(Misses(First(missed.Misses, 5), false))
	}
}

func promptRank(s triggers.PromptRank) string {
	scored := func(score float64, words []string) string {
		return fmt.Sprintf("score %.2f: %s", score, strings.Join(First(words, shownWords), ", "))
	}
	text := fmt.Sprintf("%s is not among the matches, of %s listed.", s.Skill, wording.Count(s.Of, "skill"))
	if s.Rank > 0 {
		text = fmt.Sprintf("%s ranks %d of %d (%s).", s.Skill, s.Rank, s.Of, scored(s.Score, s.Words))
	}
	switch {
	case s.Rival != "":
		return fmt.Sprintf("%s %s ranks first (%s).", text, s.Rival, scored(s.RivalScore, s.RivalWords))
	case !s.Picked:
		return text + " No listed skill is a good match."
	}
	return text
}

// rewrites draws the descriptions that the user's agent proposed.
func rewrites(p *style.Page, prescriptions *diagnosis.Prescriptions) {
	for _, r := range prescriptions.Rewrites {
		if r.Error != "" {
			continue
		}
		p.Headingf("Proposed description of %s", r.Skill)
		switch {
		case r.After == r.Before:
			p.Textf("The agent would leave it as it is.")
		case r.Diff == "":
			p.Textf("%s", r.After)
			p.Styledf(style.Faint, "Put it into the frontmatter of %s by hand.", p.Path(r.Path))
		default:
			// A description is one long line, which must be read whole.
			width := p.Width
			p.Width = 0
			Patch(p, r.Diff)
			p.Width = width
		}
	}
	if len(prescriptions.Rewrites) > 0 {
		p.Gap()
		p.Styledf(style.Faint, "A model wrote these, so read them first. With --patch, st asks again and prints a diff for: %s", prescriptions.Patch.Apply)
	}
}
