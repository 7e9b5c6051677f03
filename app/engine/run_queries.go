package engine

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/compare"
	"example.com/st/evidence/scan"
)

// In lists the runs in a scope, newest first.
func (r *Runs) In(scope scan.Scope) ([]*evidence.Run, error) {
	window, windowErr := r.Window(scope)
	all, err := r.List("")
	origin, originErr := r.FindOrigin(scope.Origin.ID)
	if err := cmp.Or(windowErr, err, originErr); err != nil {
		return nil, err
	}
	// A wrapped command is an agent here too.
	for _, name := range scope.Agents {
		if _, err := r.Agent(name); err != nil && !slices.ContainsFunc(all, func(run *evidence.Run) bool { return run.Agent == name }) {
			return nil, err
		}
	}
	var moves evidence.Moves
	if scope.Project != "" && slices.ContainsFunc(all, (*evidence.Run).Imported) {
		survey, err := r.scanner.Survey(scan.Scope{Project: scope.Project, StoredOnly: true})
		if err != nil {
			return nil, err
		}
		moves = survey.Moves.For("")
	}
	project := r.Place(scope).Project
	return slices.DeleteFunc(all, func(run *evidence.Run) bool {
		otherAgent := len(scope.Agents) > 0 && !slices.Contains(scope.Agents, run.Agent)
		otherProject := scope.Project != "" && run.Project != project && moves.Apply(run.Project) != project
		return !origin.Has(run.Dir) || otherAgent || otherProject || !window.HasHappened(run.Started) || run.Started.Before(scope.Since(window))
	}), nil
}

// Remove removes the runs whose ids start with the prefixes, and returns their whole ids.
func (r *Runs) Remove(prefixes []string) (ids []string, err error) {
	for _, prefix := range prefixes {
		if prefix == "" {
			return nil, Usagef("give the id of the run to remove; `st runs` lists them")
		}
		run, err := r.Find(prefix)
		if err != nil {
			return nil, err
		} else if run.Result == evidence.VerdictRunning {
			return nil, fmt.Errorf("run %s is still in progress; end it first", run.ID)
		}
		ids = append(ids, run.ID)
	}
	return ids, r.Store.RemoveRuns(ids)
}

// LatestByMode returns the ids of a project's latest run in each mode.
func (r *Runs) LatestByMode(scope scan.Scope) (ids []string, err error) {
	all, err := r.List("")
	for _, run := range compare.LatestByMode(all, r.Place(scope).Project) {
		ids = append(ids, run.ID)
	}
	return ids, err
}

// Compare sets the runs or logged sessions with these ids side by side.
func (r *Runs) Compare(prefixes []string) (comparison *compare.Comparison, err error) {
	var recordings []*runs.Recording
	for _, prefix := range prefixes {
		recording, err := r.Recording(prefix)
		if err != nil {
			return nil, err
		} else if slices.ContainsFunc(recordings, func(r *runs.Recording) bool { return r.ID == recording.ID }) {
			return nil, Usagef("that is run %s twice; name two different runs", recording.ID)
		}
		recordings = append(recordings, recording)
	}
	contents, err := r.Store.Contents(compare.Files(recordings)...)
	return compare.Runs(recordings, contents), err
}

// AnnotatedFile is an instruction file as a run saw it.
func (r *Runs) AnnotatedFile(file *runs.InstructionFile) (seen *runs.AnnotatedFile, err error) {
	contents, err := r.Store.Contents(*file)
	return file.Annotate(contents), err
}
