package sharing

import (
	"time"

	"example.com/st/evidence/wording"
)

// Catalogue is a git repository of skills, as last fetched.
type Catalogue struct {
	URL string `json:"url"`
	// Source is the URL as the installer takes it.
	Source  string    `json:"-"`
	Fetched time.Time `json:"fetched"`
	Skills  []Entry   `json:"-"`
	// Error says why it could not be brought up to date.
	Error string `json:"error,omitzero"`
}

// Entry is one skill of a catalogue.
type Entry struct {
	Name        string `cbor:"1,keyasint"`
	Description string `cbor:"2,keyasint"`
	Body        string `cbor:"3,keyasint"`
	// Path is that of its SKILL.md in the repository.
	Path    string `cbor:"4,keyasint"`
	Version string `cbor:"5,keyasint"`
}

// Stale reports whether the catalogue is due to be fetched: after a day.
func (c *Catalogue) Stale(now time.Time) bool { return now.Sub(c.Fetched).Abs() > 24*time.Hour }

// InstallLine is the `npx skills` command that installs one skill from a repository.
func InstallLine(source, name string) string {
	return wording.ShellCommand("npx", "skills", "add", source, "--skill", name)
}
