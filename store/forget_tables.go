package store

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/triggers"
)

func (f *forgetting) addRules() {
	for i, rule := range f.Rules {
		f.Rules[i].Before = evidence.Earlier(rule.Before, time.Now())
	}
	addForgetRules(f.tx, f.Rules)
}

func (f *forgetting) sessions() {
	// Only the record knows of a repository that is gone.
	changeLogs(f.tx, func(log *evidence.Log) bool {
		if log.InGit {
			f.except(log.Project)
		}
		return false
	})
	ids, fires := map[string]bool{}, map[string]bool{}
	changeLogs(f.tx, func(log *evidence.Log) bool {
		ofProject := f.Rules.OfProject(log)
		before, session, had := evidence.Later(f.before(log.Dir, log.Started), ofProject.For(log.Dir, log.Project, log.Started)), log.Session, len(log.Reports)
		if all, met := f.logFolders[filepath.Dir(log.Key)]; log.Dir != "" {
			f.logFolders[filepath.Dir(log.Key)] = !before.IsZero() && (all || !met)
		}
		for _, use := range slices.Concat(log.Uses, log.LostUses) {
			if use.Kind == evidence.Fire && use.Time.Before(before) {
				fires[log.Agent+use.ID] = true
			}
		}
		scrubbed := append(ofProject, f.Rules...).Scrub(log)
		if scrubbed {
			f.logTimes[logKey(log)], ids[cmp.Or(session, log.Key)] = before, true
			f.counts.Reports += had - len(log.Reports)
		}
		for _, sent := range log.ListingsSent {
			f.shown[listingKey(log.Agent, sent.Listing)] = true
		}
		return scrubbed
	})
	f.counts.Sessions, f.counts.Fires = len(ids), len(fires)
}

func (f *forgetting) links() {
	stored := storedGroups(f.tx)
	links.deleteFunc(f.tx, func(_ string, key *groupKey) bool { return !stored[*key] })
}

func (f *forgetting) entries() {
	used := map[string]bool{}
	for _, listing := range listings.each(f.tx, "") {
		for key := range slices.Chunk(listing.Entries, entryKeySize) {
			used[string(key)] = true
		}
	}
	entries.deleteFunc(f.tx, func(key string, _ *evidence.Entry) bool { return !used[key] })
}

// stepLogs also drops the steps of a log whose facts were lost to damage, as nothing tells whose they are.
func (f *forgetting) stepLogs() {
	stepLogs.update(f.tx, func(key string, stepLog *evidence.StepLog) (keep, changed bool) {
		agent, log, _ := strings.Cut(key, "/")
		return cursors.value(f.tx, hashKey(agent, log)).Group != "", stepLog.DropBefore(f.logTimes[key])
	})
}

func (f *forgetting) runs() {
	drop(f, runHeaders, &f.counts.Runs, func(_ string, run *evidence.Run) bool { return f.covers(cmp.Or(run.Dir, run.Project), run.Started) })
}

func (f *forgetting) coversReport(report evidence.SelfReport) bool {
	return f.covers(cmp.Or(report.Dir, report.Project), report.Time.Time())
}

func (f *forgetting) reports() {
	drop(f, reports, &f.counts.Reports, func(_ string, report *evidence.SelfReport) bool { return f.coversReport(*report) })
}

func (f *forgetting) reportFiles() {
	reportFiles.update(f.tx, func(path string, file *activity.ReportFile) (keep, changed bool) {
		keep, changed = dropItems(&file.Reports, &f.counts.Reports, f.coversReport)
		return keep || !changed && !f.coversState(path), changed
	})
}

func (f *forgetting) jobExecutions() {
	drop(f, jobExecutions, &f.counts.JobExecutions, func(key string, run *schedule.JobExecution) bool {
		agent, _, _ := strings.Cut(key, "/")
		return f.covers(jobs.value(f.tx, agent+"/"+run.Job).Dir, run.Started.Time())
	})
}

