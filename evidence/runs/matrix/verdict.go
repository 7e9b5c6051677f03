package matrix

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
)

// worstFirst orders the verdicts of rows.
func worstFirst(v evidence.Verdict) int {
	return slices.Index([]evidence.Verdict{
		evidence.VerdictError, evidence.VerdictWarning, evidence.VerdictUnverified, evidence.VerdictPass,
		evidence.VerdictCaptured, evidence.VerdictWorking, evidence.VerdictUnattributed, evidence.VerdictDiscovered,
	}, v)
}

func (j *judge) conclude() {
	run := &j.Run
	if len(j.Plan.Agents) == 0 && !j.connected && !j.declared && len(j.Reflections) == 0 && run.Mode.Instructs() {
		// An unknown command is instructed only if it starts st's server by itself.
		run.ModeAsked, run.Mode = run.Mode, evidence.ModePassive
	}
	if j.missedInstructions() {
		run.ModeAsked, run.Mode = run.Mode, evidence.ModePassive
		j.notice("The agent did not run st's hook, as happens under a policy, so the model got no instructions and the run was passive.")
	}
	worst := evidence.VerdictDiscovered
	for _, f := range j.order {
		row := j.judgeRow(f, j.observed[f])
		j.Matrix = append(j.Matrix, row)
		if worstFirst(row.Verdict) < worstFirst(worst) {
			worst = row.Verdict
		}
		if row.Fires > 0 && !slices.Contains(run.Skills, row.Skill) {
			run.Skills = append(run.Skills, row.Skill)
		}
	}
	group := func(row runs.MatrixRow) int {
		return max(worstFirst(row.Verdict), worstFirst(evidence.VerdictWorking))
	}
	slices.SortStableFunc(j.Matrix, func(a, b runs.MatrixRow) int {
		return cmp.Or(group(a)-group(b), strings.Compare(a.Skill, b.Skill), strings.Compare(string(b.Kind), string(a.Kind)), strings.Compare(a.File, b.File))
	})
	if run.Result == evidence.VerdictRunning {
		return
	}
	silent := j.noteMissingSources(worst.Judged())
	switch {
	case run.Result != "":
	case !worst.Judged() && j.logUsable:
		run.Result = evidence.VerdictNoSkill
	case !worst.Judged():
		run.Result = evidence.VerdictUnverified
	case silent && worst != evidence.VerdictError:
		run.Result = evidence.VerdictWarning
	default:
		run.Result = worst
	}
}

// missedInstructions reports whether the model worked without the instructions that only a
// hook could bring. A policy that st cannot read can switch hooks off with no message.
func (j *judge) missedInstructions() bool {
	return j.Mode.Instructs() && j.Plan.QuietServer && !j.Plan.InstructsByFile && j.Result != evidence.VerdictRunning && !j.declared && !j.hookRan() &&
		slices.ContainsFunc(j.Events, func(e runs.Event) bool { return e.Kind == runs.EventPrompt })
}

// noteMissingSources says once what each source failed to give, and reports whether the model's declarations or reflection are missing.
func (j *judge) noteMissingSources(skillUsed bool) bool {
	consequence := ", so the log column is n/a."
	if j.logUsable {
		consequence = ", so the log column shows what its hooks reported."
	}
	switch {
	case len(j.Plan.Agents) == 0:
		j.notice("st cannot read this command's log. If it launches an agent that st knows, name that with --agent.")
	case j.Log == evidence.LogAbsent:
		j.notice("The agent's log was not found" + consequence)
	case j.Log == evidence.LogNotUnderstood:
		j.notice("The agent's log was found but not understood" + consequence)
	case j.Log == evidence.LogAmbiguous:
		j.notice("Several sessions worked in this folder, and st cannot tell which was this run's" + consequence)
	}
	if j.ResumesInstructed {
		j.notice("This run resumed a session in which the model had been asked about its skills, so those instructions may still affect it.")
	}
	undeclared, unreflected := j.Mode == evidence.ModeFull && !j.declared, j.Mode.Instructs() && len(j.Reflections) == 0
	switch {
	case unreflected && !j.connected && !j.declared:
		j.notice("The agent never connected to st's MCP server, so the declared and reflected columns are n/a.")
	case !skillUsed:
	case (undeclared || unreflected) && !slices.ContainsFunc(j.order, func(f file) bool { t := j.observed[f]; return t.logged() && !j.turns.allCut(t.loggedAt) }) && len(j.turns.cut) > 0:
		j.notice("The work was interrupted before the model could give its whole account, so what is missing is n/a.")
	case undeclared && unreflected:
		j.notice("The model declared nothing and gave no reflection, so both columns are n/a." + j.reflectAdvice())
	case undeclared:
		j.notice("The model declared nothing, so that column is n/a.")
	case unreflected:
		j.notice("The run ended before any reflection, so that column is n/a." + j.reflectAdvice())
	}
	return undeclared || unreflected
}

