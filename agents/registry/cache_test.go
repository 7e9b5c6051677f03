package registry

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// Each loader must give the same skills from the cache as from the files, whatever else it goes by.
func TestCachedSkillsEqualParsedOnes(t *testing.T) {
	home, cache := t.TempDir(), t.TempDir()
	for _, folder := range []string{".claude", ".codex", ".gemini", ".openclaw", ".copilot"} {
		write(t, home, folder+"/skills/a/SKILL.md", "---\nname: an-alias\ndescription: Does it #1\n---\nBody.\n")
		write(t, home, folder+"/skills/b/SKILL.md", "---\nname: b\ndescription: B.\ndisable-model-invocation: true\n---\n")
		write(t, home, folder+"/skills/c/SKILL.md", "---\nname: c\ndescription: C.\nmetadata: {openclaw: {requires: {bins: [absent]}}}\n---\n")
		write(t, home, folder+"/commands/d.md", "---\ndescription: D.\n---\n")
	}
	skills := func(agent agents.Agent, cache string) []evidence.Skill {
		files := &skillfile.Cache{Dir: cache, Began: time.Now().Add(time.Hour)}
		return agents.Discover(agent, discover.NewSearch(home, &scan.AgentData{}, files, &workdir.ProjectResolver{})).Skills
	}
	for _, change := range [][2]string{
		{"first", ""},
		{"second", ""},
		{".codex/skills/a/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"},
		{".openclaw/openclaw.json", "{skills: {limits: {maxSkillFileBytes: 9}}}"},
		{".claude/settings.json", `{"skillListingMaxDescChars": 4}`},
	} {
		write(t, home, change[0], change[1])
		for _, agent := range agentsIn(home) {
			if cached, parsed := skills(agent, cache), skills(agent, ""); len(parsed) < 3 || !reflect.DeepEqual(cached, parsed) {
				t.Errorf("%s after %s:\ncached %+v\nparsed %+v", agent.Name(), change[0], cached, parsed)
			}
			if _, err := os.Stat(filepath.Join(cache, "skills-"+agent.Name())); err != nil {
				t.Error(err)
			}
		}
	}
}
