package evidence

import (
	"slices"
	"strings"
	"time"
)

// Move says that what logs place in one folder now lies in another: a project that was renamed or cloned, or a home.
type Move struct {
	From, To string
	// ProjectID and Until are set if another project lies at From now. They are
	// the identity of the one that has moved, and the last time at which it may have been there.
	ProjectID string
	Until     time.Time
}

// Moves are in order: the first that fits a path holds.
type Moves []Move

// Apply returns where a path lies now.
func (moves Moves) Apply(path string) string {
	for _, move := range moves {
		if Within(path, move.From) {
			return move.To + strings.TrimPrefix(path, move.From)
		}
	}
	return path
}

// For returns the moves that hold for the sessions of a project.
func (moves Moves) For(projectID string) Moves {
	return slices.DeleteFunc(slices.Clone(moves), func(m Move) bool { return m.ProjectID != "" && m.ProjectID != projectID })
}

// Relocate applies to a log's paths the moves that hold for it.
func (l *Log) Relocate(all Moves) {
	if l.Moves = all.For(l.ProjectID); len(l.Moves) == 0 {
		return
	}
	l.Dir, l.Project = l.Moves.Apply(l.Dir), l.Moves.Apply(l.Project)
	for i := range l.Roots {
		l.Roots[i] = l.Moves.Apply(l.Roots[i])
	}
	for _, uses := range [][]Use{l.Uses, l.LostUses, l.Indirect} {
		for i := range uses {
			uses[i].Path = l.Moves.Apply(uses[i].Path)
		}
	}
}

// Relocate applies its log's moves to the paths in a step log.
func (t *StepLog) Relocate() {
	for i := 0; i < len(t.Steps) && len(t.Log.Moves) > 0; i++ {
		step := &t.Steps[i]
		for j, read := range step.Reads {
			step.Reads[j] = t.Log.Moves.Apply(read)
		}
		for j, edit := range step.Edits {
			step.Edits[j].Path = t.Log.Moves.Apply(edit.Path)
		}
	}
}
