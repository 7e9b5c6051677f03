package app

import (
	"os"
	"strings"

	"example.com/st/agents/catalogue"
	"example.com/st/app/engine"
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
	return paragraphs(
		"A catalogue is a git repository of skills. Name yours under find.catalogues in config.toml, and st fetches them with your git. "+
			"What you search for never leaves this machine.",
		matchOrFind,
		examples(`st find "fill in a PDF form"`),
	)
}

func (cmd *findCmd) Run(c *console) error {
	query := strings.Join(cmd.Query, " ")
	if strings.TrimSpace(query) == "" {
		return engine.Usagef("the query is empty; say what the skill should do")
	}
	if cmd.Limit < 0 {
		return engine.Usagef("--limit must not be negative")
	}
	finds, err := c.Sharing.Find(query, engine.FindOptions{Refresh: cmd.Refresh, Offline: cmd.Offline, Fetching: func(remote catalogue.Remote) {
		if isTerminal(os.Stderr) {
			notef("fetching %s", remote)
		}
	}})
	if err != nil {
		return err
	}
	settings, _ := c.Config() // Find has reported any error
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
