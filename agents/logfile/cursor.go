package logfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/cespare/xxhash/v2"
	"github.com/fxamacker/cbor/v2"

	"example.com/st/evidence"
)

// Restore gives a reader the state that it saved with the cursor, if any.
func (r *Reading) Restore(state any) error {
	if saved := r.Log.Cursor.State; len(saved) > 0 {
		if err := stateDecoding.Unmarshal(saved, state); err != nil {
			return fmt.Errorf("restoring the reader: %w", err)
		}
	}
	return nil
}

// Save keeps a reader's state with the cursor.
func (r *Reading) Save(state any) (err error) {
	r.Log.Cursor.State, err = stateCoding.Marshal(state)
	return err
}

// The options are constant and valid. Decoding takes back any text that a log held, such as a path that is not UTF-8.
var (
	stateCoding, _   = cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode()
	stateDecoding, _ = cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// checksum hashes both ends of the file's first n bytes. It is 0 if the file is shorter.
func checksum(file io.ReaderAt, n int64) uint64 {
	const end = 512
	var ends [2 * end]byte
	size := min(n, end)
	_, headErr := file.ReadAt(ends[:size], 0)
	_, tailErr := file.ReadAt(ends[end:end+size], n-size)
	if errors.Join(headErr, tailErr) != nil {
		return 0
	}
	return xxhash.Sum64(ends[:])
}

func checksumMatches(path string, cursor evidence.Cursor) bool {
	file, err := open(path, 0)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	return checksum(file, cursor.Offset) == cursor.Checksum
}
