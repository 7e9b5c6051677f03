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
	"example.com/st/evidence"
)

// ReadHook implements agents.Tracer.
func (a *Agent) ReadHook(input string) (agents.Hook, bool) {
	hook, fields := agents.ParseHook(input)
	switch hook.Event {
	case "SessionStart", "SubagentStart":
		hook.Kind = agents.HookSession
	case "UserPromptSubmit":
		hook.Kind = agents.HookPrompt
	case "PostToolUse":
		hook.Kind = agents.HookTool
		a.readToolHook(&hook, fields)
	case "Stop", "SessionEnd":
		hook.Kind = agents.HookStop
	case "PreToolUse", "SubagentStop", "PreCompact", "PostCompact":
	default:
		return hook, false
	}
	return hook, true
}

// readToolHook describes a call that has ended. For a command, the hook's folder is
// the one that it ran in, and there is output but no exit code.
func (a *Agent) readToolHook(hook *agents.Hook, fields agents.HookFields) {
	tool, input, response := fields["tool_name"].Str, fields["tool_input"].Raw, fields["tool_response"]
	if tool == "Bash" {
		tool = shellTool
	}
	if tool == shellTool || tool == patchTool {
		input = fields["tool_input"].Get("command").Str
	}
	step := a.toolStep(tool, input, hook.Dir)
	step.ID, hook.Step = fields["tool_use_id"].Str, &step
	switch {
	case response.Get("isError").Bool():
		step.Outcome = evidence.Failed
	case step.Action != evidence.ActionShell:
		step.Outcome = readResult(response.Str).verdict()
	case mayReadSkill(input, hook.Dir):
		// The rollout's own rules, on a log of this one command, give the fire the rollout's id.
		turnID := fields["turn_id"].Str
		r := &rollout{Reading: &agents.Reading{Log: &evidence.Log{}, Listings: &agents.Listings{}}, agent: a}
		r.Current = turn{ID: turnID, Key: turnID}
		if r.countReads(r.skillReads(command{input, hook.Dir}), result{output: response.Str}, "", step.ID); len(r.Log.Uses) > 0 {
			hook.Use = &r.Log.Uses[0]
		}
	}
}

// AnswerHook implements agents.Tracer. Unlike developer_instructions, a hook's context
// leaves the user's own in place, and reaches a resumed or compacted session.
func (*Agent) AnswerHook(hook agents.Hook, instructions string) string {
	if hook.Kind != agents.HookSession {
		return ""
	}
	return agents.HookAnswer{Event: hook.Event, Context: instructions}.String()
}

// RunLogs implements agents.Tracer.
func (a *Agent) RunLogs(trail agents.Trail) []agents.RunLog {
	// A resumed rollout stays in the folder of the day that it began, which only a hook can name.
	dirs := []string{a.sessionsDir()}
	if len(trail.Sessions) > 0 {
		dirs = nil
		for day := trail.Started.AddDate(0, 0, -1); day.Before(time.Now().AddDate(0, 0, 1)); day = day.AddDate(0, 0, 1) {
			dirs = append(dirs, filepath.Join(a.sessionsDir(), day.Format("2006/01/02")))
		}
		for _, session := range trail.Sessions {
			if session.Log != "" && !slices.Contains(dirs, filepath.Dir(session.Log)) {
				dirs = append(dirs, filepath.Dir(session.Log))
			}
		}
	}
	sources, _ := findRollouts(dirs...) // a log that cannot be listed counts as not found
	logs := agents.Since(sources, trail.Started)
	if len(trail.Sessions) == 0 {
		return logs
	}
	return slices.DeleteFunc(logs, func(log agents.RunLog) bool {
		root := rootSession(log.Key)
		return !slices.ContainsFunc(trail.Sessions, func(s agents.TrailSession) bool { return s.Log == log.Key || s.ID != "" && s.ID == root })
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
