package store

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"example.com/st/evidence"
	"example.com/st/evidence/activity"
	"example.com/st/evidence/command"
	"example.com/st/evidence/forget"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/schedule"
	"example.com/st/evidence/secret"
)

// Identify gives a log from a store of format 1 what that format did not record: its home, profile and project id.
type Identify func(log *evidence.Log)

// The tables that format 1 had and this one has not.
const (
	// format1Logs is by the agent, a slash and the log's key.
	format1Logs     table[evidence.Log]     = "logs"
	format1Listings table[evidence.Listing] = "listings"
	format1Rules    table[forget.Rules]     = "horizons"
)

// migrate turns a file of format 1 into one of this format. The result is written beside it
// and then takes its place, so a kill leaves one or the other, and no free page keeps old text.
func (tx *transaction) migrate() {
	rules := format1Rules.value(tx, string(format1Rules))
	for i := range rules {
		rules[i].Worktrees = true
	}
	addForgetRules(tx, rules)
	tx.migrateListings()
	tx.cleanCommands(tx.migrateLogs())
	tx.maskTexts()
	for _, name := range []string{string(format1Logs), string(format1Listings), string(format1Rules)} {
		if tx.bolt.Bucket([]byte(name)) != nil {
			tx.fail(tx.bolt.DeleteBucket([]byte(name)))
		}
	}
	tx.fail(tx.store.cleanSpools())
	tx.replaceFile()
}

func (tx *transaction) migrateListings() {
	named, given := map[string][]evidence.ListingID{}, map[string]Listings{}
	for key, listing := range format1Listings.each(tx, "") {
		agent, hex, _ := strings.Cut(key, "/")
		id, _ := strconv.ParseUint(hex, 16, 64) // the key has passed its checksum
		for i := range listing.Entries {
			listing.Entries[i].Description = secret.Mask(listing.Entries[i].Description)
		}
		if given[agent] == nil {
			given[agent] = Listings{}
		}
		named[agent], given[agent][evidence.ListingID(id)] = append(named[agent], evidence.ListingID(id)), listing
	}
	for agent := range named {
		keepListings(tx, agent, named[agent], given[agent])
	}
}

// migrateLogs returns the folder of each log, by agent and key.
func (tx *transaction) migrateLogs() map[string]string {
	dirs, byAgent, origin := map[string]string{}, map[string]*groups{}, originIn(tx)
	for key, log := range format1Logs.each(tx, "") {
		log.Agent, log.Key, _ = strings.Cut(key, "/")
		log.Origin, dirs[key] = origin, log.Dir
		if identify := tx.store.Identify; identify != nil && !log.Forgotten() {
			identify(log)
		}
		// A reader's state could hold words of a command. Without it, a log that changes is read from its start.
		log.Cursor.State, log.Cursor.Checksum = nil, 0
		log.Label = secret.Mask(log.Label)
		for i := range log.Spawns {
			log.Spawns[i].Label = secret.Mask(log.Spawns[i].Label)
		}
		for _, task := range log.JobTurns {
			for i, name := range task.Failed {
				task.Failed[i] = cmp.Or(command.CleanName(name), "exec")
			}
		}
		if byAgent[log.Agent] == nil {
			byAgent[log.Agent] = newGroups(tx, log.Agent)
		}
		byAgent[log.Agent].add(Read{Log: log})
	}
	for _, gs := range byAgent {
		gs.save()
	}
	return dirs
}

// unnamedCommand stands for a step of a decided pattern whose name may not stay.
const unnamedCommand = "command"

// cleanCommands takes out the arguments that format 1 took for subcommands and paths.
func (tx *transaction) cleanCommands(dirs map[string]string) {
	stepLogs.update(tx, func(key string, stepLog *evidence.StepLog) (keep, changed bool) {
		// A log that remains is read again, which tells more surely what was an argument.
		stepLog.Parser = 0
		cleanSteps(stepLog.Steps, dirs[key])
		return true, true
	})
	hookCalls.update(tx, func(_ string, calls *patterns.HookCalls) (keep, changed bool) {
		cleanSteps(calls.Steps, calls.Project)
		return true, true
	})
	recordings.update(tx, func(_ string, recording *runs.Recording) (keep, changed bool) {
		cleanEvents(recording.Timeline)
		maskAll(recording.Notices)
		return true, true
	})
	// A pattern's id follows from its steps, and a decision must stay with the pattern as it is found now.
	marks := maps.Collect(patternRecords.each(tx, ""))
	for _, id := range slices.Sorted(maps.Keys(marks)) {
		mark := marks[id]
		for i, step := range mark.Steps {
			mark.Steps[i] = cmp.Or(patterns.CleanStep(step), unnamedCommand)
		}
		if !patternRecords.has(tx, patterns.ID(mark.Steps)) {
			patternRecords.put(tx, id, nil)
			id = patterns.ID(mark.Steps)
		}
		patternRecords.put(tx, id, mark)
	}
}

