package store

// editNotes has what st's changes to settings replaced. It is no history, and is never forgotten with that.
const editNotes Table[string] = "edit-notes"

// EditNotes returns what is needed to take st's changes to settings back exactly.
func (s *Store) EditNotes() (map[string]string, error) {
	notes := map[string]string{}
	err := s.View(func(tx *Tx) error {
		return editNotes.Each(tx, "", func(key string, note *string) { notes[key] = *note })
	})
	return notes, err
}

// KeepEditNotes saves how the notes differ from those that a plan started with.
func (s *Store) KeepEditNotes(before, after map[string]string) error {
	return s.Update(func(tx *Tx) error {
		for key := range before {
			if _, kept := after[key]; !kept {
				if err := editNotes.Delete(tx, key); err != nil {
					return err
				}
			}
		}
		for key, note := range after {
			if old, had := before[key]; !had || old != note {
				if err := editNotes.Put(tx, key, &note); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
