package probe

import "example.com/st/evidence"

// The tools of `st mcp`.
const (
	contextTool    = "skill_trace_context"
	eventTool      = "skill_log_event"
	reflectionTool = "skill_trace_reflection"
)

// Instructions stay in a session's history after the run, so each holds only while its tool is there.
const (
	preamble = "This session is traced by st, which records the skills that you use. Work as you otherwise would: " +
		"do not use a skill because of this, and do not mention the tracing.\n"
	declaring = "If the tool " + contextTool + " of the MCP server st is available, call it once, as you begin.\n" +
		"If the tool " + eventTool + " is available, call it with the event_type skill_use_started when you start to use a skill, " +
		"skill_reference_read for each other file of a skill that you read or run, and skill_use_finished when you are done with the skill.\n"
	reflecting = "If the tool " + reflectionTool + " of the MCP server st is available, call it as you finish each task, before your final answer, " +
		"also if you used no skill.\n"
	closing = "Report only what happened, with no secrets and no private reasoning. If a tool is missing or fails, carry on without it."
)

// Instructions is what a mode tells the model.
func Instructions(mode evidence.Mode) string {
	return map[evidence.Mode]string{
		evidence.ModeFull:       preamble + declaring + reflecting + closing,
		evidence.ModeReflection: preamble + reflecting + closing,
	}[mode]
}

// The schemas name the fields and forbid no others: models add their own.
const (
	contextSchema = `{"type":"object","properties":{
"task_summary":{"type":"string"},"agent":{"type":"string"},"model":{"type":"string"},"client":{"type":"string"},
"cwd":{"type":"string"},"notes":{"type":"string"},"run_id":{"type":"string"},"data":{"type":"object"}}}`

	eventSchema = `{"type":"object","required":["event_type"],"properties":{
"event_type":{"type":"string","description":"skill_use_started, skill_reference_read or skill_use_finished"},
"skill_name":{"type":"string"},"skill_path":{"type":"string"},"skill_version":{"type":"string"},"skill_file_hash":{"type":"string"},
"summary":{"type":"string"},"confidence":{"type":"string"},"related_artifacts":` + stringList + `,"run_id":{"type":"string"},
"data":{"type":"object","description":"Started: why_applicable, expected_steps. Reference: reference_path, reference_role. Finished: steps_applied, references_used, uncertainties."}}}`

	reflectionSchema = `{"type":"object","properties":{
"task_outcome":{"type":"string"},"summary":{"type":"string"},
"skills_used":{"type":"array","items":{"type":"string"},"description":"Names of the skills that you followed"},
"skills_read":{"type":"array","items":{"type":"string"},"description":"Names or paths of the skills that you loaded"},
"references_read":{"type":"array","items":{"type":"string"},"description":"Paths of the other files of skills that you read or ran"},
"files_believed_to_influence_work":` + stringList + `,"file_usage_uncertainties":` + stringList + `,"steps_followed":` + stringList + `,
"steps_skipped_or_delayed":{"type":"array","items":{"type":"object","properties":{"step":{"type":"string"},"reason":{"type":"string"}}}},
"uncertainties":` + stringList + `,"instrumentation_notes":` + stringList + `,"recommended_skill_changes":` + stringList + `,
"run_id":{"type":"string"},"data":{"type":"object"}}}`

	stringList = `{"type":"array","items":{"type":"string"}}`
)
