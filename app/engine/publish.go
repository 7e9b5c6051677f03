package engine

import (
	"context"
	"path/filepath"

	"example.com/st/agents/catalogue"
	"example.com/st/agents/workdir"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/sharing"
)

// Publishing is a skill that is packed and checked for a repository. It must be closed.
type Publishing struct {
	*catalogue.Draft
	Result *sharing.Publication
	Lint   *lint.Report
}

// Refused reports whether the checks found something that must not be sent.
func (p *Publishing) Refused() bool { return !p.Lint.Passed || len(p.Result.Objections) > 0 }

// PreparePublish packs and checks a skill, and if it passes stages it for a repository. It pushes nothing.
func (h *Sharing) PreparePublish(ctx context.Context, name, to, branch string) (*Publishing, error) {
	_, survey, err := h.surveyAround(nil)
	if err != nil {
		return nil, err
	}
	skill, file, err := h.readSkill(survey, name, sharing.Portable)
	if err != nil {
		return nil, err
	}
	p := &Publishing{Lint: h.lintElsewhere(skill, h.agentsToLint(nil, nil, workdir.Place{Dir: skill.Path, Worktree: "/"}.Ancestors(), ""))}
	p.Result = &sharing.Publication{Skill: sharing.FolderName(file.Document()), Folder: realFolder(skill), Branch: branch, Findings: p.Lint.Findings}
	if p.Draft, err = catalogue.NewDraft(p.Result, catalogue.Locate(to, h.Dir, h.Env.Home)); err != nil {
		return nil, err
	}
	if err = p.Pack(ctx, filepath.Dir(skill.Path), h.Env.Home); err == nil && !p.Refused() {
		err = p.Stage(ctx)
	}
	if err != nil {
		p.Close()
	}
	return p, err
}
