package openclaw

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/sqlite"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// earlyIndex is sessions.json: what early releases note about the current session of each key.
type earlyIndex struct {
	entries map[string]gjson.Result
	// keys has the key of each session id and file name.
	keys map[string]string
}

func (k *agentStore) readEarlyIndex() *earlyIndex {
	index := &earlyIndex{entries: map[string]gjson.Result{}, keys: map[string]string{}}
	text, _ := disk.ReadFile(filepath.Join(k.dir, "sessions", "sessions.json")) // transcripts are read without it
	for key, entry := range gjson.Parse(text).ForEach {
		index.entries[key.Str] = entry
		if id := entry.Get("sessionId").Str; index.keys[id] == "" {
			index.keys[id] = key.Str
		}
	}
	return index
}

// keyOf returns the key of a transcript, if anything still says.
func (s *storedTranscript) keyOf() string {
	if s.key != "" {
		return s.key
	}
	id, _, _ := strings.Cut(s.id, "-topic-")
	return s.store.early().keys[id]
}

// entryOf returns what OpenClaw notes about a key: its label, its parent, and the skills of its latest run.
func (a *Agent) entryOf(k *agentStore, key string) gjson.Result {
	if key == "" {
		return gjson.Result{}
	}
	if len(k.byKey[key]) == 0 {
		return k.early().entries[key]
	}
	rows, _ := a.databases.Rows(k.database, sqlite.Query{Table: "session_nodes", Columns: []string{"entry_json"}, Rest: "WHERE session_key = ?", Args: []any{key}})
	if len(rows) == 0 {
		return gjson.Result{} // an error shows when the transcript is read
	}
	return gjson.Parse(rows[0][0].Text)
}

// newestEntry returns an agent's latest entry with a snapshot of skills, and whether an early release wrote it.
func (a *Agent) newestEntry(id string) (newest gjson.Result, early bool) {
	k := a.catalog().stores[id]
	if k == nil {
		return newest, false
	}
	consider := func(entry gjson.Result) {
		if entry.Get("skillsSnapshot.skills").IsArray() && (!newest.Exists() || snapshotTime(entry).After(snapshotTime(newest))) {
			newest = entry
		}
	}
	touched := make(map[string]int64, len(k.byKey))
	for key, sessions := range k.byKey {
		for _, s := range sessions {
			if s.kind == inRows {
				touched[key] = max(touched[key], s.Modified)
			}
		}
	}
	const tries = 8
	keys := slices.SortedFunc(maps.Keys(touched), func(a, b string) int { return cmp.Or(cmp.Compare(touched[b], touched[a]), strings.Compare(a, b)) })
	for _, key := range keys[:min(tries, len(keys))] {
		consider(a.entryOf(k, key))
	}
	if !newest.Exists() {
		for _, entry := range k.early().entries {
			consider(entry)
		}
	}
	// An import keeps the snapshot as it was.
	return newest, newest.Get("skillsSnapshot.resolvedSkills").Exists() && !newest.Get("skillsSnapshot.promptFormatVersion").Exists()
}

// snapshotTime is when an entry's skills were last put before the model.
func snapshotTime(entry gjson.Result) time.Time {
	return evidence.UnixMillis(cmp.Or(entry.Get("systemPromptReport.generatedAt").Int(), entry.Get("updatedAt").Int())).Time()
}

// spawn is OpenClaw's record of a sub-agent's run, which outlasts the child's entry.
type spawn struct {
	parent, label, status string
}

func (a *Agent) readSpawns() map[string]spawn {
	spawns := map[string]spawn{}
	note := func(run gjson.Result) {
		status := cmp.Or(run.Get("execution.outcome.status").Str, run.Get("outcome.status").Str)
		spawns[run.Get("childSessionKey").Str] = spawn{run.Get("requesterSessionKey").Str, run.Get("label").Str, status}
	}
	text, _ := disk.ReadFile(filepath.Join(a.state, "subagents", "runs.json")) // only early releases write it
	for _, run := range gjson.Get(text, "runs").ForEach {
		note(run)
	}
	// Listing the logs has reported a database that cannot be read.
	rows, _ := a.databases.Rows(a.stateDB(), sqlite.Query{Table: "subagent_runs", Columns: []string{"payload_json"}})
	for _, r := range rows {
		note(gjson.Parse(r[0].Text))
	}
	rows, _ = a.databases.Rows(a.stateDB(), sqlite.Query{
		Table: "task_runs", Columns: []string{"child_session_key", "requester_session_key", "label", "status"}, Rest: "WHERE runtime = 'subagent' ORDER BY created_at",
	})
	for _, r := range rows {
		spawns[r[0].Text] = spawn{r[1].Text, r[2].Text, r[3].Text}
	}
	delete(spawns, "")
	return spawns
}

