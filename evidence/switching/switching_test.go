package switching

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/fixtures/facts"
)

// byPlugin is an agent that switches by name, and a plugin only as a whole. The plugin "tools" has hooks.
type byPlugin struct{}

func (byPlugin) Affects(skill, other *evidence.Skill) bool {
	return skill.Name == other.Name && skill.Project == "" || skill.Plugin != "" && skill.Plugin == other.Plugin
}

func (byPlugin) AlsoSwitched(skill *evidence.Skill) []string {
	if skill.Plugin == "tools@market" {
		return []string{"hooks"}
	}
	return nil
}

// Ties takes them from a skill's description: "!" for a file of the plugin, a name for a skill, and "?name" for an aside.
func (byPlugin) Ties(skill *evidence.Skill, _ *scan.Survey) (ties []Tie) {
	words, tied := strings.CutPrefix(skill.Description, "ties ")
	for word := range strings.FieldsSeq(words) {
		if name, aside := strings.CutPrefix(word, "?"); tied && word != "!" {
			ties = append(ties, Tie{Why: skill.Name + " names it", Skill: "kit:" + name, Aside: aside})
		} else if tied {
			ties = append(ties, Tie{Why: "it needs a file"})
		}
	}
	return ties
}

func describe(choices []Choice) string {
	var lines []string
	for _, c := range choices {
		lines = append(lines, fmt.Sprintf("%s %d (%s)", c.Title, c.Tokens, c.Reason))
	}
	return strings.Join(lines, "; ")
}

