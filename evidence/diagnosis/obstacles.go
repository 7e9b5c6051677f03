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

// isForecast reports whether an obstacle says what the listing will be, and so is left to the rule for listings.
func isForecast(o evidence.Obstacle) bool {
	return o.Predicted && finding.StageOf(o.Cause) == finding.Described
}

// place reports where the skill lies and what the settings say.
func (sc *skillCheck) place() {
	if sc.Status == health.StatusOrphan {
		severity := finding.Info
		if sc.Survey.Window.Contains(sc.LastSeen) {
			severity = finding.Warning
		}
		sc.add(finding.Finding{
			Cause: evidence.Orphan, Severity: severity, Certain: true, Breaks: true,
			Evidence: fmt.Sprintf("It was last used on %s, and its file is gone%s.", day(sc.LastSeen), prefixed(" from ", sc.Path)),
			Fix:      "Install it again if you still want it, and otherwise remove what still names it.",
		})
		return
	}
	for _, o := range sc.Obstacles {
		if isForecast(o) || finding.StageOf(o.Cause) == finding.Parsed {
			continue
		}
		f := finding.FromObstacle(o)
		switch {
		case o.Project != "" && o.Project != sc.Survey.Project:
			f.Severity, f.Breaks, f.Evidence = finding.Info, false, fmt.Sprintf("In %s only: %s", o.Project, o.Evidence)
		case o.Effect == evidence.Conditional && sc.FiredHere.RecentByModel > 0 && (sc.Project == "" || sc.Project == sc.Survey.Project) && o.Project == "":
			f.Breaks = false // sessions do meet the condition
		}
		if o.Cause == evidence.TurnedOff && (!f.Breaks && o.Effect == evidence.Disabled || slices.ContainsFunc(sc.Obstacles, isManaged)) {
			f.Command = "" // it holds in another project, or would lift only one of two
		}
		if o.Cause == evidence.Gated && o.Effect == evidence.Conditional && o.File == sc.Path && o.Line > 0 {
			f.Rule, f.Fix = ownCondition, "Its frontmatter asks for this, so it may be intended. "+f.Fix
		}
		sc.add(f)
	}
	if sc.Profile != "" {
		sc.add(finding.Finding{
			Cause: evidence.OtherProfile, Stage: finding.Found, Severity: finding.Info, Certain: true, Breaks: true, File: sc.Path, Command: st("why", sc.Name),
			Evidence: fmt.Sprintf("It belongs to the profile %s, so a session that uses %s does not get it.", sc.Profile, sc.data.Home),
			Fix:      fmt.Sprintf("Start %s with `%s`, or install the skill in this profile too.", sc.data.Title, sc.data.Assignment(sc.Profile)+" "+sc.Agent),
		})
	} else if sc.Project != "" && !sc.InScopeOf(sc.here) && !hasCause(sc.findings, evidence.OtherProject) {
		dir := cmp.Or(sc.Dir, sc.Project)
		sc.add(finding.Finding{
			Cause: evidence.OtherProject, Severity: finding.Info, Certain: true, Breaks: true, File: sc.Path,
			Evidence: fmt.Sprintf("It belongs to %s, so a session started in %s does not get it.", dir, sc.Survey.Dir),
			Fix:      fmt.Sprintf("Start %s there, or link its folder into %s to have it everywhere.", sc.data.Title, sc.root(evidence.SourceUser, "")),
		})
	}
	if bare := evidence.BareName(sc.Name); bare != sc.Name && sc.Loads() && slices.Contains(sc.Aliases, bare) {
		for _, owner := range sc.byName[bare] {
			if owner.Origin != nil && owner.Path != "" && owner.Loads() && owner.InScopeOf(sc.here) {
				sc.add(finding.Finding{
					Cause: evidence.ShadowedBy, Rule: aliasTaken, Severity: finding.Info, Certain: true, File: owner.Path,
					Evidence: fmt.Sprintf("The short name %s loads the %s skill at %s. This one loads only as %s.", bare, owner.Source, owner.Path, sc.Name),
					Fix:      "Call it by its full name, or rename the other skill.",
				})
				break
			}
		}
	}
}

func isManaged(o evidence.Obstacle) bool { return o.Managed && o.Effect == evidence.Disabled }

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// root returns the agent's first folder for skills of a source and project, or else its user's folder.
func (ac *agentCase) root(source evidence.Source, project string) string {
	for _, root := range ac.data.Roots {
		if root.Source == source && root.Project == project {
			return root.Path
		}
	}
	if source != evidence.SourceUser {
		return ac.root(evidence.SourceUser, "")
	}
	return filepath.Join(ac.data.Home, "skills")
}

