// Package inject plans the block that `st inject` keeps in a SKILL.md: the day's
// statistics, and the instruction to report each run.
package inject

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/wording"
)

const updatedLabel = "- Last updated: "

// Block words the block of a skill whose runs today are totals.
func Block(skill string, totals activity.Totals, now time.Time) (string, error) {
	// Agents expand backticks and dollars in a skill's body before the model, or a shell, sees its quoting.
	if strings.ContainsFunc(skill, func(r rune) bool { return !unicode.IsGraphic(r) || r == '`' || r == '$' }) || strings.HasPrefix(skill, "-") {
		return "", fmt.Errorf("the name %q cannot be written safely into a command; rename the skill", skill)
	}
	const stamp = "2006-01-02 15:04 MST"
	mean, last := "none", "never"
	if ms := totals.MeanDurationMS; ms != nil {
		mean = (time.Duration(*ms) * time.Millisecond).String()
	}
	if !totals.Last.IsZero() {
		last = totals.Last.In(now.Location()).Format(stamp)
	}
	return skillfile.OwnerST.Wrap(fmt.Sprintf(`## Run statistics

%s%s
- Runs today: %d (successes: %d, failures: %d)
- Mean duration: %s
- Last run: %s

When you have finished with this skill, and if the st command is available, report how it went:

    st record --skill %s --status success

If it failed, give --status failed --error 'the reason' instead.
`, updatedLabel, now.Format(stamp), totals.Executions, totals.Successes, totals.Failures, mean, last, wording.ShellQuote(skill))), nil
}

// Plan is a change to a skill's file.
type Plan struct {
	edit.FileChange
	// Displaced is ClawTrace's block, if st's takes its place.
	Displaced string
}

var errGone = errors.New("the file is gone")

// Write plans to put block in the file: in place of st's or ClawTrace's, or else at the end.
// A block that differs only in when it was written stays as it is.
func Write(path, block string) (plan Plan, err error) {
	plan.FileChange, err = edit.Plan(path, func(text string) (string, error) {
		ours, oursErr := skillfile.FindBlock(text, skillfile.OwnerST)
		theirs, theirsErr := skillfile.FindBlock(text, skillfile.OwnerClawTrace)
		switch {
		case oursErr != nil || theirsErr != nil:
			return "", errors.Join(oursErr, theirsErr)
		case ours == nil && theirs != nil:
			plan.Displaced = theirs.In(text)
			return theirs.Replace(text, block), nil
		case theirs != nil:
			// ClawTrace has run again since, and added its block beside st's.
			plan.Displaced, text = theirs.In(text), theirs.Cut(text)
			ours, _ = skillfile.FindBlock(text, skillfile.OwnerST)
		}
		if ours == nil {
			return skillfile.AppendBlock(text, block), nil
		}
		if undated(ours.In(text)) == undated(block) {
			return text, nil
		}
		return ours.Replace(text, block), nil
	})
	if err == nil && plan.Creates {
		err = errGone
	}
	return plan, err
}

func undated(block string) string {
	before, rest, _ := strings.Cut(strings.ReplaceAll(block, "\r", ""), updatedLabel)
	_, after, _ := strings.Cut(rest, "\n")
	return before + after
}

// Remove plans to take st's block out of the file, and to put back the one that it displaced, if any.
func Remove(path, displaced string) (plan Plan, err error) {
	plan.FileChange, err = edit.Plan(path, func(text string) (string, error) {
		ours, err := skillfile.FindBlock(text, skillfile.OwnerST)
		if ours == nil {
			return text, err
		}
		if theirs, _ := skillfile.FindBlock(text, skillfile.OwnerClawTrace); displaced != "" && theirs == nil {
			return ours.Replace(text, displaced), nil
		}
		return ours.Cut(text), nil
	})
	return plan, err
}
