package store

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/memory"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/triggers"
)

// forgetRules has what the user has had st forget, a value for each request.
const forgetRules table[forget.Rule] = "forget-rules"

func forgetRulesIn(tx *transaction) (rules forget.Rules) {
	for _, rule := range forgetRules.each(tx, "") {
		rules = append(rules, *rule)
	}
	return rules
}

func addForgetRules(tx *transaction, rules forget.Rules) {
	for _, rule := range rules {
		forgetRules.put(tx, hashKey(rule.Folder, strconv.FormatInt(rule.Before.UnixNano(), 10)), &rule)
	}
}

// ForgetRules returns what the user has had st forget.
func (s *Store) ForgetRules() (rules forget.Rules, err error) {
	err = s.view(func(tx *transaction) { rules = forgetRulesIn(tx) })
	return rules, err
}

// ForgetRequest says what to forget.
type ForgetRequest struct {
	Rules forget.Rules
	// OtherRepository returns the top of the checkout that a folder lies in, unless that is of the
	// repository that the user means. The rules leave out such checkouts below their folders.
	OtherRepository func(dir string) string
}

// Forget removes what a request covers, from the file too. With preview set it only counts.
func (s *Store) Forget(request ForgetRequest, preview bool) (forget.Preview, error) {
	f := &forgetting{ForgetRequest: request, logTimes: map[string]time.Time{}, logFolders: map[string]bool{}, shown: map[string]bool{}}
	// With no date all goes: how things stand now too, and what a wrong clock has put in the future.
	f.Rules = slices.Clone(f.Rules)
	for i, rule := range f.Rules {
		f.Rules[i].Before = evidence.Earlier(rule.Before, day(lastDay).start())
	}
	err := s.rewrite(func(tx *transaction) {
		f.tx = tx
		for _, rule := range f.rules() {
			rule.forget()
		}
		if preview {
			tx.fail(errRollBack)
		}
	})
	if err == nil && !preview {
		s.TakeStops()
		err = os.RemoveAll(s.CacheDir())
	}
	result := forget.Preview{Counts: f.counts, Stay: f.Rules[0].Except}
	for _, former := range f.Rules[1:] {
		result.Former = append(result.Former, former.Folder)
	}
	return result, err
}

// forgetting is one request, as it is carried out.
type forgetting struct {
	ForgetRequest
	tx     *transaction
	counts forget.Counts
	// logTimes has the time before which each log is forgotten, by agent and key.
	logTimes map[string]time.Time
	// logFolders says of each folder that held a session's log whether the request covers all of those.
	logFolders map[string]bool
	// shown has the keys of the listings that the remaining logs name.
	shown map[string]bool
}

// tableRule says how a table is forgotten.
type tableRule struct {
	name   string
	forget func()
}

// rules says how each table is forgotten, in the order in which that is done. The store makes only
// the tables that are named here, so none can be written to without a rule.
func (f *forgetting) rules() []tableRule {
	stays := func() {}
	return []tableRule{
		{string(sessions), f.sessions},
		{string(cursors), stays}, // hashes and sizes, by which what is forgotten is not read again
		{string(spans), stays},   // they follow the sessions
		{string(links), f.links},
		{string(dayTotals), func() { dayTotals.clear(f.tx) }},
		{string(sums), func() { sums.clear(f.tx) }},
		{string(listings), func() { listings.deleteFunc(f.tx, func(key string, _ *storedListing) bool { return !f.shown[key] }) }},
		{string(entries), f.entries},
		{string(stepLogs), f.trails},
		{string(runHeaders), f.runs},
		{string(recordings), func() {
			recordings.deleteFunc(f.tx, func(id string, _ *runs.Recording) bool { return !runHeaders.has(f.tx, id) })
		}},
		{string(snapshots), func() {
			snapshots.deleteFunc(f.tx, func(id string, _ *runs.Snapshot) bool {
				return !runHeaders.has(f.tx, id) && !f.tx.store.LiveRun(id).Held()
			})
		}},
		{string(contents), func() { dropUnusedContents(f.tx) }},
		{string(reports), f.reports},
		{string(reportFiles), f.reportFiles},
		{string(jobExecutions), f.jobRuns},
		{string(jobs), f.jobs},
		{string(memoryChanges), f.memoryChanges},
		{string(memorySnapshots), f.memorySnapshots},
		{string(memoryLines), f.memoryLines},
		{string(skillVersions), f.editions},
		{string(tests), f.tests},
		{string(hookCalls), f.sightings},
		{string(patternRecords), f.patternMarks},
		{string(damaged), func() { drop(f, damaged, &f.counts.Damaged, func(string, *[]byte) bool { return true }) }},
		{string(forgetRules), f.addRules},
		// These undo st's changes to the user's files.
		{string(editNotes), stays},
		{string(sharedLinks), stays},
		{string(displaced), stays},
		// Without this, live tests would show as use in the agent's own counter, which st cannot change.
		{string(ledgerCorrections), stays},
		// These hold no history.
		{string(installation), stays},
		{string(fullScanDue), stays},
		{string(drained), stays},
	}
}

