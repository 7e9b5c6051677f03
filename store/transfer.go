package store

import (
	"github.com/cespare/xxhash/v2"

	"example.com/st/evidence"
)

// transfer rewrites the names in a record, as it is imported or before it is exported.
func (r *record) transfer(importing bool) {
	t := evidence.Transfer{Origin: r.Origin, Importing: importing}
	for i := range r.Logs {
		t.Log(&r.Logs[i].Log)
		if steps := r.Logs[i].Steps; steps != nil {
			t.Steps(steps.Steps)
		}
	}
	for i := range r.Entries {
		t.Paths(&r.Entries[i].Path)
	}
	for i := range r.Reports {
		t.Report(&r.Reports[i])
	}
	for i, job := range r.Jobs {
		// When it is due next was true only at the time of the export.
		r.Jobs[i].ID, r.Jobs[i].Dir, r.Jobs[i].Next = t.Name(job.ID), t.Folder(job.Dir), 0
	}
	for i, run := range r.Executions {
		r.Executions[i].Job = t.Name(run.Job)
	}
	for i, change := range r.MemoryChanges {
		r.MemoryChanges[i].Path = t.Folder(change.Path)
		t.Paths(&r.MemoryChanges[i].Root)
	}
	if r.Run != nil {
		r.Run.transfer(t)
	}
}

// transfer leaves the paths within the run as they were: they are only ever shown.
func (r *recordRun) transfer(t evidence.Transfer) {
	r.Header.Dir = t.Folder(r.Header.Dir)
	t.Paths(&r.Header.Project)
}

// importedListing turns the id that a listing has at its origin into the one that it has here, and back.
// Its paths are another machine's, so it must not stand in for a listing of this one with the same text.
func importedListing(origin string, id evidence.ListingID) evidence.ListingID {
	return id ^ evidence.ListingID(xxhash.Sum64String(origin))
}
