package evidence

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Log is what st keeps of one agent log: one thread of one session. It outlives the file.
type Log struct {
	Agent string `cbor:"-"`
	// Key names the log among its agent's: for a file, the path.
	Key string `cbor:"65,keyasint,omitempty"`
	// Origin is the random id of the installation of st that read the log, and Home the user's home there.
	Origin string `cbor:"66,keyasint,omitempty"`
	Home   string `cbor:"62,keyasint,omitempty"`
	// Profile is the agent's own folder that the log lay in.
	Profile string `cbor:"63,keyasint,omitempty"`
	// OtherProfile is Profile if that still exists beside the current one. A survey sets it.
	OtherProfile string `cbor:"-"`
	// Session is the id of the top-level session, also in a subagent's log.
	Session string `cbor:"1,keyasint,omitempty"`
	// Thread is a subagent's id, and empty in the main thread.
	Thread string `cbor:"2,keyasint,omitempty"`
	// Parent is the thread that started this one, and SpawnedBy the call that did.
	Parent    string `cbor:"3,keyasint,omitempty"`
	SpawnedBy string `cbor:"4,keyasint,omitempty"`
	// Label is a name that the agent gave: a subagent's type or a session key, never a prompt.
	Label string `cbor:"5,keyasint,omitempty"`
	// Outcome is how the thread's last turn ended, where the agent says so; empty while it runs.
	Outcome Outcome `cbor:"30,keyasint,omitempty"`
	// Turn is how the current turn stands, while the log is being read. Only a reading
	// for steps skips no line, so it is kept with those.
	Turn Outcome `cbor:"-"`
	// Fork is set when the log starts with a copy of another session's history.
	Fork bool `cbor:"41,keyasint,omitempty"`
	// CostUSD is the agent's own figure for the whole session, where it gives none for messages.
	CostUSD float64 `cbor:"42,keyasint,omitempty"`
	// Dir is where the session started, and Project the root of its main worktree.
	Dir     string `cbor:"6,keyasint,omitempty"`
	Project string `cbor:"7,keyasint,omitempty"`
	// Unplaced is set while Dir has not been looked at, and Project is only a copy of it.
	Unplaced bool `cbor:"61,keyasint,omitempty"`
	// ProjectID is the project's identity when the log was first read: its remote, or else
	// its root commit. It is empty for a project that only its path identifies.
	ProjectID string `cbor:"64,keyasint,omitempty"`
	// InGit is set when Project is a git checkout, and not merely Dir.
	InGit   bool      `cbor:"19,keyasint,omitempty"`
	Started time.Time `cbor:"8,keyasint,omitzero"`
	Version string    `cbor:"9,keyasint,omitempty"`
	Model   string    `cbor:"10,keyasint,omitempty"`

	// Understood is set once a record of a known shape was read.
	Understood bool        `cbor:"11,keyasint,omitempty"`
	BadLines   int         `cbor:"12,keyasint,omitempty"`
	Format     FormatCheck `cbor:"60,keyasint,omitzero"`

	Uses []Use `cbor:"13,keyasint,omitempty"`
	// Indirect has the touches and the hooks' preloads. No work is counted under them.
	Indirect []Use `cbor:"70,keyasint,omitempty"`
	// LostUses holds the uses that a truncated or replaced file no longer shows.
	LostUses     []Use         `cbor:"14,keyasint,omitempty"`
	ListingsSent []ListingSent `cbor:"15,keyasint,omitempty"`
	Compactions  []time.Time   `cbor:"16,keyasint,omitempty"`
	// Resumed is when the model first spoke after the last compaction.
	Resumed time.Time `cbor:"50,keyasint,omitzero"`
	// Roots are skill folders that the session discovered while it worked.
	Roots []string `cbor:"17,keyasint,omitempty"`
	// Reports are the self-reports that a sandbox kept out of the store and in a command's output.
	Reports []SelfReport `cbor:"40,keyasint,omitempty"`
	// Spawns are the subagents that it started, for an agent whose subagents' logs do not say.
	Spawns []Spawn `cbor:"31,keyasint,omitempty"`
	// JobTurns are the turns that a scheduled job started.
	JobTurns []JobTurn `cbor:"32,keyasint,omitempty"`

	Cursor Cursor `cbor:"18,keyasint"`

	// Moves have been applied to the paths above. They are still to be applied to those in listings.
	Moves Moves `cbor:"-"`
}