func TestDormantChoices(t *testing.T) {
	for _, test := range []struct {
		name  string
		setup func(m *facts.Machine)
		want  string
	}{
		{"passed over", func(m *facts.Machine) { m.Sessions(1, 1, m.Skill("a")) }, "a 25 ()"},
		{"in use", func(m *facts.Machine) { m.Session(1).Fires(m.Skill("a")) }, ""},
		{"bundled", func(m *facts.Machine) { m.Skill("a").Source = evidence.SourceBundled }, ""},
		{"an idle plugin", func(m *facts.Machine) { m.Sessions(1, 1, m.PluginSkill("kit", "a"), m.PluginSkill("kit", "b")) }, "plugin kit@market 50 ()"},
		{"a plugin in use", func(m *facts.Machine) {
			m.PluginSkill("kit", "a")
			m.Session(1).Fires(m.PluginSkill("kit", "b"))
		}, "plugin kit@market 40 (would also switch off what you use: kit:b)"},
		{"a plugin that another agent may use", func(m *facts.Machine) {
			m.PluginSkill("kit", "a")
			beta := m.AddAgent("beta")
			beta.SkillAt("b", m.PluginSkill("kit", "b").Path)
			beta.Session(1).Cursor.NotUnderstood = true
		}, "plugin kit@market 40 (would switch off skills whose use is unknown)"},
		{"a plugin with hooks", func(m *facts.Machine) { m.Sessions(1, 1, m.PluginSkill("tools", "a")) }, "tools:a 25 (would also switch off its hooks)"},
		{"it may have moved here", func(m *facts.Machine) {
			m.Session(1).Lists(m.Skill("a")).Use(evidence.Fire, "a", facts.Project+"/.alpha/skills/a/SKILL.md")
		}, "a 25 (may have moved: one of its name fired lately)"},
		{"new", func(m *facts.Machine) { m.Skill("a").Modified = facts.Ago(2) }, "a 20 (added recently)"},
		{"an old file that is newly listed", func(m *facts.Machine) {
			m.Session(30).Shows(evidence.Entry{Name: "other"})
			m.Session(1).Lists(m.Skill("a"))
		}, "a 25 (added recently)"},
		{"listed from the first session on", func(m *facts.Machine) { m.Session(1).Lists(m.Skill("a")) }, "a 25 ()"},
		{"just described anew", edited(2, "Other words."), "a 25 (description changed recently)"},
		{"described anew long ago", edited(20, "Other words."), "a 25 ()"},
		{"only the body changed", edited(2, ""), "a 25 ()"},
		{"with faulty frontmatter", func(m *facts.Machine) {
			skill := m.Skill("a")
			facts.Block(skill, evidence.InvalidYAML, evidence.Degraded)
			m.Sessions(1, 1, skill)
		}, "a 25 (its frontmatter needs repair)"},
		{"unlisted", func(m *facts.Machine) { facts.Block(m.Skill("a"), evidence.ManualOnly, evidence.Unlisted) }, "a 0 (costs nothing)"},
		{"never offered", func(m *facts.Machine) { m.Skill("a") }, "a 20 (not listed in any session yet)"},
		{"never described", func(m *facts.Machine) { m.Session(1).Shows(evidence.Entry{Name: m.Skill("a").Name}) }, "a 2 (the model mostly saw only its name)"},
		{"the agent is idle too", func(m *facts.Machine) { m.Sessions(1, 30, m.Skill("a")) }, "a 25 (no recent log)"},
		{"ticked ones come first", func(m *facts.Machine) { m.Sessions(1, 1, m.PluginSkill("tools", "a"), m.Skill("z")) }, "z 25 (); tools:a 25 (would also switch off its hooks)"},
	} {
		m := facts.New()
		test.setup(m)
		if got := describe(DormantChoices(m.Judge(), byPlugin{})); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// edited sets up an unused skill that was edited so many days ago. Without a former description, the edit kept it.
func edited(daysAgo int, former string) func(*facts.Machine) {
	return func(m *facts.Machine) {
		skill := m.Skill("a")
		m.Sessions(1, 1, skill)
		m.Survey.Versions[skill.Key()] = []scan.SkillVersion{
			{Version: "former", Since: facts.Ago(60), Description: cmp.Or(former, skill.Description)},
			{Version: skill.Version, Since: facts.Ago(daysAgo), Description: skill.Description},
		}
	}
}

func TestOffChoicesAndStillOff(t *testing.T) {
	m := facts.New()
	m.Skill("on")
	facts.Block(m.Skill("ours"), evidence.TurnedOff, evidence.Disabled)
	facts.Block(m.Skill("theirs"), evidence.TurnedOff, evidence.Disabled)
	facts.Block(m.Skill("gated"), evidence.Gated, evidence.Disabled)
	report := m.Judge()
	if got := describe(OffChoices(report, byPlugin{}, func(v *health.SkillHealth) bool { return v.Name == "ours" })); got != "ours 0 (); theirs 0 (st did not switch it off)" {
		t.Errorf("the choices are %q", got)
	}
	for name, want := range map[string]string{"on": "<nil>", "gated": "gated is still off in Alpha. It is disabled. Change that."} {
		skills, _ := report.Named(name)
		if got := fmt.Sprint(StillOff(m.Survey, skills)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestNamedAndCovering(t *testing.T) {
	m := facts.New()
	m.PluginSkill("kit", "a")
	m.PluginSkill("kit", "b")
	m.ProjectSkill("deploy", facts.Project)
	m.ProjectSkill("deploy", facts.Other)
	m.ProjectSkill("post", facts.Other)
	m.ProjectSkill("notes", facts.Project)
	m.Skill("notes")
	facts.Block(m.Skill("broken"), evidence.InvalidYAML, evidence.Rejected)
	m.Session(1).Use(evidence.Fire, "kit:command", "")
	report := m.Judge()
	for name, want := range map[string]string{
		"kit": "[kit:a kit:b]", "kit:b": "[kit:b kit:a]", "deploy": "[deploy/work/shop]", "post": "[post/work/blog]", "notes": "[notes notes/work/shop]",
		"broken": "nothing to switch", "kit:command": "nothing to switch", "zebra": "no skill is named",
	} {
		skills, err := Named(report, name)
		got := ""
		for _, each := range Covering(report, skills, byPlugin{}) {
			var names []string
			for _, v := range each {
				names = append(names, v.Name+v.Project)
			}
			got += fmt.Sprint(names)
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
	}
}
