package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/renameio/v2"

	"example.com/st/agents/catalogue"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/team"
)

// The files in a destination's folder on this machine.
const usageFile, membershipFile = "usage.json", "membership.json"

// load takes a file that is missing or damaged for none.
func load[T any](dest destination, name string) *T {
	var value T
	if raw, err := os.ReadFile(filepath.Join(dest.dir, name)); err != nil || json.Unmarshal(raw, &value) != nil {
		return nil
	}
	return &value
}

func (d destination) save(name string, value any) error {
	raw, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err = errors.Join(err, os.MkdirAll(d.dir, 0o700)); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(d.dir, name), raw, 0o600)
}

// localCopy is the team's use as it was last read.
type localCopy struct {
	Usage team.Usage
	// Named has the skills that the files name for each project.
	Named map[string][]string
	Saved time.Time
	// Files are those that it was read from, and Stamp is theirs.
	Files []localFile
	Stamp [sha256.Size]byte
}

func (c *localCopy) skillsOf(project string) []string {
	if c == nil {
		return nil
	}
	return c.Named[project]
}

// localFile is a catalogue.TeamFile that can be stored.
type localFile struct{ Name, Path, Err string }

func stampOf(files []catalogue.TeamFile) [sha256.Size]byte {
	return sha256.Sum256(fmt.Append(nil, team.DayOf(time.Now()), files))
}

func (m *Machine) keepUsage(dest destination, files []catalogue.TeamFile, people []team.Person) *localCopy {
	kept := &localCopy{Usage: *team.UsageOf(people, m.Store.Origin(), team.DayOf(time.Now())), Named: team.Named(people), Saved: time.Now(), Stamp: stampOf(files)}
	for _, file := range files {
		kept.Files = append(kept.Files, localFile{file.Name, file.Path, failureOf(file.Err)})
	}
	_ = dest.save(usageFile, kept) // reports then go by the former copy, and give its date
	return kept
}

// markTeamUse adds the configured team's use to a report. It uses no network: a repository counts as it was last fetched.
func (m *Machine) markTeamUse(report *health.Health) {
	dest, ok := m.configuredTeam()
	if !ok {
		return
	}
	kept := load[localCopy](dest, usageFile)
	if dest.remote.IsFolder() {
		if files, err := catalogue.TeamFolder(dest.remote).List(context.Background()); err == nil && (kept == nil || kept.Stamp != stampOf(files)) {
			people, _ := readPeople(files, present()) // `st team` names the files that are left out
			kept = m.keepUsage(dest, files, people)
		}
	}
	if kept == nil {
		team.MarkUnread(report)
	} else {
		kept.Usage.Mark(report)
	}
}

// Local is the report on the configured team, with no use of the network. It is nil if there is none.
func (t *Team) Local(scope scan.Scope) (*team.Report, error) {
	dest, ok := t.configuredTeam()
	if !ok {
		return nil, nil
	} else if dest.remote.IsFolder() {
		return t.Report(context.Background(), "", scope)
	}
	kept := load[localCopy](dest, usageFile)
	if kept == nil {
		return nil, fmt.Errorf("%s has not been fetched yet; run `st team`", dest.remote)
	}
	files := make([]catalogue.TeamFile, len(kept.Files))
	for i, file := range kept.Files {
		if files[i] = (catalogue.TeamFile{Name: file.Name, Path: file.Path}); file.Err != "" {
			files[i].Err = errors.New(file.Err)
		}
	}
	window, err := t.Window(scope)
	people, problems := readPeople(files, window)
	report := t.judge(dest, people, problems, window)
	report.Fetched = kept.Usage.Read
	return report, err
}
