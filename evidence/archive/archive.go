// Package archive says what an export or an import of history has carried.
package archive

import (
	"time"

	"example.com/st/evidence"
)

// Counts is how many facts of each kind there are.
type Counts struct {
	// Logs are those of sessions and of their subagents.
	Logs          int `json:"logs"`
	Reports       int `json:"reports"`
	JobExecutions int `json:"cron_runs"`
	MemoryChanges int `json:"memory_changes"`
	Runs          int `json:"runs"`
}

// Add adds other counts.
func (c *Counts) Add(other Counts) {
	c.Logs += other.Logs
	c.Reports += other.Reports
	c.JobExecutions += other.JobExecutions
	c.MemoryChanges += other.MemoryChanges
	c.Runs += other.Runs
}

// Export is what was written to a file.
type Export struct {
	File string `json:"file"`
	// Origin is this installation's.
	Origin string `json:"origin"`
	Counts
	// Outdated is set if the newest history is missing, as the store could not be written.
	Outdated bool               `json:"outdated"`
	Problems []evidence.Problem `json:"problems"`
}

// Import is what came of one file.
type Import struct {
	File    string   `json:"file"`
	Origins []string `json:"origins"`
	// Added are new or have grown.
	Added Counts `json:"added"`
	// Forgotten were left out, whole or in part, as the user has had st forget them here.
	Forgotten Counts `json:"forgotten"`
	// Error says why the file was refused, or not imported to its end.
	Error string `json:"error,omitzero"`
}

// Origin is what is on record from one installation.
type Origin struct {
	Origin string `json:"origin"`
	// Local is set for this installation.
	Local bool `json:"local"`
	// Home is the user's home there.
	Home     string    `json:"home"`
	Agents   []string  `json:"agents"`
	Sessions int       `json:"sessions"`
	Runs     int       `json:"runs"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
}
