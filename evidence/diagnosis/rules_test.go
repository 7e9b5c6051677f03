package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/triggers"
	"example.com/st/fixtures/facts"
)

// world is a machine with the user's skill "notes", and what a case needs beyond its survey.
type world struct {
	*facts.Machine
	notes  *evidence.Skill
	strays []evidence.Skill
	runs   []*runs.Recording
	live   []LiveTest
}

// Affects, AlsoSwitched and Ties make the world a switching.Reach.
func (w *world) Affects(skill, other *evidence.Skill) bool {
	return w.Traits.WholePlugins && skill.Plugin != "" && skill.Plugin == other.Plugin
}

func (*world) AlsoSwitched(*evidence.Skill) []string { return nil }

func (*world) Ties(*evidence.Skill, *scan.Survey) []switching.Tie { return nil }

// testLive adds a live test of notes as it is now, in which so many of 8 prompts fired it.
func (w *world) testLive(daysAgo, fired int) {
	test := LiveTest{Record: triggers.Record{Version: w.notes.Version, Time: facts.Ago(daysAgo)}}
	for i := range 8 {
		test.Prompts = append(test.Prompts, triggers.PromptRecord{Should: true, Fired: i < fired})
	}
	w.live = append(w.live, test)
}

func newWorld(setup func(w *world)) *world {
	w := &world{Machine: facts.New()}
	w.notes = w.Skill("notes")
	setup(w)
	return w
}

// open makes the case for a name as st does, with only the files that it asks for. References named "gone" are missing.
func (w *world) open(name string) *Case {
	c := &Case{Survey: w.Survey, Health: w.Judge(), Strays: w.strays, Runs: w.runs, Documents: map[string]*skilldoc.Document{}, Reach: w}
	c.LiveTests = map[string][]LiveTest{w.notes.Key(): w.live}
	for _, file := range c.FilesToRead(name) {
		d := skillfile.New(file.Path, w.Files[file.Path]).Document()
		for _, ref := range d.ParseReferences() {
			if ref.Missing = strings.Contains(ref.Path, "gone"); file.References {
				d.References = append(d.References, ref)
			}
		}
		c.Documents[file.Path] = d
	}
	return c
}

func (w *world) block(cause evidence.Cause, effect evidence.Effect) *evidence.Obstacle {
	return facts.Block(w.notes, cause, effect)
}

// add appends text to the frontmatter and the body of notes.
func (w *world) add(header, body string) {
	w.Write(w.notes, strings.Replace(w.Files[w.notes.Path], "\n---\n", "\n"+header+"---\n", 1)+body)
}

// shows adds a session that lists notes with a description.
func (w *world) shows(daysAgo int, description string) {
	w.Session(daysAgo).Shows(evidence.Entry{Name: "notes", Description: description})
}

// move takes notes out of the agent's folders.
func (w *world) move(folder string) {
	w.Remove(w.notes)
	path := folder + "/notes/SKILL.md"
	w.strays, w.Files[path] = []evidence.Skill{{Name: "notes", Path: path}}, w.Files[w.notes.Path]
}

// trace adds a traced run of notes, whose reflection has one field.
func (w *world) trace(field, text string) *runs.Recording {
	run := &runs.Recording{
		Run:         evidence.Run{ID: fmt.Sprint("run", len(w.runs)), Agent: "alpha", Started: facts.Ago(1), Log: evidence.LogUnderstood},
		Matrix:      []runs.MatrixRow{{Skill: "notes", Name: "SKILL.md", Kind: runs.KindSkill, Verdict: evidence.VerdictPass}},
		Reflections: []runs.Reflection{{Details: []runs.Detail{{Name: field, Values: []string{text}}}}},
	}
	w.runs = append(w.runs, run)
	return run
}

// rule is a world, and the findings that it must give and no others.
type rule struct {
	name  string
	setup func(w *world)
	// want has each finding's rule, severity and basis, and "breaks" if it does. Words after " | " are in some finding's evidence or fix.
	want string
}

func (r rule) check(t *testing.T, findings []finding.Finding) {
	t.Helper()
	var lines []string
	said := ""
	for _, f := range findings {
		line := fmt.Sprint(f.Rule, " ", f.Severity, " ", f.Basis())
		if f.Breaks {
			line += " breaks"
		}
		lines, said = append(lines, line), said+f.Evidence+" "+f.Fix+" "+f.Command+"\n"
		if f.Evidence == "" || f.Fix == "" {
			t.Errorf("%s: %+v lacks evidence or a fix", r.name, f)
		}
	}
	want, words, _ := strings.Cut(r.want, " | ")
	if got := strings.Join(lines, "; "); got != want || !strings.Contains(said, words) {
		t.Errorf("%s: got %q, want %q; it says:\n%s", r.name, got, r.want, said)
	}
}

