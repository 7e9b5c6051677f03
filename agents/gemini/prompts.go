package gemini

import (
	"slices"
	"strings"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// echoGap is more than passes between the messages of a history that is written out
// again. It ends one in a copied log, which lacks the edit that otherwise does.
const echoGap = time.Second

// user reads a message on the user's side. Few of them are prompts.
func (c *chat) user(record jsonl.Node) {
	content, at := record.Get("content"), record.Time("timestamp")
	if c.echoes(at) {
		return
	}
	for part := range content.Items {
		if part.Get("functionResponse").Exists() {
			return
		}
	}
	if _, hooked, ok := strings.Cut(content.Text(), "<hook_context>"); ok {
		hooked, _, _ = strings.Cut(hooked, "</hook_context>")
		c.Hook(record.Str("id"), hooked, at)
	}
	switch text := withoutHookContext(content.Text()); {
	case isSummary(record):
		// Compression, perhaps in the middle of a turn. The messages that it keeps follow under new ids.
		c.Echo = at
		c.compressed(record)
	case strings.HasPrefix(text, "<session_context>"):
		// The first one has a fixed id. One with a UUID opens a copy of the whole history.
		if strings.Contains(record.Str("id"), "-") && c.Log.Model != "" {
			c.Echo = at
		}
	case text == "" && content.Text() != "", fromClient(text):
	default:
		c.prompt(record, text)
	}
}

const summaryEnd = "</state_snapshot>"

func isSummary(message jsonl.Node) bool {
	return message.Str("type") == "user" && strings.HasSuffix(strings.TrimSpace(message.Get("content").Text()), summaryEnd)
}

func (c *chat) compressed(summary jsonl.Node) {
	if summary.Str("id") != c.Summary {
		c.Summary, c.Log.Compactions = summary.Keep("id"), append(c.Log.Compactions, summary.Time("timestamp"))
		c.visit(summary, evidence.Step{Kind: evidence.StepCompaction})
	}
}

// echoes reports whether a message written at that time only repeats an earlier one.
func (c *chat) echoes(at time.Time) bool {
	if c.Echo.IsZero() || at.Sub(c.Echo).Abs() >= echoGap {
		c.Echo = time.Time{}
		return false
	}
	c.Echo = at
	return true
}

func withoutHookContext(text string) string {
	var kept strings.Builder
	for {
		before, rest, found := strings.Cut(text, "<hook_context>")
		if !found {
			return strings.TrimSpace(kept.String() + text)
		}
		kept.WriteString(before)
		_, text, _ = strings.Cut(rest, "</hook_context>")
	}
}

// fromClient recognises what the CLI tells the model in the user's name.
func fromClient(text string) bool {
	return text == "Please continue." || slices.ContainsFunc([]string{
		"System: ", "[System: ", "I ran the following shell command:",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
	}, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func (c *chat) prompt(record jsonl.Node, text string) {
	shown := record.Get("displayContent")
	// The versions whose prompts are plain strings had no typed skills.
	if c.MaybeModel && !shown.Exists() && record.Str("content") != "" {
		c.creditModel()
	}
	if !c.Typed {
		c.Span.EndTurn(c.Log, evidence.Success)
	}
	c.Typed, c.MaybeModel = false, false
	if c.Visit == nil {
		return
	}
	if c.Log.Thread != "" {
		c.visit(record, evidence.Step{Kind: evidence.StepNotice})
		return
	}
	if shown.Exists() {
		text = withoutHookContext(shown.Text())
	}
	text, _, _ = strings.Cut(text, "\n--- Content from referenced files ---")
	step := evidence.Step{Kind: evidence.StepPrompt, Private: evidence.Private{Text: strings.Clone(strings.TrimSpace(text))}}
	for part := range record.Get("content").Items {
		if file, ok := strings.CutPrefix(part.Str("text"), "\nContent from @"); ok {
			step.Reads = append(step.Reads, strings.Clone(shell.Abs(strings.TrimSuffix(file, ":\n"), c.dir, c.home)))
		}
	}
	c.visit(record, step)
}

func (c *chat) visit(record jsonl.Node, step evidence.Step) {
	if c.Visit != nil {
		step.ID, step.Time = record.Keep("id"), evidence.UnixMillisOf(record.Time("timestamp"))
		c.Visit(step)
	}
}
