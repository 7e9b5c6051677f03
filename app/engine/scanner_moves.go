package engine

import (
	"maps"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
	"example.com/st/store"
)

// relocate points the archives' sessions at where their projects lie on this machine now, and returns the moves that it found.
func (s *Scanner) relocate(picked []agents.Agent, archives []store.Archive, survey *scan.Survey) evidence.Moves {
	var local []*totals.PlaceTotals
	var imported []workdir.ImportedPlace
	for i, archive := range archives {
		for _, place := range archive.Totals.Places {
			if place.Imported() {
				imported = append(imported, workdir.ImportedPlace{PlaceTotals: place, AgentHome: picked[i].Home()})
			} else {
				local = append(local, place)
			}
		}
	}
	seen := map[string]bool{}
	for key := range survey.Versions {
		if skill := evidence.ParseKey(key); skill.Name != "" {
			seen[skill.Project] = true
		}
	}
	current, known := []string{survey.Scope.Checkout, survey.Project}, slices.Sorted(maps.Keys(seen))
	moves := s.Projects.FindMoves(local, s.Env.Home, current, known)
	var byOrigin map[string]evidence.Moves
	if len(imported) > 0 {
		for _, place := range local {
			seen[moves.For(place.ProjectID).Apply(place.Project)] = true
		}
		byOrigin = s.Projects.ImportedMoves(imported, s.Env.Home, append(current, slices.Sorted(maps.Keys(seen))...))
	}
	relocate := func(log *evidence.Log) {
		if log.Imported() {
			log.Relocate(byOrigin[log.Origin])
		} else {
			s.Projects.Relocate(log, moves)
		}
	}
	for _, archive := range archives {
		for _, place := range slices.Concat(archive.Totals.Places, archive.OfOrigin.Places) {
			session := place.Session()
			relocate(session)
			place.Relocate(session)
		}
		for _, log := range archive.Logs {
			relocate(log)
		}
	}
	for _, origin := range slices.Sorted(maps.Keys(byOrigin)) {
		moves = append(moves, byOrigin[origin]...)
	}
	return moves
}

// splitHistory sets this machine's record apart from the sessions whose use counts. Of those, this machine's come first.
func splitHistory(archive store.Archive, origin scan.Origin) *scan.AgentData {
	data := &scan.AgentData{Logs: archive.Logs, Listings: archive.Listings}
	local := func(places []*totals.PlaceTotals) []*totals.PlaceTotals {
		return slices.DeleteFunc(slices.Clone(places), (*totals.PlaceTotals).Imported)
	}
	counted := archive.Totals.Places
	if origin.ID != "" {
		counted = archive.OfOrigin.Places
	}
	data.Places, data.History = local(archive.Totals.Places), local(counted)
	for _, place := range counted {
		if place.Imported() {
			data.History = append(data.History, place)
		}
	}
	return data
}

// joinedProjects lists the projects of this machine that an agent has worked in on others. Their skills are its skills too.
func joinedProjects(data *scan.AgentData, survey *scan.Survey) (projects []string) {
	worked := map[string]bool{}
	for _, place := range data.History {
		worked[place.Project] = worked[place.Project] || place.Imported()
	}
	// Where a move leads was found on this machine, whereas what follows in a path was imported.
	for _, move := range survey.Moves {
		if worked[move.To] && evidence.OriginOf(move.To) == "" {
			projects, worked[move.To] = append(projects, move.To), false
		}
	}
	return projects
}
