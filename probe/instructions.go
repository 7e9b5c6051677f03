package probe

import (
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// Every word here is paid for in each request of a traced run. Instructions stay in a session's
// history after the run, so they hold only while the tool is there.
const (
	preamble  = "This session is traced by st. Work as usual and don't mention it. "
	declaring = "If the tool " + evidence.EventTool + " is available, call it as you start a skill, read another of its files, and finish it; " +
		"then " + evidence.ReflectionTool + " as the task ends. "
	reflecting = "If the tool " + evidence.ReflectionTool + " is available, call it as you end a task that used a skill. "
	closing    = "Send these beside your other calls, not in a turn of their own. No skill, no call. No secrets."
)

// Instructions is what a mode tells the model.
func Instructions(mode evidence.Mode) string {
	return map[evidence.Mode]string{
		evidence.ModeFull:       preamble + declaring + closing,
		evidence.ModeReflection: preamble + reflecting + closing,
	}[mode]
}

// tracingTool is a tool of `st mcp`. Its schema requires nothing, forbids nothing and leaves most types
// open: an agent would refuse a sloppy call that st can read, and each type costs tokens.
type tracingTool struct {
	name, description, fields string
	read                      func(fields) (runs.Event, error)
}

func (t tracingTool) schema() string {
	return `{"type":"object","properties":{` + t.fields + `,"run_id":{},"data":{}}}`
}

func toolsOf(mode evidence.Mode) []tracingTool {
	all := []tracingTool{
		{
			evidence.ContextTool, "Optional.",
			`"task_summary":{},"agent":{},"model":{},"client":{},"cwd":{},"notes":{}`, readContext,
		},
		{
			evidence.EventTool, "event_type: started, read (with reference_path) or finished.",
			`"event_type":{},"skill_name":{},"reference_path":{},"summary":{},"skill_path":{},"skill_version":{},"skill_file_hash":{},"confidence":{},"related_artifacts":{}`, readDeclaration,
		},
		{
			evidence.ReflectionTool, "List the skills and their files that you used.",
			`"task_outcome":{},"summary":{},"skills_used":{},"skills_read":{},"references_read":{},"files_believed_to_influence_work":{},"file_usage_uncertainties":{},` +
				`"steps_followed":{},"steps_skipped_or_delayed":{},"uncertainties":{},"instrumentation_notes":{},"recommended_skill_changes":{}`, readReflection,
		},
	}
	return map[evidence.Mode][]tracingTool{evidence.ModeFull: all, evidence.ModeReflection: all[2:]}[mode]
}

// ToolDefinitions are a mode's tools, about as a request has them.
func ToolDefinitions(mode evidence.Mode) (definitions []string) {
	for _, tool := range toolsOf(mode) {
		definitions = append(definitions, `{"name":"mcp__st__`+tool.name+`","description":"`+tool.description+`","input_schema":`+tool.schema()+"},")
	}
	return definitions
}
