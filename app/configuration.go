package app

import (
	"sync"

	"example.com/st/agents/workdir"
	"example.com/st/app/config"
)

// configs reads the settings of a place once, and only when a command asks for them.
type configs struct {
	// forgiving is set for a command that must go on whatever the files hold. It has the
	// tag `forgiving:""` in cli.
	forgiving bool
	loaded    sync.Map
}

// config returns the settings of the current folder. Even with an error they are usable.
func (c *console) config() (config.Config, error) { return c.configAt(c.projects.Locate(c.dir)) }

func (c *console) configAt(place workdir.Place) (config.Config, error) {
	settings, err := c.loadConfig(place)
	if c.configs.forgiving {
		return settings, nil
	}
	return settings, err
}

func (c *console) loadConfig(place workdir.Place) (config.Config, error) {
	known, _ := c.configs.loaded.LoadOrStore(place, sync.OnceValues(func() (config.Config, error) { return config.Load(c.env, place) }))
	return known.(func() (config.Config, error))()
}
