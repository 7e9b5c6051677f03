package engine

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/record"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
	"example.com/st/store"
)

// Scanner reads what is new in the agents' logs into the store, and finds their skills on disk.
type Scanner struct {
	*Machine
	// ShowProgress, if set, is called as a reading of logs starts, and the function that it returns at its end.
	ShowProgress func(read func() (done, total int64)) (stop func())
	// KeepInventories is for a caller that scans again and again: see Discover.
	KeepInventories bool

	// inventories has the last of each agent and folder.
	inventories sync.Map
	// needTexts has what was last read for needs, by what it was read from.
	needTexts sync.Map
	// scanning is the progress of the latest scan.
	scanning progress
}

// Scan brings the store up to date, and judges every skill in scope.
func (s *Scanner) Scan(scope scan.Scope) (*health.Health, error) {
	survey, err := s.Survey(scope)
	if err != nil {
		return nil, err
	}
	report := health.Judge(survey)
	if scope.Needs {
		s.markTeamUse(report)
		s.findNeeds(report)
		report.Prunable = switching.Prunable(report, s.switchers())
	}
	return report, nil
}

// Survey is a scan without the verdicts.
func (s *Scanner) Survey(scope scan.Scope) (*scan.Survey, error) {
	defer s.start(&s.scanning)()
	met := s.Store.DamageMet()
	survey, err := s.survey(scope)
	if err == nil && s.Store.DamageMet() > met {
		// The damaged values are set aside now, and their logs are read again.
		survey, err = s.survey(scope)
	}
	if err != nil {
		return nil, err
	}
	survey.Problems = append(survey.Problems, s.Store.Problems()...)
	return survey, nil
}

func (s *Scanner) survey(scope scan.Scope) (*scan.Survey, error) {
	reach.Refresh()
	window, windowErr := s.Window(scope)
	picked, agentErr := s.PickAgents(scope.Agents)
	origin, originErr := s.FindOrigin(scope.Origin.ID)
	if err := errors.Join(windowErr, agentErr, originErr); err != nil {
		return nil, err
	}
	scope.Origin = origin
	place := s.Place(scope)
	survey := &scan.Survey{Scope: scope, Window: window, Dir: place.Dir, Project: place.Project, ProjectOnly: scope.Project != ""}
	caches := &discover.Caches{Files: &skillfile.Cache{Began: time.Now()}}
	if scope.Adding == nil {
		caches.Files.Dir = s.Store.CacheDir()
	}
	for _, agent := range picked {
		caches.Preload(agent.Name())
	}
	scans, archives, err := s.readLogs(survey, picked)
	if err != nil {
		return nil, err
	}
	survey.Moves = s.relocate(picked, archives, survey)
	if err := s.findSkills(survey, scans, archives, caches); err != nil {
		return nil, err
	}
	for _, agent := range s.Agents {
		if len(scope.Agents) > 0 && survey.Agent(agent.Name()) == nil && agents.Present(agent) {
			survey.Unsurveyed = append(survey.Unsurveyed, evidence.Inventory{Title: agent.Title(), Traits: agents.TraitsOf(agent)})
		}
	}
	survey.Problems = slices.Concat(s.keepClawTrace(survey), skippedFolders(survey), s.keepVersions(survey))
	return survey, nil
}

// readLogs brings the store up to date for each agent, and loads what the survey needs of it.
func (s *Scanner) readLogs(survey *scan.Survey, picked []agents.Agent) ([]*logScan, []store.Archive, error) {
	query := store.Query{Window: survey.Window, FullLogs: survey.Scope.FullLogs, Origin: survey.Scope.Origin.ID}
	if since := survey.Scope.LogsSince; since != nil {
		query.Since = new(since(survey.Window))
	}
	meter := &s.scanning
	if survey.Scope.StoredOnly {
		meter = nil
	}
	scans, archives := make([]*logScan, len(picked)), make([]store.Archive, len(picked))
	var reading errgroup.Group
	reading.Go(func() (err error) {
		survey.Versions, err = s.Store.SkillVersions()
		return err
	})
	for i, agent := range picked {
		survey.Searched, scans[i] = append(survey.Searched, agent.Home()), s.newLogScan(agent, meter)
		reading.Go(func() (err error) {
			if err = scans[i].readAll(); err == nil {
				archives[i], err = scans[i].archive(query)
			}
			return err
		})
	}
	return scans, archives, reading.Wait()
}

