package view

import (
	"fmt"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/tui/style"
)

// RunResult is a run in brief: the answer, and a line on the rest.
func RunResult(p *style.Page, recording *runs.Recording) {
	Answer(p, recording)
	p.Raw(style.Verdict(recording.Result).String() + style.Dim(" · "+joinKnown(runLine(&recording.Run), recording.Note)).String())
}

// RunContext draws the circumstances of a run.
func RunContext(p *style.Page, recording *runs.Recording) {
	run, t := &recording.Run, recording.Tokens
	tokens := onlyIf(t.Total() > 0, fmt.Sprintf("%s in, %s out, %s read from the cache, %s written to it",
		style.Number(t.Input), style.Number(t.Output), style.Number(t.CacheRead), style.Number(t.CacheWrite)))
	Facts(p, [][2]string{
		{"run", run.ID}, {"note", run.Note}, {"agent", run.Agent + " " + run.Version}, {"model", run.Model}, {"mode", string(run.Mode)}, {"asked for", string(run.ModeAsked)},
		{"started", style.Stamp(run.Started)}, {"took", Took(run)}, {"exit status", exitCell(run.ExitCode).Text}, {"tokens", tokens},
		{"tracing", tracingLine(run)},
		{"folder", p.Path(run.Dir)}, {"sessions", strings.Join(run.Sessions, ", ")}, {"checks", checksLine(recording.Timeline)},
		{"observers", observersLine(run)},
	})
	p.Gap()
	RunNotices(p, recording)
}

// Announcement says, as a run starts, what is traced and what the model is asked.
func Announcement(plan *runs.Plan) string {
	run := &plan.Run
	asked := "the model is told nothing"
	switch {
	case len(plan.Agents) == 0 && run.Mode.Instructs():
		asked = "if it starts `st mcp`, and otherwise passively"
	case run.Mode == evidence.ModeFull:
		asked = "the model is asked to declare its skills and to reflect"
	case run.Mode == evidence.ModeReflection:
		asked = "the model is asked only to reflect"
	}
	return fmt.Sprintf("tracing %s in mode %s (%s)", run.Agent, run.Mode, asked)
}
