package logfile

import (
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// Some agents write a subagent's records into its session's file. Each such subagent has a Log all the same, which
// Logs does not list: reading the file yields it, whole, whenever the file has new records of it.

// AddThread notes that this pass has met records of a subagent. If the pass has them all, the caller gives them to the
// reading that is returned. Otherwise that is nil, and the agent's Read is called for the subagent's own key afterwards.
func (r *Reading) AddThread(id string, whole bool) *Reading {
	thread := &Reading{Source: r.Source, Log: &evidence.Log{Agent: r.Log.Agent}, Listings: r.Listings}
	thread.Key = evidence.ThreadKey(r.Key, id)
	thread.Log.Key, r.Threads = thread.Key, append(r.Threads, thread)
	if !whole {
		return nil
	}
	thread.parser = r.parser
	return thread
}

// readThreads completes the logs of the subagents that a pass has met. A caller that wants steps reads each of them itself.
func (r *Reading) readThreads(agent Adapter, projects *workdir.ProjectResolver) error {
	for _, thread := range r.Threads {
		if thread.parser != nil {
			thread.complete(agent, projects)
		} else if r.Visit == nil {
			if err := thread.Read(agent, projects); err != nil {
				return err
			}
		}
		// The file's own log has these.
		thread.Log.BadLines, thread.Log.Reports, thread.Log.Cursor.State = 0, nil, nil
	}
	return nil
}