// checkWhy asks why of notes, and compares the findings of the given stages.
func checkWhy(t *testing.T, rules []rule, stages ...finding.Stage) {
	t.Helper()
	for _, r := range rules {
		why, err := newWorld(r.setup).open("notes").Why("notes")
		if err != nil {
			t.Errorf("%s: %v", r.name, err)
			continue
		}
		r.check(t, slices.DeleteFunc(why.Findings, func(f finding.Finding) bool { return !slices.Contains(stages, f.Stage) }))
	}
}

func TestRulesOfPlaceAndFile(t *testing.T) {
	checkWhy(t, []rule{
		{"sound", func(*world) {}, ""},
		{"gone, and used lately", func(w *world) { w.Session(1).Fires(w.notes); w.Remove(w.notes) }, "orphan warning certain breaks | its file is gone from /home"},
		{"gone long ago", func(w *world) { w.Session(30).Fires(w.notes); w.Remove(w.notes) }, "orphan info certain breaks"},
		{"never seen on disk, so bundled then", func(w *world) { w.Session(1).Use(evidence.Fire, "notes", ""); w.Remove(w.notes) }, ""},
		{"unreachable", func(w *world) { w.notes.AddObstacle(evidence.UnreachableObstacle("/mnt")) }, "unreachable info certain"},
		{"in no agent's folder", func(w *world) { w.move(facts.Project + "/skills") }, "wrong-folder error certain breaks | st share /work/shop/skills/notes --to alpha"},
		{"in another agent's folder", func(w *world) { w.AddAgent("beta") }, "wrong-folder info certain breaks | which Beta does not read. Link its folder"},
		{"another agent's plugin", func(w *world) { w.AddAgent("beta"); w.notes.Source = evidence.SourcePlugin }, ""},
		{"in a folder that no session started in", func(w *world) { w.move(facts.Project + "/web/.alpha/skills") }, "other-project info certain breaks"},
		{"in another project", func(w *world) { w.Remove(w.notes); w.ProjectSkill("notes", facts.Other) }, "other-project info certain breaks | It belongs to /work/blog"},
		{"in this project and another", func(w *world) {
			w.Remove(w.notes)
			w.ProjectSkill("notes", facts.Other)
			w.ProjectSkill("notes", facts.Project)
		}, ""},
		{"too deep", func(w *world) { w.block(evidence.WrongLayout, evidence.Rejected) }, "wrong-layout error certain breaks"},
		{"switched off", func(w *world) { w.block(evidence.TurnedOff, evidence.Disabled).Command = "st on notes" }, "turned-off info certain breaks | st on notes"},
		{"switched off elsewhere", func(w *world) { w.block(evidence.TurnedOff, evidence.Disabled).Project = facts.Other }, "turned-off info certain | In /work/blog only"},
		{"switched off, and called", func(w *world) {
			w.block(evidence.TurnedOff, evidence.Disabled)
			w.Session(1).Fails("notes", evidence.RefusedDisabled)
		}, "turned-off warning certain breaks"},
		{"conditional", func(w *world) { w.block(evidence.Gated, evidence.Conditional) }, "gated info certain breaks"},
		{"conditional, and chosen", func(w *world) { w.block(evidence.Gated, evidence.Conditional); w.Session(1).Fires(w.notes) }, "gated info certain"},
		{"shadowed", func(w *world) { w.block(evidence.ShadowedBy, evidence.Shadowed) }, "shadowed warning certain breaks"},
		{"YAML that the agent rejects", func(w *world) {
			w.add("license: a: b\n", "")
			w.block(evidence.InvalidYAML, evidence.Rejected)
		}, "invalid-yaml error certain breaks | Put the value of `license` in double quotes"},
		{"YAML that the agent repairs", func(w *world) { w.add("license: a: b\n", "") }, ""},
		{"a misspelt key", func(w *world) { w.add("allowed_tools: Read\n", "") }, "misspelt-key warning certain"},
		{"a long description that the agent sends whole", func(w *world) { w.Describe(w.notes, strings.Repeat("a", 1100)) }, "long-description info certain | None needed for Alpha"},
		{"a harmless key", func(w *world) { w.add("author: Ana\n", "") }, ""},
	}, finding.OnDisk, finding.Found, finding.Parsed, finding.Enabled)
}

