package matrix

import (
	"fmt"
	"slices"

	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
)

// Unmet returns a sentence for each expectation that a run fails. Only real fires count:
// neither a read of the file nor the model's word does.
func Unmet(facts *Facts, recording *runs.Recording, expect, expectNot []string) (failures []string) {
	x := newIndex(facts)
	observable := facts.logWouldShow()
	for i, name := range slices.Concat(expect, expectNot) {
		skill, wanted := x.named(name), i < len(expect)
		fired := slices.Contains(recording.Skills, name) || skill != nil && slices.Contains(recording.Skills, skill.Name)
		switch {
		case fired && !wanted:
			failures = append(failures, fmt.Sprintf("expected %s not to fire, and it did", name))
		case fired:
		case !observable:
			failures = append(failures, fmt.Sprintf("could not observe whether %s fired: the run has no log or hooks that st understands", name))
		case wanted && skill == nil:
			failures = append(failures, fmt.Sprintf("expected %s to fire, but the agent has no such skill%s", name, x.hint(name)))
		case wanted:
			failures = append(failures, fmt.Sprintf("expected %s to fire, and it did not; try `st why %s`", name, wording.ShellQuote(name)))
		}
	}
	return failures
}

// Unknown returns a sentence for each name that is no skill's, and so could never fire.
func Unknown(facts *Facts, names []string) (warnings []string) {
	x := newIndex(facts)
	for _, name := range names {
		if x.named(name) == nil {
			warnings = append(warnings, fmt.Sprintf("the agent has no skill %s%s", name, x.hint(name)))
		}
	}
	return warnings
}

func (x *index) hint(name string) string {
	names := make([]string, len(x.OnDisk.Skills))
	for i, skill := range x.OnDisk.Skills {
		names[i] = skill.Name
	}
	if nearest := wording.Nearest(name, names); nearest != "" {
		return fmt.Sprintf("; did you mean %s?", nearest)
	}
	return ""
}
