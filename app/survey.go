package app

import (
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
	"example.com/st/store"
)

// health brings the store up to date and judges every skill in scope.
func (c *console) health(s scope) (*health.Health, error) {
	_, health, err := c.judge(s)
	return health, err
}

// judge is health for those who also need the survey that it was judged from.
func (c *console) judge(s scope) (*scan.Survey, *health.Health, error) {
	survey, err := c.survey(s)
	if err != nil {
		return nil, nil, err
	}
	return survey, health.Judge(survey), nil
}

// survey brings the store up to date, with progress on a terminal, and takes stock.
func (c *console) survey(s scope) (*scan.Survey, error) {
	progress := &scanProgress{}
	defer c.showProgress(progress)()
	return c.takeSurvey(s, progress)
}

// takeSurvey takes stock of the agents in scope. With a nil meter it reads no log,
// and answers from the store as it is.
func (c *console) takeSurvey(s scope, progress *scanProgress) (*scan.Survey, error) {
	met := c.store.DamageMet()
	survey, err := c.surveyOnce(s, progress)
	if err == nil && c.store.DamageMet() > met {
		// The damaged values are set aside now, and their logs are read again.
		survey, err = c.surveyOnce(s, progress)
	}
	if err == nil {
		survey.Problems = append(survey.Problems, c.store.Problems()...)
	}
	return survey, err
}

func (c *console) surveyOnce(s scope, progress *scanProgress) (*scan.Survey, error) {
	reach.Refresh()
	window, windowErr := c.window(s)
	place, placeErr := c.place(s)
	picked, agentErr := c.pickAgents(s.Agent)
	if err := errors.Join(windowErr, placeErr, agentErr); err != nil {
		return nil, err
	}
	survey := &scan.Survey{Window: window, Dir: place.Dir, Project: place.Project, ProjectOnly: s.Project != ""}
	scans, archives := make([]*logScan, len(picked)), make([]store.Archive, len(picked))
	var reading errgroup.Group
	reading.Go(func() (err error) {
		survey.Versions, err = c.store.SkillVersions()
		return err
	})
	for i, agent := range picked {
		survey.Searched, scans[i] = append(survey.Searched, agent.Home()), c.newLogScan(agent, progress)
		reading.Go(func() (err error) {
			if err = scans[i].readAll(); err == nil {
				archives[i], err = scans[i].archive(s.query(window))
			}
			return err
		})
	}
	if err := reading.Wait(); err != nil {
		return nil, err
	}
	survey.Moves = c.relocate(archives, place.Project)

	allData, files := make([]*scan.AgentData, len(picked)), &skillfile.Cache{}
	var discovering errgroup.Group
	for i, agent := range picked {
		if len(archives[i].Totals.Places) > 0 || len(s.Agent) > 0 || agents.Present(agent) {
			discovering.Go(func() error {
				allData[i] = c.agentData(scans[i], archives[i], survey, files)
				return c.correctLedger(allData[i])
			})
		}
	}
	if err := discovering.Wait(); err != nil {
		return nil, err
	}
	survey.Agents = slices.DeleteFunc(allData, func(a *scan.AgentData) bool { return a == nil })
	if progress != nil {
		survey.Problems = append(survey.Problems, c.keepClawTrace(survey)...)
	}
	survey.Problems = append(survey.Problems, skippedFolders(survey)...)
	if changed := health.NoteVersions(survey, time.Now()); len(changed) > 0 {
		if err := c.store.KeepSkillVersions(changed); err != nil {
			survey.Problems = append(survey.Problems, unsaved(err))
		}
	}
	return survey, nil
}

// relocate points the archives' sessions at where their projects lie now, and returns the moves that it found.
func (c *console) relocate(archives []store.Archive, current string) evidence.Moves {
	var places []*totals.PlaceTotals
	for _, archive := range archives {
		places = append(places, archive.Totals.Places...)
	}
	moves := c.projects.FindMoves(places, c.env.Home, current)
	for _, place := range places {
		session := place.Session()
		c.projects.Relocate(session, moves)
		place.Relocate(session)
	}
	for _, archive := range archives {
		for _, log := range archive.Logs {
			c.projects.Relocate(log, moves)
		}
	}
	return moves
}

