package codex

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/agents/runlog"
	"example.com/st/evidence"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 5 }

const compressed = ".zst"

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]logfile.Source, []evidence.Problem) {
	return findRollouts(a.sessionsDir(), filepath.Join(a.home, "archived_sessions"))
}

func (a *Agent) sessionsDir() string { return filepath.Join(a.home, "sessions") }

func findRollouts(dirs ...string) (sources []logfile.Source, problems []evidence.Problem) {
	isRollout := func(name string) bool {
		return strings.HasSuffix(strings.TrimSuffix(name, compressed), ".jsonl") ||
			strings.HasPrefix(name, "rollout-") && (logfile.InOtherFormat(name) || strings.HasSuffix(name, ".json"))
	}
	for _, dir := range dirs {
		found, failed := logfile.FindFiles(dir, isRollout, nil)
		sources, problems = append(sources, found...), append(problems, failed...)
	}
	// Codex goes on in the plain twin of a compressed rollout.
	return slices.DeleteFunc(sources, func(s logfile.Source) bool {
		plain, packed := strings.CutSuffix(s.Key, compressed)
		return packed && disk.Exists(plain)
	}), problems
}

// Read implements agents.Agent.
func (a *Agent) Read(reading *logfile.Reading) error {
	r := &rollout{Reading: reading, agent: a}
	defer r.flushSteps()
	if !strings.HasSuffix(reading.Key, compressed) {
		return reading.Follow(&r.state, r.line)
	}
	file, err := reach.Open(r.Key)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return reading.ReadArchive(file, true, r.line)
}

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(sessions agents.RunSessions) []agents.RunLog {
	// A resumed rollout stays in the folder of the day that it began, which only a hook can name.
	dirs := []string{a.sessionsDir()}
	if len(sessions.Sessions) > 0 {
		dirs = nil
		for day := sessions.Started.AddDate(0, 0, -1); day.Before(time.Now().AddDate(0, 0, 1)); day = day.AddDate(0, 0, 1) {
			dirs = append(dirs, filepath.Join(a.sessionsDir(), day.Format("2006/01/02")))
		}
		for _, session := range sessions.Sessions {
			if session.Log != "" && !slices.Contains(dirs, filepath.Dir(session.Log)) {
				dirs = append(dirs, filepath.Dir(session.Log))
			}
		}
	}
	sources, _ := findRollouts(dirs...) // a log that cannot be listed counts as not found
	logs := runlog.Since(sources, sessions.Started)
	if len(sessions.Sessions) == 0 {
		return logs
	}
	return slices.DeleteFunc(logs, func(log agents.RunLog) bool {
		root := rootSession(log.Key)
		return !slices.ContainsFunc(sessions.Sessions, func(s agents.RunSession) bool { return s.Log == log.Key || s.ID != "" && s.ID == root })
	})
}

// rootSession reads from the start of a rollout which session its thread belongs to.
func rootSession(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	var start strings.Builder
	_, _ = io.CopyN(&start, file, 4<<10) // a shorter file is read whole
	for _, key := range []string{"session_id", "source.subagent.thread_spawn.parent_thread_id", "id"} {
		if id := gjson.Get(start.String(), "payload."+key).Str; id != "" {
			return id
		}
	}
	return ""
}
