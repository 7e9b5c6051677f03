package engine

import (
	"cmp"
	"fmt"
	"sync"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/registry"
	"example.com/st/agents/workdir"
	"example.com/st/app/config"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/store"
)

// Machine is what every part of the engine works with: one user's home, folder, agents, settings and store.
type Machine struct {
	Env agents.Env
	// Dir is the current folder, with symbolic links resolved as agents resolve them.
	Dir      string
	Agents   []agents.Agent
	Store    *store.Store
	Projects *workdir.ProjectResolver
	// IgnoreConfigErrors makes a faulty settings file count for nothing, for work that must go on whatever it holds.
	IgnoreConfigErrors bool
	// Notify, if set, is given what the user should hear while work goes on, such as that a paid call is made.
	Notify func(text string)

	// configs has the settings of each place that was asked for.
	configs sync.Map
	// profiles has each agent in its other profiles, by name and home.
	profiles sync.Map
	// firedVersions has the versions of the files that have fired, by path. It is set only in the hook's scan.
	firedVersions *sync.Map
}

func newMachine(env agents.Env, dir string) *Machine {
	m := &Machine{Env: env, Dir: dir, Agents: registry.All(env), Store: store.Locate(env.Home, env.Getenv)}
	m.Projects, m.Store.Identify = &workdir.ProjectResolver{Memo: m.Store.Memo}, m.identify
	return m
}

// identify completes a log from a store that did not record whose it is.
func (m *Machine) identify(log *evidence.Log) {
	if agent, err := m.Agent(log.Agent); err == nil {
		log.Profile = agent.ProfileOf(log.Key)
	}
	if log.Home = m.Env.Home; log.InGit && m.Projects.Covers(log.Project) {
		log.ProjectID = m.Projects.ID(log.Project)
	}
}

func (m *Machine) notef(format string, args ...any) {
	if m.Notify != nil {
		m.Notify(fmt.Sprintf(format, args...))
	}
}

// Here is the current folder with its checkout and project.
func (m *Machine) Here() workdir.Place { return m.Projects.Locate(m.Dir) }

// Place is where a question is asked from: the scope's project, or else here.
func (m *Machine) Place(scope scan.Scope) workdir.Place {
	return m.Projects.Locate(cmp.Or(scope.Project, m.Dir))
}

// Window is the span that counts as recent. Even with an error it is usable.
func (m *Machine) Window(scope scan.Scope) (evidence.Window, error) {
	settings, err := m.ConfigAt(m.Place(scope))
	return evidence.Window{Now: *cmp.Or(scope.Now, new(time.Now())), Days: cmp.Or(scope.Days, settings.Days), Past: scope.Now != nil}, err
}

// Config returns the settings of the current folder. Even with an error they are usable.
func (m *Machine) Config() (config.Config, error) { return m.ConfigAt(m.Here()) }

// ConfigAt returns the settings of a place, which are read only once.
func (m *Machine) ConfigAt(place workdir.Place) (config.Config, error) {
	load, _ := m.configs.LoadOrStore(place, sync.OnceValues(func() (config.Config, error) { return config.Load(m.Env, place) }))
	settings, err := load.(func() (config.Config, error))()
	if m.IgnoreConfigErrors {
		return settings, nil
	}
	return settings, err
}
