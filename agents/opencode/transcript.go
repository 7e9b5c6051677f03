package opencode

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

// transcript turns the messages of one session or subagent into facts.
type transcript struct {
	*logfile.Reading
	home       string
	span       logfile.Span
	prompts    int
	lastPrompt string
	// read counts the messages so far. Turn is where the last turn starts, and settled the last that the model has answered.
	read          int
	turn, settled checkpoint
	// resuming is set from an automatic compaction to the message with which OpenCode then goes on, and replaying if that
	// is a copy of the last prompt. Manual is set while the messages are those of a command that the user ran.
	resuming, replaying, manual bool
}

func (t *transcript) message(m *message) {
	// A fork copies messages with their times, which are then older than the session.
	t.Log.Fork = t.Log.Fork || m.created > 0 && timeOf(m.created).Before(t.Log.Started) && m.role == "assistant"
	switch m.role {
	case "user":
		t.user(m)
	case "assistant":
		// A prompt may be queued while the response before it still changes.
		t.settled = t.turn
		t.reply(m)
	default:
		t.Unrecognized("")
	}
	t.read++
}

// keyOf is the same in every copy of a message. Subagents are never copied, and may work at the same time.
func (t *transcript) keyOf(m *message) string {
	return fmt.Sprint(m.role, t.Log.Thread, "/", m.created)
}

func (t *transcript) visit(m *message, step evidence.Step) {
	if t.Visit != nil {
		step.ID, step.Time = cmp.Or(step.ID, t.keyOf(m)), evidence.UnixMillisOf(timeOf(m.created))
		t.Visit(step)
	}
}

// user reads a message on the user's side. Some are OpenCode's own.
func (t *transcript) user(m *message) {
	var texts, files []string
	resuming, replaying := t.resuming, t.replaying
	t.resuming, t.replaying, t.manual = false, false, false
	for _, stored := range m.parts {
		switch part, _ := t.Parse(stored.text); part.Str("type") {
		case "text":
			if !part.Bool("synthetic") {
				texts = append(texts, part.Keep("text"))
			}
			t.manual = t.manual || part.Bool("synthetic") && part.Str("text") == "The following tool was executed by the user"
		case "subtask":
			texts = append(texts, "/"+part.Str("command"))
		case "file":
			if address, err := url.Parse(part.Keep("url")[:min(len(part.Str("url")), 4<<10)]); err == nil && address.Scheme == "file" {
				files = append(files, address.Path)
			}
		case "compaction":
			t.Log.Compactions = append(t.Log.Compactions, timeOf(m.created))
			t.visit(m, evidence.Step{Kind: evidence.StepCompaction})
			if t.resuming, t.replaying = part.Bool("auto"), part.Bool("overflow"); !t.resuming {
				t.span.EndTurn(t.Log, evidence.Success)
			}
			return
		}
	}
	text := strings.Join(texts, "\n")
	if len(m.parts) == 0 || resuming && !t.manual && (len(texts) == 0 || replaying && text == t.lastPrompt) {
		return
	}
	t.span.EndTurn(t.Log, evidence.Success)
	t.Log.Turn, t.lastPrompt = "", text
	t.turn = checkpoint{m.id, t.read, t.prompts}
	t.prompts++
	step := evidence.Step{Kind: evidence.StepNotice}
	if !t.Log.Main() && t.prompts == 1 {
		t.Log.Label = secret.Mask(m.agent) // the text is the task that its parent gave it
	} else if len(texts)+len(files) > 0 {
		step = evidence.Step{Kind: evidence.StepPrompt, Reads: files, Private: evidence.Private{Text: t.typed(m, text)}}
	}
	t.visit(m, step)
}

// A typed skill leaves no call and no name: the prompt is its body, these lines around its folder, and the arguments.
const (
	beforeFolder = "\nBase directory for this skill: "
	afterFolder  = "\nRelative paths in this skill (e.g., scripts/, references/) are relative to this base directory."
)

