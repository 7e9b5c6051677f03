package claude

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/secret"
)

const (
	skillTool   = "Skill"
	commandTool = "SlashCommand"
	// A typed skill starts with this tag. A built-in command has it too, but not first.
	commandMessage = "<command-message>"
	// An MCP server's prompt is typed and logged like a skill, and is none.
	mcpPrompt = "<command-name>/mcp__"
)

// call is a Skill call whose result has not come.
type call struct {
	ID      string             `cbor:"1,keyasint"`
	Name    string             `cbor:"2,keyasint"`
	Message evidence.MessageID `cbor:"3,keyasint"`
	Time    time.Time          `cbor:"4,keyasint"`
	// Relays is set when the call only carries out a typed command that loaded nothing itself.
	Relays bool `cbor:"5,keyasint,omitempty"`
}

// maxCalls bounds the calls kept waiting; one whose session was killed never gets a result.
const maxCalls = 64

func (t *transcript) skillCall(r *record, block jsonl.Node, message evidence.MessageID) {
	input := block.Get("input")
	command, _, _ := strings.Cut(input.Str("command"), " ")
	name := strings.TrimPrefix(strings.TrimSpace(cmp.Or(input.Str("skill"), command)), "/")
	if !input.Exists() || block.Str("id") == "" {
		t.MissCall()
	}
	c := call{ID: block.Keep("id"), Name: strings.Clone(chars.Cut(secret.Mask(name), 200, "…")), Message: message, Time: r.at}
	if t.Span.Active() {
		last := &t.Log.Uses[t.Span.Open[len(t.Span.Open)-1]]
		c.Relays = last.By == evidence.ByUser && last.Name == name && last.BodyTokens == 0 && len(last.Messages) == 1
	}
	if !slices.ContainsFunc(t.Calls, func(other call) bool { return other.ID == c.ID }) {
		t.Calls = append(t.Calls[max(0, len(t.Calls)-maxCalls):], c)
	}
}

func (t *transcript) skillResult(r *record, block jsonl.Node) {
	id := block.Str("tool_use_id")
	i := slices.IndexFunc(t.Calls, func(c call) bool { return c.ID == id })
	if id == "" && len(t.Calls) > 0 {
		t.MissCall()
	}
	if i < 0 {
		return
	}
	c := t.Calls[i]
	t.Calls = slices.Delete(t.Calls, i, i+1)
	use := evidence.Use{ID: c.ID, Kind: evidence.Fire, Name: c.Name, By: evidence.ByModel, Time: c.Time}
	if use.Time.IsZero() {
		use.Time = r.at
	}
	reply := block.Get("content").Text()
	firstLine, _, _ := strings.Cut(reply, "\n")
	switch {
	case block.Bool("is_error"):
		use.Kind, use.Refusal = evidence.FailedCall, refusal(r.Str("toolDenialKind"), reply)
		if word, _, more := strings.Cut(use.Name, " "); more && use.Refusal == evidence.RefusedUnknown {
			use.Name = word + " …" // what names no skill may be any text
		}
		t.Log.Uses = append(t.Log.Uses, use)
	case c.Name == "":
		t.MissCall() // it succeeded, so its input has the name under another key
	case c.Relays && t.Span.Active():
		t.AwaitsBody = t.Span.Open[len(t.Span.Open)-1] + 1
	case r.Str("toolUseResult", "status") == "forked" || strings.Contains(firstLine, "(forked execution"):
		use.Child, use.End = r.Keep("toolUseResult", "agentId"), r.at
		t.Log.Uses = append(t.Log.Uses, use)
	default:
		t.load(use, c.Message)
	}
}

func (t *transcript) load(use evidence.Use, by evidence.MessageID) {
	t.Span.Load(t.Log, use, by)
	t.AwaitsBody = len(t.Log.Uses)
}

// typed handles `/name args`, which makes no Skill call.
func (t *transcript) typed(r *record, text string) {
	name, slash := strings.CutPrefix(logfile.Tagged(text, "command-name"), "/")
	// Before 2.1 the same tags echoed a call that the model had just made.
	if !slash || t.AwaitsBody > 0 && t.Log.Uses[t.AwaitsBody-1].By == evidence.ByModel && t.Log.Uses[t.AwaitsBody-1].Name == name {
		return
	}
	// The skills of `/a /b` come one after another, with no message between them.
	if t.Span.Loader != logfile.PromptLoader || len(t.Log.Uses[t.Span.Open[0]].Messages) > 0 || t.Attributed {
		t.endTurn(evidence.Success)
	}
	t.load(evidence.Use{ID: t.idOf(r, name), Kind: evidence.Fire, Name: strings.Clone(name), By: evidence.ByUser, Time: r.at}, logfile.PromptLoader)
	t.visitPrompt(r, strings.TrimSpace("/"+name+" "+logfile.Tagged(text, "command-args")))
}

// idOf names a use that no call stands for.
func (t *transcript) idOf(r *record, name string) string {
	if r.Str("uuid") == "" {
		return r.Str("timestamp") + "/" + name
	}
	return r.Keep("uuid")
}

// preload handles a skill that a subagent's definition puts in its context.
func (t *transcript) preload(r *record, text string) {
	name := logfile.Tagged(text, "command-name")
	_, body, marked := strings.Cut(text, "</skill-format>")
	if name == "" || !marked {
		return
	}
	t.load(evidence.Use{ID: t.idOf(r, name), Kind: evidence.Preload, Name: strings.Clone(name), Time: r.at}, logfile.PromptLoader)
	t.body(r, strings.TrimSpace(body))
}

// body handles the text that a load puts before the model, which says which file it came from.
func (t *transcript) body(r *record, text string) {
	if text == "" || strings.HasPrefix(text, "<local-command-") || strings.HasPrefix(text, "<system-reminder>") {
		return
	}
	file := ""
	if _, rest, ok := strings.Cut(jsonl.Head(text, 5000), baseLine); ok {
		// A bundled skill with files of its own unpacks them to a temporary folder.
		if dir, _, _ := strings.Cut(rest, "\n"); !strings.Contains(dir, "bundled-skills") {
			file = slashed(strings.TrimSpace(dir)) + "/" + evidence.SkillFile
		}
	}
	i := t.AwaitsBody - 1
	if j := slices.IndexFunc(t.Span.Open, func(j int) bool { return t.Log.Uses[j].ID == r.Str("sourceToolUseID") }); j >= 0 {
		i = t.Span.Open[j]
	} else if t.thread != "" && len(t.Log.Uses) == 0 && t.Log.Model == "" && file != "" {
		// A forked skill's body is the first line of its subagent's file.
		t.continueWork(r, path.Base(path.Dir(file)), t.idOf(r, ""))
		i = 0
	}
	if i < 0 {
		return
	}
	t.AwaitsBody = 0
	use := &t.Log.Uses[i]
	use.Path = cmp.Or(use.Path, file)
	if file != "" || !strings.Contains(jsonl.Head(text, 300), "is already loaded") {
		use.BodyTokens += tokens(text)
		use.BodyChars += chars.Count(text)
	}
}

// forkLaunch handles a forked skill typed in an interactive session.
func (t *transcript) forkLaunch(r *record) {
	launch := gjson.GetMany(logfile.Tagged(r.content.Str(), "forked-skill-launch"), "agentId", "skillName")
	if thread, name := jsonl.Keep(launch[0]), jsonl.Keep(launch[1]); thread != "" && name != "" {
		t.Log.Uses = append(t.Log.Uses, evidence.Use{ID: forkID(thread), Kind: evidence.Fire, Name: name, By: evidence.ByUser, Time: r.at, Child: thread})
	}
}
