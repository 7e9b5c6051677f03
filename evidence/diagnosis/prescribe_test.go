package diagnosis

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/triggers"
	"example.com/st/fixtures/facts"
)

// idle has notes passed over in three sessions, the first of them before the window.
func idle(w *world) {
	w.Sessions(1, 30, w.notes)
	w.Sessions(2, 1, w.notes)
}

func sameJobAsNotes(w *world) *evidence.Skill {
	other := w.Skill("notes-writer")
	w.Describe(other, w.notes.Description+" It is quick.")
	return other
}

func TestRulesOfPrescribe(t *testing.T) {
	halfUsedPlugin := func(w *world) {
		w.Remove(w.notes)
		w.notes = w.PluginSkill("kit", "notes")
		idle(w)
		used := w.PluginSkill("kit", "used")
		w.Session(0).Lists(w.notes, used).Fires(used)
	}
	hook := func(exists bool) func(*world) {
		return func(w *world) {
			w.Sessions(3, 1, w.notes)
			w.PromptHook = &evidence.PromptHook{Event: "Prompt", Exists: exists}
		}
	}
	for _, r := range []rule{
		{"in use", func(w *world) { w.Session(1).Lists(w.notes).Fires(w.notes) }, ""},
		{"never fired", idle, "dormant-cost warning certain | not fired in 3 sessions over 30 days, and costs 25 tokens"},
		{"dormant", func(w *world) { w.Session(30).Fires(w.notes); w.Sessions(1, 1, w.notes) }, "dormant-cost warning certain | st prescribe notes --apply"},
		{"too few sessions", func(w *world) { w.Sessions(1, 30, w.notes); w.Sessions(1, 1, w.notes) }, ""},
		{"too little time", func(w *world) { w.Sessions(3, 1, w.notes) }, ""},
		{"the agent is idle too", func(w *world) { w.Sessions(3, 30, w.notes) }, ""},
		{"mostly listed by name", func(w *world) { idle(w); w.shows(5, ""); w.shows(5, ""); w.shows(5, ""); w.shows(5, "") }, ""},
		{"another agent uses it", func(w *world) {
			idle(w)
			beta := w.AddAgent("beta")
			beta.Session(1).Fires(beta.SkillAt("notes", w.notes.Path))
		}, ""},
		{"it may have moved here", func(w *world) {
			idle(w)
			w.Session(1).Lists(w.notes).Use(evidence.Fire, "notes", facts.Project+"/.alpha/skills/notes/SKILL.md")
		}, "orphan warning certain breaks"},
		{"the model tries to call it", func(w *world) { idle(w); w.Session(1).Fails("notes", evidence.RefusedByUser) }, "call-failed warning certain breaks"},
		{"bundled", func(w *world) { idle(w); w.notes.Source = evidence.SourceBundled }, ""},
		{"its plugin is in use", func(w *world) { halfUsedPlugin(w); w.Traits.WholePlugins = true }, ""},
		{"most of its plugin is not", func(w *world) {
			halfUsedPlugin(w)
			w.Traits.WholePlugins = true
			w.Session(0).Lists(w.notes, w.PluginSkill("kit", "memo"), &evidence.Skill{Name: "kit:used", Description: "Use."})
		}, "tied-to-plugin info certain | --keep used"},
		{"unused and weak", func(w *world) { w.Describe(w.notes, "Notes."); idle(w) }, "dormant-cost warning certain"},
		{"unused, maybe for a misspelt key", func(w *world) { w.add("when-to-use: Always\nallowed_tools: Read\n", ""); idle(w) }, "misspelt-key warning certain"},
		{"two faults, one action", func(w *world) { w.Describe(w.notes, "Notes."); w.add("allowed_tools: Read\n", "") }, "misspelt-key warning certain"},
		{"unused, and listed by name", func(w *world) { w.shows(1, "") }, ""},
		{"in use, and listed by name", func(w *world) { w.Session(2).Fires(w.notes); w.shows(1, "") }, "name-only warning certain | more room"},
		{"a plugin's weak description", func(w *world) { w.Describe(w.PluginSkill("kit", "memo"), "Memos.") }, ""},
		{"a plugin's broken link in use", func(w *world) {
			w.notes.Source = evidence.SourcePlugin
			w.add("", "[a](gone.md)")
			w.Session(1).Fires(w.notes)
		}, "broken-link warning certain | Tell its author"},
		{"paths, and a call in vain", func(w *world) {
			o := w.block(evidence.Gated, evidence.Conditional)
			o.File, o.Line = w.notes.Path, 3
			w.Session(1).Fails("notes", evidence.RefusedUnknown)
		}, ""},
		{"the same job as one in use", func(w *world) {
			used := sameJobAsNotes(w)
			w.Sessions(3, 30, w.notes, used)
			w.Session(1).Lists(w.notes, used).Fires(used)
		}, "redundant warning unconfirmed | Keep notes-writer."},
		{"the same job, and both in use", func(w *world) {
			s := w.Session(1)
			used := sameJobAsNotes(w)
			s.Fires(w.notes)
			s.Fires(used)
			s.Fires(used)
		}, "redundant info unconfirmed | This one fired once, and the other twice. If one is enough, keep notes-writer."},
		{"a failed live test", func(w *world) { idle(w); w.testLive(1, 4) }, "live-test warning certain | 4 of 8"},
		{"it has a switch of its own", halfUsedPlugin, "dormant-cost warning certain"},
		{"switched off", func(w *world) { w.block(evidence.TurnedOff, evidence.Disabled) }, ""},
		{"manual only", func(w *world) { w.block(evidence.ManualOnly, evidence.Unlisted) }, ""},
		{"an unmet requirement", func(w *world) { w.block(evidence.Gated, evidence.Disabled) }, "gated warning certain breaks"},
		{"a weak description", func(w *world) { w.Describe(w.notes, "Notes.") }, "short-description warning unconfirmed"},
		{"a weak one that works", func(w *world) { w.Describe(w.notes, "Notes."); w.Session(1).Fires(w.notes) }, ""},
		{"a tolerated fault with a patch", func(w *world) { w.add("license: a: b\n", "") }, "invalid-yaml info certain"},
		{"a tolerated fault without", func(w *world) { w.add("metadata: text\n", "") }, ""},
		{"a broken link in use", func(w *world) { w.add("", "[a](gone.md)"); w.Session(1).Fires(w.notes) }, "broken-link warning certain"},
		{"a broken link not in use", func(w *world) { w.add("", "[a](gone.md)") }, ""},
		{"a reference that no run read", func(w *world) { w.add("", "[a](a.md)"); w.trace("", ""); w.trace("", "") }, "unread-reference info self-report"},
		{"a stray", func(w *world) { w.move("/a") }, "wrong-folder error certain breaks"},
		{"an orphan", func(w *world) { w.Session(30).Fires(w.notes); w.Remove(w.notes) }, "orphan info certain breaks"},
		{"a command that may come from a flag", func(w *world) { w.Session(1).Use(evidence.Fire, "kit:ship", "") }, ""},
		{"an unknown name", func(w *world) { w.Session(1).Fails("zebra", evidence.RefusedUnknown) }, "unknown-skill warning certain breaks"},
		{"an unknown name long ago", func(w *world) { w.Session(30).Fails("zebra", evidence.RefusedUnknown) }, ""},
		{"no prompt hook", hook(false), "no-prompt-hook info unconfirmed"},
		{"a prompt hook", hook(true), ""},
		{"a lost listing is named once", func(w *world) {
			w.Traits.Relists = "2"
			w.Session(1).Lists(w.notes, w.Skill("memo")).Compacts()
		}, "listing-lost warning certain"},
	} {
		r.check(t, newWorld(r.setup).open("").Prescribe(nil).All)
	}
}

