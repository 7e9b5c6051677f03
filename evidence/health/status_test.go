package health_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/fixtures/facts"
)

// rule is a machine that starts with the user's skill "notes", and what its rows should say.
type rule struct {
	name  string
	setup func(m *facts.Machine, notes *evidence.Skill)
	want  string
}

// checkRows compares the sorted descriptions of all rows with each rule's.
func checkRows(t *testing.T, describe func(*health.SkillHealth) string, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			m := facts.New()
			r.setup(m, m.Skill("notes"))
			var rows []string
			for _, v := range m.Judge().Skills {
				rows = append(rows, describe(v))
			}
			slices.Sort(rows)
			if got := strings.Join(rows, "; "); got != r.want {
				t.Errorf("got %q, want %q", got, r.want)
			}
		})
	}
}

func statusAndFires(v *health.SkillHealth) string {
	return fmt.Sprint(v.Name, " ", v.Source, " ", v.Status, " ", v.Fires)
}

// fireBriefly fires a skill n times with one message under each.
func fireBriefly(s *facts.Session, skill *evidence.Skill, n int, by evidence.Actor) {
	for range n {
		use := s.Fires(skill)
		use.Messages, use.By = use.Messages[:1], by
	}
}

func TestStatus(t *testing.T) {
	type m = *facts.Machine
	type s = *evidence.Skill
	checkRows(t, func(v *health.SkillHealth) string { return string(v.Status) }, []rule{
		{"no use", func(m m, s s) { m.Sessions(1, 1, s) }, "never-fired"},
		{"a failed call is no use", func(m m, s s) { m.Session(1).Fails(s.Name, evidence.RefusedByRule) }, "never-fired"},
		{"a fire in the window", func(m m, s s) { m.Session(13).Fires(s) }, "healthy"},
		{"a fire before the window", func(m m, s s) { m.Session(14).Fires(s) }, "dormant"},
		{"a preload", func(m m, s s) { m.Session(1).Use(evidence.Preload, s.Name, s.Path) }, "healthy"},
		{"a fire after --now", func(m m, s s) { m.Survey.Window.Past = true; m.Session(-2).Fires(s) }, "never-fired"},
		{"two brief fires", func(m m, s s) { fireBriefly(m.Session(1), s, 2, evidence.ByModel) }, "misfiring"},
		{"one brief fire", func(m m, s s) { fireBriefly(m.Session(1), s, 1, evidence.ByModel) }, "healthy"},
		{"brief fires that were typed", func(m m, s s) { fireBriefly(m.Session(1), s, 2, evidence.ByUser) }, "healthy"},
		{"two messages on average", func(m m, s s) { fireBriefly(m.Session(1), s, 1, evidence.ByModel); m.Session(1).Fires(s) }, "healthy"},
		{"rejected, though it fired", func(m m, s s) { facts.Block(s, evidence.InvalidYAML, evidence.Rejected); m.Session(1).Fires(s) }, "broken"},
		{"shadowed comes before disabled", func(_ m, s s) {
			facts.Block(s, evidence.TurnedOff, evidence.Disabled)
			facts.Block(s, evidence.ShadowedBy, evidence.Shadowed)
		}, "shadowed"},
		{"disabled", func(_ m, s s) { facts.Block(s, evidence.TurnedOff, evidence.Disabled) }, "disabled"},
		{"conditional is not disabled", func(_ m, s s) { facts.Block(s, evidence.Gated, evidence.Conditional) }, "never-fired"},
		{"disabled in the only project that used it", func(m m, s s) {
			facts.Block(s, evidence.TurnedOff, evidence.Disabled).Project = facts.Project
			m.Session(1).Fires(s)
		}, "disabled"},
		{"disabled in one project, and used in another", func(m m, s s) {
			facts.Block(s, evidence.TurnedOff, evidence.Disabled).Project = facts.Project
			m.Session(1).In(facts.Other).Fires(s)
		}, "healthy"},
		{"most recent logs not understood", func(m m, _ s) { m.Session(1).Cursor.NotUnderstood = true }, "unknown"},
		{"half of them not understood", func(m m, _ s) { m.Session(1).Cursor.NotUnderstood = true; m.Session(1) }, "never-fired"},
		{"an old log not understood", func(m m, _ s) { m.Session(30).Cursor.NotUnderstood = true }, "never-fired"},
		{"a fire outweighs logs that were not understood", func(m m, s s) {
			m.Session(1).Cursor.NotUnderstood, m.Session(1).Cursor.NotUnderstood = true, true
			m.Session(1).Fires(s)
		}, "healthy"},
		{"a fire with no time in a recent log", func(m m, s s) { m.Session(1).Fires(s).Time = evidence.UnixMillis(0).Time() }, "unknown"},
	})
}

