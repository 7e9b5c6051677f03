package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
)

// isForecast reports whether an obstacle says what the listing will be, which the rule for listings weighs.
func isForecast(o evidence.Obstacle) bool {
	return o.Predicted && finding.StageOf(o.Cause) == finding.Described
}

// place reports where the skill lies and what the settings say.
func (e *skillCheck) place() {
	if e.Status == health.StatusOrphan {
		severity := finding.Info
		if e.Survey.Window.Contains(e.LastSeen) {
			severity = finding.Warning
		}
		e.add(finding.Finding{
			Cause: evidence.Orphan, Severity: severity, Certain: true, Breaks: true,
			Evidence: fmt.Sprintf("It was last used on %s, and its file is gone%s.", day(e.LastSeen), prefixed(" from ", e.Path)),
			Fix:      "Install it again if you still want it, and otherwise remove what still names it.",
		})
		return
	}
	for _, o := range e.Obstacles {
		if isForecast(o) || finding.StageOf(o.Cause) == finding.Parsed {
			continue
		}
		f := finding.FromObstacle(o)
		switch {
		case o.Project != "" && o.Project != e.Survey.Project:
			f.Severity, f.Breaks, f.Evidence = finding.Info, false, fmt.Sprintf("In %s only: %s", o.Project, o.Evidence)
		case o.Effect == evidence.Conditional && e.picked() && (e.Project == "" || e.Project == e.Survey.Project) && o.Project == "":
			f.Breaks = false // sessions do meet the condition
		case o.Cause == evidence.TurnedOff && o.Effect == evidence.Disabled && f.Command == "":
			f.Command = st("on", e.Name)
		case o.Effect == evidence.Refused:
			f.Saves = e.AlwaysTokens
		}
		e.add(f)
	}
	if e.Project != "" && !e.InScopeOf(e.here) && !hasCause(e.findings, evidence.OtherProject) {
		dir := cmp.Or(e.Dir, e.Project)
		e.add(finding.Finding{
			Cause: evidence.OtherProject, Severity: finding.Info, Certain: true, Breaks: true, File: e.Path,
			Evidence: fmt.Sprintf("It belongs to %s, so a session started in %s does not get it.", dir, e.Survey.Dir),
			Fix:      fmt.Sprintf("Start %s there, or move the skill to %s to have it everywhere.", e.data.Title, e.root(evidence.SourceUser, "")),
		})
	}
	if bare := evidence.BareName(e.Name); bare != e.Name && e.Loads() && slices.Contains(e.Aliases, bare) {
		for _, owner := range e.byName[bare] {
			if owner.Origin != nil && owner.Loads() && owner.InScopeOf(e.here) {
				e.add(finding.Finding{
					Cause: evidence.ShadowedBy, Rule: "alias-taken", Severity: finding.Info, Certain: true, File: owner.Path,
					Evidence: fmt.Sprintf("The bare name %s calls the %s skill at %s. This one answers only to %s.", bare, owner.Source, owner.Path, e.Name),
					Fix:      "Call it by its full name, or rename the other skill.",
				})
				break
			}
		}
	}
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// root returns the agent's strongest folder for skills of a source and project, or else its user's folder.
func (w *agentCase) root(source evidence.Source, project string) string {
	for _, root := range w.data.Roots {
		if root.Source == source && root.Project == project {
			return root.Path
		}
	}
	if source != evidence.SourceUser {
		return w.root(evidence.SourceUser, "")
	}
	return filepath.Join(w.data.Home, "skills")
}

// file joins what the specification says of the file with what this agent's loader does.
func (e *skillCheck) file() {
	var faults []finding.Finding
	// A command is a plain Markdown file, which the specification does not cover.
	if e.document != nil && e.Folder() != "" {
		faults = lint.CheckSpec(e.document, e.keys)
	}
	for _, o := range e.Obstacles {
		if finding.StageOf(o.Cause) != finding.Parsed {
			continue
		}
		f := finding.FromObstacle(o)
		if i := lint.FaultBehind(faults, f); i >= 0 {
			f = lint.Locate(f, faults[i])
			faults = slices.Delete(faults, i, i+1)
		}
		e.add(f)
	}
	for _, f := range faults {
		if f.Rule == lint.ExtraKey || f.Rule == "name-mismatch" {
			continue // matters to an author, and to no agent
		}
		harms := f.Rule == lint.MisspeltKey || f.Rule == lint.TriggerKey || f.Rule == lint.CommentInDescription || f.Rule == lint.LongDescription
		f.Severity, f.Tolerated = finding.Warning, !harms
		if f.Tolerated {
			f.Severity = finding.Info
		}
		e.add(f)
	}
}

// misplaced explains why an agent with no row for a skill does not see it.
func (w *agentCase) misplaced(skill *evidence.Skill, seenByOthers bool) finding.Finding {
	root := w.root(evidence.SourceUser, "")
	if evidence.Within(skill.Path, w.Survey.Project) && !evidence.Within(w.data.Home, w.Survey.Project) {
		root = w.root(evidence.SourceProject, w.Survey.Project)
	}
	folder := cmp.Or(skill.Folder(), skill.Path)
	f := finding.Finding{
		Cause: evidence.WrongFolder, Severity: finding.Error, Certain: true, Breaks: true, File: skill.Path,
		Evidence: fmt.Sprintf("It lies in %s, which %s does not read.", filepath.Dir(folder), w.data.Title),
		Fix:      fmt.Sprintf("Link or move its folder into %s.", root),
		Command:  wording.ShellCommand("mkdir", "-p", root) + " && " + wording.ShellCommand("ln", "-s", folder, root+"/"),
	}
	if seenByOthers {
		f.Severity = finding.Info
	}
	// The folder is of the right kind, and of a place where this session does not start.
	for _, kind := range w.data.Traits.Folders {
		if dir, _, ok := strings.Cut(skill.Path, "/"+kind+"/"); ok && !evidence.Within(w.data.Home, dir) && !w.reads(dir+"/"+kind) {
			f.Cause, f.Severity = evidence.OtherProject, finding.Info
			f.Evidence = fmt.Sprintf("It belongs to %s, and a session of %s started in %s does not look there.", dir, w.data.Title, w.Survey.Dir)
			f.Fix = fmt.Sprintf("Start %s there, or link the skill's folder into %s.", w.data.Title, root)
		}
	}
	f = f.Of(skill)
	f.Agent = w.data.Agent
	return f
}

func (w *agentCase) reads(dir string) bool {
	return slices.ContainsFunc(w.data.Roots, func(r evidence.Root) bool { return r.Path == dir })
}
