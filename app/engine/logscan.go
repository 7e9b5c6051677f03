package engine

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/scan"
	"example.com/st/store"
)

const (
	// thoroughBytes is the most new log for which every line is checked for damage. That
	// is ten times slower than skipping, so beyond it only lines that may hold a fact are.
	thoroughBytes = 16 << 20
	largeLog      = 4 << 20
	// batchTime is the most work that a killed scan loses.
	batchTime = 2 * time.Second
	// batchBytes bounds the logs of one commit, which holds several copies of what it writes. Small
	// logs go in by thousands, as every commit rewrites most pages of the tables that are keyed by hash.
	batchBytes = 192 << 20
	// batchLogs is how many logs may wait for a commit, or be placed in one.
	batchLogs = 512
	// logsAtOnce bounds the facts and listings that a scan holds.
	logsAtOnce = 8 * batchLogs
)

// logScan reads what is new in one agent's logs into the store.
type logScan struct {
	*Machine
	agent agents.Agent
	meter *progress

	// homes are the real paths of the profiles whose logs were listed.
	homes []string
	// keys are those of the logs that exist now.
	keys []string
	// changed counts those that had changed.
	changed int
	// unread are the logs and folders that could not be read.
	unread []evidence.Problem
	// unsaved are the logs that were read and not kept, with their listings, and refused is why.
	unsaved  []store.Read
	listings store.Listings
	refused  error
}

func (m *Machine) newLogScan(agent agents.Agent, meter *progress) *logScan {
	return &logScan{Machine: m, agent: agent, meter: meter, listings: store.Listings{}}
}

// readAll reads every log that has changed. With a nil meter it reads none.
func (s *logScan) readAll() error {
	if s.meter == nil {
		return nil
	}
	var sources []logfile.Source
	sources, s.unread = s.agent.Logs()
	s.homes = []string{skillfile.RealPath(s.agent.Home())}
	return s.read(append(sources, s.profileLogs(s.likelyProfiles(s.agent))...))
}

// read reads those of the logs that have changed.
func (s *logScan) read(sources []logfile.Source) error {
	keys := logfile.Keys(sources)
	s.keys = append(s.keys, keys...)
	cursors, err := s.Store.Cursors(s.agent.Name(), keys)
	var changed []logfile.Source
	var pending int64
	known := map[string]bool{}
	for i, source := range sources {
		if cursor := cursors[i]; !source.Unchanged(cursor, s.agent.Parser()) {
			changed, pending = append(changed, source), pending+source.Pending(cursor, s.agent.Parser())
			if cursor.Parser != 0 {
				known[source.Key] = true
			}
		}
	}
	if err != nil || len(changed) == 0 {
		return err
	}
	s.meter.total.Add(pending)
	s.changed += len(changed)
	// The largest go first, so that no processor is left alone with one at the end. The
	// rest go in the order of their keys, which puts a session's logs into one batch.
	slices.SortFunc(changed, func(a, b logfile.Source) int {
		return cmp.Or(cmp.Compare(b.Size/largeLog, a.Size/largeLog), strings.Compare(a.Key, b.Key))
	})
	origin := s.Store.Origin()
	for some := range slices.Chunk(changed, logsAtOnce) {
		old, shown, err := s.Store.Logs(s.agent.Name(), slices.DeleteFunc(logfile.Keys(some), func(key string) bool { return !known[key] }))
		if err != nil {
			return err
		}
		s.readAndKeep(some, old, logfile.NewListings(shown, s.agent.Parser()), origin, pending <= thoroughBytes)
	}
	return nil
}

func (s *logScan) readAndKeep(sources []logfile.Source, old map[string]*evidence.Log, listings *logfile.Listings, origin string, thorough bool) {
	read, errs := make(chan store.Read, batchLogs), make([]error, len(sources))
	var keeping sync.WaitGroup
	keeping.Go(func() { s.keep(read, listings) })
	parallel.For(len(sources), func(i int) {
		log := cmp.Or(old[sources[i].Key], &evidence.Log{})
		from, home := log.Cursor, cmp.Or(log.Home, s.Env.Home)
		reading := &logfile.Reading{Source: sources[i], Log: log, Listings: listings, ValidateAll: thorough, Progress: func(n int64) { s.meter.done.Add(n) }}
		profile := s.agent.ProfileOf(sources[i].Key)
		if errs[i] = reading.Read(s.inProfile(s.agent, profile), s.Projects); errs[i] == nil {
			send := func(log *evidence.Log, from evidence.Cursor) {
				log.Origin, log.Home, log.Profile = origin, home, profile
				s.noteVersions(log)
				read <- store.Read{Log: log, From: from}
			}
			// The subagents go first, as the file's cursor covers them too.
			for _, thread := range reading.Threads {
				send(thread.Log, evidence.Cursor{})
			}
			send(log, from)
		}
	})
	close(read)
	keeping.Wait()
	for i, err := range errs {
		if err != nil && !skillfile.Absent(err) {
			problem := disk.Problem(sources[i].Key, err)
			problem.Written = time.Unix(0, sources[i].Modified)
			s.unread = append(s.unread, problem)
		}
	}
}

