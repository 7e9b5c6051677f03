package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/agents/catalogue"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/team"
	"example.com/st/evidence/wording"
)

// PushOptions say what is shared beside the repository's skills, and under what name.
type PushOptions struct {
	As      string
	Plugins []string
}

// flags are the options as they are typed.
func (o PushOptions) flags() (flags []string) {
	if o.As != "" {
		flags = append(flags, "--as "+wording.ShellQuote(o.As))
	}
	for _, plugin := range o.Plugins {
		flags = append(flags, "--plugin "+wording.ShellQuote(plugin))
	}
	return flags
}

// nothingToShare says why a push would have no skill.
type nothingToShare string

func (e nothingToShare) Error() string { return string(e) }

// TeamChange is a push or a leave that awaits a yes. It must be closed.
type TeamChange[Result any] struct {
	Result *Result
	Apply  func() error
	Close  func()
}

var errNoOrigin = errors.New("the store cannot be written, so this machine has no id; `st doctor` says why")

// PreparePush makes this machine's file for the current repository. It sends nothing.
func (t *Team) PreparePush(ctx context.Context, address string, options PushOptions, now *time.Time) (*TeamChange[team.Push], error) {
	dest, err := t.find(address)
	if err != nil {
		return nil, err
	}
	return t.preparePush(ctx, dest, options, byHand, now)
}

func (t *Team) preparePush(ctx context.Context, dest destination, options PushOptions, why grounds, now *time.Time) (*TeamChange[team.Push], error) {
	report, err := t.scanner.Scan(scan.Scope{Now: now}.WithLogs())
	if err != nil {
		return nil, err
	}
	// The team's own use must not come back to it as a reason to keep a skill, so needs are found apart from that.
	t.scanner.findNeeds(report)
	sender := team.Sender{Origin: t.Store.Origin(), Project: t.Projects.ID(report.Project), Name: options.As}
	push := &team.Push{Dest: dest.remote.String(), File: team.FileName(sender.Origin, sender.Project)}
	shared, err := t.sharedSkills(ctx, report, sender.Project, options.Plugins, push)
	if err != nil {
		return nil, err
	} else if sender.Origin == "" {
		return nil, errNoOrigin
	}
	if why == named {
		known := load[localCopy](dest, usageFile).skillsOf(sender.Project)
		if shared = slices.DeleteFunc(shared, func(v team.Shared) bool { return !slices.Contains(known, team.NameOf(&v.Skill)) }); len(shared) == 0 {
			return nil, nothingToShare("the team's files name none of this repository's skills")
		}
	}
	push.Dropped = slices.DeleteFunc(membershipOf(dest).Pushes[sender.Project].Options.flags(), func(flag string) bool { return slices.Contains(options.flags(), flag) })
	files, release, err := t.open(dest)
	if err != nil {
		return nil, err
	}
	list, err := dest.list(ctx, files)
	if err != nil && !errors.As(err, new(missingFolder)) {
		release()
		return nil, err
	}
	if own, _ := readPeople(ownFiles(list, sender.Origin), evidence.Window{Now: report.Now, Past: true}); len(own) > 0 {
		sender.Person = own[0][0].Person
	}
	push.Branch, push.Rows = files.Branch(), team.Rows(report, shared, sender)
	content, err := encodeReadable(push, report.Window)
	if err != nil {
		release()
		return nil, err
	}
	return &TeamChange[team.Push]{Result: push, Close: release, Apply: func() error {
		if err := files.Change(ctx, map[string][]byte{push.File: content}, push.Rows[0].Day); err != nil {
			return fmt.Errorf("nothing was sent to %s: %w", dest.remote, err)
		}
		_ = t.refresh(ctx, dest, files)
		return t.remember(dest, func(m *membership) {
			m.Pushes[sender.Project] = dailyPush{Dir: cmp.Or(report.Project, t.Dir), Options: options, Grounds: why, Day: team.DayOf(time.Now())}
			m.Left = m.Left && why != byHand
		})
	}}, nil
}

// encodeReadable refuses a file that the team's readers would.
func encodeReadable(push *team.Push, window evidence.Window) ([]byte, error) {
	content, err := team.Encode(push.Rows)
	if err == nil && len(content) > team.MaxFile {
		err = fmt.Errorf("it is over %d MiB", team.MaxFile>>20)
	}
	if err == nil {
		_, err = team.Summarize(push.File, bytes.NewReader(content), window)
	}
	if err != nil {
		return nil, fmt.Errorf("the team could not read this file: %w; name fewer plugins, or shorten the history with `st forget --before`", err)
	}
	return content, nil
}

func ownFiles(files []catalogue.TeamFile, origin string) []catalogue.TeamFile {
	return slices.DeleteFunc(slices.Clone(files), func(f catalogue.TeamFile) bool { return !team.Owns(origin, f.Name) })
}

