package store

// SharedLink is a link that `st share` made.
type SharedLink struct {
	Agent string `cbor:"1,keyasint"`
	// Folder is the skill's, and Made the topmost folder that was made for the link.
	Folder string `cbor:"2,keyasint"`
	Made   string `cbor:"3,keyasint,omitempty"`
}

// sharedLinks is by the link's path. It is no history, and is never forgotten with that.
const sharedLinks Table[SharedLink] = "shared-links"

// SharedLinks returns the links that st made, by path.
func (s *Store) SharedLinks() (map[string]SharedLink, error) {
	links := map[string]SharedLink{}
	err := s.View(func(tx *Tx) error {
		return sharedLinks.Each(tx, "", func(path string, link *SharedLink) { links[path] = *link })
	})
	return links, err
}

// KeepSharedLink notes a link, or with nil that it is gone.
func (s *Store) KeepSharedLink(path string, link *SharedLink) error {
	return s.Update(func(tx *Tx) error {
		if link == nil {
			return sharedLinks.Delete(tx, path)
		}
		return sharedLinks.Put(tx, path, link)
	})
}
