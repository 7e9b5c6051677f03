package agents

import (
	"errors"
	"io/fs"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// maxSettings bounds a settings file. Claude Code's own state file reaches tens of megabytes.
const maxSettings = 256 << 20

// ReadFile returns the text of a regular file, whatever byte order mark it has.
func ReadFile(path string) (string, error) {
	raw, _, err := skillfile.ReadRegular(path, maxSettings)
	return skillfile.Decode(raw), err
}

// ReadSettings returns the text of a file that shapes the agent's listing, and notes
// in the inventory when it changed or why it is unusable. A missing file is empty.
func ReadSettings(inventory *evidence.Inventory, path string) string {
	raw, modified, err := skillfile.ReadRegular(path, maxSettings)
	if err != nil {
		Complain(inventory, path, err)
		return ""
	}
	if modified.After(inventory.Configured) {
		inventory.Configured = modified
	}
	return skillfile.Decode(raw)
}

// Complain records that a file could not be used, unless it merely does not exist.
func Complain(inventory *evidence.Inventory, path string, err error) {
	if !skillfile.Absent(err) {
		inventory.Problems = append(inventory.Problems, Problem(path, err))
	}
}

// Problem describes an error with a file, without saying the path twice.
func Problem(path string, err error) evidence.Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return evidence.Problem{Path: path, Message: err.Error()}
}
