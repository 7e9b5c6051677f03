package store

import (
	"os"
	"path/filepath"
)

// The answer lies beside the archive, so that starting an agent never waits for another st.
func (s *Store) declinedFile(agent string) string { return filepath.Join(s.Dir, "declined-"+agent) }

// Decline notes that the user does not want to be asked again to register st with an agent.
func (s *Store) Decline(agent string) error { return os.WriteFile(s.declinedFile(agent), nil, 0o600) }

// Declined reports whether Decline was called for the agent.
func (s *Store) Declined(agent string) bool {
	_, err := os.Stat(s.declinedFile(agent))
	return err == nil
}