// reflectAdvice says how to get a reflection, unless there is no way, or a notice already tells what came of trying it.
func (j *judge) reflectAdvice() string {
	if j.Plan.CannotReflect || slices.ContainsFunc(j.Notices, func(notice string) bool { return strings.HasPrefix(notice, "--reflect") }) {
		return ""
	}
	return " `st run --reflect` asks for one after exit."
}

func cellOf(able, seen, partly bool) runs.Cell {
	switch {
	case seen:
		return runs.Seen
	case partly:
		return runs.Partial
	case able:
		return runs.Missing
	}
	return runs.NotApplicable
}

func (j *judge) judgeRow(f file, t *observations) runs.MatrixRow {
	row := runs.MatrixRow{Skill: f.skill.Name, File: f.path(), Name: f.rest, Kind: runs.KindReference, Fires: t.fires, Shared: t.read && !t.sure}
	if f.main() {
		row.Kind, row.Name = runs.KindSkill, evidence.SkillFile
		if row.File != "" {
			row.Name = path.Base(row.File)
		}
	}
	claimed := len(t.starts)+t.finishes > 0 || t.reflected
	onlyProbe := !t.logged() && !t.attempted && !claimed
	row.Probe = runs.NotApplicable
	if j.Probe != evidence.NoProbe && (!f.main() || !j.OnDisk.Cached) {
		watched := !j.gaps && (!path.IsAbs(row.File) || evidence.WithinAny(row.File, j.OnDisk.Roots) && !Unwatched(f.rest))
		row.Probe = cellOf(watched, t.sure || t.swept && (onlyProbe && !t.read || t.attempted && !f.main()), t.read)
	}
	// A command that failed may yet have read the file; the probe can tell.
	row.Log = cellOf(j.logUsable, t.logged() || t.attempted && t.sure, t.attempted)
	// What only a subagent used is not expected to be declared if subagents got no instructions.
	asked := !j.Plan.MainThreadOnly || t.inMain || !t.inSubagent
	// Nor is what the user cut short.
	cut := j.turns.allCut(t.loggedAt)
	asked = asked && !cut
	declared, expected := j.turns.match(t)
	whole := len(t.starts) > 0 && t.finishes > 0 && declared >= expected
	row.Declarations, row.Declared = declared, cellOf(asked && j.Mode == evidence.ModeFull && j.declared, whole, len(t.starts)+t.finishes > 0)
	row.Reflected = cellOf(asked && len(j.Reflections) > 0, t.reflected, false)

	var faults []string
	if row.Probe != runs.Seen && row.Log != runs.Seen {
		faults = append(faults, j.unobserved(f, &row))
	}
	if j.Mode == evidence.ModeFull && row.Declared != runs.Seen && row.Declared != runs.NotApplicable && !cut {
		faults = append(faults, undeclared(t, declared))
	}
	if j.Mode.Instructs() && row.Reflected == runs.Missing {
		faults = append(faults, "The model left it out of its summary of the task; check whether it affected the work.")
	}
	switch {
	case onlyProbe && (!t.read || row.Probe == runs.NotApplicable && !j.logUsable):
		row.Verdict, row.Advice = evidence.VerdictDiscovered, "It was opened only while the agent searched for skills."
	case onlyProbe && row.Shared:
		row.Verdict, row.Advice = evidence.VerdictUnattributed, "Its file was read, but st cannot tell by which program; check what else was running."
	case onlyProbe && j.logUsable && row.Probe == runs.NotApplicable:
		row.Verdict, row.Advice = evidence.VerdictUnattributed, "Its file was read, but the agent did not load it; check whether a script, an editor or another agent read it."
	case onlyProbe && j.logUsable:
		row.Verdict, row.Advice = evidence.VerdictUnattributed, "Its file was read, but the agent's log does not show that; check whether a script, an editor or another agent read it."
	case j.turns.anyOpen(slices.Concat(t.loggedAt, t.starts)) && j.Mode.Instructs() && (len(faults) > 0 || row.Reflected != runs.Seen):
		row.Verdict, row.Advice = evidence.VerdictWorking, "The model is still using it; st judges it when the turn ends."
	case row.Probe == runs.NotApplicable && row.Log == runs.NotApplicable:
		row.Verdict, row.Advice = evidence.VerdictUnverified, "The model says that it used it, but st could not watch its file or read the agent's log; check `st doctor`."
	case j.Mode == evidence.ModePassive && len(faults) == 0:
		row.Verdict, row.Advice = evidence.VerdictCaptured, "st saw it being used; run with --mode full to compare that with what the model says."
	default:
		row.Verdict = []evidence.Verdict{evidence.VerdictPass, evidence.VerdictWarning, evidence.VerdictError}[min(len(faults), 2)]
		row.Advice = strings.Join(faults, " ")
	}
	return row
}

