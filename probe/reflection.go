package probe

import (
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

const (
	aboutTheSession = "about your work in this session: which skills and which of their files you used. "
	onlyFacts       = "Report only what happened, with no secrets, and do nothing else."
)

// Question asks for a reflection after the agent has exited. A session that had no tool of
// st's is asked to answer in words, since a new tool would cost it its prompt cache.
func Question(mode evidence.Mode) string {
	if mode.Instructs() {
		return "Call the tool " + evidence.ReflectionTool + " of the MCP server st once, " + aboutTheSession + onlyFacts
	}
	return "Call no tool, and reply with one JSON object " + aboutTheSession + "Its keys are task_outcome and summary (text), " +
		"skills_used (names of the skills that you followed), skills_read (names of those that you loaded) and " +
		"references_read (paths of the other files of skills that you read or ran). " + onlyFacts
}

// ReflectionIn finds the reply to Question: among the arguments of the model's calls to st's
// tools, which are given by the tool's name, or else in its answer.
func ReflectionIn(calls map[string]string, answer string) (runs.Event, bool) {
	object, called := calls[evidence.ReflectionTool]
	if !called {
		first, last := strings.Index(answer, "{"), strings.LastIndex(answer, "}")
		if first < 0 || last < first {
			return runs.Event{}, false
		}
		// An object that names no skills is some other text, and must not read as "none was used".
		if object = answer[first : last+1]; !gjson.Valid(object) || !gjson.Get(object, "skills_used").Exists() {
			return runs.Event{}, false
		}
	}
	event, err := readReflection(readFields(object))
	return event, err == nil
}
