package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/team"
	"example.com/st/evidence/wording"
)

// membership is what this machine has sent to a team. The daily push repeats that and nothing else,
// since a hook runs in every repository, the user's private ones too.
type membership struct {
	// Pushes has the last for each project, by its identity.
	Pushes map[string]approvedPush
	// Tried is when the daily work last began, and Failure why the team's files could not be read then.
	Tried   time.Time
	Failure string
}

type approvedPush struct {
	Dir     string
	Options PushOptions
	// Day is that of the last success, and Failure why the last try failed.
	Day     team.Day
	Failure string
}

func membershipOf(dest destination) *membership {
	m := cmp.Or(load[membership](dest, membershipFile), &membership{})
	if m.Pushes == nil {
		m.Pushes = map[string]approvedPush{}
	}
	return m
}

func (t *Team) remember(dest destination, change func(*membership)) error {
	lock, err := t.Store.Lock("team-membership", true)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	m := membershipOf(dest)
	change(m)
	return dest.save(membershipFile, m)
}

// After a failure, as when the machine was offline, the daily work waits for dailyRetry.
const dailyRetry, dailyTimeout = time.Hour, 5 * time.Minute

// Daily pushes to the configured team and renews the local copy, if that has not been done today. It runs
// after the hook's scan, in its detached process, and leaves any failure for `st doctor`.
func (t *Team) Daily() {
	dest, ok := t.configuredTeam()
	if !ok {
		return
	}
	lock, err := t.Store.Lock("team-daily", false)
	if err != nil {
		return
	}
	defer func() { _ = lock.Close() }()
	settings, _ := t.Config()
	m, kept, today := membershipOf(dest), load[localCopy](dest, usageFile), team.DayOf(time.Now())
	maps.DeleteFunc(m.Pushes, func(_ string, p approvedPush) bool { return settings.Team.Push == "" || p.Day == today })
	if len(m.Pushes) == 0 && kept != nil && kept.Usage.Read == today || time.Since(m.Tried).Abs() < dailyRetry ||
		t.remember(dest, func(m *membership) { m.Tried = time.Now() }) != nil {
		return
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), dailyTimeout, fmt.Errorf("it took over %s", dailyTimeout))
	defer cancel()
	readErr := t.fetch(ctx, dest)
	_ = t.remember(dest, func(m *membership) { m.Failure = failureOf(readErr) }) // there is nobody to tell
	for project, approved := range m.Pushes {
		err := readErr
		if err == nil {
			err = t.pushAgain(ctx, dest, project, approved)
		}
		_ = t.remember(dest, func(m *membership) {
			if push, member := m.Pushes[project]; member {
				push.Failure = failureOf(err)
				m.Pushes[project] = push
			}
		})
	}
}

func failureOf(err error) string {
	if err == nil {
		return ""
	}
	return wording.Shorten(err.Error(), 1000)
}

func (t *Team) fetch(ctx context.Context, dest destination) error {
	files, release, err := t.open(dest)
	if err != nil {
		return err
	}
	defer release()
	return t.refresh(ctx, dest, files)
}

func (t *Team) pushAgain(ctx context.Context, dest destination, project string, approved approvedPush) error {
	there := New(t.Env, approved.Dir)
	there.IgnoreConfigErrors = true
	if !disk.IsDir(approved.Dir) || there.Projects.ID(there.Here().Project) != project {
		return errors.New("that folder no longer holds the repository that you pushed from")
	}
	change, err := there.Team.preparePush(ctx, dest, approved.Options, nil)
	if err != nil {
		return err
	}
	defer change.Close()
	if _, member := membershipOf(dest).Pushes[project]; !member {
		return nil // the user has left meanwhile
	}
	return change.Apply()
}

// checkTeam says how the daily work last went. It uses no network, and is empty with no team configured.
func (m *Machine) checkTeam() []doctor.Check {
	dest, ok := m.configuredTeam()
	if !ok {
		return nil
	}
	settings, _ := m.Config()
	member, kept := membershipOf(dest), load[localCopy](dest, usageFile)
	check := doctor.Passed("team", "", dest.remote.String())
	switch {
	case settings.Team.Push == "" && member.Failure != "" && (kept == nil || kept.Saved.Before(member.Tried)):
		check = check.Unless(fmt.Errorf("the daily fetch failed on %s: %s", team.DayOf(member.Tried), member.Failure),
			"Run `st team` to try by hand. In the background git cannot ask for a password.")
	case settings.Team.Push == "" && kept == nil:
		check = check.Warn(dest.remote.String()+" has not been read yet", "Run `st team`.")
	case settings.Team.Push == "":
		check.Detail = fmt.Sprintf("%s was last read on %s; nothing is pushed", dest.remote, kept.Usage.Read)
	case len(member.Pushes) == 0:
		check = check.Warn("nothing is pushed daily, because no push has been approved", "Run `st team push` once in each repository that you share.")
	default:
		var checks []doctor.Check
		for _, project := range slices.Sorted(maps.Keys(member.Pushes)) {
			push := member.Pushes[project]
			check := doctor.Passed("team", fmt.Sprintf("%s was last pushed on %s", cmp.Or(project, "plugins' use"), push.Day), dest.remote.String(), push.Dir)
			if push.Failure != "" {
				check = check.Unless(fmt.Errorf("the daily push from %s failed: %s", push.Dir, push.Failure), "Run `st team push` in that repository, or `st team leave` to stop. In the background git cannot ask for a password.")
			} else if team.DayOf(time.Now())-push.Day > team.StoppedAfter {
				check = check.Warn(check.Detail, "The hook of `st install` pushes daily; check that it is registered, or run `st team push`.")
			}
			checks = append(checks, check)
		}
		return checks
	}
	return []doctor.Check{check}
}
