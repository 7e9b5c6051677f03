package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/team"
	"example.com/st/evidence/wording"
)

// After a failure, as when the machine was offline, the daily work waits for dailyRetry.
const dailyRetry, dailyTimeout = time.Hour, 5 * time.Minute

// Daily pushes to the configured team and renews the local copy, if that has not been done today. It runs
// after the hook's scan, in its detached process, and leaves any failure for `st doctor`.
func (t *Team) Daily() {
	dest, ok := t.configuredTeam()
	if !ok {
		return
	}
	lock, err := t.Store.Lock(dailyLock, false)
	if err != nil {
		return
	}
	defer func() { _ = lock.Close() }()
	settings, _ := t.Config()
	kept, today := load[localCopy](dest, usageFile), team.DayOf(time.Now())
	due := func() map[string]dailyPush {
		if settings.Team.Push == "" {
			return nil
		}
		t.join(dest, kept)
		pushes := membershipOf(dest).Pushes
		maps.DeleteFunc(pushes, func(_ string, p dailyPush) bool { return p.Day == today || p.Empty == today })
		return pushes
	}
	if len(due()) == 0 && kept != nil && kept.Usage.Read == today || time.Since(membershipOf(dest).Tried).Abs() < dailyRetry ||
		t.remember(dest, func(m *membership) { m.Tried = time.Now() }) != nil {
		return
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), dailyTimeout, fmt.Errorf("it took over %s", dailyTimeout))
	defer cancel()
	readErr := t.fetch(ctx, dest)
	_ = t.remember(dest, func(m *membership) { m.Failure = failureOf(readErr) }) // there is nobody to tell
	kept = load[localCopy](dest, usageFile)
	for project, push := range due() {
		err := readErr
		if err == nil {
			err = t.pushAgain(ctx, dest, project, push)
		}
		_ = t.remember(dest, func(m *membership) {
			m.Tried = time.Now()
			m.settle(project, err, today)
		})
	}
}

// settle notes how a project's daily push went. One that nobody asked for does not fail by being gone or empty.
func (m *membership) settle(project string, err error, today team.Day) {
	push, member := m.Pushes[project]
	if !member || push.Grounds != byHand && errors.Is(err, errMoved) {
		delete(m.Pushes, project)
		return
	}
	if push.Failure, push.Empty = failureOf(err), 0; push.Grounds != byHand && errors.As(err, new(nothingToShare)) {
		push.Failure, push.Empty = "", today
	}
	m.Pushes[project] = push
}

// join adds the current repository to the daily push, if there are grounds for that.
func (t *Team) join(dest destination, kept *localCopy) {
	dir := t.Here().Project
	project := t.Projects.ID(dir)
	outside := func(m *membership) bool { return !m.Left && m.Pushes[project].Dir == "" }
	if why, joins := dest.groundsFor(project, kept); joins && outside(membershipOf(dest)) {
		_ = t.remember(dest, func(m *membership) { // the next scan tries again
			if outside(m) {
				m.Pushes[project], m.Tried = dailyPush{Dir: dir, Grounds: why}, time.Time{}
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

func (t *Team) pushAgain(ctx context.Context, dest destination, project string, push dailyPush) error {
	there := New(t.Env, push.Dir)
	there.IgnoreConfigErrors = true
	if !disk.IsDir(push.Dir) || there.Projects.ID(there.Here().Project) != project {
		return errMoved
	}
	change, err := there.Team.preparePush(ctx, dest, push.Options, push.Grounds, nil)
	if err != nil {
		return err
	}
	defer change.Close()
	if now, member := membershipOf(dest).Pushes[project]; !member || now.Day != push.Day {
		return nil // the user has left or pushed meanwhile
	}
	return change.Apply()
}

var errMoved = errors.New("that folder no longer holds the repository that you pushed from")

const noPassword = "In the background git cannot ask for a password."

// checkTeam says how the daily work last went. It uses no network, and is empty with no team configured.
func (m *Machine) checkTeam() []doctor.Check {
	dest, ok := m.configuredTeam()
	if !ok {
		return nil
	}
	settings, _ := m.Config()
	member, kept := membershipOf(dest), load[localCopy](dest, usageFile)
	check := doctor.Passed("team", "", dest.remote.String())
	here := m.Projects.ID(m.Here().Project)
	_, joins := dest.groundsFor(here, kept)
	switch {
	case settings.Team.Push != "" && len(member.Pushes) > 0:
		var checks []doctor.Check
		for _, project := range slices.Sorted(maps.Keys(member.Pushes)) {
			checks = append(checks, member.Pushes[project].check(dest, project))
		}
		if here != "" && member.Pushes[here].Dir == "" {
			if check.Detail = here + " is not pushed; " + whatJoins; joins {
				check.Detail = here + " will be pushed with its next session"
			}
			checks = append(checks, check)
		}
		return checks
	case member.Failure != "" && (kept == nil || kept.Saved.Before(member.Tried)):
		check = check.Unless(fmt.Errorf("the daily fetch failed on %s: %s", team.DayOf(member.Tried), member.Failure), "Run `st team` to try by hand. "+noPassword)
	case settings.Team.Push != "" && member.Left:
		check = check.Warn("nothing is pushed daily, because you left the team", "Run `st team push` to join again, or change push to read under [team].")
	case settings.Team.Push != "" && (kept == nil || joins):
		check = check.Warn("the hook's scan has not pushed yet; "+whatJoins, "Check that the hook of `st install` is registered, or run `st team push`.")
	case settings.Team.Push != "":
		check = check.Warn("nothing is pushed daily; "+whatJoins, "Run `st team push` once in each repository that you share.")
	case kept == nil:
		check = check.Warn(dest.remote.String()+" has not been read yet", "Run `st team`.")
	default:
		check.Detail = fmt.Sprintf("%s was last read on %s; nothing is pushed", dest.remote, kept.Usage.Read)
	}
	return []doctor.Check{check}
}

const whatJoins = "the daily push takes a repository that you pushed by hand, that the team's files name, or whose remote holds them"

func (p dailyPush) check(dest destination, project string) doctor.Check {
	last := "was last pushed on " + p.Day.String()
	if p.Day == 0 {
		last = "is yet to be pushed"
	}
	why := map[grounds]string{
		byHand:    "as you pushed it by hand",
		ownRemote: "to its own remote",
		named:     "with only the skills that the team's files already name",
	}[p.Grounds]
	check := doctor.Passed("team", fmt.Sprintf("%s %s, %s", cmp.Or(project, "plugins' use"), last, why), dest.remote.String(), p.Dir)
	command := strings.Join(append([]string{"st team push"}, p.Options.flags()...), " ")
	failure := fmt.Errorf("the daily push from %s failed: %s", p.Dir, p.Failure)
	switch {
	case p.Empty != 0:
		check.Detail = project + " is not pushed, since it has no skill to send unasked; `st team push` there shows what it has"
	case p.Failure == errMoved.Error():
		return check.Unless(failure, "Run `"+command+"` where the repository is now. If it is gone, `st forget --project "+wording.ShellQuote(p.Dir)+"` ends its push, and removes its history.")
	case p.Failure != "":
		return check.Unless(failure, "Run `"+command+"` in that repository, or change push to read under [team] to stop. "+noPassword)
	case p.Day != 0 && team.DayOf(time.Now())-p.Day > team.StoppedAfter:
		return check.Warn(check.Detail, "The hook of `st install` pushes daily; check that it is registered, or run `"+command+"`.")
	}
	return check
}