func TestOrphans(t *testing.T) {
	type m = *facts.Machine
	type s = *evidence.Skill
	const worktree = "/work/shop-fix"
	// inRemovedFolder is a session that was first read when its folder was gone.
	inRemovedFolder := func(m m, daysAgo int) *facts.Session {
		session := m.Session(daysAgo).In(worktree)
		session.InGit = false
		return session
	}
	deploy := func(m m, s s) { m.Remove(s); m.ProjectSkill("deploy", facts.Project) }
	checkRows(t, statusAndFires, []rule{
		{"its file is gone", func(m m, s s) { m.Session(1).Fires(s); m.Remove(s) }, "notes user orphan 1"},
		{"a failed call makes no row", func(m m, s s) { m.Session(1).Fails(s.Name, evidence.RefusedUnknown); m.Remove(s) }, ""},
		{"its folder does not answer", func(m m, s s) {
			m.Session(1).Fires(s)
			m.Remove(s)
			m.Unreachable = map[string]bool{s.Path: true}
		}, "notes user unknown 1"},
		{"bundled", func(m m, s s) { m.Remove(s); m.Bundled = []string{"init"}; m.Session(1).Use(evidence.Fire, "init", "") }, "init bundled healthy 1"},
		{"a command that was never on disk", func(m m, s s) { m.Remove(s); m.Session(1).Use(evidence.Fire, "kit:ship", "") }, "kit:ship command unknown 1"},
		{"a command that was deleted", func(m m, s s) {
			m.Remove(s)
			ship := m.ProjectSkill("ship", facts.Project)
			m.Session(1).Use(evidence.Fire, "ship", "")
			m.Judge()
			m.Remove(ship)
		}, "ship command orphan 1"},
		{"a removed folder that may have been a worktree", func(m m, s s) {
			deploy(m, s)
			inRemovedFolder(m, 1).Use(evidence.Fire, "deploy", worktree+"/.alpha/skills/deploy/SKILL.md")
		}, "deploy project unknown 0; deploy project unknown 1"},
		{"a command in such a folder", func(m m, s s) {
			deploy(m, s)
			inRemovedFolder(m, 1).Use(evidence.Fire, "deploy", "")
		}, "deploy command unknown 1; deploy project unknown 0"},
		{"an old fire there leaves the project's skill idle", func(m m, s s) {
			deploy(m, s)
			inRemovedFolder(m, 30).Use(evidence.Fire, "deploy", worktree+"/.alpha/skills/deploy/SKILL.md")
		}, "deploy project never-fired 0; deploy project unknown 1"},
		{"a removed folder whose skill no project has", func(m m, s s) {
			m.Remove(s)
			inRemovedFolder(m, 1).Use(evidence.Fire, "deploy", worktree+"/.alpha/skills/deploy/SKILL.md")
		}, "deploy project orphan 1"},
		{"a removed checkout of another project", func(m m, s s) {
			deploy(m, s)
			m.Session(1).In(worktree).Use(evidence.Fire, "deploy", worktree+"/.alpha/skills/deploy/SKILL.md")
		}, "deploy project never-fired 0; deploy project orphan 1"},
	})
}

func TestLedger(t *testing.T) {
	type m = *facts.Machine
	type s = *evidence.Skill
	ledger := func(m m, count, daysAgo int) {
		m.Ledger = map[string]evidence.LedgerEntry{"notes": {Count: count, Last: facts.Ago(daysAgo)}}
	}
	checkRows(t, func(v *health.SkillHealth) string {
		return fmt.Sprint(v.Source, " ", v.Status, " ", v.Fires, "+", v.FiresUnlogged)
	}, []rule{
		{"a surplus", func(m m, s s) { ledger(m, 3, 1); m.Session(30).Fires(s) }, "user healthy 1+2"},
		{"no surplus", func(m m, s s) { ledger(m, 1, 1); m.Session(30).Fires(s) }, "user dormant 1+0"},
		{"only the ledger", func(m m, _ s) { ledger(m, 2, 30) }, "user dormant 0+2"},
		{"a failed command was counted", func(m m, s s) { ledger(m, 1, 1); m.Session(1).Fails(s.Name, evidence.RefusedCommand) }, "user never-fired 0+0"},
		{"a denied call was not", func(m m, s s) { ledger(m, 1, 1); m.Session(1).Fails(s.Name, evidence.RefusedByRule) }, "user healthy 0+1"},
		{"it says nothing of one project", func(m m, _ s) { ledger(m, 2, 1); m.Survey.ProjectOnly = true }, "user never-fired 0+0"},
		{"it is later than --now", func(m m, _ s) { ledger(m, 2, -1); m.Survey.Window.Past = true }, "user never-fired 0+0"},
		{"the surplus goes once, to the winner", func(m m, _ s) {
			loser := m.ProjectSkill("notes", facts.Project)
			facts.Block(loser, evidence.ShadowedBy, evidence.Shadowed)
			ledger(m, 3, 1)
			m.Session(1).Fires(loser)
		}, "project shadowed 1+0; user healthy 0+2"},
	})
}

