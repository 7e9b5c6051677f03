package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// fromObstacle words what an agent's loader or settings hold against a skill.
func fromObstacle(o evidence.Obstacle) Finding {
	f := Finding{
		Cause: o.Cause, Certain: !o.Predicted, Breaks: o.Effect != evidence.Degraded, Severity: Warning,
		Evidence: o.Evidence, Fix: o.Fix, Command: o.Command, File: o.File, Line: o.Line, Column: o.Column,
	}
	switch {
	case o.Effect == evidence.Rejected:
		f.Severity = Error
	case stageOf(o.Cause) == Parsed && (f.Breaks || o.Cause != evidence.BadDescription):
		f.Severity, f.Breaks = Error, true
	case o.Effect == evidence.Refused:
		f.Stage = Loaded
	case o.Universal, o.Effect == evidence.Conditional, o.Cause == evidence.ManualOnly, o.Cause == evidence.TurnedOff:
		f.Severity = Info // someone's choice
	case o.Cause == evidence.CutShort && f.Breaks:
		f.Stage = Listed
	}
	return f
}

// isForecast reports whether an obstacle says what the listing will be, which the rule for listings weighs.
func isForecast(o evidence.Obstacle) bool { return o.Predicted && stageOf(o.Cause) == Described }

// place reports where the skill lies and what the settings say.
func (e *skillCheck) place() {
	if e.Status == health.StatusOrphan {
		severity := Info
		if e.Survey.Window.Contains(e.LastSeen) {
			severity = Warning
		}
		e.add(Finding{
			Cause: Orphan, Severity: severity, Certain: true, Breaks: true,
			Evidence: fmt.Sprintf("It was last used on %s, and its file is gone%s.", day(e.LastSeen), prefixed(" from ", e.Path)),
			Fix:      "Install it again if you still want it, and otherwise remove what still names it.",
		})
		return
	}
	for _, o := range e.Obstacles {
		if isForecast(o) || stageOf(o.Cause) == Parsed {
			continue
		}
		f := fromObstacle(o)
		switch {
		case o.Project != "" && o.Project != e.Survey.Project:
			f.Severity, f.Breaks, f.Evidence = Info, false, fmt.Sprintf("In %s only: %s", o.Project, o.Evidence)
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
		e.add(Finding{
			Cause: evidence.OtherProject, Severity: Info, Certain: true, Breaks: true, File: e.Path,
			Evidence: fmt.Sprintf("It belongs to %s, so a session started in %s does not get it.", dir, e.Survey.Dir),
			Fix:      fmt.Sprintf("Start %s there, or move the skill to %s to have it everywhere.", e.data.Title, e.root(evidence.SourceUser, "")),
		})
	}
	if bare := evidence.BareName(e.Name); bare != e.Name && e.Loads() && slices.Contains(e.Aliases, bare) {
		for _, owner := range e.byName[bare] {
			if owner.Origin != nil && owner.Loads() && owner.InScopeOf(e.here) {
				e.add(Finding{
					Cause: evidence.ShadowedBy, Rule: "alias-taken", Severity: Info, Certain: true, File: owner.Path,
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
	var faults []Finding
	// A command is a plain Markdown file, which the specification does not cover.
	if e.document != nil && e.Folder() != "" {
		faults = checkSpec(e.document, e.keys)
	}
	for _, o := range e.Obstacles {
		if stageOf(o.Cause) != Parsed {
			continue
		}
		f := fromObstacle(o)
		if i := explains(faults, f); i >= 0 {
			f = f.located(faults[i])
			faults = slices.Delete(faults, i, i+1)
		}
		e.add(f)
	}
	for _, f := range faults {
		if f.Rule == extraKey || f.Rule == "name-mismatch" {
			continue // matters to an author, and to no agent
		}
		harms := f.Rule == misspeltKey || f.Rule == triggerKey || f.Rule == commentInDescription || f.Rule == longDescription
		f.Severity, f.tolerated = Warning, !harms
		if f.tolerated {
			f.Severity = Info
		}
		e.add(f)
	}
}

// explains returns the index of the fault that an agent's objection is about, or -1.
func explains(faults []Finding, objection Finding) int {
	aboutBOM := strings.Contains(objection.Evidence, "BOM") || strings.Contains(objection.Evidence, "byte order mark")
	return slices.IndexFunc(faults, func(f Finding) bool {
		switch f.Rule {
		case "bom":
			return aboutBOM
		case "no-frontmatter", "text-before-frontmatter", "unclosed-frontmatter", "utf-16":
			return true
		case longDescription:
			return objection.Cause == evidence.CutShort
		case "long-name":
			return objection.Line == f.Line
		}
		return f.Cause == objection.Cause && f.Rule != "bad-field"
	})
}

// located gives an agent's objection the place, rule and mechanical fix of the fault behind it.
func (f Finding) located(fault Finding) Finding {
	f.Rule, f.Line, f.Column, f.edits, f.document = fault.Rule, fault.Line, fault.Column, fault.edits, fault.document
	if fault.edits != nil {
		f.Fix = fault.Fix
	}
	// A loader that finds no frontmatter may notice only that there is no description.
	if f.Cause == evidence.BadDescription && fault.Cause == evidence.BadFrontmatter {
		f.Cause, f.Fix = fault.Cause, fault.Fix
		if !f.repeats {
			f.Evidence = fault.Evidence + " " + f.Evidence
		}
	}
	return f
}

// misplaced explains why an agent with no row for a skill does not see it.
func (w *agentCase) misplaced(skill *evidence.Skill, seenByOthers bool) Finding {
	root := w.root(evidence.SourceUser, "")
	if evidence.Within(skill.Path, w.Survey.Project) && !evidence.Within(w.data.Home, w.Survey.Project) {
		root = w.root(evidence.SourceProject, w.Survey.Project)
	}
	folder := cmp.Or(skill.Folder(), skill.Path)
	f := Finding{
		Cause: evidence.WrongFolder, Severity: Error, Certain: true, Breaks: true, File: skill.Path,
		Evidence: fmt.Sprintf("It lies in %s, which %s does not read.", filepath.Dir(folder), w.data.Title),
		Fix:      fmt.Sprintf("Link or move its folder into %s.", root),
		Command:  wording.ShellCommand("mkdir", "-p", root) + " && " + wording.ShellCommand("ln", "-s", folder, root+"/"),
	}
	if seenByOthers {
		f.Severity = Info
	}
	// The folder is of the right kind, and of a place where this session does not start.
	for _, kind := range w.data.Traits.Folders {
		if dir, _, ok := strings.Cut(skill.Path, "/"+kind+"/"); ok && !evidence.Within(w.data.Home, dir) && !w.reads(dir+"/"+kind) {
			f.Cause, f.Severity = evidence.OtherProject, Info
			f.Evidence = fmt.Sprintf("It belongs to %s, and a session of %s started in %s does not look there.", dir, w.data.Title, w.Survey.Dir)
			f.Fix = fmt.Sprintf("Start %s there, or link the skill's folder into %s.", w.data.Title, root)
		}
	}
	f = f.of(skill)
	f.Agent = w.data.Agent
	return f
}

func (w *agentCase) reads(dir string) bool {
	return slices.ContainsFunc(w.data.Roots, func(r evidence.Root) bool { return r.Path == dir })
}
