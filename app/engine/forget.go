package engine

import (
	"cmp"
	"errors"
	"slices"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/scan"
	"example.com/st/store"
)

// PlanForget works out what a rule would remove, and returns the function that removes it. All that
// waits outside the archive is brought in first, so that the preview is whole.
func (h *History) PlanForget(rule forget.Rule) (preview forget.Preview, apply func() error, err error) {
	own := h.Projects.Locate(rule.Folder).Project
	if own == rule.Folder {
		rule.Project = forget.ProjectHash(h.Projects.ID(own))
	}
	survey, surveyErr := h.scanner.Survey(scan.Scope{Checkout: own})
	_, runsErr := h.runs.List("")
	if err := errors.Join(surveyErr, runsErr, h.Store.DrainReports(), h.Store.DrainHookCalls()); err != nil {
		return preview, nil, err
	}
	// Of a project that is gone, only the record has the identity.
	for _, data := range survey.Agents {
		for _, place := range data.Places {
			if rule.Project == "" && place.Project == rule.Folder {
				rule.Project = forget.ProjectHash(place.ProjectID)
			}
		}
	}
	request := store.ForgetRequest{Rules: forget.Follow(rule, survey.Moves), OtherRepository: func(dir string) string {
		if place := h.Projects.Locate(dir); place.Project != own {
			return place.Worktree
		}
		return ""
	}}
	preview, err = h.Store.Forget(request, true)
	preview.Problems = reach.Skipped()
	for _, data := range survey.Agents {
		for _, place := range data.Places {
			if rule.Folder != "" && place.Project == rule.Folder && !evidence.Within(place.Dir, rule.Folder) {
				preview.Stay = append(preview.Stay, cmp.Or(h.Projects.Locate(place.Dir).Worktree, place.Dir))
			}
		}
	}
	slices.Sort(preview.Stay)
	preview.Stay = slices.Compact(preview.Stay)
	whole := rule.Before.IsZero()
	forgetTeams := h.planForgetTeams(&preview.Counts, whole && rule.Folder == "", func(dir string) bool {
		return whole && request.OtherRepository(dir) == "" &&
			slices.ContainsFunc(request.Rules, func(r forget.Rule) bool { return evidence.Within(dir, r.Folder) })
	})
	return preview, func() error {
		if _, err := h.Store.Forget(request, false); err != nil {
			return err
		}
		return forgetTeams()
	}, err
}
