package engine

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/matrix"
	"example.com/st/probe"
	"example.com/st/probe/snapshot"
	"example.com/st/store"
)

// TraceOptions are what a launch and a watch have in common.
type TraceOptions struct {
	// Note is kept with the run.
	Note string
	// Probe names what watches file reads.
	Probe string
	// Started is called once the observing has begun.
	Started func(*runs.Plan)
	// Quiet leaves what the run lacks to its recording.
	Quiet bool
}

// heartbeatInterval is how often a run notes that its st is alive. A killed run ends at the last one.
const heartbeatInterval = 500 * time.Millisecond

// tracing is a run in progress, in the st that owns it.
type tracing struct {
	runs   *Runs
	live   *store.LiveRun
	plan   runs.Plan
	skills runs.Skills
	quiet  bool
	// unsaved is why the run is in a temporary store and not in the user's.
	unsaved error
	// lost is why an event could not be spooled.
	lost  atomic.Pointer[error]
	stops []func()
}

func (r *Runs) beginTracing(agent string, mode evidence.Mode, options TraceOptions) (*tracing, error) {
	t := &tracing{runs: r, quiet: options.Quiet}
	t.plan.Run = evidence.Run{
		ID: strings.ToLower(rand.Text()[:10]), Agent: agent, Mode: mode, Note: evidence.TruncateText(options.Note),
		Dir: r.Dir, Project: r.Here().Project, StVersion: Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Probe: options.Probe,
	}
	if t.live, t.unsaved = r.Store.Begin(t.plan.Run.ID); t.unsaved == nil {
		return t, nil
	}
	dir, err := os.MkdirTemp("", "st-run-")
	if err == nil {
		t.live, err = (&store.Store{Dir: dir}).Begin(t.plan.Run.ID)
	}
	if err != nil {
		return nil, t.unsaved
	}
	return t, nil
}

func (t *tracing) record(events ...runs.Event) { t.note(t.live.Append(events...)) }

func (t *tracing) note(err error) {
	if err != nil {
		t.lost.CompareAndSwap(nil, &err)
	}
}

// warn tells the user now what the run will lack, and keeps that with the run.
func (t *tracing) warn(text string) {
	if !t.quiet {
		t.runs.notef("%s", text)
	}
	t.record(notice(text))
}

// start lists the agents' skills and those in further roots, and starts to observe.
func (t *tracing) start(known []agents.Agent, roots []string) {
	run := &t.plan.Run
	for _, agent := range known {
		t.plan.Agents = append(t.plan.Agents, agent.Name())
	}
	taker := snapshot.Begin(t.runs.Projects.Locate(run.Dir).Worktree, agents.InstructionFiles(t.runs.Agents), disk.ReadFile)
	var onDisk []*evidence.Skill
	t.skills, onDisk = t.runs.runSkills(run.Dir, known, roots)

	// Whatever st reads of the project, it reads here: from now on a read is evidence.

	t.takeSnapshot(taker, known, onDisk)
	if run.Probe != evidence.NoProbe {
		watch := &probe.Watch{Roots: t.skills.Roots, Skip: matrix.Unwatched, Dir: run.Dir, Scratch: t.live.Scratch()}
		watch.Report = func(events ...runs.Event) { t.record(taker.DropGitReads(events)...) }
		if stop, err := watch.Start(run.Probe); err != nil {
			run.Probe = evidence.NoProbe
			t.warn(fmt.Sprintf("File reads are not watched: %v.", err))
		} else {
			t.stops = append(t.stops, stop)
		}
	}
	run.Started = time.Now()
	t.note(errors.Join(t.live.SetSkills(&t.skills), t.live.SetPlan(&t.plan)))
	t.record(runs.Event{Time: run.Started, Source: runs.FromRun, Kind: runs.EventStart})
	t.noteOverlaps()
	ticker, done := time.NewTicker(heartbeatInterval), make(chan struct{})
	t.stops = append(t.stops, ticker.Stop, func() { close(done) })
	go func() {
		for {
			t.live.Heartbeat()
			select {
			case <-ticker.C:
			case <-done:
				return
			}
		}
	}()
}

