// Package matrix judges a run: it joins what the probe, the agent's log and hooks, and
// the model itself say of each skill's files, into one timeline and the consistency matrix.
package matrix

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// Facts is all that is known of a run.
type Facts struct {
	// Plan's run has its end, its exit code and the state of its log filled in. If it has
	// a result already (running, interrupted), that is kept.
	Plan   runs.Plan
	OnDisk runs.Skills
	// Events are those of the spool and of the logs, in any order.
	Events []runs.Event
	Home   string
	// Real resolves the symbolic links in a path. It returns nothing if no file is there.
	Real func(path string) string
}

// logWouldShow reports whether a file that log and hooks do not mention was really not used. An
// agent whose log is no longer understood may have changed its hooks too.
func (f *Facts) logWouldShow() bool {
	state := f.Plan.Run.Log
	return state == evidence.LogUnderstood || state != evidence.LogNotUnderstood && f.Plan.HooksSuffice && f.hookRan()
}

func (f *Facts) hookRan() bool {
	return slices.ContainsFunc(f.Events, func(e runs.Event) bool { return e.Source == runs.FromHook })
}

// observations is what the sources said of one file.
type observations struct {
	fires int
	// firedAt has the fires that the model was asked to declare, and starts and finishes are its declarations.
	firedAt, starts []time.Time
	finishes        int
	// read is a read by the probe outside a sweep; it is sure unless another run may have made it.
	swept, read, sure bool
	// loggedAt has the time of each load or read that succeeded.
	loggedAt []time.Time
	// attempted is a command that names the file, though it may have failed or not ended.
	attempted bool
	reflected bool
	// inMain and inSubagent say in which threads the log shows it.
	inMain, inSubagent bool
}

func (t *observations) noteThread(thread string) {
	t.inMain, t.inSubagent = t.inMain || thread == "", t.inSubagent || thread != ""
}

func (t *observations) logged() bool { return len(t.loggedAt) > 0 }

type judge struct {
	*index
	*runs.Recording
	observed map[file]*observations
	order    []file
	turns    *turns
	overlaps []overlap
	ownReads []runs.Event
	refused  map[*runs.Skill]string
	// logUsable is the result of logWouldShow.
	logUsable bool
	// connected is set if the agent listed the tools of st's server, and gaps if the probe may have missed reads.
	connected, gaps   bool
	declared, resumed bool
}

func (j *judge) row(f file) *observations {
	if j.observed[f] == nil {
		j.observed[f], j.order = &observations{}, append(j.order, f)
	}
	return j.observed[f]
}

// Judge makes the recording of a run.
func Judge(facts *Facts) *runs.Recording {
	j := &judge{
		index: newIndex(facts), Recording: &runs.Recording{Run: facts.Plan.Run},
		observed: map[file]*observations{}, refused: map[*runs.Skill]string{}, logUsable: facts.logWouldShow(),
	}
	bySource := map[runs.EventSource][]runs.Event{}
	threads := map[string]string{}
	for _, event := range facts.Events {
		switch {
		case event.Kind == runs.EventSubagentCall:
			threads[event.ID] = event.Thread
		case event.Source == runs.FromReflection:
			bySource[runs.FromDeclared] = append(bySource[runs.FromDeclared], event)
		default:
			bySource[event.Source] = append(bySource[event.Source], event)
		}
	}
	for i, claim := range bySource[runs.FromDeclared] {
		bySource[runs.FromDeclared][i].Thread = cmp.Or(claim.Thread, threads[claim.ID])
	}
	for _, events := range bySource {
		sortByTime(events)
	}
	// The log goes first, as it tells which skill a claim by name means.
	j.takeOwn(bySource[runs.FromRun])
	j.takeLog(bySource[runs.FromLog], bySource[runs.FromHook])
	j.takeProbe(bySource[runs.FromProbe])
	j.takeClaims(bySource[runs.FromDeclared])
	sortByTime(j.Timeline)
	j.turns = turnsOf(&j.Run, j.Timeline)
	j.conclude()
	return j.Recording
}

func sortByTime(events []runs.Event) {
	slices.SortStableFunc(events, func(a, b runs.Event) int { return a.Time.Compare(b.Time) })
}

func (j *judge) notice(text string) {
	if !slices.Contains(j.Notices, text) {
		j.Notices = append(j.Notices, text)
	}
}

