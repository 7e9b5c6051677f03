// Package workdir finds the checkout and the project that a working folder belongs to.
package workdir

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
)

// Place is a folder in which a session starts.
type Place struct {
	Dir string
	// Worktree is the top of the git checkout that holds Dir, or empty outside one.
	Worktree string
	// Project is the top of the main worktree, or Dir outside git.
	Project string
}

// Ancestors lists Dir and each folder above it, up to the top of the checkout.
func (p Place) Ancestors() []string {
	dirs := []string{p.Dir}
	for dir := p.Dir; p.Worktree != "" && dir != p.Worktree && dir != "/"; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// ProjectResolver finds the project of a folder, and remembers it. Its zero value is ready, and safe for concurrent use.
type ProjectResolver struct {
	// Memo, if set, remembers git's answers from one st to the next.
	Memo func(key string, work func() string) string

	places, ids sync.Map
	// only, if set, has the folders in which Place may look.
	only []string
}

// Only returns a resolver that places logs only in one project, with its linked worktrees, and so visits no other.
func (a *ProjectResolver) Only(project Place) *ProjectResolver {
	projects := &ProjectResolver{Memo: a.Memo, only: []string{project.Project, project.Dir}}
	worktrees := filepath.Join(project.Project, ".git", "worktrees")
	entries, _ := reach.ReadDir(worktrees) // most projects have none
	for _, entry := range entries {
		if link, err := disk.ReadFile(filepath.Join(worktrees, entry.Name(), "gitdir")); err == nil {
			link = strings.TrimSpace(link)
			if !filepath.IsAbs(link) {
				link = filepath.Join(worktrees, entry.Name(), link)
			}
			projects.only = append(projects.only, filepath.Dir(link))
		}
	}
	return projects
}

// Covers reports whether the resolver may look at a folder, and that answers.
func (a *ProjectResolver) Covers(dir string) bool {
	allowed := a.only == nil || slices.ContainsFunc(a.only, func(top string) bool { return evidence.Within(dir, top) })
	return allowed && reach.Check(dir) == nil
}

// Place gives a log its project. One whose folder is out of reach stays unplaced, for a later scan.
func (a *ProjectResolver) Place(log *evidence.Log) {
	place := Place{Project: log.Dir}
	if log.Unplaced = !a.Covers(log.Dir); !log.Unplaced {
		place = a.Locate(log.Dir)
	}
	if log.Project, log.InGit = place.Project, place.Worktree != ""; log.InGit {
		log.ProjectID = a.ID(log.Project)
	}
}

// Locate finds the project that dir belongs to. The folder need not exist any more.
func (a *ProjectResolver) Locate(dir string) Place {
	if known, ok := a.places.Load(dir); ok {
		if place, ok := known.(Place); ok {
			return place
		}
	}
	place := Place{Dir: dir, Project: dir}
	if evidence.OriginOf(dir) != "" || reach.Check(dir) != nil {
		return place // not remembered, as the mount may come back
	}
	if info, err := reach.Stat(filepath.Join(dir, ".git")); err == nil && filepath.IsAbs(dir) {
		place.Worktree = dir
		if !info.IsDir() {
			place.Project = mainWorktree(dir)
		}
	} else if parent := filepath.Dir(dir); parent != dir && filepath.IsAbs(dir) {
		if above := a.Locate(parent); above.Worktree != "" {
			place.Worktree, place.Project = above.Worktree, above.Project
		}
	}
	a.places.Store(dir, place)
	return place
}

// linkedGitDir returns the folder that a checkout's .git file names, or "".
func linkedGitDir(top string) string {
	link, err := disk.ReadFile(filepath.Join(top, ".git"))
	if err != nil {
		return ""
	}
	gitDir := strings.TrimSpace(strings.TrimPrefix(link, "gitdir:"))
	if !filepath.IsAbs(gitDir) {
		gitDir = filepath.Join(top, gitDir)
	}
	return gitDir
}

// mainWorktree follows a .git file. A submodule has one too, and is its own project.
func mainWorktree(top string) string {
	gitDir := linkedGitDir(top)
	worktrees := filepath.Dir(gitDir)
	if filepath.Base(worktrees) != "worktrees" {
		return top
	}
	return strings.TrimSuffix(filepath.Dir(worktrees), "/.git")
}

// MainFirst orders the places in main worktrees before all others.
func MainFirst(a, b Place) int {
	rank := func(p Place) int {
		if p.Worktree == p.Project {
			return 0
		}
		return 1
	}
	return rank(a) - rank(b)
}