// typed notes the fire that a prompt holds, if any, and returns the prompt as the user typed it.
func (t *transcript) typed(m *message, text string) string {
	use := evidence.Use{Kind: evidence.Fire, By: evidence.ByUser, Time: timeOf(m.created), Name: builtInName, BodyTokens: builtInBodyTokens}
	arguments := ""
	if end := strings.LastIndex(text, afterFolder); end >= 0 {
		start := strings.LastIndex("\n"+text[:end], beforeFolder)
		dir := text[min(end, start+len(beforeFolder)-1):end]
		if start < 0 || !path.IsAbs(dir) || strings.Contains(dir, "\n") {
			return text
		}
		use.Name, use.Path, use.BodyTokens = strings.Clone(path.Base(dir)), path.Join(dir, evidence.SkillFile), tokens(text[:end+len(afterFolder)])
		arguments = strings.TrimSpace(text[end+len(afterFolder):])
	} else if !strings.HasPrefix(text, builtInStart) {
		return unquote(text)
	}
	use.ID = fmt.Sprint(m.created, "/", use.Name)
	t.span.Load(t.Log, use, logfile.PromptLoader)
	return strings.TrimSpace("/" + use.Name + " " + unquote(arguments))
}

// unquote takes off the quotes that `opencode run` puts around an argument with a space in it.
func unquote(text string) string {
	if len(text) < 2 || text[0] != '"' || text[len(text)-1] != '"' || strings.Count(text, `"`) != 2+strings.Count(text, `\"`) {
		return text
	}
	return strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`)
}

// skillNeedle is in the name of the skill tool in any case, and in the path of a skill's file.
var skillNeedle = jsonl.NewNeedle("kill", 'k')

func mayHoldFact(text string) bool { return skillNeedle.In(text) || logfile.MayTouch(text) }

// reply reads a message on the model's side.
func (t *transcript) reply(m *message) {
	at := timeOf(m.created)
	t.Reply(at)
	for _, stored := range m.parts {
		t.Markers(stored.text)
	}
	if t.manual {
		return
	} else if m.summary {
		t.visit(m, evidence.Step{Kind: evidence.StepMessage, Tokens: m.tokens, Private: evidence.Private{Model: m.model}})
		return
	}
	t.Log.Model = cmp.Or(m.model, t.Log.Model)
	if t.Log.SilentSinceCompaction() {
		t.Log.Resumed = at
	}
	if t.Visit != nil || t.span.Active() || slices.ContainsFunc(m.parts, func(p storedPart) bool { return mayHoldFact(p.text) }) {
		t.respond(m)
	}
	switch {
	case m.failure == "MessageAbortedError":
		t.span.SetOutcome(t.Log, evidence.Aborted)
		t.visit(m, evidence.Step{Kind: evidence.StepInterrupt, ID: t.keyOf(m) + "/end"})
	case m.failure != "":
		t.span.SetOutcome(t.Log, evidence.Failed)
	case endsTurn(m.finish):
		t.span.SetOutcome(t.Log, evidence.Success)
	case t.Log.Turn != evidence.Aborted:
		t.span.SetOutcome(t.Log, "")
	}
	if !t.Log.Main() {
		t.Log.Outcome = t.Log.Turn
	}
}

// endsTurn reports whether a response that finished for a reason is the last of its turn.
func endsTurn(reason string) bool {
	return reason != "" && reason != "tool-calls" && reason != "unknown"
}

// respond counts a response and its calls. OpenCode writes the message before it asks the model, so one that has
// nothing in it is none. Nor is one counted before its end unless it calls a tool, as it may yet call only st's.
func (t *transcript) respond(m *message) {
	id, counted := logfile.MessageID(t.keyOf(m)), false
	count := func() {
		if !counted {
			counted = true
			t.span.Message(t.Log, evidence.Message{ID: id, Tokens: m.tokens}, timeOf(m.created))
			t.visit(m, evidence.Step{Kind: evidence.StepMessage, Tokens: m.tokens, Private: evidence.Private{Model: m.model}})
		}
	}
	if m.tokens.Total() > 0 {
		count()
	}
	for _, stored := range m.parts {
		if counted && !t.ValidateAll && !strings.Contains(stored.text, `"tool"`) && !mayHoldFact(stored.text) {
			continue
		}
		switch part, ok := t.Parse(stored.text); part.Str("type") {
		case "tool":
			count()
			t.call(m, id, callOf(part))
		case "text", "reasoning":
			if m.completed {
				count()
			}
		case "step-start", "step-finish", "patch", "snapshot", "retry", "file":
		default:
			if ok {
				t.Unrecognized(stored.text)
			}
		}
	}
}
