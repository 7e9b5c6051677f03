package inject

import (
	"cmp"

	"example.com/st/agents/clawtrace"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// ProjectSkills returns the skill files that lie in the checkout at root: those that an
// agent loads, and those in the folders that ClawTrace looks in.
func ProjectSkills(report *health.Health, root string) []health.Folder {
	var skills []*health.SkillHealth
	taken := map[string]bool{}
	for _, v := range report.Skills {
		works := v.Version != "" && v.Folder() != "" && !v.Has(evidence.Rejected)
		if works && v.Project != "" && evidence.Within(v.RealPath, root) {
			skills = append(skills, v)
			taken[v.RealPath] = true
		}
	}
	for _, dir := range clawtrace.SkillFolders(root) {
		for _, found := range skillfile.Walk(dir, skillfile.Layout{Depth: 2}, func(string, error) {}) {
			file, err := skillfile.Read(found.Path)
			if err != nil || !evidence.Within(file.RealPath, root) || taken[file.RealPath] {
				continue
			}
			if found.Fault == skillfile.NoFault || found.Fault == skillfile.Loose && file.HasBlock() {
				v := &health.SkillHealth{Skill: file.Skill("")}
				v.Name = cmp.Or(file.Frontmatter().Text("name"), v.Name)
				skills = append(skills, v)
				taken[v.RealPath] = true
			}
		}
	}
	health.SortSkills(skills, health.ByName)
	return health.Folders(skills, false)
}