func TestAliasTaken(t *testing.T) {
	for _, r := range []rule{
		{"by the user's skill", func(w *world) { w.PluginSkill("kit", "notes") }, "alias-taken info certain"},
		{"by none that loads", func(w *world) { w.PluginSkill("kit", "notes"); w.block(evidence.TurnedOff, evidence.Disabled) }, ""},
	} {
		why, _ := newWorld(r.setup).open("kit:notes").Why("kit:notes")
		r.check(t, why.Chains[0].Steps[finding.Enabled.Rank()].Findings)
	}
}

func TestBundledSkillPointsToItsNamesake(t *testing.T) {
	why, _ := newWorld(func(w *world) { w.notes.Source = evidence.SourceBundled; w.PluginSkill("kit", "notes") }).open("notes").Why("notes")
	rule{want: "alias-taken info certain | st why kit:notes"}.check(t, why.Chains[0].Steps[finding.Enabled.Rank()].Findings)
}

func TestCallToANameThatPluginsShare(t *testing.T) {
	c := newWorld(func(w *world) {
		w.PluginSkill("kit", "pdf")
		w.PluginSkill("box", "pdf")
		w.Session(1).Fails("pdf", evidence.RefusedUnknown)
	}).open("pdf")
	why, _ := c.Why("pdf")
	for _, chain := range why.Chains {
		rule{name: chain.Skill, want: "ambiguous-name warning certain | could mean box:pdf or kit:pdf"}.check(t, chain.Steps[finding.Loaded.Rank()].Findings)
	}
	for _, v := range c.Health.Skills {
		if v.FailedCalls > 0 {
			t.Errorf("the call counts for %s", v.Name)
		}
	}
}

func TestRulesOfTheListing(t *testing.T) {
	predict := func(w *world) { w.block(evidence.NameOnly, evidence.Degraded).Predicted = true }
	namesAlone := func(w *world) {
		o := w.block(evidence.NameOnly, evidence.Degraded)
		o.Predicted, o.Universal = true, true
	}
	compacted := func(w *world, version string) *facts.Session {
		w.Traits.Relists, w.Traits.LosesListing = "2.10", "2.9"
		s := w.Session(2).Lists(w.notes).Compacts()
		s.Version = version
		return s
	}
	checkWhy(t, []rule{
		{"in full", func(w *world) { w.Sessions(1, 1, w.notes) }, ""},
		{"manual only", func(w *world) { w.block(evidence.ManualOnly, evidence.Unlisted); w.Session(1).Lists() }, "manual-only info certain breaks"},
		{"by name", func(w *world) { w.shows(1, ""); w.Budget.Raise = "Raise it" }, "name-only warning certain | in 1 of 1 session"},
		{"by name earlier", func(w *world) { w.shows(2, ""); w.Sessions(1, 1, w.notes) }, "name-only info certain | describes it in full. None needed"},
		{"by name before an edit", func(w *world) { w.shows(2, ""); w.notes.Modified = facts.Ago(1) }, "name-only info from before the edit"},
		{"predicted by name", predict, "name-only warning unconfirmed | Predicted:"},
		{"a listing outranks a prediction", func(w *world) { predict(w); w.Sessions(1, 1, w.notes) }, ""},
		{"the agent lists names alone", func(w *world) { namesAlone(w); w.shows(1, "") }, "descriptions-omitted info certain"},
		{"it is predicted to", namesAlone, "descriptions-omitted info unconfirmed"},
		{"cut", func(w *world) { w.shows(1, "Use when the…") }, "cut-short warning certain | has 12 of the description's"},
		{"cut for room", func(w *world) { w.shows(1, "Use when the…"); w.notes.Source = evidence.SourcePlugin }, "cut-short warning certain | Switch off unused skills to make room. st budget"},
		{"cut for its length", func(w *world) {
			w.shows(1, "Use when the…")
			o := w.block(evidence.CutShort, evidence.Degraded)
			o.Predicted, o.File = true, w.notes.Path
		}, "cut-short warning certain | Shorten it"},
		{"cut like another", func(w *world) {
			cut := w.notes.Description[:45]
			w.Session(1).Shows(evidence.Entry{Name: "notes", Description: cut}, evidence.Entry{Name: "memo", Description: cut})
		}, "cut-short warning certain | the same as for memo"},
		{"extended since", func(w *world) { w.shows(2, "Use when the"); w.notes.Modified = facts.Ago(1) }, ""},
		{"absent", func(w *world) { w.Session(1).Lists() }, "unexplained info unconfirmed | `alpha skills`"},
		{"absent before it was written", func(w *world) { w.Session(2).Lists(); w.notes.Modified = facts.Ago(1) }, ""},
		{"absent from a full listing", func(w *world) { w.Session(1).Lists(w.Skill("memo")); w.Traits.Omits, w.Budget.Chars = true, 70 }, "omitted warning certain breaks"},
		{"absent from one with room", func(w *world) { w.Session(1).Lists(w.Skill("memo")); w.Traits.Omits, w.Budget.Chars = true, 700 }, "unexplained info unconfirmed | moved or renamed it since"},
		{"absent from a snapshot", func(w *world) { w.Session(1).Lists(); w.Traits.Snapshots = true }, "stale-copy warning unconfirmed"},
		{"lost in a compaction", func(w *world) { compacted(w, "2.9") }, "listing-lost warning certain | Update Alpha: 2.10"},
		{"lost before an update", func(w *world) { compacted(w, "2.9"); w.Session(1).Lists(w.notes).Version = "2.10" }, "listing-lost info certain | None needed"},
		{"sent again", func(w *world) { compacted(w, "2.9").Lists(w.notes) }, ""},
		{"the session ended with the compaction", func(w *world) { s := compacted(w, "2.10"); s.Resumed = s.Started }, ""},
	}, finding.Listed, finding.Described)
}

