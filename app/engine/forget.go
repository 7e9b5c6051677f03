package engine

import (
	"errors"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/scan"
	"example.com/st/store"
)

// ForgetRequest brings in all that waits outside the archive, so that the preview is whole. It extends the
// rule to the paths that the folder had before it was moved, and leaves out the other repositories in it.
func (h *History) ForgetRequest(rule forget.Rule, dated bool) (store.ForgetRequest, error) {
	survey, surveyErr := h.scanner.Survey(scan.Scope{})
	_, runsErr := h.runs.List("")
	if err := errors.Join(surveyErr, runsErr, h.Store.DrainReports(), h.Store.DrainHookCalls()); err != nil {
		return store.ForgetRequest{}, err
	}
	request := store.ForgetRequest{Rules: forget.Rules{rule}, Dated: dated}
	if rule.Folder == "" {
		return request, nil
	}
	for _, move := range survey.Moves {
		if evidence.Within(rule.Folder, move.To) && move.ProjectID == "" {
			request.Rules = append(request.Rules, forget.Rule{Folder: move.From + strings.TrimPrefix(rule.Folder, move.To), Before: rule.Before})
		}
	}
	own := h.Projects.Locate(rule.Folder).Project
	request.OtherRepository = func(dir string) string {
		if place := h.Projects.Locate(dir); place.Project != own {
			return place.Worktree
		}
		return ""
	}
	return request, nil
}
