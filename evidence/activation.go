package evidence

import (
	"cmp"
	"slices"
	"strings"
)

// Activation is a use counted once, however many logs copy it, with the work
// that subagents did under it.
type Activation struct {
	Use
	// Log is the log in which it happened.
	Log *Log
}

// Activations merges the uses of one agent's logs, oldest first. The result does
// not depend on the order of the logs. Carried work that no fire explains stays.
func Activations(logs []*Log, window Window) []*Activation {
	logs = slices.Clone(logs)
	SortLogs(logs)

	type identity struct {
		id   string
		kind UseKind
	}
	total := 0
	for _, log := range logs {
		total += len(log.Uses)
	}
	all, seen := make([]*Activation, 0, total), make(map[identity]*Activation, total)
	for _, log := range logs {
		for _, uses := range [][]Use{log.Uses, log.LostUses} {
			for i := range uses {
				use := uses[i].withoutOwnCalls()
				if !window.HasHappened(use.Time) {
					continue
				}
				if first := seen[identity{use.ID, use.Kind}]; first != nil {
					first.mergeCopy(use)
					continue
				}
				activation := &Activation{Use: *use, Log: log}
				seen[identity{use.ID, use.Kind}] = activation
				all = append(all, activation)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Activation) int { return a.Time.Compare(b.Time) })
	return joinContinuedWork(all)
}

func (a *Activation) mergeCopy(use *Use) {
	if len(use.Messages) > len(a.Messages) {
		a.Tools, a.Name = use.Tools, cmp.Or(use.Name, a.Name)
	}
	a.Messages = DistinctMessages(a.Messages, use.Messages)
	a.Path = cmp.Or(a.Path, use.Path)
	a.Child = cmp.Or(a.Child, use.Child)
	a.BodyTokens, a.BodyChars = max(a.BodyTokens, use.BodyTokens), max(a.BodyChars, use.BodyChars)
	a.Outcome, a.Refusal = cmp.Or(a.Outcome, use.Outcome), cmp.Or(a.Refusal, use.Refusal)
	a.End = Later(a.End, use.End)
	if use.By == ByUser {
		a.By = ByUser
	}
}

// joinContinuedWork gives carried work to the fire that it was done under: the one that
// forked the thread, or else the latest of that name in the session.
func joinContinuedWork(all []*Activation) []*Activation {
	type named struct{ session, name string }
	forks := map[string]*Activation{}
	for _, a := range all {
		if a.Kind == Fire && a.Child != "" {
			forks[a.Child] = a
		}
	}
	latest := map[named]*Activation{}
	return slices.DeleteFunc(all, func(a *Activation) bool {
		key := named{a.Log.Session, BareName(a.Name)}
		if a.Kind == Fire {
			latest[key] = a
		}
		if a.Kind != ContinuedWork {
			return false
		}
		fire, forked := forks[a.Log.Thread]
		if !forked {
			if fire = latest[key]; fire == nil {
				return false
			}
		} else {
			// A forking call may use an alias; the child knows the name and the file.
			// It leaves out the subfolder of a scoped skill, which the call has.
			if !strings.HasSuffix(fire.Name, ":"+a.Name) {
				fire.Name = cmp.Or(a.Name, fire.Name)
			}
			fire.Path = cmp.Or(fire.Path, a.Path)
			fire.BodyTokens = max(fire.BodyTokens, a.BodyTokens)
			fire.Outcome, fire.Refusal = cmp.Or(a.Outcome, fire.Outcome), cmp.Or(a.Refusal, fire.Refusal)
			latest[key] = fire
		}
		fire.addWork(a)
		return true
	})
}

func (a *Activation) addWork(work *Activation) {
	before := len(a.Messages)
	a.End = Later(a.End, work.End)
	a.Messages = DistinctMessages(a.Messages, work.Messages)
	if len(a.Messages) == before {
		return
	}
	a.Tools = slices.Clone(a.Tools)
	for _, count := range work.Tools {
		a.Tools = CountTool(a.Tools, count.Tool, count.Count)
	}
}
