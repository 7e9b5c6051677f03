package engine

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/st/evidence/forget"
	"example.com/st/evidence/team"
)

// membership is what this machine sends to a team every day.
type membership struct {
	// Pushes has one for each project, by its identity.
	Pushes map[string]dailyPush
	// Left is set from `st team leave` until the next push by hand. Meanwhile no repository joins.
	Left bool
	// Tried is when the daily work last began, and Failure why the team's files could not be read then.
	Tried   time.Time
	Failure string
}

// grounds say why a repository may be pushed without a question. A hook runs in every repository, the user's private ones too.
type grounds string

const (
	byHand grounds = ""
	// ownRemote is for the repository whose remote holds the team's files.
	ownRemote grounds = "remote"
	// named is for a repository that the team's files name. Anybody can write there, so only the skills that they name are sent.
	named grounds = "named"
)

type dailyPush struct {
	Dir     string
	Options PushOptions
	Grounds grounds
	// Day is that of the last success, and Failure why the last try failed.
	Day     team.Day
	Failure string
	// Empty is the day on which a repository that joined by itself had no skill to send, if the last try found so.
	Empty team.Day
}

func membershipOf(dest destination) *membership {
	m := cmp.Or(load[membership](dest, membershipFile), &membership{})
	if m.Pushes == nil {
		m.Pushes = map[string]dailyPush{}
	}
	return m
}

// locked does something while no other process holds a lock.
func (m *Machine) locked(name string, do func() error) error {
	lock, err := m.Store.Lock(name, true)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	return do()
}

const membershipLock, dailyLock = "team-membership", "team-daily"

func (m *Machine) remember(dest destination, change func(*membership)) error {
	return m.locked(membershipLock, func() error {
		member := membershipOf(dest)
		change(member)
		return dest.save(membershipFile, member)
	})
}

// groundsFor says whether a project joins the daily push with no push by hand.
func (d destination) groundsFor(project string, kept *localCopy) (why grounds, joins bool) {
	if project != "" && project == d.name {
		return ownRemote, true
	}
	return named, len(kept.skillsOf(project)) > 0
}

// planForgetTeams counts what a request to forget takes from the teams' folders, and returns the function that takes it.
// Pushes from the folders that are covered go, and with all, the copies of the teams' files too.
func (m *Machine) planForgetTeams(counts *forget.Counts, all bool, covered func(dir string) bool) (apply func() error) {
	isCovered := func(push dailyPush) bool { return all || covered(push.Dir) }
	var steps []func() error
	entries, _ := os.ReadDir(m.teamsDir()) // there is none before the first use of a team
	for _, entry := range entries {
		dest := destination{id: entry.Name(), dir: filepath.Join(m.teamsDir(), entry.Name())}
		pushes := slices.DeleteFunc(slices.Collect(maps.Values(membershipOf(dest).Pushes)), func(push dailyPush) bool { return !isCovered(push) })
		counts.TeamPushes += len(pushes)
		if all {
			if load[localCopy](dest, usageFile) != nil {
				counts.TeamCopies++
			}
			steps = append(steps, func() error { return m.forgetTeam(dest) })
		} else if len(pushes) > 0 {
			steps = append(steps, func() error {
				return m.remember(dest, func(member *membership) {
					maps.DeleteFunc(member.Pushes, func(_ string, push dailyPush) bool { return isCovered(push) })
				})
			})
		}
	}
	return func() (err error) {
		for _, step := range steps {
			err = errors.Join(err, m.locked(dailyLock, step))
		}
		return err
	}
}

// forgetTeam keeps only that the user has left, so that the daily push does not start again.
func (m *Machine) forgetTeam(dest destination) error {
	return m.locked(dest.lockName(), func() error {
		return m.locked(membershipLock, func() error {
			left := membershipOf(dest).Left
			if err := os.RemoveAll(dest.dir); err != nil || !left {
				return err
			}
			return dest.save(membershipFile, membership{Left: true})
		})
	})
}
