package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/registry"
	"example.com/st/agents/scratch"
	"example.com/st/app/config"
	"example.com/st/evidence"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
	"example.com/st/probe"
	"example.com/st/store"
)

// Doctor checks that st and the agents are set up well.
type Doctor struct {
	*Machine
	scanner *Scanner
}

// programTimeout is how long a program that doctor starts may take.
const programTimeout = 20 * time.Second

// Check examines st and the named agents, or all that are on this machine.
func (d *Doctor) Check(names []string) (*doctor.Report, error) {
	picked, pickErr := d.PresentAgents(names)
	self, selfErr := stablePath()
	if err := errors.Join(pickErr, selfErr); err != nil {
		return nil, err
	}
	setups := make([]*doctor.Setup, len(picked))
	var group sync.WaitGroup
	for i, agent := range picked {
		group.Go(func() { setups[i] = d.setup(agent, self) })
	}
	stored, health := d.checkStore(names)
	group.Wait()

	checks := append([]doctor.Check{doctor.Passed("program", "st "+Version(), self), d.checkConfig(), stored, checkServer(self)}, d.checkProbe(health)...)
	checks = append(checks, doctor.CheckAgents(setups, d.agentHomes()))
	if len(names) == 0 {
		checks = append(checks, d.checkShareOnly())
		checks = append(checks, d.checkTeam()...)
	}
	for _, setup := range setups {
		if setup.Coverage = health.Coverage(setup.Agent); setup.Coverage != nil {
			setup.Agreement = health.Agreement(setup.Agent)
		}
		setup.Problems = slices.DeleteFunc(slices.Clone(health.Problems), func(p evidence.Problem) bool {
			return p.Agent != setup.Agent && !evidence.Within(p.Path, setup.Home)
		})
		checks = append(checks, setup.Checks()...)
	}
	return &doctor.Report{Checks: checks}, nil
}

func (d *Doctor) checkShareOnly() doctor.Check {
	var titles, homes []string
	for _, agent := range registry.ShareOnly(d.Env) {
		homes = append(homes, agent.Home())
		if detected(agent) {
			titles = append(titles, agent.Title())
		}
	}
	return doctor.CheckShareOnly(titles, homes)
}

func (d *Doctor) setup(agent agents.Agent, self string) *doctor.Setup {
	setup := &doctor.Setup{Agent: agent.Name(), Title: agent.Title(), Home: agent.Home(), Tested: agents.TraitsOf(agent).Tested, Self: self, OtherPrograms: map[string]bool{}}
	if setup.NeverRun = agents.TraitsOf(agent).NeverRun; setup.NeverRun {
		return setup
	}
	if installer, ok := agent.(agents.Installer); ok {
		r, err := installer.Registration(d.Dir)
		setup.Registration, setup.Unreadable = (*doctor.Registration)(&r), err
		for _, path := range []string{r.Server, r.Hook} {
			if found, err := exec.LookPath(path); err != nil || !sameFile(found, self) {
				setup.OtherPrograms[path] = err == nil
			}
		}
	}
	if managed, ok := agent.(agents.Managed); ok {
		setup.Restrictions = managed.Restrictions(d.Dir, self)
	}
	if program, err := exec.LookPath(agent.Name()); err == nil {
		setup.Program, setup.Version = program, d.version(agent, program)
	}
	return setup
}

func (d *Doctor) checkConfig() doctor.Check {
	settings, err := config.Load(d.Env, d.Here())
	check := doctor.Passed("configuration", "none, so the defaults hold", settings.UserFile, settings.ProjectFile)
	if slices.ContainsFunc(check.Paths, disk.Exists) {
		check.Detail = "valid"
	}
	return check.Unless(err, "Fix that line, or remove it to have the default.")
}