func TestRulesOfChoice(t *testing.T) {
	similar := func(w *world) { w.Describe(w.Skill("memo"), w.notes.Description+" Also memos.") }
	checkWhy(t, []rule{
		{"no session", func(*world) {}, "no-evidence info certain | No session of Alpha"},
		{"two sessions", func(w *world) { w.Sessions(2, 1, w.notes); w.RetentionDays = 30 }, "no-evidence info certain | deletes logs after 30 days"},
		{"three sessions", func(w *world) { w.Sessions(3, 1, w.notes) }, "passed-over info unconfirmed | listed in 3 sessions"},
		{"three before an edit", func(w *world) {
			w.Sessions(3, 2, w.notes)
			w.Describe(w.notes, "Notes.")
			w.notes.Modified = facts.Ago(1)
		}, "passed-over info from before the edit | The description is only"},
		{"three by name only", func(w *world) { w.shows(1, ""); w.shows(1, ""); w.shows(1, "") }, "no-evidence info certain | little reason to choose it"},
		{"mostly by name only", func(w *world) { w.shows(2, ""); w.shows(2, ""); w.Sessions(1, 1, w.notes) }, "no-evidence info certain | only its name in 2 of 3 sessions"},
		{"once by name only", func(w *world) { w.shows(2, ""); w.Sessions(3, 1, w.notes) }, "passed-over info unconfirmed | with its description in 3 sessions"},
		{"it cannot be chosen", func(w *world) { w.Sessions(3, 1, w.notes); w.block(evidence.TurnedOff, evidence.Disabled) }, ""},
		{"logs not understood", func(w *world) { w.Session(1).Cursor.NotUnderstood = true }, "use-unknown info certain"},
		{"chosen", func(w *world) { w.Session(1).Fires(w.notes) }, "did-fire info certain | chosen by the model once"},
		{"typed", func(w *world) { w.Session(1).Fires(w.notes).By = evidence.ByUser }, "did-fire info certain | should also pick it by itself"},
		{"chosen long ago", func(w *world) { w.Session(30).Fires(w.notes) }, "did-fire info certain | not been used for 30 days"},
		{"triggers in the body", func(w *world) { w.Describe(w.notes, "Takes notes."); w.add("", "# When to use\n") }, "triggers-in-body info unconfirmed; no-evidence info certain"},
		{"a failed live test", func(w *world) { w.Sessions(3, 1, w.notes); w.testLive(1, 4) }, "live-test warning certain | for 4 of 8 prompts"},
		{"a failed live test, then an edit", func(w *world) { w.testLive(1, 4); w.add("", "More.") }, "live-test warning from before the edit | --agent alpha --live"},
		{"a live test that passed in the end", func(w *world) { w.testLive(2, 4); w.testLive(1, 7) }, "live-test info certain | 7 of 8"},
		{"a pass of another version", func(w *world) { w.testLive(1, 8); w.add("", "More.") }, "no-evidence info certain"},
		{"a similar skill", similar, "redundant info unconfirmed; no-evidence info certain | same job as memo"},
		{"a similar skill does no harm", func(w *world) { similar(w); w.Session(1).Fires(w.notes) }, "did-fire info certain"},
		{"an exact copy", func(w *world) {
			memo := w.Skill("memo")
			memo.Description, memo.Version = w.notes.Description, w.notes.Version
			w.Session(1).Fires(w.notes)
		}, "did-fire info certain; duplicate warning certain"},
	}, finding.Chosen)
}