func TestListedCountsAndCost(t *testing.T) {
	type m = *facts.Machine
	type s = *evidence.Skill
	checkRows(t, func(v *health.SkillHealth) string {
		return fmt.Sprintf("%d listed, %d bare, %d unrecorded, %d tokens", v.SessionsListed, v.SessionsNameOnly, v.SessionsUnrecorded, v.AlwaysTokens)
	}, []rule{
		{"predicted without a listing", func(m, s) {}, "0 listed, 0 bare, 0 unrecorded, 20 tokens"},
		{"recorded", func(m m, s s) { m.Sessions(2, 1, s) }, "2 listed, 0 bare, 0 unrecorded, 25 tokens"},
		{"two listings in one session", func(m m, s s) { m.Session(1).Shows(evidence.Entry{Name: s.Name}).Lists(s) }, "1 listed, 0 bare, 0 unrecorded, 25 tokens"},
		{"by name only", func(m m, s s) { m.Sessions(1, 2, s); m.Session(1).Shows(evidence.Entry{Name: s.Name}) }, "2 listed, 1 bare, 0 unrecorded, 2 tokens"},
		{"absent from the newest", func(m m, s s) { m.Sessions(1, 2, s); m.Session(1).Lists() }, "1 listed, 0 bare, 0 unrecorded, 0 tokens"},
		{"edited since", func(m m, s s) { m.Sessions(1, 2, s); s.Modified = facts.Ago(1) }, "1 listed, 0 bare, 0 unrecorded, 20 tokens"},
		{"a setting changed since", func(m m, s s) {
			m.Sessions(1, 2, s)
			m.Settings = map[string]evidence.SettingsFile{"/settings": {Modified: facts.Ago(1)}}
		}, "1 listed, 0 bare, 0 unrecorded, 20 tokens"},
		{"sessions with no listing count from its first day", func(m m, _ s) { m.Session(200); m.Session(1) }, "0 listed, 0 bare, 1 unrecorded, 20 tokens"},
		{"another project's sessions do not count", func(m m, s s) {
			m.Remove(s)
			m.ProjectSkill("notes", facts.Project)
			m.Session(1).In(facts.Other)
			m.Session(1).In(facts.Other).Lists(s)
		}, "0 listed, 0 bare, 0 unrecorded, 20 tokens"},
	})
}

func TestMovedSkills(t *testing.T) {
	type m = *facts.Machine
	type s = *evidence.Skill
	// usedInProject leaves a project's skill on record, used and then removed.
	usedInProject := func(m m, s s) {
		m.Remove(s)
		old := m.ProjectSkill("notes", facts.Project)
		m.Session(1).Fires(old)
		m.Judge()
		m.Remove(old)
	}
	checkRows(t, statusAndFires, []rule{
		{"to the user's folder", func(m m, s s) { usedInProject(m, s); m.Skill("notes") }, "notes user healthy 1"},
		{"to another project", func(m m, s s) { usedInProject(m, s); m.ProjectSkill("notes", facts.Other) }, "notes project healthy 1"},
		{"and edited later", func(m m, s s) {
			usedInProject(m, s)
			moved := m.Skill("notes")
			m.Judge()
			m.Describe(moved, "Other words.")
		}, "notes user healthy 1"},
		{"other content is another skill", func(m m, s s) { usedInProject(m, s); m.Describe(m.Skill("notes"), "Other words.") }, "notes project orphan 1; notes user never-fired 0"},
		{"a copy takes nothing", func(m m, _ s) { m.Session(1).Fires(m.ProjectSkill("notes", facts.Project)); m.Judge() }, "notes project healthy 1; notes user never-fired 0"},
	})
}