func (j *judge) unobserved(f file, row *runs.MatrixRow) string {
	refusal, refused := j.refused[f.skill]
	switch {
	case row.Log == runs.Partial:
		return "A command that names it failed or never ended; check whether it was read."
	case row.Shared:
		return "Its file was read, but perhaps by another program, and the log does not show it; check what else was running."
	case f.main() && j.unknown[f.skill]:
		return "The model names it, but the agent has no such skill; check the name."
	case f.main() && refused:
		return "The model says that it used it, but it did not load: " + evidence.Refusal(refusal).Reason() + "; run `st why " + wording.ShellQuote(f.skill.Name) + "`."
	case !f.main() && j.Real(row.File) == "":
		return "The model says that it used it, but there is no such file; check the path that the skill gives."
	case j.resumed:
		return "The model says that it used it, but this run never loaded it; check the session's earlier turns."
	case f.main():
		return "The model says that it used it, but it was never loaded; check whether it worked from the description alone."
	}
	return "The model says that it used it, but it was never read; check whether the answer really follows it."
}

func undeclared(t *observations, declared int) string {
	switch {
	case t.fires > 1 && len(t.starts)+t.finishes > 0:
		return fmt.Sprintf("It fired %d times, and the model declared %d of them; check the timeline for the others.", t.fires, declared)
	case len(t.starts) > 0 && t.finishes > 0:
		return "The model declared it in an earlier turn than the one in which it fired; check the timeline."
	case len(t.starts) > 0:
		return "The model declared that it started, but not that it finished; check whether it gave up."
	case t.finishes > 0:
		return "The model declared that it finished, but not that it started; check the timeline for when it began."
	case t.reflected && !t.logged() && !t.read && !t.attempted:
		return "The model named it only in its summary of the task."
	}
	return "The model did not tell st that it was using it; check the timeline for what it did next."
}

// Unwatched reports whether a path within a skill goes through a folder of dependencies
// or version control. The probe leaves those out: they can be huge, and hold no instructions.
func Unwatched(rest string) bool {
	for name := range strings.SplitSeq(rest, "/") {
		if name == ".git" || name == "node_modules" || name == "__pycache__" || name == ".venv" {
			return true
		}
	}
	return false
}
