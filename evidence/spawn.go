package evidence

import (
	"cmp"
	"time"
)

// Spawn is a subagent as the log that started it shows it.
type Spawn struct {
	// Call is the step that started it, at Time.
	Call   string    `cbor:"1,keyasint"`
	Time   time.Time `cbor:"6,keyasint"`
	Thread string    `cbor:"2,keyasint"`
	Label  string    `cbor:"3,keyasint,omitempty"`
	// Session is the subagent's own id, and Outcome how it ended, once the log tells.
	Session string  `cbor:"4,keyasint,omitempty"`
	Outcome Outcome `cbor:"5,keyasint,omitempty"`
}

// LinkThreads completes the logs of one agent's subagents from the spawns in their
// parents' logs. An agent may forget whose child a session was long before it forgets the session.
func LinkThreads(logs []*Log) {
	type origin struct {
		parent *Log
		spawn  *Spawn
	}
	shareWorktrees(logs)
	// An imported log has no say in whose child one of this machine is.
	origins := map[[2]string]origin{}
	for _, log := range logs {
		for i := range log.Spawns {
			for _, name := range []string{log.Spawns[i].Thread, log.Spawns[i].Session} {
				key := [2]string{OriginOf(log.Home), name}
				if known := origins[key].parent; name != "" && (known == nil || OriginalFirst(log, known) < 0) {
					origins[key] = origin{log, &log.Spawns[i]}
				}
			}
		}
	}
	if len(origins) == 0 {
		return
	}
	waiting := map[*Log]origin{}
	for _, log := range logs {
		if o := origins[[2]string{OriginOf(log.Home), cmp.Or(log.Thread, log.Session)}]; o.parent != nil && o.parent != log {
			waiting[log] = o
		}
	}
	var link func(log *Log)
	link = func(log *Log) {
		o, ok := waiting[log]
		if !ok {
			return
		}
		delete(waiting, log)
		link(o.parent)
		log.Session, log.Thread, log.Parent, log.SpawnedBy = o.parent.Session, o.spawn.Thread, o.parent.Thread, o.spawn.Call
		log.Started = Earlier(log.Started, o.spawn.Time)
		log.Label, log.Outcome = cmp.Or(log.Label, o.spawn.Label), cmp.Or(o.spawn.Outcome, log.Outcome)
	}
	for _, log := range logs {
		link(log)
	}
}

// shareWorktrees gives subagents the project of the linked worktree that their session
// started in. Once that is gone, only the session's own log can name the project.
func shareWorktrees(logs []*Log) {
	linked := map[[2]string]*Log{}
	for _, log := range logs {
		if log.Main() && log.InGit && !Within(log.Dir, log.Project) {
			linked[[2]string{log.Origin, log.Session}] = log
		}
	}
	for _, log := range logs {
		if main := linked[[2]string{log.Origin, log.Session}]; main != nil && Within(log.Dir, main.Dir) && log.Project != main.Project {
			log.Project, log.InGit = main.Project, true
		}
	}
}
