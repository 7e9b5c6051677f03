package app

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"example.com/st/agents/catalogue"
	"example.com/st/app/engine"
	"example.com/st/evidence/health"
	"example.com/st/evidence/sharing"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type findCmd struct {
	Query   []string `arg:"" help:"What the skill should do."`
	Limit   int      `default:"10" placeholder:"N" help:"Print the best N skills, or all for 0 (default ${default})."`
	Refresh bool     `xor:"network" help:"Fetch the catalogues now. Otherwise that is done once a day."`
	Offline bool     `xor:"network" help:"Fetch nothing, and search the catalogues as they were."`
	output
}

func (*findCmd) Help() string {
	return "Catalogues are git repositories, named by find.catalogues in your config.toml and fetched with your git. " +
		"The query never leaves this machine.\n\nExample:\n\n  st find \"fill in a PDF form\""
}

// A copy that is only stale is good enough, so its remote gets less time to answer.
const fetchTimeout, staleFetchTimeout = 5 * time.Minute, 15 * time.Second

func (cmd *findCmd) Run(c *console) error {
	query := strings.Join(cmd.Query, " ")
	if strings.TrimSpace(query) == "" {
		return engine.Usagef("the query is empty; say what the skill should do")
	}
	if cmd.Limit < 0 {
		return engine.Usagef("--limit must not be negative")
	}
	settings, err := c.Config()
	if err != nil {
		return err
	}
	remotes := c.remotes(settings)
	finds := &sharing.SearchResult{Query: query, Catalogues: make([]*sharing.Catalogue, len(remotes))}
	var group sync.WaitGroup
	for i, remote := range remotes {
		group.Go(func() { finds.Catalogues[i] = cmd.catalogue(c.catalogueCache(), remote) })
	}
	installed, err := c.installed()
	group.Wait()
	if err != nil {
		return err
	}
	finds.Installed, finds.Matches = len(installed), sharing.NewFinder(installed, finds.Catalogues).Find(query)
	finds.Matches = view.First(finds.Matches, cmd.Limit)
	if err := c.report(cmd.output, finds, func(p *style.Page) { view.SearchResult(p, finds, settings.UserFile) }); err != nil {
		return err
	}
	for _, each := range finds.Catalogues {
		switch {
		case each.Error == "":
			continue
		case each.Fetched.IsZero():
			notef("%s was not searched: %s", each.URL, each.Error)
		default:
			notef("%s was searched as it was on %s: %s", each.URL, style.Stamp(each.Fetched), each.Error)
		}
		if cmd.Refresh {
			err = exitStatus(statusFailed)
		}
	}
	return err
}

func (cmd *findCmd) catalogue(cache catalogue.Cache, remote catalogue.Remote) *sharing.Catalogue {
	known := cache.Read(remote)
	if cmd.Offline && known.Fetched.IsZero() {
		known.Error = "it has never been fetched"
	}
	if cmd.Offline || !cmd.Refresh && !known.Stale(time.Now()) {
		return known
	}
	patience := staleFetchTimeout
	if cmd.Refresh || known.Fetched.IsZero() {
		patience = fetchTimeout
	}
	if isTerminal(os.Stderr) {
		notef("fetching %s", remote)
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), patience, fmt.Errorf("fetching took over %s; try again with --refresh, or add --offline", patience))
	defer cancel()
	if err := cache.Fetch(ctx, remote); err != nil {
		known.Error = err.Error()
		return known
	}
	return cache.Read(remote)
}

// installed lists each skill file that some agent here takes.
func (c *console) installed() ([]sharing.Installed, error) {
	hosts, _ := c.hostsAround(nil) // no name can be wrong
	survey, err := c.surveyHosts(hosts, "")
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
	return sharing.Gather(skills, engine.ReadBodies(skills), takers), nil
}
