package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/agents/runlog"
	"example.com/st/evidence"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 7 }

const subagentFolder, subagentPrefix = "/subagents/", "agent-"

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]logfile.Source, []evidence.Problem) {
	return findTranscripts(filepath.Join(a.home, "projects"))
}

const idLength = len("00000000-0000-0000-0000-000000000000")

func isTranscript(name string) bool {
	stem, ending, _ := strings.Cut(name, ".")
	return strings.HasSuffix(name, ".jsonl") ||
		logfile.InOtherFormat(name) && (len(stem) == idLength || strings.HasPrefix(ending, "jsonl.")) || len(stem) == idLength && ending == "json"
}

func findTranscripts(dir string) ([]logfile.Source, []evidence.Problem) {
	sources, problems := logfile.FindFiles(dir,
		isTranscript,
		func(name string) bool { return name == "tool-results" || name == "memory" || name == "model-calls" })
	// Beside the subagents' transcripts lie journals that are not conversations.
	return slices.DeleteFunc(sources, func(s logfile.Source) bool {
		return strings.Contains(s.Key[len(dir):], subagentFolder) && !strings.HasPrefix(filepath.Base(s.Key), subagentPrefix)
	}), problems
}

// Read implements agents.Agent.
func (a *Agent) Read(reading *logfile.Reading) error {
	t := &transcript{Reading: reading, home: a.env.Home}
	stem := strings.TrimSuffix(filepath.Base(reading.Key), ".jsonl")
	if thread, ok := strings.CutPrefix(stem, subagentPrefix); ok {
		t.thread = thread
	}
	if dir, _, nested := strings.Cut(reading.Key, subagentFolder); nested && t.thread != "" {
		t.session = filepath.Base(dir)
	} else if len(stem) == idLength {
		// Copied lines may bear the id of the session that they came from.
		t.session = stem
	}
	if err := reading.Follow(&t.state, t.line); err != nil {
		return err
	}
	t.running.Flush(t.Visit)
	// Bookkeeping alone is a session that ended before its first prompt, and unrecognized records have been counted.
	reading.Log.Cursor.NotUnderstood = false
	if t.thread != "" {
		t.readMeta()
	}
	return nil
}

// readMeta reads what the client notes beside a subagent's transcript.
func (t *transcript) readMeta() {
	log := t.Log
	log.Thread = t.thread
	text, _ := disk.ReadFile(strings.TrimSuffix(t.Key, ".jsonl") + ".meta.json") // older versions write none
	meta := gjson.GetMany(text, "agentType", "toolUseId", "parentAgentId", "isWholeTurn")
	log.Label = cmp.Or(jsonl.Keep(meta[0]), log.Label)
	log.SpawnedBy = cmp.Or(jsonl.Keep(meta[1]), log.SpawnedBy)
	log.Parent = cmp.Or(jsonl.Keep(meta[2]), log.Parent)
	// A forked skill typed in a headless session leaves no mark in the parent.
	if meta[3].Bool() && len(log.Uses) > 0 && log.Uses[0].Kind == evidence.ContinuedWork {
		use := &log.Uses[0]
		use.ID, use.Kind, use.By, use.Child = forkID(t.thread), evidence.Fire, evidence.ByUser, t.thread
	}
}

func forkID(thread string) string { return "fork:" + thread }

// rereadBytes is how far before a session's first hook its log is read, in case a prompt was written first.
const rereadBytes = 1 << 20

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(sessions agents.RunSessions) (logs []agents.RunLog) {
	folder := filepath.Join(a.home, "projects", projectFolder(sessions.Dir))
	if len(sessions.Sessions) == 0 {
		return runlog.Since(transcriptsIn(folder), sessions.Started)
	}
	for _, session := range sessions.Sessions {
		main := session.Log
		if main == "" {
			main = filepath.Join(folder, session.ID+".jsonl")
		}
		if slices.ContainsFunc(logs, func(log agents.RunLog) bool { return log.Key == main }) {
			continue
		}
		if info, err := reach.Stat(main); err == nil && info.Mode().IsRegular() {
			source := logfile.Source{Key: main, Size: info.Size(), Modified: info.ModTime().UnixNano()}
			logs = append(logs, agents.RunLog{Source: source, Skip: max(0, min(session.Size, source.Size)-rereadBytes)})
			logs = append(logs, runlog.Since(transcriptsIn(strings.TrimSuffix(main, ".jsonl")), sessions.Started)...)
		}
	}
	return logs
}

// projectFolder is the client's name for the folder that holds the transcripts of sessions started in dir.
func projectFolder(dir string) string {
	const longest = 200
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' {
			name = append(name, byte(unit))
		} else {
			name = append(name, '-')
		}
	}
	if len(name) <= longest {
		return string(name)
	}
	return string(name[:longest]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

func transcriptsIn(dir string) []logfile.Source {
	sources, _ := findTranscripts(dir) // a log that cannot be listed counts as not found
	return sources
}
