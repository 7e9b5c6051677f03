package store

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/archive"
	"example.com/st/evidence/schedule"
)

// ExportRequest says what to export.
type ExportRequest struct {
	// WithRuns adds the traced runs, with their snapshots.
	WithRuns bool
	// Steps returns the steps of logs, in any order.
	Steps func([]*evidence.Log) ([]*evidence.StepLog, error)
}

// A page is what is read in one transaction, and held in memory: so many values, or as many as pass so many bytes.
const pageValues, pageBytes = 128, 1 << 20

// eachPage calls flush after each page of a table, when the store is closed again.
func eachPage[T any](s *Store, t table[T], read func(tx *transaction, key string, value *T), flush func() error) error {
	for next, more := "", true; more; {
		err := s.view(func(tx *transaction) {
			values, size := 0, 0
			more = false
			for key, raw := range t.scan(tx, next, "") {
				if next = string(key); values == pageValues || size > pageBytes {
					more = true
					return
				}
				if value := t.decode(raw); value != nil {
					read(tx, next, value)
				}
				values, size = values+1, size+len(raw)
			}
		})
		if err == nil {
			err = flush()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Export writes the history of every origin on record, a page at a time.
func (s *Store) Export(to io.Writer, request ExportRequest) (archive.Export, error) {
	e := &exporter{store: s, ExportRequest: request, pending: map[[2]string]*record{}}
	var err error
	if e.Origin, err = s.origin(); err != nil {
		return e.Export, err
	}
	if e.out, err = newRecordWriter(to); err != nil {
		return e.Export, err
	}
	// Logs go first: they tell an import which project the folders of the other facts belong to.
	for _, part := range []func() error{e.logs, e.reports, e.jobs, e.memoryChanges, e.runs, e.out.end} {
		if err := part(); err != nil {
			return e.Export, err
		}
	}
	e.Problems = append(e.Problems, s.Problems()...)
	return e.Export, nil
}

type exporter struct {
	archive.Export
	ExportRequest
	store *Store
	out   *recordWriter
	// pending has the records of the current page, by origin and agent.
	pending map[[2]string]*record
}

// recordFor returns the page's record of an agent and an origin, which is empty for this one.
func (e *exporter) recordFor(origin, agent string) *record {
	key := [2]string{cmp.Or(origin, e.Origin), agent}
	if e.pending[key] == nil {
		e.pending[key] = &record{Origin: key[0], Agent: agent}
	}
	return e.pending[key]
}

// takePending returns the page's records, in a fixed order.
func (e *exporter) takePending() []*record {
	defer clear(e.pending)
	return slices.SortedFunc(maps.Values(e.pending), func(a, b *record) int {
		return cmp.Or(strings.Compare(a.Origin, b.Origin), strings.Compare(a.Agent, b.Agent))
	})
}

func (e *exporter) flush() error {
	for _, r := range e.takePending() {
		r.transfer(false)
		if raw, fault := r.encode(); fault != nil {
			e.leaveOut("", r.describe(), fault)
		} else if err := e.write(r, raw); err != nil {
			return err
		}
	}
	return nil
}

// encode fails for a record that an import would refuse.
func (r *record) encode() ([]byte, error) {
	raw, err := encoding().Marshal(r)
	_, sizeErr := countItems(raw)
	return raw, cmp.Or(err, sizeErr, r.check())
}

func (r *record) describe() string {
	if r.Run != nil {
		return "run " + r.Run.Header.ID
	}
	return fmt.Sprintf("a batch of %d self-reports, cron runs or memory changes", len(r.Reports)+len(r.Jobs)+len(r.Executions)+len(r.MemoryChanges))
}

func (e *exporter) write(r *record, raw []byte) error {
	e.Add(r.counts())
	return e.out.write(raw)
}

func (r *record) counts() archive.Counts {
	counts := archive.Counts{Logs: len(r.Logs), Reports: len(r.Reports), JobExecutions: len(r.Executions), MemoryChanges: len(r.MemoryChanges)}
	if r.Run != nil {
		counts.Runs = 1
	}
	return counts
}

func (e *exporter) leaveOut(path, what string, fault error) {
	e.Problems = append(e.Problems, evidence.Problem{Path: path, Message: fmt.Sprintf("left out %s: %v", what, fault)})
}

func (e *exporter) reports() error {
	add := func(_ *transaction, _ string, report *evidence.SelfReport) {
		r := e.recordFor(evidence.OriginOf(report.Dir), "")
		r.Reports = append(r.Reports, *report)
	}
	if err := eachPage(e.store, reports, add, e.flush); err != nil {
		return err
	}
	return eachPage(e.store, reportFiles, func(tx *transaction, path string, file *activity.ReportFile) {
		for i := range file.Reports {
			add(tx, path, &file.Reports[i])
		}
	}, e.flush)
}

func (e *exporter) jobs() error {
	err := eachPage(e.store, jobs, func(_ *transaction, key string, job *schedule.Job) {
		agent, _, _ := strings.Cut(key, "/")
		r := e.recordFor(evidence.OriginOf(job.ID), agent)
		r.Jobs = append(r.Jobs, *job)
	}, e.flush)
	if err != nil {
		return err
	}
	return eachPage(e.store, jobExecutions, func(_ *transaction, key string, run *schedule.JobExecution) {
		agent, _, _ := strings.Cut(key, "/")
		r := e.recordFor(evidence.OriginOf(run.Job), agent)
		r.Executions = append(r.Executions, *run)
	}, e.flush)
}

func (e *exporter) memoryChanges() error {
	return eachPage(e.store, memoryChanges, func(_ *transaction, key string, change *evidence.MemoryChange) {
		agent, _, _ := strings.Cut(key, "/")
		r := e.recordFor(evidence.OriginOf(change.Path), agent)
		r.MemoryChanges = append(r.MemoryChanges, *change)
	}, e.flush)
}

func (e *exporter) runs() error {
	if !e.WithRuns {
		return nil
	}
	headers, err := e.store.Runs("")
	for i := 0; i < len(headers) && err == nil; i++ {
		run := &recordRun{Header: *headers[i]}
		err = e.store.view(func(tx *transaction) {
			run.Recording, run.Snapshot = *recordingOf(tx, &run.Header), snapshots.get(tx, run.Header.ID)
			if run.Snapshot != nil {
				run.Contents = contentsIn(tx, run.Snapshot.Files)
			}
		})
		if err == nil {
			e.recordFor(evidence.OriginOf(run.Header.Dir), "").Run = run
			err = e.flush()
		}
	}
	return err
}