// noteVersions gives each fire the version of its file, so that its history can follow a skill that is
// moved before any report has seen it. Only the hook's scan does, as a report notes the versions of all skills.
func (s *logScan) noteVersions(log *evidence.Log) {
	for i := 0; i < len(log.Uses) && s.firedVersions != nil && !log.Unplaced; i++ {
		if use := &log.Uses[i]; use.Version == "" && filepath.IsAbs(use.Path) {
			version, known := s.firedVersions.Load(use.Path)
			if !known {
				began := time.Now()
				if file, err := skillfile.Read(use.Path); err == nil {
					version = file.Version
					noteOwnReadOf(use.Path, s.Store.LiveRuns(), began)
				}
				s.firedVersions.Store(use.Path, version)
			}
			use.Version, _ = version.(string)
		}
	}
}

// keep commits logs in batches as they are read, so that no reader waits for the disk.
func (s *logScan) keep(read <-chan store.Read, listings *logfile.Listings) {
	var batch, newer []store.Read
	due, size := time.Now().Add(batchTime), int64(0)
	for log := range read {
		size += log.Log.Cursor.Size
		// What this st adds to a newer one's reading is for this report alone.
		if log.Log.Cursor.Parser > s.agent.Parser() {
			newer = append(newer, log)
		} else if batch = append(batch, log); size >= batchBytes || time.Now().After(due) {
			s.commit(batch, listings.All())
			batch, due, size = nil, time.Now().Add(batchTime), 0
		}
	}
	s.commit(batch, listings.All())
	s.hold(newer, listings.All())
}

// commit stops trying for good after a failure, which may have been a long wait for the lock.
func (s *logScan) commit(batch []store.Read, listings store.Listings) {
	if s.refused == nil && len(batch) > 0 {
		s.refused = s.Store.Keep(s.agent.Name(), batch, listings)
	}
	if s.refused != nil {
		s.hold(batch, listings)
	}
}

func (s *logScan) hold(batch []store.Read, listings store.Listings) {
	if len(batch) > 0 {
		s.unsaved = append(s.unsaved, batch...)
		maps.Copy(s.listings, listings)
	}
}

// archive answers a query, whole even if the store could not be written.
func (s *logScan) archive(query store.Query) (store.Archive, error) {
	query.Unsaved, query.Listings = s.unsaved, s.listings
	archive, err := s.Store.Archive(s.agent.Name(), query)
	if err != nil || s.meter == nil {
		return archive, err
	}
	// Only the archive tells of a profile that lies far from the current one.
	read := s.changed
	if err := s.read(s.profileLogs(recordedProfiles(archive.Totals.Places))); err != nil {
		return archive, err
	} else if s.changed > read {
		return s.archive(query)
	}
	// The hook's scan does not look at other projects, and no scan at a folder that does not answer.
	var unplaced []string
	for _, place := range archive.Totals.Places {
		if len(place.Unplaced) > 0 && s.Projects.Covers(place.Dir) {
			unplaced = append(unplaced, place.Unplaced...)
		}
	}
	if len(unplaced) == 0 {
		return archive, nil
	}
	for keys := range slices.Chunk(unplaced, batchLogs) {
		logs, _, err := s.Store.Logs(s.agent.Name(), keys)
		if err != nil {
			return archive, err
		}
		var placed []store.Read
		for _, log := range logs {
			s.Projects.Place(log)
			placed = append(placed, store.Read{Log: log, From: log.Cursor})
		}
		s.commit(placed, nil)
	}
	query.Unsaved = s.unsaved
	return s.Store.Archive(s.agent.Name(), query)
}

// problems says what could not be read, and what was not saved.
func (s *logScan) problems() []evidence.Problem {
	if s.refused != nil {
		return append(slices.Clip(s.unread), unsaved(s.refused))
	}
	return s.unread
}

const unsavedPrefix = "this scan was not saved: "

func unsaved(err error) evidence.Problem {
	return evidence.Problem{Message: unsavedPrefix + err.Error()}
}

func isUnsaved(problem evidence.Problem) bool {
	return strings.HasPrefix(problem.Message, unsavedPrefix)
}

// logsSince brings the store up to date for one agent, and returns its logs from a time on.
func (m *Machine) logsSince(agent agents.Agent, since time.Time) (store.Archive, error) {
	pass := m.newLogScan(agent, &progress{})
	if err := pass.readAll(); err != nil {
		return store.Archive{}, err
	}
	window, _ := m.Window(scan.Scope{}) // the default stands in for a faulty configuration
	return pass.archive(store.Query{Window: window, Since: &since})
}
