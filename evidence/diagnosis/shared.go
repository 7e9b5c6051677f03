package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// fileIndex has the rows of all agents under each path to their files.
type fileIndex map[string][]*health.SkillHealth

func (c *Case) indexFiles() fileIndex {
	index := fileIndex{}
	for _, v := range c.Health.Skills {
		if v.RealPath != "" {
			index[v.RealPath] = append(index[v.RealPath], v)
		}
		if v.Path != v.RealPath {
			index[v.Path] = append(index[v.Path], v)
		}
	}
	return index
}

// loadsElsewhere reports whether another agent loads the skill's file.
func (ac *agentCase) loadsElsewhere(v *health.SkillHealth) bool {
	return slices.ContainsFunc(ac.files()[v.RealPath], func(other *health.SkillHealth) bool { return other.Agent != v.Agent && other.Loads() })
}

// wouldLose returns the titles of the other agents that lose something if a skill's file goes: those that load
// it, unless they have never used it and also have the file that is to replace it, which may be nil.
func (ac *agentCase) wouldLose(skill, replacement *health.SkillHealth) (titles []string) {
	for _, v := range ac.files()[skill.RealPath] {
		replaced := replacement != nil && replacement.RealPath != skill.RealPath && v.LastSeen.IsZero() &&
			slices.ContainsFunc(ac.files()[replacement.RealPath], func(other *health.SkillHealth) bool { return other.Agent == v.Agent && !other.Has(evidence.Rejected) })
		if title := ac.Health.Coverage(v.Agent).Title; v.Agent != skill.Agent && v.Loads() && !replaced && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return append(titles, ac.unsurveyedReaders(skill)...)
}

// unsurveyedReaders returns the titles of the agents that the question leaves out, and in whose folders the skill lies.
func (ac *agentCase) unsurveyedReaders(skill *health.SkillHealth) (titles []string) {
	paths := strings.Join(append([]string{skill.Path, skill.RealPath}, skill.Links...), "\n")
	for i := range ac.Survey.Unsurveyed {
		agent := &ac.Survey.Unsurveyed[i]
		if slices.ContainsFunc(agent.Traits.Folders, func(folder string) bool { return strings.Contains(paths, "/"+folder+"/") }) {
			titles = append(titles, agent.Title)
		}
	}
	return titles
}

// uncountedUse is a sentence to add where a skill looks unused, if agents that the question leaves out may use it.
func (sc *skillCheck) uncountedUse() string {
	if others := sc.unsurveyedReaders(sc.SkillHealth); len(others) > 0 {
		return " It may be in use in " + wording.List(others) + ", which --agent leaves out."
	}
	return ""
}

// spareSharedFiles keeps advice from taking a file away from another agent, by moving it or by removing one of two rivals.
func (sc *skillCheck) spareSharedFiles(f *finding.Finding) {
	if strings.HasPrefix(f.Fix, "Move ") && (f.Cause == evidence.WrongLayout || f.Cause == evidence.OtherProject) {
		if others := sc.wouldLose(sc.SkillHealth, nil); len(others) > 0 {
			f.Command, f.Fix = "", f.Fix+" But it serves "+wording.List(others)+" where it is, so do not move it: make a link or a copy."
		}
	}
	clash := f.Cause == evidence.ShadowedBy && f.Rule != aliasTaken || f.Cause == evidence.NameClash
	if !clash && f.Cause != evidence.Redundant {
		return
	}
	var rival *health.SkillHealth
	var theirs []string
	if i := slices.IndexFunc(sc.files()[f.File], func(v *health.SkillHealth) bool { return v.Agent == sc.Agent && v != sc.SkillHealth }); i >= 0 && f.File != "" {
		rival = sc.files()[f.File][i]
		theirs = sc.wouldLose(rival, sc.SkillHealth)
	}
	switch ours := sc.wouldLose(sc.SkillHealth, rival); {
	case len(ours)+len(theirs) == 0:
	case !clash:
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(ours, theirs))))
		f.Fix += fmt.Sprintf(" Remove neither file, for the sake of %s: `st off NAME --agent %s` drops one here alone.", wording.List(all), sc.Agent)
	case rival != nil && rival.RealPath == sc.RealPath:
		f.Severity, f.Command, f.Fix = finding.Info, "", "None needed: both paths lead to one file, which also serves "+wording.List(ours)+"."
	case len(ours) > 0 && len(theirs) > 0:
		f.Severity, f.Command = finding.Info, ""
		f.Fix = fmt.Sprintf("Keep both files: this one serves %s, and the other %s. If they differ, make them agree.", wording.List(ours), wording.List(theirs))
	case len(ours) > 0:
		f.Command, f.Fix = "", "Keep this file, which serves "+wording.List(ours)+"."+renameAdvice(rival, "the other one")
	default:
		f.Command, f.Fix = "", "Keep the other file, which serves "+wording.List(theirs)+"."+renameAdvice(sc.SkillHealth, "this one")
	}
}

func renameAdvice(v *health.SkillHealth, which string) string {
	if v == nil || !v.Editable() {
		return ""
	}
	return " Rename " + which + " if you want both."
}
