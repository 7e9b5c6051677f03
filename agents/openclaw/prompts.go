package openclaw

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// noticeOpenings start the user messages that OpenClaw writes itself.
var noticeOpenings = []string{
	"[Subagent Context]", "[System Message]", "[OpenClaw heartbeat poll]", "Read HEARTBEAT.md", "Pre-compaction memory flush", "A new session was started via",
}

// unstamped drops the time that early releases put first: "[Sat 2027-01-02 08:46 UTC] ".
func unstamped(text string) string {
	const stamp = "[Mon 2006-01-02 15:04"
	if _, err := time.Parse(stamp, text[:min(len(stamp), len(text))]); err == nil {
		_, text, _ = strings.Cut(text, "]")
	}
	return strings.TrimSpace(text)
}

// jobOf reads the job's name from a prompt that starts "[cron:<id> <name>] ".
func jobOf(text string) (name string, ok bool) {
	rest, ok := strings.CutPrefix(text, "[cron:")
	tag, _, closed := strings.Cut(rest, "] ")
	if !ok || !closed {
		return "", false
	}
	_, name, _ = strings.Cut(tag, " ")
	return name, true
}

// maxTyped bounds the names kept of one prompt, which may be a pasted shell script.
const maxTyped = 64

// typedCommands finds `/name`, `/skill name` and `$name`. They are hashed, as they are kept until the turn ends.
func typedCommands(text string) []evidence.MessageID {
	var typed []evidence.MessageID
	add := func(rest string) {
		end := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' })
		if end < 0 {
			end = len(rest)
		}
		if id := commandID(rest[:end]); id != 0 && !slices.Contains(typed, id) {
			typed = append(typed, id)
		}
	}
	if rest, ok := strings.CutPrefix(text, `Use the "`); ok {
		if name, _, ok := strings.Cut(rest, `" skill for this request.`); ok {
			typed = append(typed, commandID(name))
		}
	}
	if rest, ok := strings.CutPrefix(text, "/skill "); ok {
		add(strings.TrimSpace(rest))
	} else if rest, ok := strings.CutPrefix(text, "/"); ok {
		add(rest)
	}
	for _, rest, ok := strings.Cut(text, "$"); ok && len(typed) < maxTyped; _, rest, ok = strings.Cut(rest, "$") {
		add(rest)
	}
	return typed
}

func commandID(name string) evidence.MessageID { return logfile.MessageID(commandName(name)) }

// announced handles an early release's word that a sub-agent has ended, which names its
// session: `[System Message] [sessionId: ID] A subagent task "LABEL" just completed successfully.`
func (t *transcript) announced(text string) {
	_, rest, _ := strings.Cut(text, "[sessionId: ")
	session, rest, ok := strings.Cut(rest, `] A subagent task "`)
	label, rest, _ := strings.Cut(rest, `" just `)
	if !ok {
		return
	}
	// Without a label of its own, the message quotes the task.
	for _, wanted := range []string{label, ""} {
		if i := slices.IndexFunc(t.Log.Spawns, func(s evidence.Spawn) bool { return s.Session == "" && s.Label == secret.Mask(wanted) }); i >= 0 {
			spawn := &t.Log.Spawns[i]
			spawn.Session, spawn.Outcome = strings.Clone(session), evidence.Failed
			if strings.HasPrefix(rest, "completed") {
				spawn.Outcome = evidence.Success
			}
			return
		}
	}
}
