package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 1 }

// Each session has a folder in sessionsFolder, with the events of all its threads in eventsFile.
const sessionsFolder, eventsFile = "session-state", "events.jsonl"

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]logfile.Source, []evidence.Problem) {
	root := filepath.Join(a.home, sessionsFolder)
	sources, problems := logfile.FindFiles(root, isEvents, isSessionPart)
	return slices.DeleteFunc(sources, func(s logfile.Source) bool { return filepath.Dir(filepath.Dir(s.Key)) != root }), problems
}

func (a *Agent) logOf(session string) string {
	return filepath.Join(a.home, sessionsFolder, filepath.Base(session), eventsFile)
}

func isEvents(name string) bool {
	return name == eventsFile || strings.HasPrefix(name, "events.") && logfile.InOtherFormat(name)
}

// isSessionPart knows the folders that every session has, which need not be listed.
func isSessionPart(name string) bool {
	return name == "checkpoints" || name == "files" || name == "research" || name == "rewind-file-snapshots" || name == "rewind-snapshots"
}

// session reads a file of events for one of its threads. With the main thread it reads the subagents that start in what is new.
type session struct {
	*thread
	// only is the subagent that is asked for, if one is.
	only string
	// subagents has the readers of those met so far, or nil for one that is read apart.
	subagents map[string]*thread
}

// Read implements agents.Agent.
func (a *Agent) Read(reading *logfile.Reading) error {
	file, only := evidence.SplitKey(reading.Key)
	s := &session{thread: &thread{Reading: reading, home: a.env.Home}, only: only, subagents: map[string]*thread{}}
	if err := reading.FollowFile(file, &s.state, s.line); err != nil {
		return err
	}
	s.running.Flush(s.Visit)
	log := reading.Log
	if log.Understood && log.Session == "" {
		s.NameWithoutHeader(filepath.Base(filepath.Dir(file)))
	}
	log.Thread = only
	for id, sub := range s.subagents {
		if sub != nil {
			sub.Log.Session, sub.Log.Thread, sub.Log.Dir, sub.Log.Version = log.Session, id, log.Dir, log.Version
		}
	}
	return nil
}

// envelope is what every event has besides its data. Its strings share the line's memory.
type envelope struct{ kind, agent, time string }

// glance reads the envelope of a line in the CLI's own shape without parsing it: the type, the data, and then plain values.
func glance(line string) (e envelope, ok bool) {
	rest, typed := strings.CutPrefix(line, `{"type":"`)
	e.kind, rest, _ = strings.Cut(rest, `"`)
	end := strings.LastIndexByte(line[:len(line)-1], '}')
	if !typed || !strings.HasPrefix(rest, `,"data":{`) || end < 0 {
		return e, false
	}
	value := func(key string) string {
		_, text, _ := strings.Cut(line[end:], key)
		text, _, _ = strings.Cut(text, `"`)
		return text
	}
	e.agent, e.time = value(`"agentId":"`), value(`"timestamp":"`)
	return e, e.time != ""
}

func (s *session) line(line string) {
	e, ok := glance(line)
	if !ok {
		event, ok := s.Parse(line)
		if !ok {
			return
		}
		e = envelope{kind: event.Keep("type"), agent: event.Keep("agentId")}
	}
	if e.kind == "subagent.started" && s.Visit != nil {
		s.linkChild(line)
	}
	switch {
	case e.agent == s.only, e.kind == "session.start":
		s.read(e, line)
	case s.only == "":
		sub, met := s.subagents[e.agent]
		if !met {
			id := strings.Clone(e.agent)
			if reading := s.AddThread(id, e.kind == "subagent.started" && s.Visit == nil); reading != nil {
				sub = &thread{Reading: reading, home: s.home, state: state{Dir: s.Dir}}
				sub.Log.Started = s.Log.Started // until the event that follows
			}
			s.subagents[id] = sub
		}
		if sub != nil {
			sub.read(e, line)
		}
	}
}

// linkChild gives a call the subagent that it has started.
func (s *session) linkChild(line string) {
	event, _ := s.Parse(line)
	for _, call := range s.running {
		if call.Extra == event.Str("data", "toolCallId") {
			call.Child = cmp.Or(call.Child, event.Keep("agentId"))
		}
	}
}

var listingNeedle = jsonl.NewNeedle(listingStart+`\n`, '<')
