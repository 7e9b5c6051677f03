package store

import (
	"os"
	"slices"
	"strconv"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/runs"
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
		{string(stepLogs), f.stepLogs},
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
		{string(jobExecutions), f.jobExecutions},
		{string(jobs), f.jobs},
		{string(memoryChanges), f.memoryChanges},
		{string(memorySnapshots), f.memorySnapshots},
		{string(memoryLines), f.memoryLines},
		{string(skillVersions), f.skillVersions},
		{string(tests), f.tests},
		{string(hookCalls), f.hookCalls},
		{string(patternRecords), f.patternRecords},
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
	if f.OtherRepository != nil && evidence.OriginOf(dir) == "" && !f.Rules.For(dir, "", began).IsZero() {
		f.except(f.OtherRepository(dir))
	}
	return f.Rules.For(dir, "", began)
}

// except takes a checkout out of the rules for the folders above it.
func (f *forgetting) except(top string) {
	for i, rule := range f.Rules {
		if top != rule.Folder && rule.Origin() == "" && evidence.Within(top, rule.Folder) && !evidence.WithinAny(top, rule.Except) {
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