// skippedFolders names each mount that did not answer, with the folders of sessions in it.
func skippedFolders(survey *scan.Survey) []evidence.Problem {
	problems := reach.Skipped()
	for i, mount := range problems {
		inMount := func(log *evidence.Log) bool { return evidence.Within(log.Dir, mount.Path) }
		// It is told under the first agent that worked there. If none did, a link led to it.
		for _, data := range slices.Backward(survey.Agents) {
			if problems[i].Agent == "" || slices.ContainsFunc(data.Logs, inMount) {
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
func (c *console) agentData(pass *logScan, archive store.Archive, survey *scan.Survey, files *skillfile.Cache) *scan.AgentData {
	agent, data := pass.agent, &scan.AgentData{Places: archive.Totals.Places, Logs: archive.Logs, Listings: archive.Listings}
	dropOtherProfiles(agent, data)
	data.Understanding = totals.CountUnderstood(data.Places, pass.unread, pass.keys, survey.Window)
	if survey.ProjectOnly {
		data.Narrow(survey.Project, c.projects.ID(survey.Project))
	}
	search := discover.NewSearch(survey.Dir, data, files, c.projects)
	search.ProjectOnly = survey.ProjectOnly
	data.Unreachable = search.DropUnreachable(data.Places)
	var problems []evidence.Problem
	var keeping sync.WaitGroup
	if pass.meter != nil {
		keeping.Go(func() { problems = append(c.archiveJobs(agent), c.snapshotMemory(agent, search.Places)...) })
	}
	data.Inventory = c.discover(agent, search)
	keeping.Wait()
	// A damaged database is met by all that read it.
	data.Problems = append(slices.DeleteFunc(slices.Concat(data.Problems, problems), func(p evidence.Problem) bool {
		return p.Path != "" && slices.ContainsFunc(pass.unread, func(q evidence.Problem) bool { return q.Path == p.Path })
	}), pass.problems()...)
	return data
}

// dropOtherProfiles leaves out the sessions that only the agent's other profiles have.
func dropOtherProfiles(agent agents.Agent, data *scan.AgentData) {
	homes, ok := agent.(agents.MultiHomed)
	if !ok {
		return
	}
	other := map[string]bool{}
	data.Places = slices.DeleteFunc(data.Places, func(place *totals.PlaceTotals) bool {
		own := place.Profiles == ""
		for _, profile := range place.ProfileList() {
			if _, asked := other[profile]; !asked {
				other[profile] = homes.IsOtherProfile(profile)
			}
			own = own || !other[profile]
		}
		return !own
	})
	data.Logs = slices.DeleteFunc(data.Logs, func(log *evidence.Log) bool { return other[log.Profile] })
}

// discover takes an agent's inventory. Its reads would look like an agent's to the probe
// of a run in progress, so that run is told of them; and the TUI, which surveys at each
// new line of a log, keeps its last inventory until the run is over.
func (c *console) discover(agent agents.Agent, search *discover.Search) evidence.Inventory {
	list, key := c.store.LiveRuns(), agent.Name()+search.Here().Dir
	if known, ok := c.inventories.Load(key); ok && len(list) > 0 {
		if inventory, ok := known.(evidence.Inventory); ok && len(search.Strays(&inventory)) == 0 {
			return inventory
		}
	}
	began := time.Now()
	inventory := agents.Discover(agent, search)
	noteOwnReads(list, began)
	if c.behindTUI {
		c.inventories.Store(key, inventory)
	}
	return inventory
}

// noteOwnReads tells the runs in progress that st itself has been reading skill files since the given time.
func noteOwnReads(list []*store.LiveRun, began time.Time) {
	for _, run := range list {
		_ = run.Append(runs.Event{Time: began, Source: runs.FromRun, Kind: runs.EventOwnReads, DurationMS: time.Since(began).Milliseconds()}) // it may have ended
	}
}
