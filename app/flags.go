package app

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/app/config"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// scopeFlags say what a report covers.
type scopeFlags struct {
	agentFlag
	Project string `placeholder:"DIR" help:"Cover only this project: its sessions, and the skills that load in it."`
	Origin  string `placeholder:"ID" help:"Count only one machine's history: local for this one, or an id from st origins."`
	Days    *int   `placeholder:"N" help:"How many days count as recent (default 14)."`
	Now     string `placeholder:"TIME" help:"Report as of a date or a time, such as 2027-01-31 or 2027-01-31T09:00:00Z."`

	scope scan.Scope
}

// AfterApply is called by the parser, and turns the flags into the scope.
func (f *scopeFlags) AfterApply() (err error) {
	f.scope.Agents, f.scope.Origin.ID = f.Agent, f.Origin
	if f.Days != nil {
		if f.scope.Days = *f.Days; *f.Days < 1 || *f.Days > config.MaxDays {
			return engine.Usagef("--days must be between 1 and %d", config.MaxDays)
		}
	}
	if f.Now != "" {
		now, wholeDay, err := parseMoment("--now", f.Now)
		if err != nil {
			return err
		} else if wholeDay {
			now = evidence.StartOfDay(now.Year(), now.Month(), now.Day()+1, time.Local).Add(-time.Millisecond)
		}
		f.scope.Now = &now
	}
	f.scope.Project, err = folderFlag("--project", f.Project)
	return err
}

// folderFlag returns the real path of the folder that a flag names, if it names any.
func folderFlag(flag, path string) (string, error) {
	if path == "" {
		return "", nil
	}
	dir, err := engine.AbsRealPath(path)
	if errors.Is(err, reach.ErrNoAnswer) {
		return "", fmt.Errorf("%s %q cannot be used: %w; bring the mount back, or leave the flag out", flag, path, reach.ErrNoAnswer)
	} else if err != nil || !disk.IsDir(dir) {
		return "", engine.Usagef("%s %q is not a folder", flag, path)
	}
	return dir, nil
}

// agentFlag is the flag that narrows a command to some agents.
type agentFlag struct {
	Agent []string `placeholder:"NAME" help:"Only these agents: ${agents}."`
}

// parseMoment reads a flag's time, or the start of its date.
func parseMoment(flag, text string) (at time.Time, wholeDay bool, err error) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return evidence.StartOfDay(day.Year(), day.Month(), day.Day(), time.Local), true, nil
	}
	if at, err = time.Parse(time.RFC3339, text); err != nil {
		return at, false, engine.Usagef("%s %q is neither a date such as 2027-01-31 nor a time such as 2027-01-31T09:00:00Z", flag, text)
	}
	return at.Local(), false, nil
}

// skillArg names a skill, as an argument or with a flag.
type skillArg struct {
	Name  string `arg:"" optional:"" name:"skill" help:"The skill's name."`
	Skill string `placeholder:"NAME" help:"The skill, if not given as an argument."`
}

func (a skillArg) name() string { return cmp.Or(a.Name, a.Skill) }

// pastPrompts is the flag that lets a diagnosis read what the user typed.
type pastPrompts struct {
	Prompts bool `help:"Also look in your past prompts for ones that matched a skill and did not fire it."`
}

// listFlags are those of a report that is a list. A command sets the variables limit and rows.
type listFlags struct {
	Limit int `default:"${limit}" placeholder:"N" help:"Print the ${rows}, or all for 0 (default ${default}). --json always prints all."`
	scopeFlags
	output
}

// limit is for a list that the engine cuts short, since its rows take work.
func (f *listFlags) limit() int {
	if f.JSON {
		return 0
	}
	return f.Limit
}
