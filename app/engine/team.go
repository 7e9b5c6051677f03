package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"example.com/st/agents/catalogue"
	"example.com/st/agents/disk"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/team"
)

// Team shares counts with a team, and reads those of its members.
type Team struct {
	*Machine
	scanner *Scanner
	// MayAsk lets git ask for a password.
	MayAsk bool
}

var errNoTeam = Usagef("no team is configured; name a folder or a git URL, or set push or read under [team] in your config.toml")

// destination is where a team's files are, with the folder in which this machine keeps what it knows of them.
type destination struct {
	remote catalogue.Remote
	// name is the same for every spelling of the remote, and id is its hash.
	name, id string
	dir      string
}

func (d destination) lockName() string { return "team-" + d.id }

func (m *Machine) teamsDir() string { return filepath.Join(m.Store.Dir, "teams") }

func (m *Machine) destination(address, dir string) destination {
	remote := catalogue.Locate(address, dir, m.Env.Home)
	name := workdir.RemoteID(string(remote), dir)
	if name == "" {
		name = string(remote)
	}
	id := fmt.Sprintf("%.8x", sha256.Sum256([]byte(name)))
	return destination{remote, name, id, filepath.Join(m.teamsDir(), id)}
}

// configuredTeam is the team that reports go by. A path counts from the user's file.
func (m *Machine) configuredTeam() (dest destination, ok bool) {
	settings, _ := m.Config() // a faulty file names no team, and is reported by whoever needs it
	if address := settings.Team.Address(); address != "" {
		return m.destination(address, filepath.Dir(settings.UserFile)), true
	}
	return dest, false
}

// find takes an empty address for the configured team.
func (t *Team) find(address string) (destination, error) {
	if address != "" {
		return t.destination(address, t.Dir), nil
	}
	if _, err := t.Config(); err != nil {
		return destination{}, err
	} else if dest, ok := t.configuredTeam(); ok {
		return dest, nil
	}
	return destination{}, errNoTeam
}

// open gives the files, for this process alone until release is called.
func (t *Team) open(dest destination) (files catalogue.TeamFiles, release func(), err error) {
	if dest.remote.IsFolder() {
		return catalogue.TeamFolder(dest.remote), func() {}, nil
	}
	lock, err := t.Store.Lock(dest.lockName(), true)
	if err != nil {
		return nil, nil, err
	}
	if err := os.MkdirAll(dest.dir, 0o700); err != nil {
		return nil, nil, errors.Join(err, lock.Close())
	}
	return catalogue.NewTeamRepository(dest.remote, dest.dir, !t.MayAsk), func() { _ = lock.Close() }, nil
}

func (d destination) list(ctx context.Context, files catalogue.TeamFiles) ([]catalogue.TeamFile, error) {
	list, err := files.List(ctx)
	if errors.Is(err, fs.ErrNotExist) && d.remote.IsFolder() {
		return nil, missingFolder{d.remote}
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", d.remote, err)
	}
	return list, nil
}

type missingFolder struct{ folder catalogue.Remote }

func (e missingFolder) Error() string {
	return fmt.Sprintf("the folder %s does not exist; check the path, or start it with `st team push`", e.folder)
}

// Report reads a team's files as they are now, and judges its skills. It reads no log.
func (t *Team) Report(ctx context.Context, address string, scope scan.Scope) (*team.Report, error) {
	dest, findErr := t.find(address)
	window, err := t.Window(scope)
	if err != nil || findErr != nil {
		return nil, cmp.Or(err, findErr)
	}
	files, release, err := t.open(dest)
	if err != nil {
		return nil, err
	}
	defer release()
	list, err := dest.list(ctx, files)
	if err != nil {
		return nil, err
	}
	people, problems := readPeople(list, window)
	if configured, ok := t.configuredTeam(); ok && configured.id == dest.id && !window.Past {
		t.keepUsage(dest, list, people)
	}
	return t.judge(dest, people, problems, window), nil
}

func (t *Team) judge(dest destination, people []team.Person, problems []evidence.Problem, window evidence.Window) *team.Report {
	titles := map[string]string{}
	for _, agent := range t.Agents {
		titles[agent.Name()] = agent.Title()
	}
	report := team.Judge(people, window, titles)
	report.Dest, report.Problems = dest.remote.String(), problems
	return report
}

// readPeople reads the files side by side. One that cannot be used costs only itself.
func readPeople(files []catalogue.TeamFile, window evidence.Window) (people []team.Person, problems []evidence.Problem) {
	summaries, errs := make([]*team.Summary, len(files)), make([]error, len(files))
	if len(files) > 0 {
		parallel.For(len(files), func(i int) { summaries[i], errs[i] = summarize(files[i], window) })
	}
	for i, err := range errs {
		if err != nil {
			problems = append(problems, disk.Problem(files[i].Name, err))
		}
	}
	return team.People(slices.DeleteFunc(summaries, func(s *team.Summary) bool { return s == nil })), problems
}

func summarize(file catalogue.TeamFile, window evidence.Window) (*team.Summary, error) {
	if file.Err != nil {
		return nil, file.Err
	}
	content, err := os.OpenFile(file.Path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return team.Summarize(file.Name, io.LimitReader(content, team.MaxFile), window)
}

// present is the window for a reading that needs none.
func present() evidence.Window { return evidence.Window{Now: time.Now()} }
