package diagnosis

import (
	"fmt"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/fixtures/facts"
)

// limit gives the agent a budget. In order, a skill gets 100 characters if they are left, and otherwise only its name, for nothing.
func (w *world) limit(chars int, order ...*evidence.Skill) {
	w.Budget = budget.Budget{Chars: chars, Setting: func(chars int) (string, int) { return fmt.Sprint("set ", chars), chars }}
	w.Budget.TokensPerChar = func(string) float64 { return 0.25 }
	w.Budget.Fit = func(room int, without map[string]bool) (shares []budget.Share) {
		for _, skill := range order {
			if without[skill.Path] {
				continue
			}
			share := budget.Share{Path: skill.Path, Wants: 100, Fit: budget.BareEntry}
			if room >= 100 {
				share.Gets, share.Fit, room = 100, budget.InFull, room-100
			}
			shares = append(shares, share)
		}
		return shares
	}
}

func TestThePlanSizesItsSettingAfterPruning(t *testing.T) {
	w := newWorld(func(*world) {})
	idle, used := w.Skill("idle"), w.Skill("used")
	w.limit(100, idle, used, w.notes)
	w.Sessions(3, 30, idle, used, w.notes)
	w.Session(1).Fires(used)
	w.Session(1).Fires(w.notes)
	c := w.open("")
	now, after := c.byAgent()[0].budget(true).Plan, c.Prescribe(nil).After[0]
	if got := fmt.Sprint(now.Setting, " adds ", now.SettingTokens, "; ", after.Setting, " adds ", after.SettingTokens); got != "set 300 adds 50; set 200 adds 25" {
		t.Error(got)
	}
}

func TestBudgetPlan(t *testing.T) {
	// The skill notes is in use, and comes last.
	for _, r := range []rule{
		{"all fits", func(w *world) { w.limit(200, w.Skill("a"), w.notes) }, "200 of 200, short [], off [], shorten [], "},
		{"only an unused skill is short", func(w *world) { w.limit(100, w.notes, w.Skill("a")) }, "100 of 200, short [], off [], shorten [], "},
		{"one of two must go", func(w *world) { w.limit(200, w.Skill("a"), w.Skill("b"), w.notes) }, "200 of 300, short [notes], off [a], shorten [], set 300"},
		{"the other is in use", func(w *world) {
			a := w.Skill("a")
			w.Session(1).Fires(a)
			w.limit(100, a, w.notes)
		}, "100 of 200, short [notes], off [], shorten [], set 200"},
		{"another agent's use keeps nothing in this listing", func(w *world) {
			a, beta := w.Skill("a"), w.AddAgent("beta")
			beta.Session(1).Fires(beta.SkillAt("a", a.Path))
			w.limit(100, a, w.notes)
		}, "100 of 200, short [notes], off [a], shorten [], set 200"},
		{"the other's use is unknown", func(w *world) {
			w.Session(1).Cursor.NotUnderstood, w.Session(1).Cursor.NotUnderstood = true, true
			w.limit(100, w.Skill("a"), w.notes)
		}, "100 of 200, short [notes], off [], shorten [], set 200"},
		{"the other is needed", func(w *world) {
			a := w.Skill("a")
			w.Session(1).Indirect = []evidence.Use{{ID: "touch", Kind: evidence.Touch, Path: a.Path, Time: w.Survey.Window.Now}}
			w.limit(100, a, w.notes)
		}, "100 of 200, short [notes], off [], shorten [], set 200"},
		{"the other is bundled", func(w *world) {
			a := w.Skill("a")
			a.Source = evidence.SourceBundled
			w.limit(100, a, w.notes)
		}, "100 of 200, short [notes], off [], shorten [], set 200"},
		{"a plugin goes whole", func(w *world) {
			w.Traits.WholePlugins = true
			w.limit(200, w.PluginSkill("kit", "a"), w.PluginSkill("kit", "b"), w.notes)
		}, "200 of 300, short [notes], off [kit:a kit:b], shorten [], set 300"},
		{"a plugin in use stays", func(w *world) {
			w.Traits.WholePlugins = true
			used := w.PluginSkill("kit", "b")
			w.Session(1).Fires(used)
			w.limit(200, w.PluginSkill("kit", "a"), used, w.notes)
		}, "200 of 300, short [notes], off [], shorten [], set 300"},
		{"no room helps", func(w *world) {
			w.block(evidence.CutShort, evidence.Degraded).File = w.notes.Path
			w.limit(900, w.Skill("a"), w.notes)
		}, "200 of 200, short [notes], off [], shorten [notes], "},
	} {
		w := newWorld(r.setup)
		w.Session(1).Fires(w.notes)
		b := w.open("").Budgets().Agents[0]
		if got := fmt.Sprintf("%d of %d, short %v, off %v, shorten %v, %s", b.Used, b.Wanted, b.Plan.Short, b.Plan.Off, b.Plan.Shorten, b.Plan.Setting); got != r.want {
			t.Errorf("%s: got %q, want %q", r.name, got, r.want)
		}
	}
}

func TestBudgetPrefersACurrentListing(t *testing.T) {
	for _, r := range []rule{
		{"none", func(*world) {}, "predicted in-full, limit 900"},
		{"in full", func(w *world) { w.Sessions(1, 1, w.notes) }, "recorded in-full, limit 900"},
		{"cut far below the limit", func(w *world) { w.shows(1, "Use when…") }, "recorded cut-short, limit 21"},
		{"by name", func(w *world) { w.shows(1, "") }, "recorded name-only, limit 10"},
		{"another project's", func(w *world) { w.Session(1).In(facts.Other).Lists(w.notes) }, "predicted in-full, limit 900"},
		{"edited since", func(w *world) { w.shows(2, ""); w.notes.Modified = facts.Ago(1) }, "predicted in-full, limit 900"},
		{"moved in since", func(w *world) { w.Session(1).Lists() }, "predicted in-full, limit 900"},
		{"another has gone since", func(w *world) { w.Session(1).Shows(evidence.Entry{Name: "notes"}, evidence.Entry{Name: "gone"}) }, "predicted in-full, limit 900"},
	} {
		w := newWorld(r.setup)
		w.limit(900, w.notes)
		b, basis := w.open("").Budgets().Agents[0], "recorded"
		if b.Recorded.IsZero() {
			basis = "predicted"
		}
		if got := fmt.Sprintf("%s %s, limit %d", basis, b.Skills[0].State, b.Limit); got != r.want {
			t.Errorf("%s: got %q, want %q", r.name, got, r.want)
		}
	}
}