// checkStore brings the store up to date if there is one, and creates none. The health is empty if that fails.
func (d *Doctor) checkStore(names []string) (doctor.Check, *health.Health) {
	if disk.Exists(d.Store.Dir) {
		return d.verifyStore(names)
	}
	check := doctor.Passed("store", "none yet; the first report creates it", d.Store.Path())
	var verified doctor.Check
	health := &health.Health{}
	err := scratch.With("st-doctor-", func(_ context.Context, dir string) error {
		trial := New(d.Env, d.Dir)
		trial.Store, trial.Scanner.ShowProgress = &store.Store{Dir: dir}, d.scanner.ShowProgress
		verified, health = trial.Doctor.verifyStore(names)
		return nil
	})
	if err != nil {
		return check.Unless(err, "Set TMPDIR to a folder that you can write to."), health
	}
	if verified.Result != doctor.OK {
		return verified, health
	}
	return check.Unless(creatable(d.Store.Dir), "Set ST_HOME to a folder that you can write to. Until then, no history is saved."), health
}

// creatable returns why a folder that does not exist could not be made.
func creatable(dir string) error {
	for ; ; dir = filepath.Dir(dir) {
		// The dot makes a file in the way an error too.
		if err := unix.Access(dir+"/.", unix.W_OK); err == nil {
			return nil
		} else if !errors.Is(err, unix.ENOENT) || dir == filepath.Dir(dir) {
			return fmt.Errorf("it cannot be created in %s: %w", dir, err)
		}
	}
}

func (d *Doctor) verifyStore(names []string) (doctor.Check, *health.Health) {
	report := &health.Health{}
	size, damaged, err := d.Store.Verify()
	if err == nil {
		var judged *health.Health
		if judged, err = d.scanner.Scan(scan.Scope{Agents: names}); err == nil {
			report = judged
		}
	}
	check := doctor.Passed("store", fmt.Sprintf("sound and writable, %sB", wording.Number(size)), d.Store.Path())
	if len(damaged) > 0 {
		check = check.Warn(fmt.Sprintf("writable, with %s set aside: %s", wording.Count(len(damaged), "damaged value"), wording.Some(damaged, 3)),
			"All else is whole. Restore the file from a backup to have them back; any `st forget` removes them.")
	}
	return check.Unless(err, "Until that is done, no history is saved."), report
}

// checkServer starts `st mcp` as a session outside any run would.
func checkServer(self string) doctor.Check {
	ctx, cancel := context.WithTimeout(context.Background(), programTimeout)
	defer cancel()
	server := exec.CommandContext(ctx, self, "mcp")
	server.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.Contains(pair, agents.RunVariable+"=") })
	offers, err := probe.Handshake(ctx, server)
	if offers {
		err = errors.New("it offers tools or instructions outside a traced run, which costs context")
	}
	return doctor.Passed("MCP server", "it answers, and offers nothing outside a traced run", self).
		Unless(err, "Run `st mcp` to see its error, or install st again.")
}

func (d *Doctor) checkProbe(health *health.Health) []doctor.Check {
	if probe.Default == evidence.NoProbe {
		return []doctor.Check{doctor.Passed("file probe", "none without privileges on this system; hooks and logs do the observing")}
	}
	checks := []doctor.Check{doctor.Passed("file probe", probe.Default+" saw a test read").
		Unless(tryProbe(), "Close programs that watch files, or raise the limits under fs.inotify with sysctl. Runs are still traced by hooks and logs.")}
	watch := &probe.Watch{Skip: matrix.Unwatched}
	for _, agent := range health.Agents {
		for _, root := range agent.Roots {
			if root.Project == "" || root.Project == health.Project {
				watch.Roots = append(watch.Roots, root.Path)
			}
		}
	}
	if watches, limit := watch.Needs(); limit > 0 {
		checks = append(checks, doctor.CheckWatches(watches, limit))
	}
	return checks
}

func tryProbe() error {
	return scratch.With("st-doctor-", func(_ context.Context, dir string) error { return probe.TryRead(dir) })
}
