package triggers

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/evidence/wording"
)

// DropGenerated leaves only the prompts that a person wrote. Generated ones repeat the
// description, so a bad skill can pass them and a good one fail. A skill with no others is not tested.
func (r *Results) DropGenerated() {
	r.Tests = slices.DeleteFunc(r.Tests, func(t *Test) bool {
		t.Prompts = slices.DeleteFunc(t.Prompts, func(a Attempt) bool { return a.Origin.Generated() })
		if t.File != "" && len(t.Prompts) > 0 {
			return false
		}
		r.Skipped = append(r.Skipped, r.withoutPrompts(t))
		return true
	})
}

// Command is the one that tests a skill of these results alone.
func (r *Results) Command(t *Test, flags ...string) string {
	if r.Dir != "" {
		flags = append([]string{"--dir", r.Dir}, flags...)
	}
	return wording.ShellCommand(append([]string{"st", "test", t.Skill}, flags...)...)
}

func (r *Results) withoutPrompts(t *Test) Skipped {
	skipped := Skipped{Skill: t.Skill, Agent: t.Agent, Reason: "There is no prompts file.", rank: 1}
	if t.File != "" {
		skipped.Reason, skipped.rank = "The saved prompts are all drafts.", 0
		skipped.Fix = fmt.Sprintf(`reword the drafts in %s as you would ask, or take "draft" off those that are good`, t.File)
	} else if t.Subject.Editable() {
		skipped.Fix = fmt.Sprintf("start a prompts file with `%s`, and reword its drafts as you would ask", r.Command(t, "--save"))
	}
	if t.Subject.Project == "" || t.Subject.RealPath != t.Subject.Path || t.Subject.Folder() == "" {
		skipped.rank += 2
	}
	return skipped
}

// FirstFix says how to give prompts to one of the skills that lack them, the project's own skills first. It is empty if none can get any.
func (r *Results) FirstFix() string {
	fixable := slices.DeleteFunc(slices.Clone(r.Skipped), func(s Skipped) bool { return s.Fix == "" })
	if len(fixable) == 0 {
		return ""
	}
	return slices.MinFunc(fixable, func(a, b Skipped) int { return a.rank - b.rank }).Fix
}

// Untested is the error to give if no skill had prompts of its own.
func (r *Results) Untested() error {
	if len(r.Tests) > 0 {
		return nil
	}
	return fmt.Errorf("nothing was tested, because generated prompts never count towards a limit; %s", cmp.Or(r.FirstFix(), "write some, and name their file with --file"))
}
