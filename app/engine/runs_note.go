package engine

import (
	"fmt"

	"example.com/st/evidence"
)

// SetNote replaces the note of a run that has ended.
func (r *Runs) SetNote(id, note string) error {
	found, err := r.Store.SetRunNote(id, evidence.TruncateText(note))
	if err == nil && !found {
		err = fmt.Errorf("run %s is not in the archive; one in progress can be noted once it has ended", id)
	}
	return err
}
