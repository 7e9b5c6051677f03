package workdir

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/totals"
)

// ImportedPlace is where another machine's sessions worked, with the folder that their agent has on this one.
type ImportedPlace struct {
	*totals.PlaceTotals
	AgentHome string
}

// ImportedMoves works out, by origin, which folders of this machine stand for those of others. Known has the
// projects here, the preferred first, and is all that it looks at on disk.
//
// A project with an identity is the known checkout that has it. If there is none, all its clones become the first of
// them. One without is the known folder at the same path, or at the same path below the home.
func (a *ProjectResolver) ImportedMoves(places []ImportedPlace, home string, known []string) map[string]evidence.Moves {
	if len(places) == 0 {
		return nil
	}
	checkouts, anonymous := map[string]string{}, map[string]bool{}
	for _, project := range known {
		if id := a.ID(project); id != "" {
			checkouts[id] = cmp.Or(checkouts[id], project)
		} else if project != "" && !evidence.Within(home, project) {
			anonymous[project] = true
		}
	}
	slices.SortFunc(places, func(x, y ImportedPlace) int { return strings.Compare(x.Project, y.Project) })
	byOrigin := map[string]evidence.Moves{}
	for _, place := range places {
		add := func(move evidence.Move) {
			if move.From != "" && move.To != "" && !slices.Contains(byOrigin[place.Origin], move) {
				byOrigin[place.Origin] = append(byOrigin[place.Origin], move)
			}
		}
		for _, profile := range place.ProfileList() {
			add(evidence.Move{From: profile, To: place.AgentHome})
		}
		// An agent's own workspace is a repository of its own on each machine.
		if place.ProjectID != "" && !evidence.WithinAny(place.Project, place.ProfileList()) {
			checkouts[place.ProjectID] = cmp.Or(checkouts[place.ProjectID], place.Project)
		}
		move := evidence.Move{From: place.Project, To: checkouts[place.ProjectID], ProjectID: place.ProjectID}
		for _, path := range []string{evidence.Transfer{Origin: place.Origin}.Name(place.Project), evidence.Moves{{From: place.Home, To: home}}.Apply(place.Project)} {
			if place.ProjectID == "" && anonymous[path] {
				move.To = path
			}
		}
		add(move)
	}
	for origin, moves := range byOrigin {
		byOrigin[origin] = generalized(moves)
	}
	return byOrigin
}

// generalized orders moves from the innermost folder out. That of a folder in which only one project lay holds for all its facts.
func generalized(moves evidence.Moves) evidence.Moves {
	projects := map[string]int{}
	for _, move := range moves {
		if move.ProjectID != "" {
			projects[move.From]++
		}
	}
	for i, move := range moves {
		if projects[move.From] == 1 {
			moves[i].ProjectID = ""
		}
	}
	slices.SortFunc(moves, func(x, y evidence.Move) int {
		return cmp.Or(len(y.From)-len(x.From), strings.Compare(x.From, y.From), strings.Compare(y.ProjectID, x.ProjectID), strings.Compare(x.To, y.To))
	})
	return moves
}
