package diagnosis

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
)

// Next is the one step to take next. It has no command if it is the user's to do by hand, or if there is
// nothing to do. So following the commands always ends.
type Next struct {
	Command string `json:"command"`
	Purpose string `json:"purpose"`
}

// urgency orders findings for the next step, the most urgent first.
func urgency(f finding.Finding) int {
	switch {
	case f.Severity != finding.Info:
		return f.Severity.Rank()
	case f.Rule == liveTest:
		return 2
	case f.Cause == evidence.WrongFolder, f.Rule == aliasTaken, f.Rule == allNameOnly, f.BeforeEdit && f.Cause != evidence.PassedOver:
		return 6
	case f.Breaks && f.Cause != evidence.ManualOnly, f.Rule == useUnknown, f.Cause == evidence.Unexplained:
		return 3
	case f.Stage == finding.Chosen && (f.Command != "" || f.Cause == evidence.PassedOver):
		return 4
	}
	return 5
}

// offlineTest is the command for the weakest check of a description: it compares words, and asks no model.
func offlineTest(name string) string { return st("test", "--skill", name) }

// next picks the step of the most urgent finding, and the earliest of those.
func (c *Case) next(why *Why) Next {
	// After a live test or real prompts, an offline test is weaker evidence and is not suggested.
	tried := slices.ContainsFunc(why.Findings, func(f finding.Finding) bool { return f.Rule == liveTest || f.Rule == fittingPrompts })
	findings := slices.DeleteFunc(slices.Clone(why.Findings), func(f finding.Finding) bool { return tried && f.Command == offlineTest(f.Skill) })
	if len(findings) == 0 {
		return Next{Purpose: "st found nothing that keeps it from firing."}
	}
	f := slices.MinFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(urgency(a), urgency(b)) })
	// While a setting hides the skill from the model, only a fault that also stops a typed load matters more.
	if i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Cause == evidence.ManualOnly && f.Breaks && f.File != f.Path }); i >= 0 && f.Severity != finding.Error && f.Agent == findings[i].Agent {
		return Next{Purpose: "If the model should choose it: " + strings.ToLower(findings[i].Fix[:1]) + findings[i].Fix[1:]}
	}
	// A missing description may be a misspelt key, so a mechanical fix anywhere in the frontmatter counts.
	alike := slices.DeleteFunc(findings, func(other finding.Finding) bool {
		return f.Stage != finding.Parsed || other.Stage != finding.Parsed || other.Path != f.Path || other.Agent != f.Agent
	})
	switch patch := finding.NewPatch(c.Survey.Dir, alike); {
	case patch.Text != "" && f.Agent != "":
		return Next{st("prescribe", f.Skill, "--patch") + " | " + patch.Apply, "applies the fix"}
	case f.Cause == evidence.Unexplained:
		return Next{f.Command, "asks the agent itself"}
	case f.Cause == evidence.OtherProfile:
		return Next{f.Command, "asks again in that profile"}
	case f.Rule == liveTest && strings.HasSuffix(f.Command, "--live"):
		return Next{f.Command, "shows whether the change helped, in paid calls"}
	case strings.HasSuffix(f.Command, "--live"):
		return Next{f.Command, "asks the real model, in paid calls"}
	case f.Command != "":
		return Next{f.Command, purpose(f.Command)}
	case !f.NeedsFix() && f.Cause != evidence.PassedOver:
		return Next{Purpose: "Nothing needs to change."}
	case f.Upstream:
		return Next{Purpose: askAuthor}
	case (f.Stage == finding.Parsed || f.Cause == evidence.BrokenLink) && c.isEditable(f.Path):
		return Next{st("lint", f.Path), "checks the file once you have edited it"}
	case f.Cause == evidence.Orphan:
		return Next{st("history", f.Skill), purposes["history"]}
	}
	return Next{Purpose: f.Fix}
}

// isEditable reports whether the user may edit a skill's file.
func (c *Case) isEditable(path string) bool {
	return !slices.ContainsFunc(c.Health.Skills, func(v *health.SkillHealth) bool { return v.Path == path && !v.Editable() })
}

// purposes says what each of st's commands does as a next step.
var purposes = map[string]string{
	"test": "tests its description", "history": "lists its uses", "budget": "shows how to make room in the listing", "show": "shows that run",
	"doctor": "checks what st can read", "lint": "checks the file", "on": "switches it on", "share": "links it to where the agent looks",
	"missed": "lists those prompts",
}

func purpose(command string) string {
	// The command for a skill of another profile starts by setting a variable.
	if _, args, isST := strings.Cut(" "+command, " st "); isST {
		name, _, _ := strings.Cut(args, " ")
		return cmp.Or(purposes[name], "is the next step")
	}
	return "applies the fix"
}
