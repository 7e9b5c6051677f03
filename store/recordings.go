package store

import "example.com/st/evidence"

// Recordings returns, whole, the finished runs that pick chooses from their headers, in its order.
func (s *Store) Recordings(pick func([]*evidence.Run) []*evidence.Run) (picked []*evidence.Recording, err error) {
	err = s.View(func(tx *Tx) error {
		var headers []*evidence.Run
		if err := runs.Each(tx, "", func(_ string, run *evidence.Run) { headers = append(headers, run) }); err != nil {
			return err
		}
		for _, run := range pick(headers) {
			recording, err := recordings.Get(tx, run.ID)
			if err != nil {
				return err
			}
			if recording != nil {
				recording.Run = *run
				picked = append(picked, recording)
			}
		}
		return nil
	})
	return picked, err
}