// Cursor says how much of a log its facts cover.
type Cursor struct {
	// Size and Modified (Unix nanoseconds) are the log's at the last read; while they stand it is not opened.
	Size     int64 `cbor:"1,keyasint,omitempty"`
	Modified int64 `cbor:"2,keyasint,omitempty"`
	Offset   int64 `cbor:"3,keyasint,omitempty"`
	// Checksum is a hash of what was read, by which a replaced log is noticed.
	Checksum uint64 `cbor:"4,keyasint,omitempty"`
	// Parser is the revision of the reader, and State what it needs to go on.
	Parser int    `cbor:"5,keyasint,omitempty"`
	State  []byte `cbor:"6,keyasint,omitempty"`
	// NotUnderstood is set when the log was not understood: none of it, or too little to trust that it shows every fire.
	NotUnderstood bool `cbor:"7,keyasint,omitempty"`
	// Scrubbed is set when the user had st forget all of the log up to its Started.
	Scrubbed bool `cbor:"8,keyasint,omitempty"`
}

// Same reports whether two cursors stand for one reading of a log.
func (c Cursor) Same(other Cursor) bool {
	return c.Size == other.Size && c.Modified == other.Modified && c.Checksum == other.Checksum && c.Parser == other.Parser && c.Scrubbed == other.Scrubbed
}

// Main reports whether the log is a session's own thread and not a subagent's.
func (l *Log) Main() bool { return l.Thread == "" }

// AddListingSent records that a listing was sent, once however often the log repeats it.
func (l *Log) AddListingSent(sent ListingSent) {
	if !slices.ContainsFunc(l.ListingsSent, func(s ListingSent) bool { return s.Listing == sent.Listing && s.Time.Equal(sent.Time) }) {
		l.ListingsSent = append(l.ListingsSent, sent)
	}
}

// SilentSinceCompaction reports whether the model has not spoken since the last compaction.
func (l *Log) SilentSinceCompaction() bool {
	return len(l.Compactions) > 0 && !l.Resumed.After(l.Compactions[len(l.Compactions)-1])
}

// Clone returns a copy that a reader may change.
func (l *Log) Clone() *Log {
	clone := *l
	clone.Spawns, clone.JobTurns = slices.Clone(l.Spawns), slices.Clone(l.JobTurns)
	clone.Uses, clone.Indirect, clone.Reports = slices.Clone(l.Uses), slices.Clone(l.Indirect), slices.Clone(l.Reports)
	clone.LostUses, clone.ListingsSent = slices.Clone(l.LostUses), slices.Clone(l.ListingsSent)
	for i := range clone.Uses {
		use := &clone.Uses[i]
		use.Messages, use.Tools = slices.Clone(use.Messages), slices.Clone(use.Tools)
	}
	return &clone
}

