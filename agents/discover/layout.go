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
	"example.com/st/evidence/wording"
)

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