// file joins what the specification says of the file with what this agent's loader does.
func (sc *skillCheck) file() {
	var faults []finding.Finding
	// A command is a plain Markdown file, which the specification does not cover.
	if sc.document != nil && sc.Folder() != "" {
		faults = lint.CheckSpec(sc.document, sc.Keys)
	}
	for _, o := range sc.Obstacles {
		if finding.StageOf(o.Cause) != finding.Parsed {
			continue
		}
		f := finding.FromObstacle(o)
		if i := lint.FaultBehind(faults, f); i >= 0 {
			f = lint.Locate(f, faults[i])
			faults = slices.Delete(faults, i, i+1)
		}
		sc.add(f)
	}
	for _, f := range faults {
		if f.Rule == lint.ExtraKey || f.Rule == lint.NameMismatch {
			continue // matters to an author, and to no agent
		}
		harms := f.Rule == lint.MisspeltKey || f.Rule == lint.TriggerKey || f.Rule == lint.CommentInDescription || f.Rule == lint.LongDescription
		f.Severity, f.Tolerated = finding.Warning, !harms
		if f.Tolerated {
			f.Severity = finding.Info
		} else if f.Rule == lint.LongDescription && !sc.cutBy(sc.Path) {
			f.Severity, f.Fix = finding.Info, "None needed for "+sc.data.Title+", which does not cut a description of this length."
		}
		sc.add(f)
	}
}

// ignoredManualKey tells whoever asks about a skill that the model gets it, though its frontmatter says otherwise.
func (sc *skillCheck) ignoredManualKey() {
	if !sc.thorough || sc.document == nil || sc.Entry == "" || sc.Has(evidence.Refused) {
		return
	}
	for _, f := range lint.CheckManualKey(sc.document, []lint.Reader{{Agent: lint.Agent{Title: sc.data.Title, Traits: sc.data.Traits}}}) {
		// The cause manual-only would say the opposite.
		f.Cause, f.Stage, f.Evidence = evidence.UnknownKey, finding.Listed, f.Evidence+" The model can still choose the skill."
		f.Fix = fmt.Sprintf("If it must not, switch the skill off there; `%s` shows how.", st("off", sc.Name, "--agent", sc.Agent, "--dry-run"))
		sc.add(f)
	}
}

// misplaced explains why an agent with no row for a skill does not see it.
func (ac *agentCase) misplaced(skill *evidence.Skill, seenByOthers bool) finding.Finding {
	root := ac.root(evidence.SourceUser, "")
	if evidence.Within(skill.Path, ac.Survey.Project) && !evidence.Within(ac.data.Home, ac.Survey.Project) {
		root = ac.root(evidence.SourceProject, ac.Survey.Project)
	}
	folder := cmp.Or(skill.Folder(), skill.Path)
	link := wording.ShellCommand("mkdir", "-p", root) + " && " + wording.ShellCommand("ln", "-s", folder, root+"/")
	f := finding.Finding{
		Cause: evidence.WrongFolder, Severity: finding.Error, Certain: !ac.data.Traits.NeverRun, Breaks: true, File: skill.Path,
		Evidence: fmt.Sprintf("It lies in %s, which %s does not read.", filepath.Dir(folder), ac.data.Title),
		Fix:      fmt.Sprintf("Link its folder into %s.", root), Command: link,
	}
	if skill.Folder() != "" {
		f.Command = st("share", folder, "--to", ac.data.Agent)
	}
	if seenByOthers {
		f.Severity = finding.Info
	}
	// The agent reads such folders, but only in a session that starts elsewhere.
	for _, kind := range ac.data.Traits.Folders {
		if dir, _, ok := strings.Cut(skill.Path, "/"+kind+"/"); ok && !evidence.Within(ac.data.Home, dir) && !ac.data.HasRoot(dir+"/"+kind) {
			f.Cause, f.Severity, f.Command = evidence.OtherProject, finding.Info, link
			f.Evidence = fmt.Sprintf("It belongs to %s, and a session of %s started in %s does not look there.", dir, ac.data.Title, ac.Survey.Dir)
			f.Fix = fmt.Sprintf("Start %s there, or link the skill's folder into %s.", ac.data.Title, root)
		}
	}
	f = f.Of(skill)
	f.Agent = ac.data.Agent
	return f
}