func TestRulesOfLoading(t *testing.T) {
	denied := func(w *world, daysAgo int) { w.Session(daysAgo).Fails("notes", evidence.RefusedByRule) }
	oldVersion := func(w *world) *evidence.Skill {
		w.Remove(w.notes)
		s := w.PluginSkill("kit", "notes")
		w.Session(2).Use(evidence.Fire, s.Name, strings.Replace(s.Path, "/2/", "/1/", 1))
		return s
	}
	twoCopies := func(w *world) *evidence.Skill {
		other, main, subagent := w.ProjectSkill("notes", facts.Other), w.Session(1), w.Session(1)
		subagent.Session, subagent.Thread = main.Session, "helper"
		main.Fires(w.notes)
		subagent.Fires(other)
		return other
	}
	// compacted loads notes and then so many other skills, of 100 tokens each, before a compaction.
	compacted := func(w *world, others int) *facts.Session {
		s := w.Session(1)
		s.Fires(w.notes)
		for i := range others {
			s.Fires(w.Skill(fmt.Sprint("other", i)))
		}
		return s.Compacts()
	}
	checkWhy(t, []rule{
		{"a failed call", func(w *world) { denied(w, 1) }, "call-failed warning certain breaks | a permission rule denied it"},
		{"a manual-only skill that the agent calls unknown", func(w *world) {
			w.Traits.HidesManual = true
			w.block(evidence.ManualOnly, evidence.Unlisted)
			w.Session(1).Fails("notes", evidence.RefusedUnknown)
		}, "call-failed info certain | only the user may call the skill"},
		{"an error of no known kind", func(w *world) { w.Session(1).Fails("notes", "") }, "call-failed warning certain breaks | returned an error"},
		{"long ago", func(w *world) { denied(w, 30) }, "call-failed info certain"},
		{"loaded since", func(w *world) { denied(w, 2); w.Session(1).Fires(w.notes) }, "call-failed info certain | loaded it since"},
		{"edited since", func(w *world) { denied(w, 2); w.notes.Modified = facts.Ago(1) }, "call-failed warning from before the edit"},
		{"explained by a setting", func(w *world) { denied(w, 1); w.block(evidence.TurnedOff, evidence.Disabled) }, "call-failed info certain | failed because it is switched off"},
		{"no such skill", func(w *world) { denied(w, 1); w.Remove(w.notes); w.Skill("nodes") }, "unknown-skill error certain breaks | If nodes was meant"},
		{"an old plugin version", func(w *world) { oldVersion(w).Installed = facts.Ago(3) }, "stale-copy warning certain"},
		{"the version of that day", func(w *world) { oldVersion(w).Installed = facts.Ago(1) }, ""},
		{"a version of unknown age", func(w *world) { oldVersion(w).Modified = facts.Ago(1) }, "stale-copy info from before the edit"},
		{"a subagent loads another copy", func(w *world) { w.Describe(twoCopies(w), "Other words.") }, "two-copies warning certain"},
		{"a subagent loads the same text", func(w *world) { twoCopies(w) }, ""},
		{"too long to keep", func(w *world) { compacted(w, 0); w.Traits.KeepsEach, w.Traits.KeepsAll = 99, 200 }, "body-lost warning unconfirmed | keeps the first 99"},
		{"pushed out", func(w *world) { compacted(w, 2); w.Traits.KeepsEach, w.Traits.KeepsAll = 100, 200 }, "body-lost warning unconfirmed | the 2 skills loaded after it"},
		{"kept whole", func(w *world) { compacted(w, 1); w.Traits.KeepsEach, w.Traits.KeepsAll = 100, 200 }, ""},
		{"dropped at work", func(w *world) { compacted(w, 0).Uses[0].End, w.Traits.DropsBodies = facts.Now, true }, "body-lost warning unconfirmed | still working"},
		{"dropped when done", func(w *world) { compacted(w, 0); w.Traits.DropsBodies = true }, ""},
		{"a script is no body", func(w *world) {
			w.Remove(w.notes)
			w.Write(w.SkillAt("notes", facts.UserRoot+"/notes.js"), "checks[name](gone.md)")
		}, ""},
		{"a broken link", func(w *world) { w.add("", "[a](gone.md) [b](here.md) `scripts/gone.sh`") }, "broken-link warning certain | gone.md"},
	}, finding.Loaded)
}