// refresh renews the copy that reports go by. If that fails they keep the former one, and give its date.
func (t *Team) refresh(ctx context.Context, dest destination, files catalogue.TeamFiles) error {
	list, err := dest.list(ctx, files)
	if err == nil {
		people, _ := readPeople(list, present()) // `st team` names the files that are left out
		t.keepUsage(dest, list, people)
	}
	return err
}

// sharedSkills picks the skills of the named plugins, and those that belong to the repository. One that merely lies in it is personal.
func (t *Team) sharedSkills(ctx context.Context, report *health.Health, project string, plugins []string, push *team.Push) (shared []team.Shared, err error) {
	byCheckout, found := map[string][]*health.SkillHealth{}, map[string]bool{}
	for _, v := range report.Skills {
		switch scope := team.ScopeOf(&v.Skill); {
		case v.Origin == nil || v.RealPath == "":
		case v.Plugin != "":
			if i := slices.IndexFunc(plugins, func(name string) bool { return name == v.Plugin || name == scope.Plugin }); i >= 0 {
				found[plugins[i]], shared = true, append(shared, team.Shared{SkillHealth: v, Changed: team.DayOf(evidence.Later(v.Installed, v.Modified))})
			}
		case project == "" || v.Project == "" || v.ProjectID != project:
		default:
			if place := t.Projects.Locate(filepath.Dir(v.RealPath)); place.Worktree != "" && t.Projects.ID(place.Project) == project {
				byCheckout[place.Worktree] = append(byCheckout[place.Worktree], v)
			} else {
				push.LeftOut = append(push.LeftOut, v.Name)
			}
		}
	}
	for _, checkout := range slices.Sorted(maps.Keys(byCheckout)) {
		var paths []string
		for _, v := range byCheckout[checkout] {
			paths = append(paths, v.RealPath)
		}
		tracked, err := catalogue.Tracked(ctx, checkout, paths)
		if err != nil {
			return nil, fmt.Errorf("git cannot tell which skills belong to %s: %w", checkout, err)
		}
		for _, v := range byCheckout[checkout] {
			if committed, ok := tracked[v.RealPath]; ok {
				shared = append(shared, team.Shared{SkillHealth: v, Changed: team.DayOf(committed)})
			} else {
				push.LeftOut = append(push.LeftOut, v.Name)
			}
		}
	}
	push.LeftOut = slices.Compact(slices.Sorted(slices.Values(push.LeftOut)))
	if i := slices.IndexFunc(plugins, func(name string) bool { return !found[name] }); i >= 0 {
		return nil, fmt.Errorf("no plugin named %q has a skill here; `st scan --source plugin` lists them", plugins[i])
	}
	switch {
	case len(shared) > 0:
		return shared, nil
	case project == "":
		return nil, nothingToShare("this folder is in no git repository with a remote or a commit, by which a team could know it; change to one, or name a plugin with --plugin")
	case len(push.LeftOut) > 0:
		return nil, nothingToShare("git tracks none of this repository's skills (" + strings.Join(push.LeftOut, ", ") + "), so they count as personal; add them, or name a plugin with --plugin")
	}
	return nil, nothingToShare("this repository has no skill that an agent here reads; change to one that has, or name a plugin with --plugin")
}

// PrepareLeave finds this machine's files, for every repository. It removes nothing.
func (t *Team) PrepareLeave(ctx context.Context, address string) (*TeamChange[team.Leave], error) {
	dest, err := t.find(address)
	if err != nil {
		return nil, err
	}
	origin := t.Store.Origin()
	if origin == "" {
		return nil, errNoOrigin
	}
	files, release, err := t.open(dest)
	if err != nil {
		return nil, err
	}
	list, err := dest.list(ctx, files)
	if err != nil {
		release()
		return nil, err
	}
	leave, removals := &team.Leave{Dest: dest.remote.String(), Branch: files.Branch()}, map[string][]byte{}
	for _, file := range ownFiles(list, origin) {
		leave.Files, removals[file.Name] = append(leave.Files, file.Name), nil
	}
	people, _ := readPeople(list, present())
	leave.Remaining = team.OtherFiles(people, origin)
	return &TeamChange[team.Leave]{Result: leave, Close: release, Apply: func() error {
		// The daily push ends first, so that it cannot bring a file back.
		if err := t.remember(dest, func(m *membership) { m.Pushes, m.Left = nil, true }); err != nil || len(removals) == 0 {
			return err
		}
		if err := files.Change(ctx, removals, team.DayOf(time.Now())); err != nil {
			return fmt.Errorf("your files are still in %s: %w", dest.remote, err)
		}
		_ = t.refresh(ctx, dest, files)
		return nil
	}}, nil
}
