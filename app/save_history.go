package app

import (
	"maps"
	"os"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence"
	"example.com/st/probe"
)

// saveCommand is the hidden first argument of the scan that a hook starts.
const saveCommand = "save-history"

// saveHistorySoon starts a detached scan, unless one is waiting to start already. That
// one holds the lock, which it is handed from here.
func (c *console) saveHistorySoon() {
	self, err := os.Executable()
	if err != nil {
		return
	}
	if next, err := c.store.Lock("next-scan", false); err == nil {
		_ = (&probe.Child{Path: self, Args: []string{self, saveCommand}}).Detach(next)
		_ = next.Close()
	}
}

// saveHistory reads the agents' logs into the store. It opens no skill, so no run's probe sees it,
// and it leaves the logs of other projects for the next report to place.
func saveHistory() {
	c, err := openConsole()
	if err != nil {
		return
	}
	// An agent calls its hook before it has written the turn's last lines.
	time.Sleep(250 * time.Millisecond)
	if running, err := c.store.Lock("scan", true); err == nil {
		defer func() { _ = running.Close() }()
	}
	_ = os.NewFile(3, "next-scan").Close()
	c.atlas = agents.AtlasOf(c.atlas.Locate(c.dir))
	var logs []*evidence.Log
	for _, agent := range c.agents {
		archive, _, _ := c.catchUp(agent, c.store.Archive, &meter{}) // the next report meets the same problems, and tells
		logs = slices.AppendSeq(logs, maps.Values(archive.Logs))
		c.archiveJobs(agent)
	}
	c.mineQuietly(slices.DeleteFunc(logs, (*evidence.Log).Forgotten))
}
