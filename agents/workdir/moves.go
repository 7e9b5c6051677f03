package workdir

import (
	"cmp"
	"slices"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// FindMoves works out where the homes and projects of past sessions lie now. A project that is no
// longer at its path has moved to the checkout with its identity: the current one, or else the last one used.
func (a *ProjectResolver) FindMoves(places []*totals.PlaceTotals, home, current string) evidence.Moves {
	places = slices.Clone(places)
	slices.SortFunc(places, func(x, y *totals.PlaceTotals) int {
		return cmp.Or(cmp.Compare(y.Latest.Time, x.Latest.Time), cmp.Compare(x.Project, y.Project))
	})
	var homes evidence.Moves
	for _, place := range places {
		if move := (evidence.Move{From: place.Home, To: home}); place.Home != "" && place.Home != home && !slices.Contains(homes, move) && isGone(place.Home) {
			homes = append(homes, move)
		}
	}
	checkouts := map[string]string{a.ID(current): current}
	for _, place := range places {
		if project := homes.Apply(place.Project); place.InGit || project != place.Project {
			checkouts[a.ID(project)] = cmp.Or(checkouts[a.ID(project)], project)
		}
	}
	delete(checkouts, "")

	var moves evidence.Moves
	for _, place := range places {
		there := homes.Apply(place.Project)
		move := evidence.Move{From: place.Project, To: checkouts[place.ProjectID], ProjectID: place.ProjectID}
		if move.To == "" || a.ID(there) == place.ProjectID || reach.Check(there) != nil {
			continue
		}
		// With nothing else at the path, the move also holds for sessions from before the project had this identity.
		if a.ID(there) == "" {
			move.ProjectID = ""
		}
		if !slices.Contains(moves, move) {
			moves = append(moves, move)
		}
	}
	// A checkout inside another may have gone elsewhere.
	slices.SortStableFunc(moves, func(x, y evidence.Move) int { return len(y.From) - len(x.From) })
	return append(moves, homes...)
}

// Relocate gives a log the paths and the identity that its project has now.
func (a *ProjectResolver) Relocate(log *evidence.Log, moves evidence.Moves) {
	was := log.Project
	if log.Relocate(moves); log.Project != was && !log.InGit {
		// It was read when its folder was gone already.
		place := a.Locate(log.Dir)
		log.Project, log.InGit = place.Project, place.Worktree != ""
	}
	if log.InGit {
		log.ProjectID = cmp.Or(a.ID(log.Project), log.ProjectID)
	}
}

func isGone(path string) bool {
	_, err := reach.Stat(path)
	return skillfile.Absent(err)
}
