package store

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"

	"example.com/st/evidence/archive"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/schedule"
)

// ImportRequest is an export file, and how to import it.
type ImportRequest struct {
	File io.ReaderAt
	Size int64
	// Home is the user's on this machine.
	Home string
	// Forgotten also imports what the user has had st forget.
	Forgotten bool
}

// importBytes is how much of a file is committed at a time.
const importBytes = 8 << 20

// Import adds the facts of an export. It checks the whole file first, so that one which it refuses changes nothing.
func (s *Store) Import(request ImportRequest) (archive.Import, error) {
	m := &importer{ImportRequest: request}
	origins := map[string]bool{}
	err := readRecords(request.File, request.Size, func(r *record, _ int) error {
		origins[r.Origin] = true
		return nil
	})
	if err != nil {
		return m.result, err
	}
	m.result.Origins = slices.Sorted(maps.Keys(origins))
	var batch []*record
	size := 0
	commit := func() error {
		committed := m.result
		err := s.update(func(tx *transaction) { m.addAll(tx, batch) })
		if batch, size = nil, 0; err != nil {
			m.result = committed
		}
		return err
	}
	err = readRecords(request.File, request.Size, func(r *record, n int) error {
		if batch, size = append(batch, r), size+n; size < importBytes {
			return nil
		}
		return commit()
	})
	if err == nil {
		err = commit()
	}
	return m.result, err
}

type importer struct {
	ImportRequest
	result archive.Import
	tx     *transaction
	// own is this installation's origin.
	own string
	// stored are the user's rules, and derived what those mean for the folders of other machines.
	stored, derived forget.Rules
}

func (m *importer) addAll(tx *transaction, batch []*record) {
	m.tx, m.own = tx, originIn(tx)
	if !m.Forgotten {
		m.stored = forgetRulesIn(tx)
	}
	byAgent := map[string]*importedLogs{}
	for _, r := range batch {
		if r.Origin == m.own {
			r.dropOwn(tx)
		}
		r.transfer(true)
		if byAgent[r.Agent] == nil {
			byAgent[r.Agent] = newImportedLogs(tx, r.Agent)
		}
		m.addLogs(r, byAgent[r.Agent])
		m.addOthers(r)
	}
	for _, logs := range byAgent {
		logs.save()
	}
}

// dropOwn takes out what this installation has recorded itself. A log that it never read comes from a copy of its store.
func (r *record) dropOwn(tx *transaction) {
	r.Logs = slices.DeleteFunc(r.Logs, func(l recordLog) bool { return cursors.has(tx, hashKey(r.Agent, l.Log.Key)) })
	r.Reports, r.Jobs, r.Executions, r.MemoryChanges, r.Run = nil, nil, nil, nil, nil
}

func (m *importer) addOthers(r *record) {
	rules, added, forgotten := slices.Concat(m.stored, m.stored.At(r.Origin), m.derived), &m.result.Added, &m.result.Forgotten
	for _, report := range r.Reports {
		if rules.CoverReport(&report) {
			forgotten.Reports++
		} else if putLater(m.tx, reports, reportKey(&report)+"/"+r.Origin, &report, nil) {
			added.Reports++
		}
	}
	for _, job := range r.Jobs {
		if !rules.Cover(job.Dir, "", job.Latest.Time()) {
			putLater(m.tx, jobs, r.Agent+"/"+job.ID, &job, schedule.Job.Compare)
		}
	}
	for _, run := range r.Executions {
		if job := jobs.get(m.tx, r.Agent+"/"+run.Job); job == nil || rules.Cover(job.Dir, "", run.Started.Time()) {
			forgotten.JobExecutions++
		} else if putLater(m.tx, jobExecutions, executionKey(r.Agent, &run), &run, schedule.JobExecution.Compare) {
			added.JobExecutions++
		}
	}
	for _, change := range r.MemoryChanges {
		if rules.Cover(change.Path, "", change.Time()) || rules.Cover(change.Root, "", change.Time()) {
			forgotten.MemoryChanges++
		} else if putLater(m.tx, memoryChanges, memoryChangeKey(r.Agent, &change), &change, nil) {
			added.MemoryChanges++
		}
	}
	if run := r.Run; run != nil && !runHeaders.has(m.tx, run.Header.ID) {
		if rules.Cover(run.Header.Dir, run.Header.Project, run.Header.Started) {
			forgotten.Runs++
		} else {
			m.addRun(run)
			added.Runs++
		}
	}
}

func (m *importer) addRun(run *recordRun) {
	id := run.Header.ID
	runHeaders.put(m.tx, id, &run.Header)
	recordings.put(m.tx, id, &run.Recording)
	if run.Snapshot == nil {
		return
	}
	// A hash is not taken on trust, or a file could supply the text for a later run of this machine.
	hashes := map[string]string{}
	for claimed, text := range run.Contents {
		if known := contents.get(m.tx, claimed); known != nil && *known == text {
			hashes[claimed] = claimed
		} else if hashes[claimed] = runs.ContentHash(text); claimed != "" && !contents.has(m.tx, hashes[claimed]) {
			contents.put(m.tx, hashes[claimed], &text)
		}
	}
	delete(hashes, "")
	for i, file := range run.Snapshot.Files {
		run.Snapshot.Files[i].Hash, run.Snapshot.Files[i].Base = hashes[file.Hash], hashes[file.Base]
	}
	snapshots.put(m.tx, id, run.Snapshot)
}

// putLater stores a value unless the stored one is the same or later, and reports whether it did. What
// compare, which may be nil, leaves open is settled by their bytes, so that the order of imports cannot matter.
func putLater[T any](tx *transaction, t table[T], key string, value *T, compare func(a, b T) int) bool {
	raw, stored, order := encoded(tx, value), t.raw(tx, key), 0
	if stored != nil && compare != nil {
		order = compare(*value, t.value(tx, key))
	}
	if cmp.Or(order, bytes.Compare(raw, stored)) <= 0 {
		return false
	}
	t.putRaw(tx, key, raw)
	return true
}
