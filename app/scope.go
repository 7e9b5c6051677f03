package app

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/workdir"
	"example.com/st/app/config"
	"example.com/st/evidence"
	"example.com/st/store"
)

// scope is the flags that say what a report covers.
type scope struct {
	Agent   []string `placeholder:"NAME" help:"Only this agent: claude, codex, gemini or openclaw."`
	Project string   `placeholder:"DIR" help:"Only this project's sessions and skills, and the skills of every project."`
	Days    *int     `placeholder:"N" help:"How many days count as recent (default 14)."`
	Now     string   `placeholder:"TIME" help:"Answer as of the end of a date, or an RFC 3339 time."`

	// Every report gets the totals. These ask for the logs themselves: see store.Query.
	logsSince func(evidence.Window) time.Time
	eventful  bool
}

// withLogsSince asks for the logs from a time on, which follows from the window.
func (s scope) withLogsSince(since func(evidence.Window) time.Time) scope {
	s.logsSince = since
	return s
}

// withLogs asks for all the logs on record.
func (s scope) withLogs() scope {
	return s.withLogsSince(func(evidence.Window) time.Time { return time.Time{} })
}

func (s scope) query(window evidence.Window) store.Query {
	query := store.Query{Window: window, FullLogs: s.eventful}
	if s.logsSince != nil {
		query.Since = new(s.logsSince(window))
	}
	return query
}

// window is the span that counts as recent: that of the flags, or else of the configuration.
func (c *console) window(s scope) (evidence.Window, error) {
	place, _ := c.place(s) // its error is for the caller who needs the place
	settings, err := c.configAt(place)
	window := evidence.Window{Now: time.Now(), Days: settings.Days, Past: s.Now != ""}
	if err != nil {
		return window, err
	}
	if s.Days != nil {
		window.Days = *s.Days
		if window.Days < 1 || window.Days > config.MaxDays {
			return window, usagef("--days must be between 1 and %d", config.MaxDays)
		}
	}
	if !window.Past {
		return window, nil
	}
	now, wholeDay, err := parseMoment("--now", s.Now)
	window.Now = now
	if wholeDay {
		window.Now = evidence.StartOfDay(now.Year(), now.Month(), now.Day()+1, time.Local).Add(-time.Millisecond)
	}
	return window, err
}

// since is from when a command reports that covers all on record unless --days is given.
func (s scope) since(window evidence.Window) time.Time {
	if s.Days == nil {
		return time.Time{}
	}
	return window.Start()
}

// parseMoment reads a flag's time, or the start of its date.
func parseMoment(flag, text string) (at time.Time, wholeDay bool, err error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return evidence.StartOfDay(day.Year(), day.Month(), day.Day(), time.Local), true, nil
	}
	if at, err = time.Parse(time.RFC3339, text); err != nil {
		return at, false, usagef("%s %q is neither a date such as 2027-01-31 nor a time such as 2027-01-31T09:00:00Z", flag, text)
	}
	return at.Local(), false, nil
}

// place is where the question is asked from.
func (c *console) place(s scope) (workdir.Place, error) {
	if s.Project == "" {
		return c.projects.Locate(c.dir), nil
	}
	dir, err := realDir(s.Project)
	if errors.Is(err, reach.ErrNoAnswer) {
		return workdir.Place{}, fmt.Errorf("--project %q cannot be used: %w; bring the mount back, or leave the flag out", s.Project, reach.ErrNoAnswer)
	} else if err != nil || !disk.IsDir(dir) {
		return workdir.Place{}, usagef("--project %q is not a folder", s.Project)
	}
	return c.projects.Locate(dir), nil
}

// skillArg names a skill, as an argument or with a flag.
type skillArg struct {
	Name  string `arg:"" optional:"" name:"skill" help:"The skill's name."`
	Skill string `placeholder:"NAME" help:"The skill, if not given as an argument."`
}

func (a skillArg) name() string { return cmp.Or(a.Name, a.Skill) }

// firstDay is the start of today, or of the --days calendar days that end with it.
func (s scope) firstDay(window evidence.Window) time.Time {
	if s.Days == nil {
		return window.Midnight(1)
	}
	return window.Midnight(*s.Days)
}