func TestGroupsAreRankedByGain(t *testing.T) {
	w := newWorld(func(w *world) {
		weak, memo := w.Skill("weak"), w.Skill("memo")
		w.Describe(weak, "Weak.")
		weak.Modified = facts.Now
		facts.Block(w.Skill("deep"), evidence.WrongLayout, evidence.Rejected)
		w.Sessions(1, 30, w.notes, memo)
		w.Sessions(2, 1, w.notes, memo)
	})
	var got []string
	for _, g := range w.open("").Prescribe(nil).Groups {
		got = append(got, fmt.Sprint(g.Skills, " ", g.Gain, ": ", g.Command))
	}
	want := "[deep] makes 1 skill work: \n[memo notes] saves about 50 tokens in Alpha: st off --dormant\n[weak] may get 1 skill chosen at the right times: st prescribe --rewrite"
	if strings.Join(got, "\n") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReportHasNoWordsOfTheModel(t *testing.T) {
	c := newWorld(func(w *world) { w.trace(recommendedChanges, "Private words") }).open("")
	if private, public := c.Prescribe(nil).All, c.Report().Prescriptions; len(private) != 1 || len(public) != 0 {
		t.Errorf("the prescriptions are %+v, and the report's %+v", private, public)
	}
}

func TestPromptHints(t *testing.T) {
	for prompt, want := range map[string]string{
		"draft the release changelog": "",
		"bake a cake":                 "fitting-prompts warning unconfirmed | share no word",
		"deploy the staging server":   "fitting-prompts warning unconfirmed | matches deploy better",
	} {
		c := newWorld(func(w *world) {
			w.Describe(w.notes, "Drafts a release changelog. Use when a release is near.")
			w.Describe(w.Skill("deploy"), "Deploys the staging server. Use when it is time to deploy.")
		}).open("")
		c.RankPrompt("notes", prompt)
		rule{name: prompt, want: want}.check(t, c.Prescribe(nil).All)
	}
	w := newWorld(idle)
	c := w.open("")
	c.AddMissed(&triggers.Missed{Skills: []*triggers.MissedSkill{{Agent: "alpha", Path: w.notes.Path, Missed: 2, Fired: 1, Rivals: []triggers.Rival{{Name: "memo", Count: 2}}}}})
	rule{name: "a skill that prompts fitted is not pruned", want: "fitting-prompts warning unconfirmed | chose memo (twice) instead"}.check(t, c.Prescribe(nil).All)
}

func TestFilesToRead(t *testing.T) {
	c := newWorld(func(w *world) {
		w.Session(1).Fires(w.Skill("used"))
		facts.Block(w.Skill("off"), evidence.TurnedOff, evidence.Disabled)
		w.AddAgent("beta").SkillAt("notes", w.notes.Path)
	}).open("")
	for name, want := range map[string]string{"": "used true, notes false", "notes": "notes true", "off": "off true", "zebra": ""} {
		var got []string
		for _, file := range c.FilesToRead(name) {
			got = append(got, fmt.Sprint(filepath.Base(filepath.Dir(file.Path)), " ", file.References))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("for %q it reads %q, want %q", name, got, want)
		}
	}
}

func TestRewritesPickTheUsersWeakDescriptions(t *testing.T) {
	c := newWorld(func(w *world) {
		for _, skill := range []*evidence.Skill{w.Skill("a"), w.Skill("b"), w.PluginSkill("kit", "c")} {
			w.Describe(skill, "Weak "+evidence.BareName(skill.Name)+".")
		}
	}).open("")
	p := c.Prescribe(nil)
	rewrites, left := c.Rewrites(p, nil, 1)
	if len(rewrites) != 1 || left != 1 || rewrites[0].Before != "Weak a." || !strings.Contains(rewrites[0].Question, "Known fault") {
		t.Fatalf("got %+v, with %d left", rewrites, left)
	}
	rewrites[0].Take("Better.", nil)
	if c.Propose(p, rewrites); !strings.Contains(p.Patch.Text, "-description: Weak a.\n+description: \"Better.\"\n") {
		t.Errorf("the patch is %q", p.Patch.Text)
	}
}