// outcomeOf translates the words in which OpenClaw's tables end a run. A run that goes on has none.
func outcomeOf(status string) evidence.Outcome {
	switch status {
	case "ok", "done", "succeeded":
		return evidence.Success
	case "error", "failed", "timeout", "timed_out", "lost":
		return evidence.Failed
	case "killed", "cancelled":
		return evidence.Aborted
	}
	return ""
}

func isSubagent(key string) bool { return strings.Contains(key, ":subagent:") }

// maxDepth ends a chain of parents that goes round.
const maxDepth = 1000

// describe completes a log with what OpenClaw notes beside the transcript. Earlier is
// the log as it was last read: OpenClaw forgets most of this when it archives a session.
func (a *Agent) describe(r *logfile.Reading, c *catalog, s *storedTranscript, earlier *evidence.Log) {
	log, key := r.Log, s.keyOf()
	entry, run := a.entryOf(s.store, key), c.spawned()[key]
	log.Version = s.store.version
	log.Label = strings.Clone(secret.Mask(cmp.Or(log.Label, entry.Get("label").Str, run.label, earlier.Label)))
	if parent := cmp.Or(s.spawnedBy, entry.Get("spawnedBy").Str, run.parent); parent != "" || isSubagent(key) {
		log.Thread, log.Session, log.Parent = strings.Clone(key), cmp.Or(earlier.Session, log.Session), earlier.Parent
		if top := c.topSession(parent, log.Started); top != "" {
			log.Session = top
		}
		if _, above := c.session(parent, log.Started); above != "" || isSubagent(parent) {
			log.Parent = strings.Clone(parent)
		}
		log.Outcome = cmp.Or(outcomeOf(run.status), outcomeOf(s.status), log.Outcome)
	} else if !earlier.Main() {
		log.Thread, log.Session, log.Parent = earlier.Thread, earlier.Session, earlier.Parent
	} else {
		log.Label = cmp.Or(log.Label, strings.Clone(key))
	}

	id, _, _ := strings.Cut(s.id, "-topic-")
	prompt := entry.Get("skillsSnapshot.prompt")
	if !prompt.Exists() || cmp.Or(entry.Get("systemPromptReport.sessionId").Str, entry.Get("sessionId").Str) != id {
		return
	}
	shown := evidence.ListingSent{Time: snapshotTime(entry), Listing: r.Listings.Intern(prompt.Raw, func() evidence.Listing { return a.parseListing(prompt.Str) })}
	// Only the latest run's is recorded; a repeat moves the time on.
	n := len(log.ListingsSent)
	if n > 0 && log.ListingsSent[n-1].Listing == shown.Listing {
		n--
	}
	log.ListingsSent = append(slices.Clone(log.ListingsSent[:n]), shown)
}

// session returns the id that a key had at some time, and the key that spawned it.
func (c *catalog) session(key string, at time.Time) (id, parent string) {
	agent, _, _ := strings.Cut(strings.TrimPrefix(key, "agent:"), ":")
	parent = c.spawned()[key].parent
	k := c.stores[agent]
	if k == nil {
		return "", parent
	}
	base, run, _ := strings.Cut(key, ":run:")
	if strings.Contains(base, ":cron:") && run != "" {
		return run, ""
	}
	var best *storedTranscript
	for _, s := range k.byKey[key] {
		if best == nil || s.closerTo(at.UnixMilli(), best) {
			best = s
		}
	}
	if best != nil {
		return best.id, cmp.Or(best.spawnedBy, parent)
	}
	entry := k.early().entries[key]
	return entry.Get("sessionId").Str, cmp.Or(entry.Get("spawnedBy").Str, parent)
}

// closerTo reports whether s is more likely than other to have been its key's session at a time.
func (s *storedTranscript) closerTo(at int64, other *storedTranscript) bool {
	if began := s.created <= at; began != (other.created <= at) {
		return began
	} else if began {
		return s.created > other.created
	}
	return s.created < other.created
}

// topSession follows spawning keys up to the session of a person or a job.
func (c *catalog) topSession(key string, at time.Time) string {
	for depth := 0; key != "" && depth < maxDepth; depth++ {
		id, parent := c.session(key, at)
		if parent == "" && !isSubagent(key) {
			return strings.Clone(id)
		}
		key = parent
	}
	return ""
}