// findSkills adds each agent that was asked for by name, is in use or has a history.
func (s *Scanner) findSkills(survey *scan.Survey, scans []*logScan, archives []store.Archive, caches *discover.Caches) error {
	all := make([]*scan.AgentData, len(scans))
	var discovering errgroup.Group
	// Where no agent has run yet, the project's own folders tell which is meant.
	unused := !slices.ContainsFunc(s.Agents, agents.Present)
	for i, pass := range scans {
		if len(archives[i].Totals.Places) > 0 || len(survey.Scope.Agents) > 0 || agents.Present(pass.agent) ||
			unused && disk.IsDir(filepath.Join(survey.Project, "."+pass.agent.Name(), "skills")) {
			discovering.Go(func() error {
				all[i] = s.agentData(pass, archives[i], survey, caches)
				return s.correctLedger(all[i])
			})
		}
	}
	err := discovering.Wait()
	survey.Agents = slices.DeleteFunc(all, func(data *scan.AgentData) bool { return data == nil })
	return err
}

// keepVersions saves the versions of skills that are seen for the first time.
func (s *Scanner) keepVersions(survey *scan.Survey) []evidence.Problem {
	if changed := health.NoteVersions(survey, time.Now()); len(changed) > 0 && survey.Scope.Adding == nil && survey.Scope.Planned == nil {
		if err := s.Store.KeepSkillVersions(changed); err != nil {
			return []evidence.Problem{unsaved(err)}
		}
	}
	return nil
}

// skippedFolders names each mount that did not answer, with the folders of sessions in it.
func skippedFolders(survey *scan.Survey) []evidence.Problem {
	problems := reach.Skipped()
	for i, mount := range problems {
		inMount := func(place *totals.PlaceTotals) bool { return evidence.Within(place.Dir, mount.Path) }
		// It is told under the first agent that worked there. If none did, a link led to it.
		for _, data := range slices.Backward(survey.Agents) {
			if problems[i].Agent == "" || slices.ContainsFunc(data.Places, inMount) {
				problems[i].Agent = data.Agent
			}
		}
		dirs := slices.DeleteFunc(survey.Projects(), func(dir string) bool { return dir == mount.Path || !evidence.Within(dir, mount.Path) })
		if len(dirs) > 0 {
			problems[i].Message += ", such as " + wording.Some(dirs, 3)
		}
	}
	return problems
}

// agentData takes stock of one agent. After a scan that read logs it also archives what would
// otherwise be lost: the runs of the agent's jobs, and the state of its memory files.
func (s *Scanner) agentData(pass *logScan, archive store.Archive, survey *scan.Survey, caches *discover.Caches) *scan.AgentData {
	agent, data := pass.agent, splitHistory(archive, survey.Scope.Origin)
	data.Understanding = totals.CountUnderstood(data.Places, pass.unread, pass.keys, survey.Window)
	if survey.ProjectOnly {
		data.Narrow(survey.Project, s.Projects.ID(survey.Project))
	}
	search := discover.NewSearch(survey.Dir, data, caches.Files, s.Projects)
	search.AddProjects(joinedProjects(data, survey))
	search.ProjectOnly, search.Now, search.Preloaded = survey.ProjectOnly, survey.Window.Now, caches
	data.Unreachable = search.DropUnreachable(data.Places)
	var problems []evidence.Problem
	var keeping sync.WaitGroup
	if !survey.Scope.StoredOnly {
		keeping.Go(func() { problems = append(s.archiveJobs(agent), s.snapshotMemory(agent, search.Places)...) })
	}
	s.takeInventories(agent, data, search, survey)
	keeping.Wait()
	// A damaged database is met by all that read it.
	data.Problems = append(slices.DeleteFunc(slices.Concat(data.Problems, problems), func(p evidence.Problem) bool {
		return p.Path != "" && slices.ContainsFunc(pass.unread, func(q evidence.Problem) bool { return q.Path == p.Path })
	}), pass.problems()...)
	return data
}

