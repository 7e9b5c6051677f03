package claude

import (
	"slices"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
)

func (t *transcript) assistant(r *record) {
	if failed := r.Bool("isApiErrorMessage"); failed || r.model == "<synthetic>" {
		// The client wrote this one, not the model.
		if failed {
			t.setOutcome(evidence.Failed)
			t.apiError(r)
		}
		return
	}
	if r.hasKnownContent() {
		t.Reply(r.at)
	} else {
		t.Unrecognized(r.text)
	}
	if t.Log.SilentSinceCompaction() {
		t.Log.Resumed = r.at
	}
	if t.Log.Model == "" {
		t.Log.Model, t.Log.Fork = strings.Clone(r.model), r.Get("forkedFrom").Exists() || r.Get("requestSessionId").Exists()
	}
	message := evidence.Message{ID: logfile.MessageID(r.id()), Tokens: r.tokens()}
	under := t.skillsOf(r, message.ID)
	t.Span.Counter.Message(t.Log, under, message, r.at)
	if t.Visit != nil {
		t.visit(r, evidence.Step{Kind: evidence.StepMessage, ID: strings.Clone(r.messageID), Tokens: message.Tokens, Private: evidence.Private{Model: strings.Clone(r.model)}})
	}
	calls := r.blocks("tool_use", func(block jsonl.Node) {
		tool := block.Keep("name")
		t.Span.Counter.Call(t.Log, under, message.ID, tool)
		if tool == skillTool || tool == commandTool {
			t.skillCall(r, block, message.ID)
		} else if tool == "" || block.Str("input", "skill") != "" && !strings.HasPrefix(tool, "mcp__") {
			t.MissCall()
		}
		t.startCall(r, tool, block)
	})
	if !calls && callNeedle.In(r.text) {
		t.MissCall() // it lies outside the content
	}
	if message.ID != t.Span.Loader {
		t.AwaitsBody = 0
		if r.message.Str("stop_reason") == "end_turn" && !calls {
			t.setOutcome(evidence.Success)
		} else {
			t.setOutcome("")
		}
	}
}

// skillsOf returns the uses that a message counts for: its attributionSkill, and in a
// subagent or where the client writes no attribution, the skills last loaded.
func (t *transcript) skillsOf(r *record, message evidence.MessageID) []int {
	loaded, attribution := t.Span.Under(message), r.Str("attributionSkill")
	if attribution == "" {
		if t.Attributed && t.thread == "" && message != t.Span.Loader {
			t.endTurn(evidence.Success) // something other than a prompt began a new turn
			return nil
		}
		return loaded
	}
	t.Attributed = true
	for _, i := range slices.Backward(loaded) {
		if !t.attributedTo(i, attribution) {
			continue
		}
		if t.thread != "" {
			return loaded
		}
		t.Continued.EndTurn(t.Log, evidence.Success)
		return []int{i}
	}
	if !t.Continued.Active() || !t.attributedTo(t.Continued.Open[0], attribution) {
		t.continueWork(r, strings.Clone(attribution), r.id())
	}
	if t.thread == "" {
		return t.Continued.Open
	}
	return slices.Concat(loaded, t.Continued.Open)
}

func (t *transcript) continueWork(r *record, name, id string) {
	t.Continued.Load(t.Log, evidence.Use{ID: strings.Clone(id), Kind: evidence.ContinuedWork, Name: name, Time: r.at}, 0)
}

// attributedTo reports whether attribution names the use. A call may have used an alias
// or left out the plugin, and the use then takes the attribution's canonical name.
func (t *transcript) attributedTo(i int, attribution string) bool {
	use := &t.Log.Uses[i]
	switch {
	case use.Name == attribution, strings.HasSuffix(use.Name, ":"+attribution):
		return true
	case strings.HasSuffix(attribution, ":"+use.Name), strings.HasSuffix(use.Path, "/"+evidence.BareName(attribution)+"/"+evidence.SkillFile):
		use.Name = strings.Clone(attribution)
		return true
	}
	return false
}

func (t *transcript) user(r *record) {
	if !r.hasKnownContent() {
		t.Unrecognized(r.text)
		if len(t.Calls) > 0 {
			t.MissCall()
		}
	}
	if r.blocks("tool_result", func(block jsonl.Node) {
		t.skillResult(r, block)
		t.finishCall(r, block)
	}) {
		return
	}
	text := r.content.Text()
	command := strings.HasPrefix(text, commandMessage)
	switch {
	case r.Bool("isCompactSummary"):
	case r.Bool("isMeta") && command:
		t.preload(r, text)
	case r.Bool("isMeta"):
		t.body(r, text)
	case command && !strings.Contains(text, mcpPrompt):
		t.typed(r, text)
	case strings.HasPrefix(text, "[Request interrupted"):
		t.setOutcome(evidence.Aborted)
		t.endTurn(evidence.Aborted)
		t.visit(r, evidence.Step{Kind: evidence.StepInterrupt})
	default:
		if strings.HasPrefix(text, "<local-command-stderr>") {
			t.typedFailure(r, text)
		}
		if t.Echoed = ""; strings.HasPrefix(text, "<command-name>/") {
			t.Echoed = strings.Clone(strings.TrimPrefix(logfile.Tagged(text, "command-name"), "/"))
		}
		t.endTurn(evidence.Success)
		t.visitPrompt(r, text)
	}
}