// noteOverlaps tells this run and each other one in progress of the other, as their probes see each other's reads.
func (t *tracing) noteOverlaps() {
	overlap := func(id string, skills *runs.Skills) runs.Event {
		roots := slices.Clone(skills.Roots)
		for _, root := range skills.Roots {
			if target := realPath(root); target != "" && target != root {
				roots = append(roots, target)
			}
		}
		return runs.Event{Time: t.plan.Run.Started, Source: runs.FromRun, Kind: runs.EventOverlap, ID: id, Details: []runs.Detail{{Values: roots}}}
	}
	for _, other := range t.others() {
		plan, planErr := other.Plan()
		skills, skillsErr := other.Skills()
		// A run that has no plan yet will meet this one itself.
		if planErr != nil || skillsErr != nil || !plan.Run.Ended.IsZero() {
			continue
		}
		if !plan.Watching {
			t.record(overlap(other.ID, skills))
		}
		if !t.plan.Watching {
			_ = other.Append(overlap(t.live.ID, &t.skills)) // it may just have ended
		}
	}
}

func (t *tracing) others() []*store.LiveRun {
	return slices.DeleteFunc(t.live.Store().LiveRuns(), func(other *store.LiveRun) bool { return other.ID == t.live.ID || !other.Held() })
}

// stop ends the observing. A run that launched nothing has no status.
func (t *tracing) stop(status *int) {
	run := &t.plan.Run
	run.Ended, run.ExitCode = time.Now(), status
	t.note(t.live.SetPlan(&t.plan))
	t.record(runs.Event{Time: run.Ended, Source: runs.FromRun, Kind: runs.EventExit, ExitCode: status})
	for _, stop := range t.stops {
		stop()
	}
	for _, other := range t.others() {
		_ = other.Append(runs.Event{Time: run.Ended, Source: runs.FromRun, Kind: runs.EventOverlapEnded, ID: run.ID})
	}
}

// finish judges the run and moves it to the archive.
func (t *tracing) finish(facts *matrix.Facts) *runs.Recording {
	facts.OnDisk = t.skills
	if lost := t.lost.Load(); lost != nil {
		gap := notice(fmt.Sprintf("Some events were lost: %v.", *lost))
		gap.Kind = runs.EventGap
		facts.Events = append(facts.Events, gap)
	}
	recording := matrix.Judge(facts)
	if t.unsaved != nil {
		recording.Notices = append(recording.Notices, fmt.Sprintf("This run is not kept: %v.", t.unsaved))
		t.discard()
	} else if err := archiveRun(t.live, recording); err != nil {
		recording.Notices = append(recording.Notices, fmt.Sprintf("This run waits in the spool: %v.", err))
	}
	return recording
}

// discard leaves nothing of the run.
func (t *tracing) discard() {
	if t.unsaved != nil {
		t.live.Release()
		_ = os.RemoveAll(t.live.Store().Dir)
		return
	}
	_ = t.runs.Store.DiscardSnapshot(t.live.ID) // a snapshot that stays goes with the next `st rm` or `st forget`
	_ = t.live.Remove()
}

// takeSnapshot reads the instruction files now, and stores the snapshot while the agent
// starts, so that a run which is killed has it too.
func (t *tracing) takeSnapshot(taker *snapshot.Taker, known []agents.Agent, skills []*evidence.Skill) {
	dirs := t.runs.Projects.Locate(t.plan.Run.Dir).Ancestors()
	for _, agent := range known {
		dirs = append(dirs, agent.Home())
	}
	taker.Read(dirs, skills)
	var storing sync.WaitGroup
	storing.Go(func() {
		taken, contents := taker.Finish()
		if err := t.live.Store().KeepSnapshot(t.live.ID, taken, contents); err != nil {
			t.record(notice(fmt.Sprintf("The instruction files were not kept: %v.", err)))
		}
	})
	t.stops = append(t.stops, storing.Wait)
}
