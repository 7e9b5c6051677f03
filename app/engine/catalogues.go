package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"example.com/st/agents/catalogue"
	"example.com/st/app/config"
	"example.com/st/evidence/health"
	"example.com/st/evidence/sharing"
)

// FindOptions say when catalogues are fetched: now, never, or else once a day.
type FindOptions struct {
	Refresh, Offline bool
	// Fetching is called before each fetch.
	Fetching func(catalogue.Remote)
}

// Find searches the installed skills and the catalogues.
func (h *Sharing) Find(query string, options FindOptions) (*sharing.SearchResult, error) {
	settings, err := h.Config()
	if err != nil {
		return nil, err
	}
	remotes := h.remotes(settings)
	result := &sharing.SearchResult{Query: query, Catalogues: make([]*sharing.Catalogue, len(remotes))}
	var group sync.WaitGroup
	for i, remote := range remotes {
		group.Go(func() { result.Catalogues[i] = options.catalogue(h.catalogueCache(), remote) })
	}
	installed, err := h.installed()
	group.Wait()
	result.Installed, result.Matches = len(installed), sharing.NewFinder(installed, result.Catalogues).Find(query)
	return result, err
}

// A copy that is only stale is good enough, so its remote gets less time to answer.
const fetchTimeout, staleFetchTimeout = 5 * time.Minute, 15 * time.Second

func (o FindOptions) catalogue(cache catalogue.Cache, remote catalogue.Remote) *sharing.Catalogue {
	known := cache.Read(remote)
	if o.Offline && known.Fetched.IsZero() {
		known.Error = "it has never been fetched"
	}
	if o.Offline || !o.Refresh && !known.Stale(time.Now()) {
		return known
	}
	patience := staleFetchTimeout
	if o.Refresh || known.Fetched.IsZero() {
		patience = fetchTimeout
	}
	o.Fetching(remote)
	ctx, cancel := context.WithTimeoutCause(context.Background(), patience, fmt.Errorf("fetching took over %s; try again with --refresh, or add --offline", patience))
	defer cancel()
	if err := cache.Fetch(ctx, remote); err != nil {
		known.Error = err.Error()
		return known
	}
	return cache.Read(remote)
}

// installed lists each skill file that some agent here takes.
func (h *Sharing) installed() ([]sharing.Installed, error) {
	hosts, survey, err := h.surveyAround(nil)
	if err != nil {
		return nil, err
	}
	skills := health.Judge(survey).Skills
	takers := 0
	for _, host := range hosts {
		if host.Hosting("").Folder != "" {
			takers++
		}
	}
	return sharing.Gather(skills, readBodies(skills), takers), nil
}

func (m *Machine) catalogueCache() catalogue.Cache {
	return catalogue.Cache(filepath.Join(m.Store.Dir, "catalogues"))
}

// remotes are the configured catalogues. A path counts from the user's file, so that no project can stand in for it.
func (m *Machine) remotes(settings config.Config) (remotes []catalogue.Remote) {
	for _, address := range settings.Catalogues {
		if remote := catalogue.Locate(address, filepath.Dir(settings.UserFile), m.Env.Home); !slices.Contains(remotes, remote) {
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

// catalogueFinder ranks the skills of the catalogues as `st find` last fetched them. It starts
// no program and uses no network.
func (m *Machine) catalogueFinder() *sharing.Finder {
	settings, _ := m.Config() // a faulty file names no catalogue, and is reported by whoever needs it
	var catalogues []*sharing.Catalogue
	for _, remote := range m.remotes(settings) {
		catalogues = append(catalogues, m.catalogueCache().Read(remote))
	}
	return sharing.NewFinder(nil, catalogues)
}