// KeepMissing keeps what an earlier reading held and this one lacks.
func (l *Log) KeepMissing(old *Log) {
	type identity struct {
		id   string
		kind UseKind
	}
	have := make(map[identity]int, len(l.Uses))
	for _, use := range slices.Concat(l.Uses, l.LostUses) {
		have[identity{use.ID, use.Kind}] = max(have[identity{use.ID, use.Kind}], len(use.Messages))
	}
	for _, use := range slices.Concat(old.LostUses, old.Uses) {
		if messages, ok := have[identity{use.ID, use.Kind}]; !ok || messages < len(use.Messages)-use.ownMessages() {
			l.LostUses = append(l.LostUses, use)
		}
	}
	for _, shown := range old.ListingsSent {
		l.AddListingSent(shown)
	}
	for _, report := range old.Reports {
		l.AddReport(report)
	}
	l.Indirect = MergeByKey(l.Indirect, old.Indirect, func(u Use) string { return u.ID })
	l.Spawns = MergeByKey(l.Spawns, old.Spawns, func(s Spawn) string { return s.Call })
	l.JobTurns = MergeByKey(l.JobTurns, old.JobTurns, func(e JobTurn) int64 { return e.Time.UnixMilli() })
	if !l.Understood {
		l.Unplaced = old.Unplaced
		l.Session, l.Dir, l.Project, l.ProjectID, l.InGit = old.Session, old.Dir, old.Project, old.ProjectID, old.InGit
	}
	l.Started = Earlier(l.Started, old.Started)
}

// MergeLogs joins two readings of one log that were made side by side. The later one
// stands, with what only the other holds.
func MergeLogs(a, b *Log) *Log {
	if cmp.Or(cmp.Compare(a.Cursor.Parser, b.Cursor.Parser), cmp.Compare(a.Cursor.Modified, b.Cursor.Modified), cmp.Compare(a.Cursor.Size, b.Cursor.Size)) < 0 {
		a, b = b, a
	}
	joined := a.Clone()
	joined.KeepMissing(b)
	return joined
}

// threadMark parts the file from the subagent's id in a key.
const threadMark = "#thread="

// ThreadKey is the key of a subagent's log that lies in its session's file.
func ThreadKey(file, thread string) string { return file + threadMark + thread }

// SplitKey returns the file that a log lies in, and the subagent if the file is its session's.
func SplitKey(key string) (file, thread string) {
	file, thread, _ = strings.Cut(key, threadMark)
	return file, thread
}

// MergeByKey puts the old items that fresh lacks before it.
func MergeByKey[T any, K comparable](fresh, old []T, identity func(T) K) []T {
	have := make(map[K]bool, len(fresh))
	for _, item := range fresh {
		have[identity(item)] = true
	}
	return append(slices.DeleteFunc(slices.Clone(old), func(item T) bool { return have[identity(item)] }), fresh...)
}

// Written is when the log last changed.
func (l *Log) Written() time.Time { return time.Unix(0, l.Cursor.Modified) }

// SortLogs puts each log before those that copy it.
func SortLogs(logs []*Log) {
	slices.SortFunc(logs, OriginalFirst)
	// A branch copies its subagents' files with their times, so only their sessions tell them apart.
	forks := map[string]int{}
	for i, log := range logs {
		if log.Main() && log.Fork {
			forks[log.Session] = i + 1
		}
	}
	if len(forks) > 0 {
		slices.SortStableFunc(logs, func(a, b *Log) int {
			if order := a.Started.Compare(b.Started); order != 0 {
				return order
			}
			return forks[a.Session] - forks[b.Session]
		})
	}
}

// OriginalFirst orders logs so that a copy comes after what it copies. Copies may
// keep the original's times, but are written later. This machine's reading of a log comes before an imported one.
func OriginalFirst(a, b *Log) int {
	if a.Fork != b.Fork && a.Started.Equal(b.Started) {
		if a.Fork {
			return 1
		}
		return -1
	}
	if order := a.Started.Compare(b.Started); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(OriginOf(a.Home), OriginOf(b.Home)), cmp.Compare(a.Cursor.Modified, b.Cursor.Modified), strings.Compare(a.Key, b.Key))
}

// Forgotten reports whether only the log's cursor is left.
func (l *Log) Forgotten() bool { return l.Cursor.Scrubbed && !l.Understood }

// JobTurn is the work of a turn that a job started, as its log shows it.
type JobTurn struct {
	Time  time.Time `cbor:"1,keyasint"`
	Spent Tokens    `cbor:"2,keyasint,omitzero"`
	// Failed has the program of each command that failed.
	Failed []string `cbor:"3,keyasint,omitempty"`
}
