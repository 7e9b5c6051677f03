package store

// These tables have what st needs to undo its changes to the user's files.
const (
	// editNotes has what st's changes to settings replaced.
	editNotes table[string] = "edit-notes"
	// sharedLinks is by the link's path.
	sharedLinks table[SharedLink] = "shared-links"
	// displaced has the block of ClawTrace's that `st inject` replaced in a file, by the file's real path.
	displaced table[string] = "displaced"
)

// EditNotes returns what is needed to take st's changes to settings back exactly.
func (s *Store) EditNotes() (map[string]string, error) { return editNotes.values(s) }

// KeepEditNotes saves how the notes differ from those that a plan started with.
func (s *Store) KeepEditNotes(before, after map[string]string) error {
	return s.update(func(tx *transaction) {
		for key := range before {
			if _, kept := after[key]; !kept {
				editNotes.put(tx, key, nil)
			}
		}
		for key, note := range after {
			if old, had := before[key]; !had || old != note {
				editNotes.put(tx, key, &note)
			}
		}
	})
}

// SharedLink is a link that `st share` made.
type SharedLink struct {
	Agent string `cbor:"1,keyasint"`
	// Folder is the skill's, and Made the topmost folder that was made for the link.
	Folder string `cbor:"2,keyasint"`
	Made   string `cbor:"3,keyasint,omitempty"`
}

// SharedLinks returns the links that st made, by path.
func (s *Store) SharedLinks() (map[string]SharedLink, error) { return sharedLinks.values(s) }

// KeepSharedLink notes a link, or with nil that it is gone.
func (s *Store) KeepSharedLink(path string, link *SharedLink) error {
	return s.update(func(tx *transaction) { sharedLinks.put(tx, path, link) })
}

// Displaced returns the blocks that `st inject` replaced, by the file's real path.
func (s *Store) Displaced() (map[string]string, error) { return displaced.values(s) }

// KeepDisplaced notes replaced blocks. An empty one is forgotten.
func (s *Store) KeepDisplaced(blocks map[string]string) error {
	if len(blocks) == 0 {
		return nil
	}
	return s.update(func(tx *transaction) {
		for path, block := range blocks {
			if block == "" {
				displaced.put(tx, path, nil)
			} else {
				displaced.put(tx, path, &block)
			}
		}
	})
}
