package workdir

import (
	"cmp"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// FindMoves works out where the homes and projects of past sessions lie now. A project that is no longer at its path has
// moved to a checkout with its identity: the first of the current ones, or else the last one used, or else another known one.
func (a *ProjectResolver) FindMoves(places []*totals.PlaceTotals, home string, current, known []string) evidence.Moves {
	places = slices.Clone(places)
	slices.SortFunc(places, func(x, y *totals.PlaceTotals) int {
		return cmp.Or(cmp.Compare(y.Latest.Time, x.Latest.Time), cmp.Compare(x.Project, y.Project))
	})
	homes := otherSpellings(places, append([]string{home}, current...))
	for _, place := range places {
		if move := (evidence.Move{From: place.Home, To: home}); place.Home != "" && place.Home != home && !slices.Contains(homes, move) && isGone(place.Home) {
			homes = append(homes, move)
		}
	}
	candidates := slices.Clone(current)
	for _, place := range places {
		candidates = append(candidates, homes.Apply(place.Project))
	}
	checkouts := sync.OnceValue(func() map[string]string {
		byID := map[string]string{}
		for _, project := range slices.Backward(append(candidates, known...)) {
			byID[a.ID(project)] = project
		}
		delete(byID, "")
		return byID
	})

	var moves evidence.Moves
	judged := map[[2]string]bool{}
	for _, place := range places {
		move, there := evidence.Move{From: place.Project}, homes.Apply(place.Project)
		if judged[[2]string{place.Project, place.ProjectID}] || !filepath.IsAbs(there) || reach.Check(there) != nil {
			continue
		}
		judged[[2]string{place.Project, place.ProjectID}] = true
		switch target := skillfile.RealPath(there); {
		case target != there:
			move.To = target // agents resolve the links in their folder, so this one was left behind by a move
		case place.ProjectID == "" || a.ID(there) == place.ProjectID:
		case a.ID(there) == "":
			move.To = checkouts()[place.ProjectID] // this also holds for sessions from before the project had its identity
		default:
			move.To, move.ProjectID, move.Until = checkouts()[place.ProjectID], place.ProjectID, firstSession(places, place.Project, a.ID(there))
		}
		if move.To != "" {
			moves = append(moves, move)
		}
	}
	// A checkout inside another may have gone elsewhere.
	slices.SortStableFunc(moves, func(x, y evidence.Move) int { return len(y.From) - len(x.From) })
	return append(moves, homes...)
}

// firstSession is when a project was first worked on at a path, or else now.
func firstSession(places []*totals.PlaceTotals, path, id string) time.Time {
	first := time.Now()
	for _, place := range places {
		if place.Project == path && place.ProjectID == id {
			first = evidence.Earlier(first, place.Since.Time())
		}
	}
	return first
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
