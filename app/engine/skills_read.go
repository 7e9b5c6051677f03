package engine

import (
	"time"

	"example.com/st/agents/skillfile"
)

// Read returns the text of a skill's file. A run in progress does not take that for the agent's read.
func (k *Skills) Read(path string) (string, error) {
	defer noteOwnReads(k.Store.LiveRuns(), time.Now())
	file, err := skillfile.Read(path)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}
