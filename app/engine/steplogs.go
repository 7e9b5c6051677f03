package engine

import (
	"cmp"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// stepLogBatch is how many logs' steps are in memory at a time, and are committed together.
const stepLogBatch = 64

// StepLogs returns the steps of logs, originals first. A step that several of the logs
// hold is left in the first, so pass a fork together with its origin.
func (s *Scanner) StepLogs(logs []*evidence.Log) (stepLogs []*evidence.StepLog, problems []evidence.Problem, err error) {
	problems, err = s.eachStepLog(logs, func(stepLog *evidence.StepLog) { stepLogs = append(stepLogs, stepLog) })
	evidence.DropCopies(stepLogs)
	return stepLogs, problems, err
}

// eachStepLog visits the steps of each log, originals first. It reads only the logs that changed since
// their steps were saved, and a log that is gone keeps the steps that were read while it lasted.
func (s *Scanner) eachStepLog(logs []*evidence.Log, visit func(*evidence.StepLog)) (problems []evidence.Problem, err error) {
	meter, listings := &progress{}, &logfile.Listings{}
	defer s.start(meter)()
	for _, log := range logs {
		meter.total.Add(log.Cursor.Size)
	}
	var unkept error
	for batch := range slices.Chunk(slices.SortedFunc(slices.Values(logs), evidence.OriginalFirst), stepLogBatch) {
		stepLogs, err := s.Store.StepLogs(batch)
		if err != nil {
			return nil, err
		}
		var stale, read []*evidence.StepLog
		for _, stepLog := range stepLogs {
			if stepLog.Current() || stepLog.Log.Imported() {
				meter.done.Add(stepLog.Log.Cursor.Size)
			} else {
				stale = append(stale, stepLog)
			}
		}
		slices.SortFunc(stale, func(a, b *evidence.StepLog) int { return cmp.Compare(b.Log.Cursor.Size, a.Log.Cursor.Size) })
		errs := make([]error, len(stale))
		parallel.For(len(stale), func(i int) { errs[i] = s.rereadSteps(stale[i], listings, meter) })
		for i, err := range errs {
			if err == nil {
				read = append(read, stale[i])
			} else if !skillfile.Absent(err) {
				problems = append(problems, disk.Problem(stale[i].Log.Key, err))
			}
		}
		if len(read) > 0 && unkept == nil {
			unkept = s.Store.KeepStepLogs(read)
		}
		for _, stepLog := range stepLogs {
			stepLog.Relocate()
			visit(stepLog)
		}
	}
	if unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	return problems, nil
}

// rereadSteps reads a step log's log again, as far as the log's facts reach.
func (s *Scanner) rereadSteps(stepLog *evidence.StepLog, listings *logfile.Listings, meter *progress) error {
	log := stepLog.Log
	agent, err := s.readerOf(log.Agent, log.Key)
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