// jobs keeps those that still have a run. One that its agent still has comes back with the next scan.
func (f *forgetting) jobs() {
	jobs.deleteFunc(f.tx, func(key string, job *schedule.Job) bool {
		for range jobExecutions.scan(f.tx, key+"/", key+"/") {
			return false
		}
		return !f.before(job.Dir, time.Now()).IsZero()
	})
}

// memoryFolder returns the folder that a memory file belongs to. An agent may keep a project's
// notes in its own home, beside the project's logs.
func (f *forgetting) memoryFolder(path, root string) string {
	if root != "" && !evidence.Within(path, root) {
		return root
	}
	for dir := filepath.Dir(path); root == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if covered, met := f.logFolders[dir]; met && covered {
			return cmp.Or(f.Rules[0].Folder, path)
		} else if met {
			return ""
		}
	}
	return path
}

func (f *forgetting) memoryChanges() {
	drop(f, memoryChanges, &f.counts.MemoryChanges, func(_ string, change *evidence.MemoryChange) bool {
		return f.covers(f.memoryFolder(change.Path, change.Root), change.Time())
	})
}

// memorySnapshots also stops watching where a forgotten file lay, so that the next scan does not take it for a new one.
func (f *forgetting) memorySnapshots() {
	memorySnapshots.update(f.tx, func(_ string, snapshot *memory.Snapshot) (keep, changed bool) {
		var gone []string
		maps.DeleteFunc(snapshot.Files, func(path string, file memory.File) bool {
			covered := f.coversState(f.memoryFolder(path, file.Root))
			if covered {
				gone = append(gone, path)
			}
			return covered
		})
		snapshot.Watched = slices.DeleteFunc(snapshot.Watched, func(watched string) bool {
			return f.coversState(watched) || slices.ContainsFunc(gone, func(path string) bool { return evidence.Within(path, watched) })
		})
		return true, true
	})
}

func (f *forgetting) memoryLines() {
	known := maps.Collect(memorySnapshots.each(f.tx, ""))
	memoryLines.deleteFunc(f.tx, func(key string, _ *[]uint32) bool {
		agent, path, _ := strings.Cut(key, "/")
		_, watched := cmp.Or(known[agent], &memory.Snapshot{}).Files[path]
		return !watched
	})
}

// projectOf returns the project in a skill's key, or the file in the key of a test of a plain folder.
func projectOf(key string) string {
	skill := evidence.ParseKey(key)
	if filepath.IsAbs(skill.Agent) {
		return skill.Agent
	}
	return skill.Project
}

// skillVersions also unlinks a skill from the forgotten project that it has moved out of.
func (f *forgetting) skillVersions() {
	skillVersions.update(f.tx, func(key string, seen *[]scan.SkillVersion) (keep, changed bool) {
		for i, version := range *seen {
			(*seen)[i].From = slices.DeleteFunc(version.From, func(key string) bool { return f.coversState(projectOf(key)) })
		}
		var dropped int
		keep, _ = dropItems(seen, &dropped, func(e scan.SkillVersion) bool {
			return f.covers(projectOf(key), e.Since) || f.coversState(projectOf(key))
		})
		if f.counts.Versions += dropped; !keep {
			f.counts.Versions-- // the newest says how the skill stands now, and is no history
		}
		return keep, true
	})
}

func (f *forgetting) tests() {
	tests.update(f.tx, func(key string, series *[]triggers.Record) (keep, changed bool) {
		return dropItems(series, &f.counts.Tests, func(r triggers.Record) bool { return f.covers(projectOf(key), r.Time) })
	})
}

func (f *forgetting) hookCalls() {
	hookCalls.update(f.tx, func(_ string, s *patterns.HookCalls) (keep, changed bool) {
		return dropItems(&s.Steps, &f.counts.ToolCalls, func(step evidence.Step) bool { return f.covers(cmp.Or(s.Dir, s.Project), step.Time.Time()) })
	})
}

// patternRecords forgets each pattern whose last occurrence is covered in one of its projects.
func (f *forgetting) patternRecords() {
	drop(f, patternRecords, &f.counts.Patterns, func(_ string, mark *patterns.Record) bool {
		return slices.ContainsFunc(append(mark.Projects, ""), func(project string) bool { return f.covers(project, mark.Seen) })
	})
}