func (j *judge) takeOwn(events []runs.Event) {
	for _, event := range events {
		switch event.Kind {
		case runs.EventNotice, runs.EventGap:
			j.gaps = j.gaps || event.Kind == runs.EventGap
			j.notice(event.Text)
			continue
		case runs.EventSession:
			continue
		case runs.EventOwnReads:
			j.ownReads = append(j.ownReads, event)
			continue
		case runs.EventOverlap, runs.EventOverlapEnded:
			if !j.noteOverlap(event) {
				continue
			}
			event.Details = nil
		case runs.EventConnected:
			if j.connected {
				continue
			}
			j.connected, j.Version = true, cmp.Or(j.Version, event.Text)
		}
		j.Timeline = append(j.Timeline, event)
	}
}

func (j *judge) takeLog(logged, hooked []runs.Event) {
	events := slices.Concat(logged, unlogged(hooked, logged))
	sortByTime(events)
	// A fire can name a skill that the inventory lacks, and an earlier read may be of its files.
	for _, event := range events {
		if event.Kind == runs.EventFire && event.File != "" {
			j.fired(event.Skill, event.File)
		}
	}
	for _, event := range events {
		switch event.Kind {
		case runs.EventFire, runs.EventPreload:
			skill := j.fired(event.Skill, event.File)
			event.Skill, event.File = skill.Name, skill.Path
			t := j.row(file{skill: skill})
			t.noteThread(event.Thread)
			t.loggedAt = append(t.loggedAt, event.Time)
			if event.Kind == runs.EventFire {
				if t.fires++; event.Thread == "" || !j.Plan.MainThreadOnly {
					t.firedAt = append(t.firedAt, event.Time)
				}
			}
		case runs.EventRefused:
			if j.refusedByST(&event) {
				continue
			}
		case runs.EventFailedCall:
			j.refused[j.named(event.Skill)] = event.Text
		case runs.EventRead:
			f, ok := j.locate(event.File)
			if !ok {
				continue
			}
			j.use(f.skill)
			event.Skill, event.File = f.skill.Name, f.path()
			t := j.row(f)
			t.noteThread(event.Thread)
			t.attempted = true
			if event.Outcome == evidence.Success {
				t.loggedAt = append(t.loggedAt, event.Time)
			}
			// A tool that does nothing but read is one event with its read.
			if last := len(j.Timeline) - 1; last >= 0 && j.Timeline[last].Action == evidence.ActionRead && j.Timeline[last].ID == event.ID && j.Timeline[last].Skill == "" {
				j.Timeline[last].Skill, j.Timeline[last].File = event.Skill, event.File
				continue
			}
		case runs.EventSession:
			j.resumed, j.Model = j.resumed || event.Count > 0, cmp.Or(j.Model, event.Text)
			event.Count = 0
		}
		j.Timeline = append(j.Timeline, event)
	}
}

// unlogged returns what the hooks reported and the log lacks, each thing once. The log
// is preferred as far as it goes, but it can be missing, end early, or lose a turn that the user took back.
func unlogged(hooked, logged []runs.Event) (rest []runs.Event) {
	known, inLog := map[runs.EventKey]bool{}, map[runs.EventKind]int{}
	var logEnd time.Time
	fired := map[string]bool{}
	name := func(event *runs.Event) string { return strings.ToLower(evidence.BareName(event.Skill)) }
	for i := range logged {
		event := &logged[i]
		known[event.Key()] = true
		inLog[event.Kind]++
		fired[name(event)] = fired[name(event)] || event.Kind == runs.EventFire
		logEnd = evidence.Later(logEnd, event.End())
	}
	for i := range hooked {
		event := &hooked[i]
		counted := inLog[event.Kind] > 0
		inLog[event.Kind]--
		if event.ID != "" && known[event.Key()] {
			continue
		}
		known[event.Key()] = true
		erased := event.Kind == runs.EventFire && event.By == evidence.ByModel && !fired[name(event)]
		if event.Kind == runs.EventSession || event.Kind == runs.EventStop || erased || !counted && event.Time.After(logEnd) {
			rest = append(rest, *event)
		}
	}
	return rest
}

func (j *judge) takeProbe(events []runs.Event) {
	for _, event := range j.separateSweeps(events) {
		if f, ok := j.locate(event.File); ok {
			t := j.row(f)
			event.Shared = event.Shared && !t.logged()
			t.read, t.sure = true, t.sure || !event.Shared
		}
		j.Timeline = append(j.Timeline, event)
	}
}

// refusedByST reports whether st's server has refused a call itself, and said why.
func (j *judge) refusedByST(call *runs.Event) bool {
	return slices.ContainsFunc(j.Events, func(e runs.Event) bool {
		return e.Kind == runs.EventRefused && e.Source == runs.FromDeclared && e.Time.After(call.Time.Add(-time.Second)) && e.Time.Before(call.End().Add(time.Second))
	})
}
