package app

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/store"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type forgetCmd struct {
	Project string `placeholder:"DIR" help:"Forget what was done at or below this folder, except in other repositories. It need not exist any more."`
	Before  string `placeholder:"TIME" help:"Forget what happened before a date, or an RFC 3339 time."`
	All     bool   `help:"Forget all history."`
	consent
}

func (*forgetCmd) Help() string {
	return "It leaves the agents' own logs alone, and does not read the forgotten part of them again.\n\nExample:\n\n  st forget --before 2026-07-01"
}

func (cmd *forgetCmd) rule() (forget.Rule, error) {
	rule := forget.Rule{}
	if cmd.All == (cmd.Project != "" || cmd.Before != "") {
		return rule, usagef("say what to forget: --project DIR, --before DATE or both, or else --all")
	}
	if cmd.Before != "" {
		before, _, err := parseMoment("--before", cmd.Before)
		if err != nil {
			return rule, err
		}
		rule.Before = evidence.Earlier(time.Now(), before)
	}
	if cmd.Project == "" {
		return rule, nil
	}
	folder, err := filepath.Abs(cmd.Project)
	rule.Folder = resolveExisting(folder)
	return rule, err
}

// resolveExisting resolves the links in as much of a path as still exists, as sessions' folders have theirs resolved.
func resolveExisting(path string) string {
	if resolved := realPath(path); resolved != "" || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(resolveExisting(filepath.Dir(path)), filepath.Base(path))
}

func (cmd *forgetCmd) Run(c *console) error {
	rule, err := cmd.rule()
	if err != nil {
		return err
	}
	request, err := c.forgetRequest(rule, cmd.Before != "")
	if err != nil {
		return err
	}
	counts, err := c.store.Forget(request, true)
	if err != nil {
		return err
	}
	if err := c.print(os.Stdout, func(p *style.Page) {
		view.ForgetCounts(p, request.Rules, request.Dated, counts)
		view.Problems(p, reach.Skipped())
	}); err != nil || counts == (forget.Counts{}) && !cmd.Yes {
		return err
	}
	if approved, err := cmd.approve("Forget this for good?"); !approved {
		return err
	}
	if _, err = c.store.Forget(request, false); err == nil && counts != (forget.Counts{}) {
		notef("forgotten; the agents' own logs are as they were")
	}
	return err
}

// forgetRequest brings in all that waits outside the archive, so that the preview is whole. It extends the
// rule to the paths that the folder had before it was moved, and leaves out the other repositories in it.
func (c *console) forgetRequest(rule forget.Rule, dated bool) (store.ForgetRequest, error) {
	survey, surveyErr := c.survey(scope{})
	_, runsErr := c.runs("")
	if err := errors.Join(surveyErr, runsErr, c.store.DrainReports(), c.store.DrainHookCalls()); err != nil {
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
	own := c.projects.Locate(rule.Folder).Project
	request.OtherRepository = func(dir string) string {
		if place := c.projects.Locate(dir); place.Project != own {
			return place.Worktree
		}
		return ""
	}
	return request, nil
}
