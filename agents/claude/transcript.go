package claude

import (
	"cmp"
	"path"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// transcript reads one session's or subagent's file.
type transcript struct {
	*logfile.Reading
	state
	record record
	home   string
	// session and thread are what the file's name says.
	session, thread string
	// dateFromEnd is how far from its end the last skipped reply had its date.
	dateFromEnd int
	// running has the tool calls that await their results, when steps are wanted.
	running logfile.Pending[struct{}]
}

// state is what a later reading needs to go on.
type state struct {
	// Span has the skills loaded in this thread's turn, and Continued the one that
	// messages are attributed to without having been loaded here.
	Span      logfile.Span `cbor:"1,keyasint,omitzero"`
	Continued logfile.Span `cbor:"2,keyasint,omitzero"`
	// Calls are Skill calls that await their results.
	Calls []call `cbor:"3,keyasint,omitempty"`
	// AwaitsBody is one more than the index of the use whose body may come next.
	AwaitsBody int `cbor:"4,keyasint,omitempty"`
	// Attributed is set once this turn has shown that the client writes attribution.
	Attributed bool `cbor:"5,keyasint,omitempty"`
	// WorktreeGone is set while the project of a worktree that is gone is still to be found.
	WorktreeGone bool `cbor:"7,keyasint,omitempty"`
	// Echoed is the name of a command that the client ran itself, until its output comes.
	Echoed string `cbor:"20,keyasint,omitempty"`
}

var (
	// Skill, skill_listing, attributionSkill, dynamic_skill and forked-skill-launch all have this.
	skillNeedle     = jsonl.NewNeedle("kill", 'k')
	skillFileNeedle = jsonl.NewNeedle(evidence.SkillFile, 'K')
	commandNeedle   = jsonl.NewNeedle("mmand-message", '-')
	compactNeedle   = jsonl.NewNeedle("compact_boundary", '_')
	callNeedle      = jsonl.NewNeedle(`"name":"`+skillTool+`"`, 'S')
	roleNeedle      = jsonl.NewNeedle(`"role":"`, 'l')
	attachNeedle    = jsonl.NewNeedle(`,"attachment":{"type":"`, '{')
)

// costState is the record in which the client sums up a session when it leaves it.
const costState = "cost-state"

// head is long enough to hold the fields that the client writes before a message's content.
const head = 600

// mayHoldFact tells, without parsing, whether a line could hold a fact. The shapes that it
// recognises only let it skip sooner; a line in any other shape is searched whole.
func (t *transcript) mayHoldFact(line string) bool {
	if t.Visit != nil || !t.Log.Understood {
		return true
	}
	if kind, ok := strings.CutPrefix(line, `{"type":"`); ok {
		kind, _, _ = strings.Cut(kind, `"`)
		if !isConversation(kind) {
			return kind == costState || !isBookkeeping(kind)
		}
	}
	busy := t.Span.Active() || t.Continued.Active() || len(t.Calls) > 0 || t.Log.SilentSinceCompaction() || t.Echoed != ""
	role, _ := roleNeedle.After(jsonl.Head(line, head))
	switch {
	case strings.HasPrefix(role, `user","content":[{"tool_use_id"`), strings.HasPrefix(role, `user","content":[{"type":"tool_result"`):
		return len(t.Calls) > 0
	case strings.HasPrefix(role, `assistant"`):
		return busy || t.Log.Model == "" || t.mayCall(line) || skillFileNeedle.In(line) || !t.skipReply(line)
	case role == "":
		if kind, attached := attachNeedle.After(jsonl.Head(line, head)); attached {
			return skillNeedle.In(jsonl.Head(line, head)) || strings.HasPrefix(kind, `environment"`) || t.mayPreload(kind) || t.WorktreeGone
		}
	}
	return busy || t.Log.Model == "" || !strings.HasPrefix(role, `user"`) || t.mayCall(line) || commandNeedle.In(line) || compactNeedle.In(line)
}

// mayPreload tells, from an attachment's kind and what follows it, whether a hook may have put a skill into the context.
func (t *transcript) mayPreload(attachment string) bool {
	return strings.HasPrefix(attachment, "hook_") && (t.VisitHook != nil || strings.Contains(attachment, `\ndescription:`))
}

// skipReply notes a reply without parsing it. The client dates a line near its end.
func (t *transcript) skipReply(line string) bool {
	const key = `"timestamp":"`
	// What follows the date seldom changes its length within a log.
	at := len(line) - t.dateFromEnd
	if at < 0 || !strings.HasPrefix(line[at:], key) {
		if at = strings.LastIndex(line, key); at < 0 {
			return false
		}
		t.dateFromEnd = len(line) - at
	}
	stamp, _, _ := strings.Cut(line[at+len(key):], `"`)
	return t.SkipReply(stamp)
}

func (t *transcript) mayCall(line string) bool {
	// Before 2.1 the model called commands through a tool of their own.
	return skillNeedle.In(line) || strings.HasPrefix(t.Log.Version, "2.0.") && strings.Contains(line, commandTool)
}

func (t *transcript) line(line string) {
	if !t.mayHoldFact(line) {
		return
	}
	parsed, ok := t.Parse(line)
	if !ok {
		return
	}
	r := &t.record
	r.read(line, parsed)
	if !isConversation(r.kind) {
		if cost := parsed.Float("totalCostUSD"); r.kind == costState && cost >= 0 {
			t.Log.CostUSD = cost
		}
		// The client often adds kinds of bookkeeping, which have no uuid and seldom a time.
		if !isBookkeeping(r.kind) && (r.kind == "" || r.Str("uuid") != "" || r.Str("timestamp") != "" || !t.Log.Format.Replied || t.mayCall(line)) {
			t.Unrecognized(line)
		}
		return
	}
	t.readSessionInfo(r)
	if t.Echoed != "" && r.kind != "attachment" && r.Str("subtype") != "local_command" && !strings.HasPrefix(r.content.Str(), "<local-command-") {
		t.Echoed = ""
	}
	switch r.kind {
	case "assistant":
		t.assistant(r)
	case "user":
		t.user(r)
	case "attachment":
		t.attachment(r)
	case "system":
		t.system(r)
	}
}

// readSessionInfo takes the session's particulars from the first records that have them.
func (t *transcript) readSessionInfo(r *record) {
	log := t.Log
	if !log.Understood {
		log.Understood, log.Thread = true, t.thread
		log.Session, log.Version = cmp.Or(t.session, r.Keep("sessionId"), t.Key), r.Keep("version")
	}
	if log.Dir == "" && r.Str("cwd") != "" {
		log.Dir = slashed(r.Str("cwd"))
	}
	if log.Started.IsZero() {
		log.Started = r.at
	}
}

// slashed returns its own copy of a path, which a client on Windows may have written.
func slashed(file string) string {
	if !strings.HasPrefix(file, "/") {
		file = strings.ReplaceAll(file, `\`, "/")
	}
	return strings.Clone(path.Clean(file))
}

func (t *transcript) endTurn(outcome evidence.Outcome) {
	t.Span.EndTurn(t.Log, outcome)
	t.Continued.EndTurn(t.Log, outcome)
	t.AwaitsBody, t.Attributed = 0, false
}

func (t *transcript) setOutcome(outcome evidence.Outcome) {
	t.Span.SetOutcome(t.Log, outcome)
	t.Continued.SetOutcome(t.Log, outcome)
}

func (t *transcript) attachment(r *record) {
	switch attachment := r.Get("attachment"); attachment.Str("type") {
	case "skill_listing":
		content := attachment.Str("content")
		id := t.Listings.Intern(content, func() evidence.Listing {
			var names []string
			for name := range attachment.Get("names").Items {
				names = append(names, name.Str())
			}
			return parseListing(strings.Clone(content), names)
		})
		initial := attachment.Get("isInitial")
		t.Log.AddListingSent(evidence.ListingSent{Listing: id, Time: r.at, Delta: initial.Exists() && !initial.Bool()})
	case "hook_success":
		t.Hook(t.idOf(r, ""), attachment.Str("content"), r.at)
	case "hook_additional_context":
		for text := range attachment.Get("content").Items {
			t.Hook(t.idOf(r, ""), text.Str(), r.at)
		}
	case "dynamic_skill":
		t.addRoot(attachment.Str("skillDir"))
	case "environment":
		t.environment(attachment.Get("snapshot"))
	case "prompt_snapshot":
		t.findMainWorktree(attachment.Get("systemPrompt"))
	}
}

func (t *transcript) system(r *record) {
	switch r.Str("subtype") {
	case "compact_boundary":
		t.Log.Compactions = append(t.Log.Compactions, r.at)
		t.visit(r, evidence.Step{Kind: evidence.StepCompaction})
	case "local_command":
		t.forkLaunch(r)
		t.typedFailure(r, r.content.Str())
	}
}
