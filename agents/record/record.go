// Package record corrects an inventory by what the agent itself recorded. st's imitation of a loader will
// always lag behind the agent, so a listing or a fire that is newer than the files outranks it.
package record

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"example.com/st/agents/discover"
	"example.com/st/agents/reach"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
)

// corrector corrects one agent's inventory.
type corrector struct {
	*scan.AgentData
	agent  discover.Loader
	search *discover.Search
	survey *scan.Survey
	// predicted is the inventory before any correction.
	predicted evidence.Inventory
	// resolver and sessions point into Skills, and are made again when that changes.
	resolver *health.Resolver
	sessions *health.Sessions
	// fires has the newest fires of each name and file in each place, the newest first.
	fires []fire
}

// fire is the last of the fires that give one name and one file in a place.
type fire struct {
	*totals.UseTotals
	place *totals.PlaceTotals
}

// Correct gives each entry of the newest listings a skill, and takes from each skill the
// obstacles that the record disproves. The inventory that data had is left as it was.
func Correct(data *scan.AgentData, agent discover.Loader, search *discover.Search, survey *scan.Survey) {
	if len(data.Places) == 0 {
		return
	}
	c := &corrector{AgentData: data, agent: agent, search: search, survey: survey, predicted: data.Inventory}
	c.Skills, c.Roots = slices.Clone(c.Skills), slices.Clip(c.Roots)
	for _, place := range c.Places {
		for i := range place.Uses {
			if place.Uses[i].Kind == evidence.Fire {
				c.fires = append(c.fires, fire{&place.Uses[i], place})
			}
		}
	}
	slices.SortFunc(c.fires, func(a, b fire) int { return cmp.Or(cmp.Compare(b.Last, a.Last), cmp.Compare(a.Path, b.Path)) })
	c.index()
	c.addListed()
	c.overrule()
	c.addShares()
}

func (c *corrector) index() {
	c.resolver = health.NewResolver(&c.Inventory)
	c.sessions = health.NewSessions(c.AgentData, c.resolver, c.survey.Window)
}

// modified returns when a path last changed, or for one that is gone, when the nearest folder above it did.
func modified(path string) time.Time {
	info, err := reach.Stat(path)
	if err == nil {
		return info.ModTime()
	}
	if parent := filepath.Dir(path); parent != path {
		return modified(parent)
	}
	return time.Time{}
}

// rootOf returns the folder that holds a skill's own folder.
func rootOf(file string) string { return filepath.Dir(filepath.Dir(file)) }

// prefixOf returns what stands before a skill's bare name, with its colon.
func prefixOf(name string) string { return name[:len(name)-len(evidence.BareName(name))] }
