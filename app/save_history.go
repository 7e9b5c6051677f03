package app

import (
	"os"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/probe"
	"example.com/st/store"
)

// saveCommand is the hidden first argument of the scan that a hook starts.
const saveCommand = "save-history"

// saveHistorySoon starts a detached scan, unless one is waiting to start already. That
// one holds the lock, which it is handed from here.
func (c *console) saveHistorySoon(stop store.Stop) {
	_ = c.store.NoteStop(stop) // without it, the scan reads every log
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
	c.projects = c.projects.Only(c.projects.Locate(c.dir))
	// The next report meets any problem of these scans too, and tells.
	if stops := c.store.TakeStops(); time.Now().Before(c.store.FullScanDue()) {
		c.saveStopped(stops)
	} else {
		c.saveAll()
	}
}

// saveStopped reads the logs of the sessions whose turns have ended, and all of an agent whose hook names none.
func (c *console) saveStopped(stops []store.Stop) {
	for _, agent := range c.agents {
		// A subagent's log that was last written before this has had a turn's end of its own.
		stepLog, unnamed := agents.RunSessions{Dir: c.dir, Started: time.Now().Add(-longestPause)}, len(stops) == 0
		for _, stop := range stops {
			if stop.Agent == agent.Name() {
				stepLog.Sessions, unnamed = append(stepLog.Sessions, agents.RunSession{ID: stop.Session, Log: stop.Log}), unnamed || stop.Log == ""
			}
		}
		if tracer, ok := agent.(agents.Tracer); unnamed {
			_ = c.newLogScan(agent, &scanProgress{}).readAll()
			c.archiveJobs(agent)
		} else if ok && len(stepLog.Sessions) > 0 {
			var sources []logfile.Source
			for _, log := range tracer.RunLogs(stepLog) {
				// A log under another spelling of the agent's folder would be on record twice.
				if evidence.Within(log.Key, agent.Home()) {
					sources = append(sources, log.Source)
				}
			}
			_ = c.newLogScan(agent, &scanProgress{}).read(sources)
		}
	}
}

// After a full scan there is a pause of pauseFactor times its length, within these bounds.
const (
	pauseFactor                 = 1000
	shortestPause, longestPause = time.Minute, time.Hour
)

// saveAll reads every log, saves the steps of the recent ones, and looks for patterns in them.
func (c *console) saveAll() {
	began := time.Now()
	settings, _ := c.config() // the defaults stand in for a faulty file
	var logs []*evidence.Log
	for _, agent := range c.agents {
		archive, _ := c.logsSince(agent, began.AddDate(0, 0, -settings.Patterns.LookbackDays))
		logs = append(logs, archive.Logs...)
		c.archiveJobs(agent)
	}
	c.mineQuietly(logs, settings.Patterns)
	_ = c.store.PutOffFullScan(time.Now().Add(min(max(pauseFactor*time.Since(began), shortestPause), longestPause)))
}

// logsSince brings the store up to date for one agent, and returns its logs from a time on.
func (c *console) logsSince(agent agents.Agent, since time.Time) (store.Archive, error) {
	scan := c.newLogScan(agent, &scanProgress{})
	if err := scan.readAll(); err != nil {
		return store.Archive{}, err
	}
	window, _ := c.window(scope{}) // the default stands in for a faulty configuration
	return scan.archive(store.Query{Window: window, Since: &since})
}
