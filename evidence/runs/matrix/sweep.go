package matrix

import (
	"path"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

const (
	// burstGap ends a burst of reads. A skill that the user calls can load 150 ms after a sweep.
	burstGap = 30 * time.Millisecond
	// stallGap is how long a busy machine may pause a sweep that has not read all of its root yet.
	stallGap = 400 * time.Millisecond
	// heldGap is how long it may pause one that then goes on to read every skill.
	heldGap = 2 * time.Second
	// manySkills is the number of main files from which a burst is always a sweep.
	manySkills = 5
	// sameRead is the time within which reads of one file are one event: tools read in pieces, and twice.
	sameRead = time.Second
)

// burst is probe events in quick succession.
type burst struct {
	reads   []runs.Event
	last    time.Time
	mains   map[*runs.Skill]bool
	folders map[string]bool
	// listed is set once a root was opened, as discovery does and a read by path does not.
	listed bool
}

// separateSweeps tells use from a sweep, in which the agent reads its skills to list them, by the timing
// and order of the reads. It returns the probe's part of the timeline, and notes the swept files.
func (j *judge) separateSweeps(events []runs.Event) (timeline []runs.Event) {
	b := &burst{}
	latest, opened := map[file]int{}, map[string]time.Time{}
	flush := func() {
		sweep, swept := j.isSweep(b), map[file]bool{}
		for _, read := range b.reads {
			f, _ := j.locate(read.File)
			if j.isOwn(read) && (sweep || f.main() && b.listed) || j.isOwnReadOf(f, read.Time) {
				continue
			}
			// A search lists a folder before it reads it. A reference that is read by path is use, even in a sweep.
			// A busy machine may put the listing in an earlier burst.
			if dir := path.Dir(read.File); sweep && (f.main() || b.folders[dir] || read.Time.Sub(opened[dir]) < stallGap) {
				swept[f] = true
				j.row(f).sweep(read.Time)
				continue
			}
			read.Skill, read.File, read.Count = f.skill.Name, f.path(), max(read.Count, 1)
			read.Shared = read.Shared || j.mayBeOtherRun(read.File, read.Time)
			if i, ok := latest[f]; ok && read.Time.Sub(timeline[i].Time) < sameRead {
				timeline[i].Count += read.Count
				continue
			}
			latest[f], timeline = len(timeline), append(timeline, read)
		}
		if len(swept) > 0 {
			timeline = append(timeline, runs.Event{Time: b.reads[0].Time, Source: runs.FromProbe, Kind: runs.EventSweep, Count: int64(len(swept))})
		}
		b = &burst{mains: map[*runs.Skill]bool{}, folders: map[string]bool{}}
	}
	events = j.rootsFirst(events)
	whole := j.wholeSweeps(events)
	for i, event := range events {
		f, known := file{}, false
		if event.Kind == runs.EventRead {
			if f, known = j.locate(event.File); !known {
				continue
			}
		}
		goesOn := b.listed && len(b.mains) > 0 && known && f.main() && !b.mains[f.skill]
		if gap := event.Time.Sub(b.last); !whole[i] && (gap > stallGap || gap > burstGap && !goesOn) {
			flush()
		}
		b.last = event.Time
		if !known {
			opened[event.File] = event.Time
			b.folders[event.File], b.listed = true, b.listed || slices.Contains(j.OnDisk.Roots, event.File)
			continue
		}
		b.reads = append(b.reads, event)
		if f.main() {
			b.mains[f.skill] = true
		}
	}
	flush()
	return timeline
}

// rootsFirst puts the first opening of each root before the reads below it that came just earlier. On a busy
// machine events arrive out of order, and nothing finds a skill before it has listed the root. An opening by another st explains no earlier read.
func (j *judge) rootsFirst(events []runs.Event) []runs.Event {
	events = slices.Clone(events)
	for _, root := range j.OnDisk.Roots {
		at := slices.IndexFunc(events, func(e runs.Event) bool {
			return e.Kind != runs.EventRead && e.File == root && !j.duringOwnReads(e.Time)
		})
		for i := at; i > 0 && events[at].Time.Sub(events[i-1].Time) < stallGap && evidence.Within(events[i-1].File, root); i-- {
			events[i-1], events[i] = events[i], events[i-1]
			events[i-1].Time, events[i].Time = events[i].Time, events[i-1].Time
		}
	}
	return events
}

// sweep notes that a sweep read the file. A load that follows a sweep closely cannot be told
// from it by timing, so a read at the moment when the log shows one is taken as that load's.
func (t *observations) sweep(at time.Time) {
	t.swept = true
	if slices.ContainsFunc(t.loggedAt, func(logged time.Time) bool { return logged.Sub(at).Abs() < stallGap }) {
		t.read, t.sure = true, true
	}
}

// wholeSweeps marks the events that continue a sweep by their order, whatever the load on the
// machine: a root is listed, and then each of its skills is read once, before the model acts.
func (j *judge) wholeSweeps(events []runs.Event) []bool {
	type attempt struct {
		from int
		read map[*runs.Skill]bool
	}
	below := map[string]int{}
	for _, root := range j.OnDisk.Roots {
		below[root] = 0
		for _, skill := range j.OnDisk.Skills {
			if skill.Loads && evidence.Within(skill.Path, root) {
				below[root]++
			}
		}
	}
	whole, begun, met := make([]bool, len(events)), map[string]attempt{}, map[*runs.Skill]bool{}
	var last *runs.Skill
	acts := j.toolCallTimes()
	for i, event := range events {
		for len(acts) > 0 && !acts[0].After(event.Time) {
			acts = acts[1:]
			clear(begun)
		}
		if i > 0 && event.Time.Sub(events[i-1].Time) > heldGap {
			clear(begun)
		}
		if event.Kind != runs.EventRead {
			if below[event.File] > 0 && len(begun[event.File].read) == 0 {
				begun[event.File] = attempt{i, map[*runs.Skill]bool{}}
			}
			continue
		}
		f, known := j.locate(event.File)
		if !known || !f.main() || !f.skill.Loads {
			continue
		}
		for root, a := range begun {
			if !evidence.Within(f.skill.Path, root) {
				continue
			}
			// In a root with one skill, only the first read of that skill can be the sweep.
			if a.read[f.skill] && f.skill != last || below[root] == 1 && met[f.skill] {
				delete(begun, root)
			} else if a.read[f.skill] = true; len(a.read) == below[root] {
				for k := a.from + 1; k <= i; k++ {
					whole[k] = true
				}
				delete(begun, root)
			}
		}
		last, met[f.skill] = f.skill, true
	}
	return whole
}

// toolCallTimes returns when the log shows the model calling a tool or loading a skill, in order.
func (j *judge) toolCallTimes() (times []time.Time) {
	for i := range j.Events {
		if event := &j.Events[i]; event.Kind == runs.EventTool || event.Kind == runs.EventFire && event.By != evidence.ByUser {
			times = append(times, event.Time)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return times
}

// isOwn reports whether a read came while another st was reading the skills.
func (j *judge) isOwn(read runs.Event) bool {
	return path.Ext(read.File) == ".md" && j.duringOwnReads(read.Time)
}

// isOwnReadOf reports whether another st has said that it was reading just this file at the time.
func (j *judge) isOwnReadOf(f file, at time.Time) bool {
	return slices.ContainsFunc(j.ownReads, func(own runs.Event) bool {
		if own.File == "" || !during(own, at) {
			return false
		}
		named, known := j.locate(own.File)
		return known && named == f
	})
}

func (j *judge) duringOwnReads(at time.Time) bool {
	return slices.ContainsFunc(j.ownReads, func(own runs.Event) bool { return during(own, at) })
}

// during allows for the probe's delay.
func during(own runs.Event, at time.Time) bool {
	return !at.Before(own.Time) && !at.After(own.End().Add(burstGap))
}

func (j *judge) isSweep(b *burst) bool {
	read := len(b.mains)
	if read == 0 || read >= manySkills {
		return read > 0
	}
	loadable, listed := 0, 0
	// A session that moves to a worktree sweeps the user's folder, and none of the project's that are watched.
	held, covered := map[string]int{}, map[string]int{}
	for skill := range b.mains {
		covered[path.Dir(folderOf(skill.Path))]++
	}
	for _, skill := range j.OnDisk.Skills {
		if skill.Loads && skill.Path != "" {
			loadable++
			held[path.Dir(folderOf(skill.Path))]++
			if b.folders[path.Dir(folderOf(skill.Path))] || folderOf(skill.Path) == "" && b.folders[path.Dir(skill.Path)] {
				listed++
			}
		}
	}
	for root, n := range covered {
		if b.folders[root] && n > 1 && n >= held[root] {
			return true
		}
	}
	// With one skill, only the opening of folders sets a sweep apart.
	return listed > 0 && read >= listed || read >= loadable && (read > 1 || b.listed || j.OnDisk.Cached)
}
