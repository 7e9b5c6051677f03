package needs

import (
	"slices"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/fixtures/facts"
)

func keptBy(report *health.Health, texts ...Text) (names []string) {
	finder := NewFinder(report, report.Agents[0].Agent, nil)
	for _, text := range texts {
		finder.Read(text, nil)
	}
	for _, v := range report.Skills {
		if v.KeepBecause != "" {
			names = append(names, v.Name)
		}
	}
	slices.Sort(names)
	return names
}

func TestAPluginThatIsNotInUseDoesNotKeepItself(t *testing.T) {
	own, other := Text{By: "the subagent checker", Plugin: "kit@market", Body: "Use kit:a."}, Text{By: "CLAUDE.md", Body: "Use kit:b."}
	for _, c := range []struct {
		name                   string
		apart, fired, subagent bool
		texts                  []Text
		want                   []string
	}{
		{name: "unused", texts: []Text{own}},
		{name: "its skills have switches of their own", apart: true, texts: []Text{own}, want: []string{"kit:a"}},
		{name: "a skill is in use", fired: true, texts: []Text{own}, want: []string{"kit:a"}},
		{name: "a subagent is in use", subagent: true, texts: []Text{own}, want: []string{"kit:a"}},
		{name: "something else needs it", texts: []Text{own, other}, want: []string{"kit:a", "kit:b"}},
	} {
		m := facts.New()
		m.PluginSkill("kit", "a")
		if b, session := m.PluginSkill("kit", "b"), m.Session(1); c.fired {
			session.Fires(b)
		} else if c.subagent {
			session.Thread, session.Label = "t", "kit:checker"
		}
		report := m.Judge()
		data := report.Survey.Agents[0]
		data.Traits.WholePlugins, data.Plugins = !c.apart, []evidence.Plugin{{Key: "kit@market", Name: "kit"}}
		if got := keptBy(report, c.texts...); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestAPrefixThatTheAgentDoesNotGive(t *testing.T) {
	for text, want := range map[string][]string{
		"kit:debug comes first.": {"debug"}, "other:debug comes first.": nil, "Then kit:style-guide.": {"style-guide"}, "Run npm run test:deploy.": nil,
	} {
		m := facts.New()
		m.Skill("debug").Plugin = "kit"
		m.Skill("style-guide")
		m.Skill("deploy")
		if got := keptBy(m.Judge(), Text{By: "GEMINI.md", Body: text}); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}
