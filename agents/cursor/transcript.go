package cursor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

// transcript reads one thread. Its lines hold prompts and replies, with no results of tools.
type transcript struct {
	*logfile.Reading
	state
	home, slug string
	// dir is the workspace, once that is known.
	dir string
	// thread is a subagent's id, and parent the transcript of its session.
	session, thread, parent string
}

// state is what a later reading needs to go on.
type state struct {
	// Prompts counts those so far. TurnID and Time are those of the last one, and Replies counts the messages since.
	Prompts int       `cbor:"1,keyasint,omitempty"`
	TurnID  string    `cbor:"2,keyasint,omitempty"`
	Time    time.Time `cbor:"3,keyasint,omitzero"`
	Replies int       `cbor:"4,keyasint,omitempty"`
	// Fired names the skills that the turn has loaded.
	Fired []string     `cbor:"5,keyasint,omitempty"`
	Span  logfile.Span `cbor:"6,keyasint,omitzero"`
}

func (t *transcript) line(line string) {
	record, ok := t.Parse(line)
	if !ok {
		return
	}
	content := record.Get("message", "content")
	switch role := record.Str("role"); {
	case record.Str("type") == "turn_ended":
		t.Span.EndTurn(t.Log, outcomeOf(record.Str("status")))
	case role == "user" && content.IsText():
		if text := content.Text(); text != "" {
			t.prompt(parsePrompt(text))
		}
	case role == "assistant" && content.IsText():
		t.reply(content)
	default:
		t.Unrecognized(line)
	}
}

func outcomeOf(status string) evidence.Outcome {
	switch status {
	case "success", "completed":
		return evidence.Success
	case "error":
		return evidence.Failed
	case "aborted":
		return evidence.Aborted
	}
	return evidence.Unknown
}

// startTurn dates the turn by its prompt, or else by the file. A prompt that is sent again goes on with its turn.
func (t *transcript) startTurn(p prompt) {
	if turn := p.turnID(cmp.Or(t.thread, t.session), t.Prompts); turn != t.TurnID {
		t.Span.EndTurn(t.Log, evidence.Unknown)
		t.state = state{Prompts: t.Prompts, TurnID: turn, Time: p.time}
	}
	if t.Time.IsZero() {
		t.Time = time.Unix(0, t.Modified).UTC()
	}
	t.Log.Understood, t.Log.Started, t.Log.Turn = true, evidence.Earlier(t.Log.Started, t.Time), ""
}

func (t *transcript) prompt(p prompt) {
	t.Prompts++
	t.startTurn(p)
	t.CatchUp(t.Time)
	kind := evidence.StepPrompt
	if t.thread != "" {
		kind = evidence.StepNotice
	}
	t.visit(evidence.Step{Kind: kind, ID: t.TurnID, Private: evidence.Private{Text: strings.Clone(p.query)}})
	for _, skill := range p.attached {
		t.fire(evidence.Use{Path: t.abs(skill.path), By: evidence.ByUser, BodyTokens: skill.bodyTokens}, logfile.PromptLoader)
	}
}

func (t *transcript) reply(content jsonl.Node) {
	if t.TurnID == "" {
		t.startTurn(prompt{})
	}
	t.Replies++
	t.Reply(t.Time)
	id := fmt.Sprintf("%s/%s%d", t.TurnID, t.thread, t.Replies)
	message := logfile.MessageID(id)
	t.Span.Message(t.Log, evidence.Message{ID: message}, t.Time)
	t.visit(evidence.Step{Kind: evidence.StepMessage, ID: id})
	calls := 0
	for block := range content.Items {
		if block.Str("type") != "tool_use" {
			continue
		}
		calls++
		step := t.call(block.Keep("name"), block.Get("input"))
		step.ID = fmt.Sprintf("%s/%d", id, calls)
		t.Span.Tool(t.Log, message, step.Tool)
		t.visit(step)
		// A turn that has lost its prompt has lost its id too, and may have been counted before.
		if (t.Prompts > 0 || t.parent != "") && len(step.Reads) == 1 && isSkillFile(step.Reads[0]) {
			t.fire(evidence.Use{Path: step.Reads[0], By: evidence.ByModel}, message)
		} else {
			t.Touch(step, t.Time)
		}
	}
}

// fire records a use, unless the turn has one of that skill. A subagent's has the id that it would
// have in the turn that started the subagent, so that a skill which both load counts once.
func (t *transcript) fire(use evidence.Use, loader evidence.MessageID) {
	if use.Name = path.Base(path.Dir(use.Path)); slices.Contains(t.Fired, use.Name) {
		return
	}
	turn := t.TurnID
	if t.parent != "" {
		turn = cmp.Or(turnAt(t.parent, t.session, t.Time), turn)
	}
	use.ID, use.Kind, use.Time = fmt.Sprintf("%s/%x", turn, xxhash.Sum64String(use.Path)), evidence.Fire, t.Time
	t.Fired = append(t.Fired, use.Name)
	t.Span.Load(t.Log, use, loader)
}

func (t *transcript) visit(step evidence.Step) {
	if t.Visit != nil {
		step.Time = evidence.UnixMillisOf(t.Time)
		t.Visit(step)
	}
}
