package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
)

// minAgreeingRuns is how many runs must agree before they make a pattern.
const minAgreeingRuns = 2

// The fields of a reflection that say how a skill was followed.
const skippedSteps, recommendedChanges = "steps_skipped_or_delayed", "recommended_skill_changes"

// traced returns the runs in which the skill fired or was declared.
func (c *Case) traced(v *health.SkillHealth) []*runs.Recording {
	return slices.DeleteFunc(slices.Clone(c.Runs), func(run *runs.Recording) bool {
		return run.Agent != v.Agent || !c.Survey.Window.HasHappened(run.Started) || !slices.ContainsFunc(run.Matrix, func(row runs.MatrixRow) bool {
			return row.Skill == v.Name && row.Kind == runs.KindSkill && row.Verdict.Judged() && (v.Project == "" || v.Project == run.Project)
		})
	})
}

// following reports what became of the skill once it was loaded.
func (sc *skillCheck) following() {
	// Links matter to a skill in use, and finding them reads the whole body.
	if sc.document != nil && sc.Folder() != "" && sc.Source != evidence.SourceBundled && (sc.thorough || sc.FiresInWindow > 0) {
		sc.add(slices.DeleteFunc(lint.BrokenLinks(sc.document), func(f finding.Finding) bool { return !f.Certain })...)
	}
	// What was said of an earlier version may have been acted on.
	runs := slices.DeleteFunc(sc.traced(sc.SkillHealth), func(run *runs.Recording) bool { return run.Started.Before(sc.edited) })
	if len(runs) == 0 {
		return
	}
	for _, step := range sc.remarks(runs, skippedSteps) {
		if step.runs >= minAgreeingRuns {
			sc.add(finding.Finding{
				Cause: evidence.NotFollowed, Rule: "skipped-step", Severity: finding.Warning, SelfReport: true, Command: st("show", step.last),
				Evidence: fmt.Sprintf("In %d of %s the model reported that it skipped or delayed %s.", step.runs, wording.Count(len(runs), "traced run"), wording.Excerpt(step.text, 160)),
				Fix:      "Say in the skill why that step matters, or drop it.",
			})
		}
	}
	const mostChanges = 3
	changes := sc.remarks(runs, recommendedChanges)
	for _, change := range changes[:min(mostChanges, len(changes))] {
		sc.add(finding.Finding{
			Cause: evidence.NotFollowed, Rule: "recommended-change", Severity: finding.Info, SelfReport: true, Command: st("show", change.last),
			Evidence: fmt.Sprintf("In %d of %s the model recommended: %s.", change.runs, wording.Count(len(runs), "traced run"), wording.Excerpt(change.text, 240)),
			Fix:      "Edit the skill if you agree.",
		})
	}
	sc.unread(runs)
}

// remark is one thing that models said, in however many runs.
type remark struct {
	text string
	runs int
	// last is the id of the newest of them.
	last string
}

// remarks gathers one field of the reflections that are about this skill, the most repeated first.
func (sc *skillCheck) remarks(list []*runs.Recording, field string) []*remark {
	var remarks []*remark
	byKey := map[string]*remark{}
	for _, run := range list {
		// A reflection covers a whole task. Where several skills took part, only a remark that names this one is its own.
		alone := !slices.ContainsFunc(run.Matrix, func(row runs.MatrixRow) bool { return row.Skill != sc.Name && row.Verdict.Judged() })
		for _, text := range reflected(run, field) {
			if !alone && !strings.Contains(text, evidence.BareName(sc.Name)) {
				continue
			}
			key := remarkKey(field, text)
			if byKey[key] == nil {
				byKey[key] = &remark{}
				remarks = append(remarks, byKey[key])
			}
			if r := byKey[key]; r.last != run.ID {
				r.text, r.runs, r.last = text, r.runs+1, run.ID
			}
		}
	}
	slices.SortStableFunc(remarks, func(a, b *remark) int { return b.runs - a.runs })
	return remarks
}

// remarkKey is what two wordings of one remark share: its words, and of a step not the reason given after it.
func remarkKey(field, text string) string {
	if reason := strings.LastIndex(text, ": "); field == skippedSteps && reason > 0 {
		text = text[:reason]
	}
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

func reflected(run *runs.Recording, field string) []string {
	var values []string
	for _, reflection := range run.Reflections {
		for _, detail := range reflection.Details {
			if detail.Name == field {
				values = append(values, detail.Values...)
			}
		}
	}
	return values
}

// unread reports the references that no source saw in any of the runs.
func (sc *skillCheck) unread(list []*runs.Recording) {
	list = slices.DeleteFunc(slices.Clone(list), func(run *runs.Recording) bool { return run.Log != evidence.LogUnderstood })
	if len(list) < minAgreeingRuns || sc.document == nil {
		return
	}
	read := map[string]bool{}
	for _, run := range list {
		for _, row := range run.Matrix {
			read[row.Name] = read[row.Name] || row.Skill == sc.Name
		}
	}
	var unread []string
	for _, ref := range sc.document.References {
		if !read[ref.Path] && !strings.HasPrefix(ref.Path, "..") && !ref.Missing {
			unread = append(unread, ref.Path)
		}
	}
	if len(unread) > 0 {
		sc.add(finding.Finding{
			Cause: evidence.NotFollowed, Rule: "unread-reference", Severity: finding.Info, SelfReport: true, File: sc.Path,
			Evidence: fmt.Sprintf("In %s, the model never read or mentioned %s.", wording.Count(len(list), "traced run"), wording.List(unread)),
			Fix:      "Say in the body when to read each, or move what is essential into the body.",
		})
	}
}

// RunsWorthReading picks the traced runs that bear on the given skills, or on any if there
// are none: the newest few in which one fired, oldest first.
func RunsWorthReading(skills []*health.SkillHealth) func([]*evidence.Run) []*evidence.Run {
	const most = 30
	return func(runs []*evidence.Run) []*evidence.Run {
		runs = slices.DeleteFunc(runs, func(run *evidence.Run) bool {
			return run.Imported() || len(run.Skills) == 0 || len(skills) > 0 && !slices.ContainsFunc(skills, func(v *health.SkillHealth) bool {
				return v.Agent == run.Agent && slices.Contains(run.Skills, v.Name)
			})
		})
		slices.SortFunc(runs, func(a, b *evidence.Run) int { return a.Started.Compare(b.Started) })
		return runs[max(0, len(runs)-most):]
	}
}
