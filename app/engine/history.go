package engine

import (
	"os"
	"slices"
	"sync"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/probe"
	"example.com/st/store"
)

// History saves what the agents' logs hold before they delete it, and forgets it on request.
type History struct {
	*Machine
	scanner  *Scanner
	runs     *Runs
	patterns *Patterns
}

// SaveCommand is the hidden first argument of the scan that a hook starts.
const SaveCommand = "save-history"

// fromHook is the second argument of a scan that a hook has started.
const fromHook = "--from-hook"

// SaveSoon starts a detached scan, unless one is waiting to start already. That
// one holds the lock, which it is handed from here.
func (h *History) SaveSoon(stop store.Stop) {
	_ = h.Store.NoteStop(stop) // without it, the scan reads every log
	self, err := os.Executable()
	if err != nil {
		return
	}
	if next, err := h.Store.Lock("next-scan", false); err == nil {
		_ = (&probe.Child{Path: self, Args: []string{self, SaveCommand, fromHook}}).Detach(next)
		_ = next.Close()
	}
}

// Save reads the agents' logs into the store, in the process that SaveSoon starts. It takes no
// inventory, and leaves the logs of other projects for the next report to place.
func (h *History) Save(args []string) {
	hooked := slices.Contains(args, fromHook)
	if hooked {
		time.Sleep(250 * time.Millisecond) // an agent calls its hook before it has written the turn's last lines
	}
	if running, err := h.Store.Lock("scan", true); err == nil {
		defer func() { _ = running.Close() }()
	}
	if hooked {
		_ = os.NewFile(3, "next-scan").Close()
	}
	h.firedVersions = &sync.Map{}
	h.Projects = h.Projects.Only(h.Here())
	// The next report meets any problem of these scans too, and tells.
	if stops := h.Store.TakeStops(); time.Now().Before(h.Store.FullScanDue()) {
		h.saveStopped(stops)
	} else {
		h.saveAll()
	}
}

// saveStopped reads the logs of the sessions whose turns have ended, and all of an agent whose hook names none.
func (h *History) saveStopped(stops []store.Stop) {
	for _, agent := range h.Agents {
		// A subagent's log that was last written before this has had a turn's end of its own.
		stopped, unnamed := agents.RunSessions{Dir: h.Dir, Started: time.Now().Add(-longestPause)}, len(stops) == 0
		for _, stop := range stops {
			if stop.Agent == agent.Name() {
				stopped.Sessions, unnamed = append(stopped.Sessions, agents.RunSession{ID: stop.Session, Log: stop.Log}), unnamed || stop.Log == ""
			}
		}
		if tracer, ok := agent.(agents.Tracer); unnamed {
			_ = h.newLogScan(agent, &progress{}).readAll()
			h.scanner.archiveJobs(agent)
		} else if ok && len(stopped.Sessions) > 0 {
			var sources []logfile.Source
			for _, log := range tracer.RunLogs(stopped) {
				// A log under another spelling of the agent's folder would be on record twice.
				if evidence.Within(log.Key, agent.Home()) {
					sources = append(sources, log.Source)
				}
			}
			_ = h.newLogScan(agent, &progress{}).read(sources)
		}
	}
}

// After a full scan there is a pause of pauseFactor times its length, within these bounds.
const (
	pauseFactor                 = 1000
	shortestPause, longestPause = time.Minute, time.Hour
)

// saveAll reads every log, saves the steps of the recent ones, and looks for patterns in them.
func (h *History) saveAll() {
	began := time.Now()
	settings, _ := h.Config() // the defaults stand in for a faulty file
	var logs []*evidence.Log
	for _, agent := range h.Agents {
		archive, _ := h.logsSince(agent, began.AddDate(0, 0, -settings.Patterns.LookbackDays))
		logs = append(logs, slices.DeleteFunc(archive.Logs, (*evidence.Log).Imported)...)
		h.scanner.archiveJobs(agent)
	}
	h.patterns.mineQuietly(logs, settings.Patterns)
	_ = h.Store.PutOffFullScan(time.Now().Add(min(max(pauseFactor*time.Since(began), shortestPause), longestPause)))
}
