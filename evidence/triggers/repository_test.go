package triggers

import (
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func TestARepositorysSkillsCompeteWithinTheirPlugin(t *testing.T) {
	repository := Repository{Project: "/r"}
	add := func(plugin, name string, obstacles ...evidence.Obstacle) {
		skill := evidence.Skill{Name: name, Path: "/r/" + plugin + "/skills/" + name + "/SKILL.md", Description: "Helps.", Obstacles: obstacles}
		repository.Add(skill, "", evidence.PluginFolder{Name: plugin, Dir: "/r/" + plugin})
	}
	add("a", "review")
	add("a", "notes")
	add("a", "deploy", evidence.Obstacle{Cause: evidence.ManualOnly, Effect: evidence.Unlisted})
	add("b", "review")
	repository.Add(evidence.Skill{Name: "review", Path: "/r/b/.x/skills/review/SKILL.md"}, "/r/b/.x/skills", evidence.PluginFolder{Name: "b", Dir: "/r/b"})
	rows, candidates := repository.Candidates()
	var got []string
	for _, row := range rows {
		names := []string{row.Name + " among"}
		for _, rival := range candidates[&row.Skill].Skills() {
			names = append(names, rival.Name)
		}
		got = append(got, strings.Join(names, " "))
	}
	if want := []string{"a:review among a:review notes", "notes among a:review notes", "deploy among a:review notes", "b:review among b:review", "review among review"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Contains(rows[1].Aliases, "a:notes") {
		t.Errorf("notes has the aliases %q", rows[1].Aliases)
	}
}
