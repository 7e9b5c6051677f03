package standalone

import (
	"path/filepath"
	"slices"

	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// ProfileRoots are the folders of skills in dirs that an agent st does not know is likely
// to read. The profile is "agents", "claude-code", or "auto" for both.
func ProfileRoots(profile string, dirs []string) (roots []string) {
	folders := []string{".agents", ".claude"}
	switch profile {
	case "agents":
		folders = []string{".agents"}
	case "claude-code":
		folders = []string{".claude"}
	}
	for _, dir := range dirs {
		for _, folder := range folders {
			if root := filepath.Join(dir, folder, "skills"); !slices.Contains(roots, root) {
				roots = append(roots, root)
			}
		}
	}
	return roots
}

// PlainFolder reads the skills below dir as no agent in particular would.
func PlainFolder(dir string) (skills []*health.SkillHealth, problems []evidence.Problem) {
	const depth = 6
	onError := func(path string, err error) { problems = append(problems, disk.Problem(path, err)) }
	for _, found := range skillfile.Walk(dir, skillfile.Layout{Depth: depth, AtRoot: true, Hidden: true}, onError) {
		if found.Fault != skillfile.NoFault {
			continue
		}
		file, err := skillfile.Read(found.Path)
		if err != nil {
			onError(found.Path, err)
			continue
		}
		v := &health.SkillHealth{Skill: file.Skill("")}
		v.Description = file.Frontmatter().Text("description")
		skills = append(skills, v)
	}
	return skills, problems
}
