package sharing

import (
	"fmt"

	"example.com/st/evidence"
)

// Shareable says why no link may be made to a skill, if none may.
func Shareable(skill *evidence.Skill) error {
	switch {
	case skill.Folder() == "":
		return notAFolder(skill)
	case skill.Source == evidence.SourcePlugin, skill.Source == evidence.SourceBundled:
		return fmt.Errorf("%s is a %s skill, whose folder an update replaces, so a link to it would break; copy %s and share the copy",
			skill.Name, skill.Source, skill.Folder())
	}
	return nil
}

func notAFolder(skill *evidence.Skill) error {
	return fmt.Errorf("%s is not a folder with a SKILL.md, which is what other agents take; move it into one first", skill.Name)
}
