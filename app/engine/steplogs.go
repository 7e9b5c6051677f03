package engine

import (
	"cmp"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/parallel"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// stepLogBatch is how many logs' steps are committed together.
const stepLogBatch = 512

// StepLogs returns the steps of logs from a survey, of any agents, in the same order. It
// reads only the logs that changed since their steps were stored, and a log that is
// gone keeps the steps that were read while it lasted. A step that several of the
// given logs hold is left in the first; pass a fork together with its origin.
func (s *Scanner) StepLogs(logs []*evidence.Log) ([]*evidence.StepLog, []evidence.Problem, error) {
	stepLogs, err := s.Store.StepLogs(logs)
	if err != nil {
		return nil, nil, err
	}
	meter := &progress{}
	stale := slices.DeleteFunc(slices.Clone(stepLogs), (*evidence.StepLog).Current)
	slices.SortFunc(stale, func(a, b *evidence.StepLog) int { return cmp.Compare(b.Log.Cursor.Size, a.Log.Cursor.Size) })
	for _, stepLog := range stale {
		meter.total.Add(stepLog.Log.Cursor.Size)
	}
	if len(stale) > 0 {
		defer s.start(meter)()
	}
	var problems []evidence.Problem
	var unkept error
	listings := &logfile.Listings{}
	for batch := range slices.Chunk(stale, stepLogBatch) {
		errs := make([]error, len(batch))
		parallel.For(len(batch), func(i int) { errs[i] = s.rereadSteps(batch[i], listings, meter) })
		var read []*evidence.StepLog
		for i, err := range errs {
			if err == nil {
				read = append(read, batch[i])
			} else if !skillfile.Absent(err) {
				problems = append(problems, disk.Problem(batch[i].Log.Key, err))
			}
		}
		if len(read) > 0 && unkept == nil {
			unkept = s.Store.KeepStepLogs(read)
		}
	}
	if unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	for _, stepLog := range stepLogs {
		stepLog.Relocate()
	}
	evidence.DropCopies(stepLogs)
	return stepLogs, problems, nil
}

// rereadSteps reads a step log's log again, as far as the log's facts reach.
func (s *Scanner) rereadSteps(stepLog *evidence.StepLog, listings *logfile.Listings, meter *progress) error {
	log := stepLog.Log
	agent, err := s.Agent(log.Agent)
	if err != nil {
		return err
	}
	if stepLog.Parser > agent.Parser() {
		return nil // an older parser never overrules a newer one
	}
	fresh := evidence.StepLog{Log: log, Size: log.Cursor.Size, Modified: log.Cursor.Modified, Parser: agent.Parser()}
	reading := &logfile.Reading{
		Source: logfile.SourceOf(log), Log: &evidence.Log{},
		Listings: listings, Visit: fresh.Add, Progress: func(n int64) { meter.done.Add(n) },
	}
	if err := reading.Read(agent, s.Projects); err != nil {
		return err
	}
	fresh.Turn = reading.Turn
	fresh.KeepMissing(stepLog)
	if log.Cursor.Scrubbed {
		fresh.DropBefore(log.Started)
	}
	*stepLog = fresh
	return nil
}