func tableNames() (names []string) {
	for _, rule := range new(forgetting).rules() {
		names = append(names, rule.name)
	}
	return names
}

// before returns the time before which the request covers work that began at a time in a folder, or zero.
func (f *forgetting) before(dir string, began time.Time) time.Time {
	if f.OtherRepository != nil && !f.Rules.For(dir, "", began).IsZero() {
		f.except(f.OtherRepository(dir))
	}
	return f.Rules.For(dir, "", began)
}

// except takes a checkout out of the rules for the folders above it.
func (f *forgetting) except(top string) {
	for i, rule := range f.Rules {
		if top != rule.Folder && evidence.Within(top, rule.Folder) && !evidence.WithinAny(top, rule.Except) {
			f.Rules[i].Except = append(slices.Clip(rule.Except), top)
		}
	}
}

func (f *forgetting) covers(dir string, at time.Time) bool { return at.Before(f.before(dir, at)) }

// coversState reports whether the request covers what st knows of how a folder stands now.
func (f *forgetting) coversState(dir string) bool { return f.covers(dir, time.Now()) }

// drop counts and removes the values of a table that are covered.
func drop[T any](f *forgetting, t table[T], count *int, covered func(key string, value *T) bool) {
	t.deleteFunc(f.tx, func(key string, value *T) bool {
		if !covered(key, value) {
			return false
		}
		*count++
		return true
	})
}

// dropItems counts and removes the covered items of a list, and says what is to become of the value that holds it.
func dropItems[T any](list *[]T, count *int, covered func(T) bool) (keep, changed bool) {
	had := len(*list)
	*list = slices.DeleteFunc(*list, covered)
	*count += had - len(*list)
	return len(*list) > 0, len(*list) < had
}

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
		before, session, had := f.before(log.Dir, log.Started), log.Session, len(log.Reports)
		if all, met := f.logFolders[filepath.Dir(log.Key)]; log.Dir != "" {
			f.logFolders[filepath.Dir(log.Key)] = !before.IsZero() && (all || !met)
		}
		for _, use := range slices.Concat(log.Uses, log.LostUses) {
			if use.Kind == evidence.Fire && use.Time.Before(before) {
				fires[log.Agent+use.ID] = true
			}
		}
		scrubbed := f.Rules.Scrub(log)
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

// trails also drops the steps of a log whose facts were lost to damage, as nothing tells whose they are.
func (f *forgetting) trails() {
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

func (f *forgetting) jobRuns() {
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

// editions also unlinks a skill from the forgotten project that it has moved out of.
func (f *forgetting) editions() {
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

func (f *forgetting) sightings() {
	hookCalls.update(f.tx, func(_ string, s *patterns.HookCalls) (keep, changed bool) {
		return dropItems(&s.Steps, &f.counts.ToolCalls, func(step evidence.Step) bool { return f.covers(cmp.Or(s.Dir, s.Project), step.Time.Time()) })
	})
}

// patternRecords forgets each pattern whose last occurrence is covered in one of its projects.
func (f *forgetting) patternMarks() {
	drop(f, patternRecords, &f.counts.Patterns, func(_ string, mark *patterns.Record) bool {
		return slices.ContainsFunc(append(mark.Projects, ""), func(project string) bool { return f.covers(project, mark.Seen) })
	})
}
