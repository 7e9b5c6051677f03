package engine

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"example.com/st/agents"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/lint"
)

// rejectingAgent rejects every skill, and is linted for only where it has a folder.
type rejectingAgent struct{ agents.Agent }

func (*rejectingAgent) Name() string { return "strict" }

func (*rejectingAgent) Traits() evidence.Traits {
	return evidence.Traits{Folders: []string{".strict/skill", ".claude/skills"}, Depth: 1, LintOnlyWith: []string{".strict/skill"}}
}

func (*rejectingAgent) Load(file *skillfile.File) evidence.Skill {
	skill := file.Skill("strict")
	skill.AddObstacle(evidence.Obstacle{Cause: evidence.BadFrontmatter, Effect: evidence.Rejected, Evidence: "It takes none.", Fix: "Mend it."})
	return skill
}

func TestLintLeavesOutAnAgentThatTheRepositoryHasNoFolderOf(t *testing.T) {
	const skill = "---\nname: a\ndescription: Use when asked.\n---\nBody.\n"
	for _, c := range []struct {
		name, file, text, path string
		named                  []string
		checked                bool
	}{
		{name: "no sign of it"},
		{name: "its folder in the home", file: "../.strict/skill/a/SKILL.md", text: skill},
		{name: "its folder", file: ".strict/skill/a/SKILL.md", text: skill, checked: true},
		{name: "its folder beside the path", file: ".strict/skill/a/SKILL.md", text: skill, path: "skills", checked: true},
		{name: "its folder further down", file: "web/.strict/skill/a/SKILL.md", text: skill, checked: true},
		{name: "its folder, excluded", file: "vendor/.strict/skill/a/SKILL.md", text: skill},
		{name: "named", named: []string{"strict"}, checked: true},
		{name: "in the settings", file: ".st.toml", text: "[lint]\nagents = ['strict']\n", checked: true},
	} {
		home := skillfile.RealPath(t.TempDir())
		dir := filepath.Join(home, "repo")
		files := map[string]string{".git/HEAD": "", ".st.toml": "[lint]\nexclude = ['vendor']\n", "skills/a/SKILL.md": skill, ".claude/skills/a/SKILL.md": skill}
		if c.file != "" {
			files[c.file] = c.text
		}
		for name, text := range files {
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		e := New(agents.Env{Home: home, Getenv: func(string) string { return "" }}, dir)
		e.Agents = append(e.Agents, &rejectingAgent{e.Agents[0]})
		report, err := e.Skills.Lint([]string{filepath.Join(dir, c.path)}, c.named, lint.Rules{})
		if err != nil {
			t.Fatal(err)
		}
		if report.Passed == c.checked {
			t.Errorf("%s: passed is %v, with %+v", c.name, report.Passed, report.Findings)
		}
		for _, file := range report.Files {
			if evidence.Within(file.Path, filepath.Join(dir, ".strict")) && slices.Contains(file.LoadedBy, "claude") {
				t.Errorf("%s: %s is taken for another agent's", c.name, file.Path)
			}
		}
	}
}