func cleanSteps(steps []evidence.Step, dir string) {
	for i := range steps {
		step := &steps[i]
		var names []string
		for j, program := range step.Commands {
			names, step.Commands[j].Name = append(names, program.Name), command.CleanName(program.Name)
		}
		step.Commands = slices.DeleteFunc(step.Commands, func(p evidence.Command) bool { return p.Name == "" })
		if step.Action == evidence.ActionShell {
			step.Reads = command.CleanReads(step.Reads, names, dir)
		}
		step.ChildLabel = secret.Mask(step.ChildLabel)
	}
}

// cleanEvents needs to do nothing to reads: they were kept only if a file was there.
func cleanEvents(events []runs.Event) {
	for i := range events {
		event := &events[i]
		for j, c := range event.Commands {
			event.Commands[j].Name = command.CleanName(c.Name)
		}
		event.Commands = slices.DeleteFunc(event.Commands, func(o evidence.Command) bool { return o.Name == "" })
		if event.Kind == runs.EventNotice {
			event.Text = secret.Mask(event.Text)
		}
	}
}

// maskTexts masks the credentials in the texts that format 1 copied as they were.
func (tx *transaction) maskTexts() {
	contents.update(tx, func(_ string, text *string) (keep, changed bool) {
		*text = secret.Mask(*text)
		return true, true
	})
	skillVersions.update(tx, func(_ string, seen *[]scan.SkillVersion) (keep, changed bool) {
		for i, version := range *seen {
			(*seen)[i].Description = secret.Mask(version.Description)
		}
		return true, true
	})
	snapshots.update(tx, func(_ string, snapshot *runs.Snapshot) (keep, changed bool) {
		maskAll(snapshot.Notices)
		return true, true
	})
	jobs.update(tx, func(_ string, job *schedule.Job) (keep, changed bool) {
		job.Name = secret.Mask(job.Name)
		return true, true
	})
	reportFiles.update(tx, func(_ string, file *activity.ReportFile) (keep, changed bool) {
		for i, report := range file.Reports {
			file.Reports[i].Text = secret.Mask(report.Text)
		}
		return true, true
	})
}

func maskAll(texts []string) {
	for i, text := range texts {
		texts[i] = secret.Mask(text)
	}
}

// cleanSpools cleans what waits outside the file: the tool calls that hooks saw, and the events of runs whose st was killed.
func (s *Store) cleanSpools() error {
	err := hookCallSpool.seal(s)
	for _, batch := range hookCallSpool.batches(s) {
		err = errors.Join(err, cleanSpool(filepath.Join(filepath.Dir(hookCallSpool.path(s)), batch), func(noted []patterns.HookCalls) {
			for _, calls := range noted {
				cleanSteps(calls.Steps, calls.Project)
			}
		}))
	}
	for _, live := range s.LiveRuns() {
		if !live.Held() {
			err = errors.Join(err, cleanSpool(live.path("events"), cleanEvents))
		}
	}
	// A catalogue's clone held its address, with any password. The next fetch makes it again.
	catalogues, _ := os.ReadDir(filepath.Join(s.Dir, "catalogues")) // no folder, no clones
	for _, catalogue := range catalogues {
		err = errors.Join(err, os.RemoveAll(filepath.Join(s.Dir, "catalogues", catalogue.Name(), "clone.git")))
	}
	return err
}

func cleanSpool[T any](path string, clean func([]T)) error {
	values, err := readSpool[T](path)
	if err != nil || len(values) == 0 {
		return err
	}
	clean(values)
	lines, err := spoolLines(values)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, lines, 0o600, renameio.WithTempDir(filepath.Dir(filepath.Dir(path))))
}