func TestResolver(t *testing.T) {
	m := facts.New()
	user, shop, blog, plugin := m.Skill("notes"), m.ProjectSkill("deploy", facts.Project), m.ProjectSkill("deploy", facts.Other), m.PluginSkill("kit", "pdf")
	facts.Block(m.ProjectSkill("notes", facts.Project), evidence.ShadowedBy, evidence.Shadowed)
	m.Judge()
	resolver := health.NewResolver(&m.Inventory)
	here := &evidence.Log{Dir: facts.Project, Project: facts.Project, InGit: true}
	worktree := &evidence.Log{Dir: "/work/fix", Project: facts.Project, InGit: true}
	for _, test := range []struct {
		name, file string
		session    *evidence.Log
		want       string
	}{
		{"anything", blog.Path, here, blog.Path},
		{"notes", "", here, user.Path},
		{"deploy", "", here, shop.Path},
		{"deploy", "", &evidence.Log{Dir: "/work/third", Project: "/work/third", InGit: true}, ""},
		{"deploy", "/work/fix/.alpha/skills/deploy/SKILL.md", worktree, shop.Path},
		{"deploy", facts.UserRoot + "/deploy/SKILL.md", here, ""},
		{"pdf", "", here, plugin.Path},
		{"kit:pdf", strings.Replace(plugin.Path, "/2/", "/1/", 1), here, plugin.Path},
		{"missing", "", here, ""},
	} {
		got := ""
		if skill := resolver.Resolve(test.name, test.file, test.session); skill != nil {
			got = skill.Path
		}
		if got != test.want {
			t.Errorf("%q at %q in %s is %q, want %q", test.name, test.file, test.session.Dir, got, test.want)
		}
	}
	if skill := resolver.Listed("pdf", "", here); skill != nil {
		t.Errorf("a listing's bare name is taken for %s", skill.Name)
	}
}

func TestDormancy(t *testing.T) {
	m := facts.New()
	m.Skill("idle")
	m.ProjectSkill("elsewhere", facts.Other)
	m.PluginSkill("kit", "spare")
	m.Session(1).Fires(m.PluginSkill("kit", "used"))
	facts.Block(m.Skill("off"), evidence.TurnedOff, evidence.Disabled)
	beta := m.AddAgent("beta")
	beta.Session(1).Fires(beta.SkillAt("shared", m.Skill("shared").Path))
	report := m.Judge()
	for byAgent, want := range map[bool]string{
		false: "[elsewhere idle kit:spare] [{alpha  3 5 40 20 {0 0 false false 0}}] [{alpha kit@market 1 2 20 0 {0 0 false false 0}}]",
		true:  "[elsewhere idle kit:spare shared] [{alpha  4 5 60 20 {0 0 false false 0}}] [{alpha kit@market 1 2 20 0 {0 0 false false 0}}]",
	} {
		d := report.Dormancy(byAgent)
		var names []string
		for _, v := range d.Skills {
			names = append(names, v.Name)
		}
		if got := fmt.Sprint(names, d.Totals, d.Plugins); got != want {
			t.Errorf("by agent %t: got %s, want %s", byAgent, got, want)
		}
	}
	m.Session(1).Cursor.NotUnderstood, m.Session(1).Cursor.NotUnderstood = true, true
	if d := m.Judge().Dormancy(false); len(d.Skills) != 0 || d.Unknown != 4 {
		t.Errorf("with logs that were not understood, %d skills are idle and %d unknown", len(d.Skills), d.Unknown)
	}
}

func TestAnotherProfilesSkillCostsNothingHere(t *testing.T) {
	m := facts.New()
	m.Skill("idle")
	m.Skill("theirs").Profile = "/home/work"
	if cost := m.Judge().Dormancy(false).Totals[0]; cost.Idle != 2 || cost.AlwaysTokens != 20 || cost.ElsewhereTokens != 0 {
		t.Errorf("got %+v", cost)
	}
}

func TestNamed(t *testing.T) {
	m := facts.New()
	notes := m.Skill("notes")
	m.PluginSkill("kit", "notes")
	m.PluginSkill("kit", "pdf")
	report := m.Judge()
	for name, want := range map[string]string{
		"notes": "notes", "/notes": "notes", "NOTES": "notes", notes.Folder(): "notes", "pdf": "kit:pdf",
		"kit":   `no skill is named "kit"; that is a plugin, which has kit:notes, kit:pdf`,
		"ntoes": `no skill is named "ntoes"; did you mean "notes"?`, "zebra": "no skill is named \"zebra\"; `st scan` lists them",
	} {
		found, err := report.Named(name)
		got := fmt.Sprint(err)
		if len(found) == 1 {
			got = found[0].Name
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}
