package discover

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/wording"
)

// Fixes that hold for more than one agent's loader.
const (
	FixQuote    = "Put the value in double quotes, or write it as a block after `>-`."
	FixDescribe = "Add a description to the frontmatter that says what the skill does and when to use it."
	FixManual   = "Remove that line if the model should pick it by itself."
)

// FixClash says how to settle a clash between the names of two skills, as far as their files are the user's.
func FixClash(skill, other *evidence.Skill) string {
	switch {
	case skill.Plugin != "" && skill.Plugin == other.Plugin:
		return "Both belong to " + skill.Plugin + ", whose author has to rename one."
	case skill.Editable() && other.Editable():
		return "Rename or remove one of the two."
	case skill.Editable():
		return "Rename this one if you want both, or else remove it."
	case other.Editable():
		return "Rename the other one if you want both, or remove it if you want this one."
	}
	return "Neither is yours to rename. If you want this one, switch off or uninstall what brings the other."
}

// Switchable gives an obstacle the command that lifts it, for a setting that `st on` reaches. Name is a skill's or a plugin's.
func Switchable(o evidence.Obstacle, name string) evidence.Obstacle {
	if !o.Managed {
		o.Command = wording.ShellCommand("st", "on", name)
	}
	return o
}

// AddToAll gives each skill the obstacle, unless that is nil.
func AddToAll(skills []evidence.Skill, o *evidence.Obstacle) {
	for i := 0; i < len(skills) && o != nil; i++ {
		skills[i].AddObstacle(*o)
	}
}

// Outside is the obstacle of a skill that lies outside the agent's folders. Root is one that every session reads.
func Outside(path, why, root string) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: evidence.OtherProject, Effect: evidence.Conditional, File: path,
		Evidence: why, Fix: fmt.Sprintf("Link its folder into %s to have it in every session.", root),
	}
}

// ManualKey is the frontmatter key that keeps a skill from the model.
const ManualKey = "disable-model-invocation"

// ManualOnly is the obstacle of a skill that sets ManualKey. How names the way in which the user loads it, if they still may.
func ManualOnly(path string, front *skillfile.Frontmatter, how string, userMay bool) evidence.Obstacle {
	o := evidence.Obstacle{
		Cause: evidence.ManualOnly, Effect: evidence.Unlisted, File: path, Line: front.Line(ManualKey), Fix: FixManual,
		Evidence: ManualKey + " is set, so the model is not told of the skill and only " + how + " loads it.",
	}
	if !userMay {
		o.Effect, o.Evidence = evidence.Disabled, ManualKey+" is set and user-invocable is not, so nobody can load the skill."
	}
	return o
}

// OverBudget is the obstacle of a skill that a listing has no room to show in full.
func OverBudget(b *budget.Budget, fit budget.Fit, why string) evidence.Obstacle {
	o := evidence.Obstacle{
		Cause: evidence.CutShort, Effect: evidence.Degraded, Predicted: true, Evidence: why,
		Fix: "Switch off unused skills (`st budget` shows which). " + b.Raise + " to make more room.",
	}
	switch fit {
	case budget.BareEntry:
		o.Cause = evidence.NameOnly
	case budget.Omitted:
		o.Effect = evidence.Unlisted
	}
	return o
}

// ExplainUnfenced says, in a clause, why a text has no frontmatter, and how to give it one.
func ExplainUnfenced(text string) (what, fix string) {
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case strings.TrimRight(first, " \t") == "---":
		return "The frontmatter is never closed", "End the fields with a line that holds only ---."
	case strings.HasPrefix(strings.TrimSpace(text), "---") && !strings.HasPrefix(text, "---"):
		return "Blank space comes before the opening ---", "Make --- the very first characters of the file."
	}
	return "The file does not start with frontmatter", "Start the file with a line of ---, then name and description, then another line of ---."
}

// Unreadable is the obstacle of a file that st could not read.
func Unreadable(path string, err error) evidence.Obstacle {
	if errors.Is(err, reach.ErrNoAnswer) {
		return evidence.UnreachableObstacle(path)
	}
	return evidence.Obstacle{
		Cause: evidence.Unreadable, Effect: evidence.Rejected, File: path,
		Evidence: fmt.Sprintf("The file cannot be read: %s.", disk.Problem(path, err).Message),
		Fix:      "Make it a readable text file of at most 16 MiB.",
	}
}

// Misplaced explains why the agent of that title misses a file under one of its roots.
func Misplaced(title, root string, found skillfile.Found) evidence.Obstacle {
	o := evidence.Obstacle{Cause: evidence.WrongLayout, Effect: evidence.Rejected, File: found.Path}
	dir, name := filepath.Split(found.Path)
	switch found.Fault {
	case skillfile.WrongCase:
		o.Evidence = fmt.Sprintf("The file is named %s, and %s looks for SKILL.md exactly.", name, title)
		o.Fix, o.Command = "Rename it to SKILL.md.", wording.ShellCommand("mv", "-n", found.Path, dir+evidence.SkillFile)
		if disk.SameDir(found.Path, dir+evidence.SkillFile) {
			// To mv and to git, the new name is taken by the file itself.
			o.Evidence += " This disk ignores case, so some agents find it here, but none does on Linux."
			o.Fix = "Rename it to SKILL.md; in a repository with `git mv`, or git will not notice."
			o.Command = wording.ShellCommand("mv", "-n", found.Path, found.Path+"~") + " && " + wording.ShellCommand("mv", "-n", found.Path+"~", dir+evidence.SkillFile)
		}
	case skillfile.TooDeep:
		o.Evidence = fmt.Sprintf("It lies %d folders below %s, deeper than %s looks.", found.Depth, root, title)
		o.Fix = fmt.Sprintf("Move or link its folder to %s.", filepath.Join(root, filepath.Base(dir)))
		o.Command = wording.ShellCommand("mv", "-n", filepath.Clean(dir), root+"/")
	case skillfile.Hidden:
		o.Evidence = fmt.Sprintf("It lies in a hidden folder, and %s does not look into those.", title)
		o.Fix = "Rename the folder so that it does not start with a dot."
	case skillfile.Loose:
		o.Evidence = fmt.Sprintf("It is a loose file, and %s looks for a folder with a SKILL.md.", title)
		moved := filepath.Join(dir, strings.TrimSuffix(name, filepath.Ext(name)), evidence.SkillFile)
		o.Fix = fmt.Sprintf("Move it to %s.", moved)
		o.Command = wording.ShellCommand("mkdir", "-p", filepath.Dir(moved)) + " && " + wording.ShellCommand("mv", "-n", found.Path, moved)
	case skillfile.Dangling:
		o.Evidence = "It is a link that leads nowhere."
		o.Fix = "Point the link at the skill's folder, or remove it."
	case skillfile.NoFault:
	}
	return o
}

// NoStart is the obstacle of every skill while a fault in a settings file keeps the agent of that title from starting.
func NoStart(title, path string, fault error) evidence.Obstacle {
	return evidence.Obstacle{
		Cause: evidence.BadSettings, Effect: evidence.Disabled, File: path,
		Evidence: fmt.Sprintf("%s does not start, because it refuses %s: %s.", title, path, fault), Fix: "Correct that file.",
	}
}
