package opencode

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// message is a prompt or one response of the model.
type message struct {
	id, role, agent, model, dir string
	// finish is why the response ended, and failure the name of its error.
	finish, failure string
	created         int64
	// completed is unset while the response is under way, and for ever after a kill. Summary is set for what a compaction wrote.
	completed, summary bool
	tokens             evidence.Tokens
	parts              []storedPart
}

// storedPart is a part as JSON.
type storedPart struct{ id, text string }

// addPart adds a part, or replaces an earlier state of it.
func (m *message) addPart(id, text string) {
	if i := slices.IndexFunc(m.parts, func(p storedPart) bool { return p.id == id }); i >= 0 {
		m.parts[i].text = text
	} else {
		m.parts = append(m.parts, storedPart{id, text})
	}
}

func (s *stores) addMessage(id, text string) {
	if record, ok := s.Parse(text); ok {
		s.add(id, record.Keep("role"), record)
	}
}

func (s *stores) add(id, role string, record jsonl.Node) *message {
	m, usage := cmp.Or(s.messages[id], &message{}), record.Get("tokens")
	count := func(keys ...string) int64 { return max(0, usage.Int(keys...)) }
	*m = message{
		id: id, role: role, agent: record.Keep("agent"), model: record.Keep("modelID"), dir: record.Keep("path", "cwd"),
		finish: record.Keep("finish"), failure: record.Keep("error", "name"), created: record.Int("time", "created"),
		completed: record.Int("time", "completed") > 0, summary: record.Bool("summary"), parts: m.parts,
		tokens: evidence.Tokens{
			Input: count("input"), Output: count("output") + count("reasoning"),
			CacheRead: count("cache", "read"), CacheWrite: count("cache", "write"), CostUSD: max(0, record.Float("cost")),
		},
	}
	s.messages[id] = m
	return m
}

// addServerMessage adds a message of a session that was made through the server's API. Such a one holds its own parts.
func (s *stores) addServerMessage(r row) {
	id, kind, text := r.id, r.kind, r.text
	record, ok := s.Parse(text)
	if !ok {
		return
	}
	switch kind {
	case "assistant":
		m := s.add(id, kind, record)
		m.model, m.failure = record.Keep("model", "id"), record.Keep("error", "type")
		for item := range record.Get("content").Items {
			m.addPart(fmt.Sprintf("%08d", len(m.parts)), item.JSON())
		}
	case "user":
		s.add(id, kind, record).addPart("", `{"type":"text","text":`+record.Get("text").JSON()+"}")
	case "compaction":
		s.add(id, "user", record).addPart("", fmt.Sprintf(`{"type":"compaction","auto":%t}`, record.Str("reason") == "auto"))
	case "agent-switched", "model-switched", "synthetic", "system", "shell":
	default:
		s.Unrecognized(text)
	}
}

// call is a tool part. Its nodes and strings last until the next parse.
type call struct {
	tool, id, status     string
	state, input, result jsonl.Node
	start, end           int64
}

// callOf reads a tool part, in the form of the part table or in that of the server's messages.
func callOf(part jsonl.Node) call {
	state := part.Get("state")
	c := call{
		tool: part.Str("tool"), id: part.Str("callID"), status: state.Str("status"), state: state,
		input: state.Get("input"), result: state.Get("metadata"), start: state.Int("time", "start"), end: state.Int("time", "end"),
	}
	if c.tool == "" {
		c.tool, c.id, c.result = part.Str("name"), part.Str("id"), state.Get("structured")
		c.start, c.end = part.Int("time", "created"), part.Int("time", "completed")
	}
	return c
}

func (c *call) output() string {
	return cmp.Or(c.state.Str("output"), c.state.Str("error"), c.state.Str("error", "message"), c.state.Get("content").Text())
}

// says reports whether the output has one of some phrases. Release 1.2 gives only an error's class.
func (c *call) says(phrases ...string) bool { return wording.ContainsAny(c.output(), phrases...) }

// key is the same in every copy of a call. A call's id alone can recur.
func (c *call) key() string { return fmt.Sprintf("%s/%d", c.id, c.start) }

func (c *call) outcome() evidence.Outcome {
	switch {
	case c.status == "completed":
		return evidence.Success
	case c.status != "error":
		return evidence.Unknown
	case c.says("The user rejected permission", "PermissionRejectedError", "PermissionCorrectedError", "Tool execution aborted"):
		return evidence.Aborted
	}
	return evidence.Failed
}
