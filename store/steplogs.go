package store

import (
	"bytes"
	"cmp"

	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// stepLogs is by the agent, a slash and the log's key.
const stepLogs table[evidence.StepLog] = "trails"

func logKey(log *evidence.Log) string { return log.Agent + "/" + log.Key }

// StepLogs returns the stored steps of each log, in the same order. A log with none gets an empty step log.
func (s *Store) StepLogs(logs []*evidence.Log) ([]*evidence.StepLog, error) {
	// Decoding is the slow part, so it waits until the file is free for others again.
	raws := make([][]byte, len(logs))
	err := s.view(func(tx *transaction) {
		for i, log := range logs {
			raws[i] = bytes.Clone(stepLogs.raw(tx, logKey(log)))
		}
	})
	all := make([]*evidence.StepLog, len(logs))
	parallel.For(len(logs), func(i int) {
		all[i] = cmp.Or(stepLogs.decode(raws[i]), &evidence.StepLog{})
		all[i].Log, raws[i] = logs[i], nil
	})
	return all, err
}

// KeepStepLogs replaces the stored steps of the step logs' logs.
func (s *Store) KeepStepLogs(batch []*evidence.StepLog) error {
	return s.update(func(tx *transaction) {
		rules, kept := forgetRulesIn(tx), map[string]*evidence.StepLog{}
		for _, stepLog := range batch {
			// The user may have had it forgotten while it was read.
			if !stepLog.DropBefore(rules.For(stepLog.Log.Dir, stepLog.Log.Project, stepLog.Log.Started)) || len(stepLog.Steps) > 0 {
				kept[logKey(stepLog.Log)] = stepLog
			}
		}
		stepLogs.putAll(tx, kept)
	})
}
