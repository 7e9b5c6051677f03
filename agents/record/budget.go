package record

import (
	"slices"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
)

// addShares gives room in the budget to the skills that only the record shows listed. They keep the entries that it shows.
func (c *corrector) addShares() {
	here, fit := &evidence.Log{Dir: c.survey.Dir, Project: c.survey.Project}, c.Budget.Fit
	var added []budget.Share
	for i := range c.Skills {
		if s := &c.Skills[i]; s.Entry != "" && s.InScopeOf(here) && (s.Source == evidence.SourceUnknown || len(s.Overruled) > 0) {
			size := utf8.RuneCountInString(s.Entry) + len("- \n")
			added = append(added, budget.Share{Path: s.ShareKey(), Wants: size, Gets: size, Fit: budget.InFull})
		}
	}
	if fit == nil || len(added) == 0 {
		return
	}
	c.Budget.Fit = func(chars int, without map[string]bool) []budget.Share {
		kept := slices.DeleteFunc(slices.Clone(added), func(s budget.Share) bool { return without[s.Path] })
		for _, share := range kept {
			chars -= share.Gets
		}
		return append(fit(chars, without), kept...)
	}
}
