package store

import "example.com/st/evidence"

// SessionLogs returns the facts on record of the session that one of an agent's logs is part of.
func (s *Store) SessionLogs(agent, key string) (logs []*evidence.Log, err error) {
	err = s.view(func(tx *transaction) {
		groups := newGroups(tx, agent)
		if own := groups.find(key); own != nil {
			for _, log := range groups.holding(key).logs {
				if log.Session == own.Session {
					logs = append(logs, log)
				}
			}
		}
	})
	return logs, err
}
