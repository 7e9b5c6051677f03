package engine

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/clawtrace"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/memoryfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/triggers"
	"example.com/st/store"
)

// archiveJobs keeps an agent's jobs and their new runs, which it soon forgets itself.
func (s *Scanner) archiveJobs(agent agents.Agent) []evidence.Problem {
	scheduler, ok := agent.(agents.Scheduler)
	if !ok {
		return nil
	}
	known, jobsErr := s.Store.Jobs(agent.Name())
	rules, err := s.Store.ForgetRules()
	if err := cmp.Or(jobsErr, err); err != nil {
		return []evidence.Problem{unsaved(err)}
	}
	fresh, problems := scheduler.Jobs(schedule.RecheckSince(known, time.Now()))
	if err := s.Store.KeepJobHistory(agent.Name(), rules.ScrubExecutions(fresh).Changed(known, len(problems) == 0)); err != nil {
		return append(slices.Clip(problems), unsaved(err))
	}
	return problems
}

// snapshotMemory notes how an agent's memory files have changed since the last scan.
func (s *Scanner) snapshotMemory(agent agents.Agent, places []workdir.Place) (problems []evidence.Problem) {
	source, ok := agent.(agents.MemorySource)
	if !ok || !agents.Present(agent) {
		return nil
	}
	before, err := s.Store.MemorySnapshot(agent.Name())
	if err != nil {
		return []evidence.Problem{unsaved(err)}
	}
	snapshot := memoryfile.TakeSnapshot(source.MemoryLocations(places), before, time.Now())
	if !snapshot.WorthKeeping() {
		return nil
	}
	update := store.MemoryUpdate{Snapshot: &snapshot.Snapshot, Follows: before.Taken, Lines: map[string][]uint32{}, Compare: snapshot.Change}
	for _, path := range snapshot.Changed {
		if lines, err := memoryfile.LineHashes(path); err == nil || skillfile.Absent(err) {
			update.Lines[path] = lines
		} else {
			problems = append(problems, disk.Problem(path, err))
		}
	}
	if err := s.Store.KeepMemory(agent.Name(), update); err != nil {
		problems = append(problems, unsaved(err))
	}
	return problems
}

// keepClawTrace reads ClawTrace's new and changed files, in every known project, into the store.
func (s *Scanner) keepClawTrace(survey *scan.Survey) (problems []evidence.Problem) {
	if survey.Scope.StoredOnly {
		return nil
	}
	roots := map[string]bool{survey.Project: true}
	for _, dir := range s.Projects.Locate(survey.Dir).Ancestors() {
		roots[dir] = true
	}
	for _, data := range survey.Agents {
		for _, place := range data.Places {
			roots[place.Dir], roots[place.Project] = true, true
		}
		// An agent's workspace is the folder above its skills.
		for _, root := range data.Roots {
			roots[filepath.Dir(root.Path)] = true
		}
	}
	var sources []logfile.Source
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		found, faults := clawtrace.Files(root)
		sources, problems = append(sources, found...), append(problems, faults...)
	}
	if len(sources) == 0 {
		return problems
	}
	kept, err := s.Store.ReportFiles()
	changed := map[string]*activity.ReportFile{}
	for _, source := range sources {
		old := kept[source.Key]
		if old != nil && old.Size == source.Size && old.Modified == source.Modified {
			continue
		}
		if file, err := clawtrace.Read(source, s.Projects); err == nil {
			file.KeepMissing(old)
			changed[source.Key] = file
		} else if !skillfile.Absent(err) {
			problems = append(problems, disk.Problem(source.Key, err))
		}
	}
	if err == nil && len(changed) > 0 {
		err = s.Store.KeepReportFiles(changed)
	}
	if err != nil {
		problems = append(problems, evidence.Problem{Message: "ClawTrace's newest records are left out until they can be saved: " + err.Error()})
	}
	return problems
}

// correctLedger takes what live tests added out of an agent's own usage counter.
func (s *Scanner) correctLedger(data *scan.AgentData) error {
	ledger := data.Ledger
	if len(ledger) == 0 {
		return nil
	}
	correction, err := s.Store.LedgerCorrection(data.Agent)
	if correction == nil {
		return err
	}
	if correction.Overdue(time.Now()) {
		// A store that cannot be written changes nothing below.
		_ = s.Store.ChangeLedgerCorrection(data.Agent, func(d *triggers.LedgerCorrection) { d.End(ledger, "", time.Now()) })
	}
	data.Ledger = correction.Apply(ledger)
	return nil
}
