package app

import (
	"path/filepath"
	"slices"

	"example.com/st/agents/catalogue"
	"example.com/st/app/config"
	"example.com/st/evidence/sharing"
)

func (c *console) catalogueCache() catalogue.Cache {
	return catalogue.Cache(filepath.Join(c.Store.Dir, "catalogues"))
}

// remotes are the configured catalogues. A path counts from the user's file, so that no project can stand in for it.
func (c *console) remotes(settings config.Config) (remotes []catalogue.Remote) {
	for _, address := range settings.Catalogues {
		if remote := catalogue.Locate(address, filepath.Dir(settings.UserFile), c.Env.Home); !slices.Contains(remotes, remote) {
			remotes = append(remotes, remote)
		}
	}
	return remotes
}

// catalogueFinder ranks the skills of the catalogues as `st find` last fetched them. It starts
// no program and uses no network.
func (c *console) catalogueFinder() *sharing.Finder {
	settings, _ := c.Config() // a faulty file names no catalogue, and is reported by whoever needs it
	var catalogues []*sharing.Catalogue
	for _, remote := range c.remotes(settings) {
		catalogues = append(catalogues, c.catalogueCache().Read(remote))
	}
	return sharing.NewFinder(nil, catalogues)
}
