package app

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/st/agents"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
	"example.com/st/store"
)

// health brings the store up to date and judges every skill in scope.
func (c *console) health(s scope) (*evidence.Health, error) {
	_, health, err := c.judge(s)
	return health, err
}

// judge is health for those who also need the survey that it was judged from.
func (c *console) judge(s scope) (*evidence.Survey, *evidence.Health, error) {
	survey, err := c.survey(s)
	if err != nil {
		return nil, nil, err
	}
	return survey, evidence.Judge(survey), nil
}

// survey brings the store up to date, with progress on a terminal, and takes stock.
func (c *console) survey(s scope) (*evidence.Survey, error) {
	meter := &meter{}
	defer c.showProgress(meter)()
	return c.takeSurvey(s, meter)
}

// takeSurvey takes stock of the agents in scope. With a nil meter it reads no log,
// and answers from the store as it is.
func (c *console) takeSurvey(s scope, meter *meter) (*evidence.Survey, error) {
	reach.Refresh()
	window, windowErr := c.window(s)
	place, placeErr := c.place(s)
	picked, agentErr := c.pickAgents(s.Agent)
	if err := errors.Join(windowErr, placeErr, agentErr); err != nil {
		return nil, err
	}
	survey := &evidence.Survey{Window: window, Dir: place.Dir, Project: place.Project, Only: s.Project != ""}
	accounts := make([]*evidence.Account, len(picked))
	files := &skillfile.Shelf{}
	onRecord := c.recall(picked, survey)
	var group errgroup.Group
	for i, agent := range picked {
		survey.Searched = append(survey.Searched, agent.Home())
		group.Go(func() error {
			archive, problems, err := c.catchUp(agent, onRecord, meter)
			if err != nil || len(archive.Logs) == 0 && len(s.Agent) == 0 && !agents.Present(agent) {
				return err
			}
			accounts[i] = c.account(agent, archive, problems, survey, files, meter != nil)
			// A damaged database is met by all that read it.
			accounts[i].Problems = append(slices.DeleteFunc(accounts[i].Problems, func(p evidence.Problem) bool {
				return p.Path != "" && slices.ContainsFunc(problems, func(q evidence.Problem) bool { return q.Path == p.Path })
			}), problems...)
			return c.discountTests(accounts[i])
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	survey.Agents = slices.DeleteFunc(accounts, func(a *evidence.Account) bool { return a == nil })
	if meter != nil {
		survey.Problems = append(survey.Problems, c.keepClawTrace(survey)...)
	}
	survey.Problems = append(survey.Problems, skippedFolders(survey)...)
	if changed := survey.NoteEditions(time.Now()); len(changed) > 0 {
		if err := c.store.KeepEditions(changed); err != nil {
			survey.Problems = append(survey.Problems, unsaved(err))
		}
	}
	return survey, nil
}

// skippedFolders names each mount that did not answer, with the folders of sessions in it.
func skippedFolders(survey *evidence.Survey) []evidence.Problem {
	problems := reach.Skipped()
	for i, mount := range problems {
		inMount := func(log *evidence.Log) bool { return evidence.Within(log.Dir, mount.Path) }
		// It is told under the first agent that worked there. If none did, a link led to it.
		for _, account := range slices.Backward(survey.Agents) {
			if problems[i].Agent == "" || slices.ContainsFunc(account.Logs, inMount) {
				problems[i].Agent = account.Agent
			}
		}
		dirs := slices.DeleteFunc(survey.Projects(), func(dir string) bool { return dir == mount.Path || !evidence.Within(dir, mount.Path) })
		if len(dirs) > 0 {
			problems[i].Message += ", such as " + wording.Some(dirs, 3)
		}
	}
	return problems
}

// recall starts to read the agents' archives and the survey's editions. The function that it
// returns waits for them all, so that nothing is written to a store of which a part is damaged.
func (c *console) recall(picked []agents.Agent, survey *evidence.Survey) func(agent string) (store.Archive, error) {
	var group errgroup.Group
	group.Go(func() (err error) {
		survey.Editions, err = c.store.Editions()
		return err
	})
	archives := map[string]*store.Archive{}
	for _, agent := range picked {
		archive := &store.Archive{}
		archives[agent.Name()] = archive
		group.Go(func() (err error) {
			*archive, err = c.store.Archive(agent.Name())
			return err
		})
	}
	wait := sync.OnceValue(group.Wait)
	return func(agent string) (store.Archive, error) {
		err := wait()
		return *archives[agent], err
	}
}

// account takes stock of one agent, some of whose logs may be unread. With fresh set it also archives what would
// otherwise be lost: the runs of its jobs, and the state of its memory files.
func (c *console) account(agent agents.Agent, archive store.Archive, unread []evidence.Problem, survey *evidence.Survey, files *skillfile.Shelf, fresh bool) *evidence.Account {
	account := &evidence.Account{Logs: slices.Collect(maps.Values(archive.Logs)), Listings: archive.Listings}
	evidence.LinkThreads(account.Logs)
	account.Logs = slices.DeleteFunc(account.Logs, (*evidence.Log).Forgotten)
	if homes, ok := agent.(agents.MultiHomed); ok {
		account.Logs = slices.DeleteFunc(account.Logs, homes.OtherHome())
	}
	account.Understanding = evidence.CountUnderstood(account.Logs, unread, survey.Window)
	if survey.Only {
		account.Logs = slices.DeleteFunc(account.Logs, func(log *evidence.Log) bool {
			return log.Project != survey.Project && (log.Dir != "" || !log.Cursor.Foreign) && (log.InGit || !evidence.Within(log.Dir, survey.Project))
		})
	}
	search := agents.NewSearch(survey.Dir, account, files, c.atlas)
	search.Only = survey.Only
	account.Unreachable = search.DropUnreachable(account.Logs)
	var problems []evidence.Problem
	var keeping sync.WaitGroup
	if fresh {
		keeping.Go(func() { problems = append(c.archiveJobs(agent), c.snapshotMemory(agent, search.Places)...) })
	}
	account.Inventory = c.discover(agent, search)
	keeping.Wait()
	account.Problems = append(account.Problems, problems...)
	return account
}

// discover takes an agent's inventory. Its reads would look like an agent's to the probe
// of a run in progress, so that run is told of them; and the TUI, which surveys at each
// new line of a log, keeps its last inventory until the run is over.
func (c *console) discover(agent agents.Agent, search *agents.Search) evidence.Inventory {
	runs, key := c.store.LiveRuns(), agent.Name()+search.Here().Dir
	if known, ok := c.inventories.Load(key); ok && len(runs) > 0 {
		if inventory, ok := known.(evidence.Inventory); ok && len(search.Strays(&inventory)) == 0 {
			return inventory
		}
	}
	began := time.Now()
	inventory := agents.Discover(agent, search)
	for _, run := range runs {
		_ = run.Append(evidence.Event{Time: began, Source: evidence.FromRun, Kind: evidence.EventOwnReads, DurationMS: time.Since(began).Milliseconds()}) // it may have ended
	}
	if c.behindTUI {
		c.inventories.Store(key, inventory)
	}
	return inventory
}