func TestRulesOfFollowing(t *testing.T) {
	skipTwice := func(w *world) *runs.Recording {
		w.trace(skippedSteps, "Run the tests: no time")
		return w.trace(skippedSteps, "run the tests: too slow")
	}
	withGuide := func(w *world) *runs.Recording {
		w.add("", "See [the guide](guide.md).")
		w.trace("", "")
		return w.trace("", "")
	}
	checkWhy(t, []rule{
		{"brief fires", func(w *world) { w.Session(1).Fires(w.notes).Messages, w.Session(1).Fires(w.notes).Messages = nil, nil }, "misfiring warning unconfirmed"},
		{"a step skipped twice", func(w *world) { skipTwice(w) }, "skipped-step warning self-report | In 2 of 2 traced runs"},
		{"a step skipped once", func(w *world) { w.trace(skippedSteps, "Run the tests") }, ""},
		{"skipped before an edit", func(w *world) { skipTwice(w); w.notes.Modified = facts.Now }, ""},
		{"skipped in another agent", func(w *world) { skipTwice(w).Agent = "beta" }, ""},
		{"perhaps another skill's step", func(w *world) {
			run := skipTwice(w)
			run.Matrix = append(run.Matrix, runs.MatrixRow{Skill: "memo", Verdict: evidence.VerdictPass})
		}, ""},
		{"a recommendation", func(w *world) { w.trace(recommendedChanges, "Add an example") }, "recommended-change info self-report | Add an example"},
		{"an unread reference", func(w *world) { withGuide(w) }, "unread-reference info self-report | guide.md"},
		{"one run read it", func(w *world) {
			run := withGuide(w)
			run.Matrix = append(run.Matrix, runs.MatrixRow{Skill: "notes", Name: "guide.md"})
		}, ""},
		{"one run has no log", func(w *world) { withGuide(w).Log = evidence.LogAbsent }, ""},
	}, finding.Followed)
}

func TestChainAndNextCommand(t *testing.T) {
	for _, r := range []rule{
		{"used", func(w *world) { w.Session(1).Lists(w.notes).Fires(w.notes) }, "ok ok ok ok ok ok ok ok unknown: st history notes"},
		{"new", func(*world) {}, "ok ok ok ok ok ok unknown unknown unknown: st test --skill notes"},
		{"by name", func(w *world) { w.shows(1, "") }, "ok ok ok ok ok weak unknown unknown unknown: st budget --agent alpha"},
		{"off beyond st's reach", func(w *world) { w.block(evidence.TurnedOff, evidence.Disabled) }, "ok ok ok broken unreached unreached unreached unreached unreached: "},
		{"off", func(w *world) { w.block(evidence.TurnedOff, evidence.Disabled).Command = "st on notes" }, "ok ok ok broken unreached unreached unreached unreached unreached: st on notes"},
		{"a mechanical fix", func(w *world) { w.add("allowed_tools: Read\n", "") }, "ok ok weak ok ok ok unknown unknown unknown: st prescribe notes --patch | patch -p1 -d /"},
		{"a fix by hand", func(w *world) { w.add("triggers: a\n", "") }, "ok ok weak ok ok ok unknown unknown unknown: st lint " + facts.UserRoot + "/notes/SKILL.md"},
		{"no agent", func(w *world) { w.move("/a"); w.Survey.Agents = nil }, "ok unknown unknown unknown unknown unknown unknown unknown unknown: st lint /a/notes/SKILL.md"},
	} {
		why, err := newWorld(r.setup).open("notes").Why("notes")
		if err != nil {
			t.Fatal(err)
		}
		var states []string
		for _, step := range why.Chains[0].Steps {
			states = append(states, string(step.State))
		}
		if got := strings.Join(states, " ") + ": " + why.Next.Command; got != r.want {
			t.Errorf("%s: got %q, want %q", r.name, got, r.want)
		}
	}
	if _, err := newWorld(func(*world) {}).open("zebra").Why("zebra"); err == nil {
		t.Error("a name that nothing has is no error")
	}
}
