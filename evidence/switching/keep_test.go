package switching

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence/health"
	"example.com/st/fixtures/facts"
)

func TestKeepNamesAllThatItTakesAtOnce(t *testing.T) {
	m := facts.New()
	for name, ties := range map[string]string{"a": "b", "b": "c ?stuck", "c": "a", "alone": "", "far": "near", "near": "stuck", "stuck": "!"} {
		m.Describe(m.PluginSkill("kit", name), "ties "+ties)
	}
	report := m.Judge()
	keep := func(names string) *Keeping {
		_, wanted, err := ToKeep(report, "kit", strings.Split(names, ","))
		if err != nil {
			t.Fatal(err)
		}
		return Keep(report, byPlugin{}, wanted)
	}
	for names, want := range map[string]string{
		"alone": "<nil>", "a,b,c": "<nil>",
		"a": "kit:b has to be kept too: kit:a names it.\nkit:c has to be kept too: kit:b names it.\nKeep the whole plugin, or all that they need: --keep a,b,c",
		"far": "kit:far cannot be copied out of its plugin: it needs kit:near, which needs kit:stuck, and that cannot be copied: it needs a file.\n" +
			"So the plugin cannot be split there. Keep all of it.",
		"alone,stuck": "kit:stuck cannot be copied out of its plugin: it needs a file.\nKeep the whole plugin, or do without what cannot be copied: --keep alone",
	} {
		k := keep(names)
		if got := fmt.Sprint(k.Refusal()); got != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
		if len(k.Skills) > 0 && keep(k.Names()).Refusal() != nil {
			t.Errorf("%s: the advice to keep %s is refused in its turn", names, k.Names())
		}
	}
	if cited := keep("a").Cited; len(cited) != 1 || cited[0].Skill != "kit:stuck" {
		t.Errorf("the cited skills are %v", cited)
	}
}

func TestWarnNamesEveryUsedSkill(t *testing.T) {
	for _, whole := range []bool{true, false} {
		m := facts.New()
		m.Session(1).Fires(m.PluginSkill("kit", "a"))
		m.Session(1).Fires(m.PluginSkill("kit", "b"))
		m.PluginSkill("kit", "c")
		report := m.Judge()
		report.Survey.Agents[0].Traits.WholePlugins = whole
		switches, want := []Switch{report.Skills}, "Used skills go too: kit:a, kit:b. To keep copies of what you use, run `st off kit@market --agent alpha --keep a,b`."
		if !whole {
			switches, want = []Switch{report.Skills[:1], report.Skills[1:2], report.Skills[2:]}, "In use in Alpha: kit:a, kit:b."
		}
		var p Preview
		p.Add(Off, "", report.Skills...)
		if p.Warn(report, switches, byPlugin{}); !strings.HasSuffix(strings.Join(p.Warnings, " "), want) {
			t.Errorf("got %q, want %q", p.Warnings, want)
		}
	}
}

func TestLeaveGivesEachSkillAReasonThatIsTrueOfIt(t *testing.T) {
	m := facts.New()
	m.Sessions(1, 1, m.PluginSkill("kit", "a"), m.PluginSkill("kit", "b"), m.PluginSkill("kit", "c"))
	report := m.Judge()
	health.SortSkills(report.Skills, health.ByName)
	report.Skills[0].KeepBecause, report.Skills[1].KeepBecause = "needed by CLAUDE.md", "needed by x"
	var p Preview
	p.Leave(DormantChoices(report, byPlugin{})[0])
	want := map[string]string{"kit:a": "needed by CLAUDE.md", "kit:b": "needed by x", "kit:c": "would also switch off kit:a"}
	for _, line := range p.Skills {
		if line.Reason != want[line.Name] || len(p.Skills) != len(want) {
			t.Errorf("%s, one of %d, stays because %q", line.Name, len(p.Skills), line.Reason)
		}
	}
}