// takeInventories finds the skills of each profile, corrects them by that profile's own record, and joins them.
func (s *Scanner) takeInventories(agent agents.Agent, data *scan.AgentData, everywhere *discover.Search, survey *scan.Survey) {
	profiles := s.otherProfiles(agent, data)
	current, others := data.SplitProfiles(func(home string) bool { return profiles[home] != nil })
	// Counting the recorded listings needs no skill, so it goes on beside the first search.
	var counting sync.WaitGroup
	counting.Go(func() { (&totals.Totals{Places: data.History}).Condense(data.Listings) })
	take := func(agent agents.Agent, own *scan.AgentData, profile string) {
		search := everywhere
		if len(others) > 0 {
			search = discover.NewSearch(survey.Dir, own, everywhere.Files, s.Projects)
			search.DropUnreachable(own.Places)
			// A project's skills are those of every profile that works there.
			search.Places, search.ProjectOnly, search.Profile = everywhere.Places, survey.ProjectOnly, profile
		}
		if profile == "" {
			search.Adding = survey.Scope.Adding[agent.Name()]
		}
		search.Planned = survey.Scope.Planned
		own.Inventory, own.Unreachable = s.Discover(agent, search), data.Unreachable
		counting.Wait()
		health.NoteSettings(survey, own, time.Now())
		record.Correct(own, agent, search, survey)
	}
	take(agent, current, "")
	data.Inventory = current.Inventory
	for _, home := range slices.Sorted(maps.Keys(others)) {
		take(profiles[home], others[home], home)
		name, value := profiles[home].ProfileVariable()
		assignment := "env -u " + name
		if value != "" {
			assignment = name + "=" + wording.ShellQuote(value)
		}
		data.AddProfile(evidence.Profile{Home: home, Assignment: assignment}, others[home])
	}
}

// Discover takes an agent's inventory. Its reads would look like an agent's to the probe
// of a run in progress, so that run is told of them; and the TUI, which surveys at each
// new line of a log, keeps its last inventory until the run is over.
func (s *Scanner) Discover(agent agents.Agent, search *discover.Search) evidence.Inventory {
	list, key := s.Store.LiveRuns(), agent.Name()+agent.Home()+search.Here().Dir
	if known, ok := s.inventories.Load(key); ok && len(list) > 0 && search.Planned == nil {
		if inventory, ok := known.(evidence.Inventory); ok && len(search.Strays(&inventory)) == 0 {
			return inventory
		}
	}
	began := time.Now()
	inventory := agents.Discover(agent, search)
	noteOwnReads(list, began)
	if s.KeepInventories && search.Planned == nil {
		s.inventories.Store(key, inventory)
	}
	return inventory
}

// noteOwnReads tells the runs in progress that st itself has been reading skill files since the given time.
func noteOwnReads(list []*store.LiveRun, began time.Time) { noteOwnReadOf("", list, began) }

// noteOwnReadOf also names the file, for where st has read just one: no sweep gives such a read away.
func noteOwnReadOf(path string, list []*store.LiveRun, began time.Time) {
	for _, run := range list {
		_ = run.Append(runs.Event{Time: began, Source: runs.FromRun, Kind: runs.EventOwnReads, File: path, DurationMS: time.Since(began).Milliseconds()}) // it may have ended
	}
}

// DropInventories makes the next scan look at the skills again, even during a run.
func (s *Scanner) DropInventories() { s.inventories.Clear() }
