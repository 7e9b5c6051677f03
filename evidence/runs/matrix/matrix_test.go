package matrix

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

const root = "/p/.agents/skills"

// at places events some milliseconds into the run.
func at(ms int, events ...runs.Event) []runs.Event {
	for i := range events {
		events[i].Time = time.Unix(1e9, int64(ms)*1e6)
	}
	return events
}

func probed(file string) runs.Event {
	event := runs.Event{Source: runs.FromProbe, Kind: runs.EventRead, File: path.Join(root, file)}
	if path.Ext(file) == "" {
		event.Kind = runs.EventFolder
	}
	return event
}

// fire is a fire of the skill a.
func fire(source runs.EventSource, id string) runs.Event {
	return runs.Event{Source: source, Kind: runs.EventFire, ID: id, Skill: "a"}
}

func said(kind runs.EventKind, skill, file string) runs.Event {
	return runs.Event{Source: runs.FromDeclared, Kind: kind, Skill: skill, File: file}
}

func reflected(skills []string, references ...string) runs.Event {
	return runs.Event{Source: runs.FromReflection, Kind: runs.EventReflection, Reflection: &runs.Reflection{SkillsRead: skills, ReferencesRead: references}}
}

// facts is a run of an agent that opens a skill's file to fire it. /p/.claude/skills is a link to its root.
func facts(mode evidence.Mode, log evidence.LogState, skills []string, events ...[]runs.Event) *Facts {
	f := &Facts{
		Plan:   runs.Plan{Agents: []string{"agent"}, Run: evidence.Run{Mode: mode, Log: log, Probe: "inotify", Dir: "/p"}},
		OnDisk: runs.Skills{Roots: []string{root}}, Events: slices.Concat(events...),
	}
	files := []string{"/p/README.md"}
	for _, name := range skills {
		main := path.Join(root, name, "SKILL.md")
		f.OnDisk.Skills = append(f.OnDisk.Skills, runs.Skill{Name: name, Path: main, RealPath: main, Loads: true})
		files = append(files, main, path.Join(root, name, "refs/x.md"))
	}
	f.Real = func(at string) string {
		if at = strings.Replace(at, ".claude", ".agents", 1); slices.Contains(files, at) {
			return at
		}
		return ""
	}
	return f
}

func TestDeclarationsAreMatchedToFires(t *testing.T) {
	// Each letter is an event: a prompt, a fire, a start, an end, a reflection, an interruption, or the stop of a turn.
	events := map[rune]runs.Event{
		'p': {Source: runs.FromLog, Kind: runs.EventPrompt}, 'f': fire(runs.FromLog, ""), 's': said(runs.EventSkillStarted, "a", ""), 'e': said(runs.EventSkillFinished, "a", ""),
		'r': reflected([]string{"a"}), 'i': {Source: runs.FromLog, Kind: runs.EventInterrupt}, '.': {Source: runs.FromHook, Kind: runs.EventStop},
	}
	for _, c := range []struct {
		script string
		live   bool
		want   string
	}{
		{"pfser.pfser.", false, "pass: 2 of 2 seen pass"},
		{"psfer.", false, "pass: 1 of 1 seen pass"},
		{"pfs.per.", false, "pass: 1 of 1 seen pass"},
		{"pfser.pf.pf.pf.", false, "warning: 1 of 4 partial warning It fired 4 times, and the model declared 1 of them; check the timeline for the others."},
		{"pfseseser.pf.", false, "warning: 1 of 2 partial warning It fired 2 times, and the model declared 1 of them; check the timeline for the others."},
		{"pfser.pfsi", false, "pass: 1 of 2 seen pass"},
		{"pfipfser.", false, "pass: 1 of 2 seen pass"},
		{"pfsi", false, "warning: 0 of 1 partial pass The work was interrupted before the model could give its whole account, so what is missing is n/a."},
		{"pfs", true, "running: 0 of 1 partial working The model is still using it; st judges it when the turn ends."},
		{"pfser.pf", true, "running: 1 of 2 partial working The model is still using it; st judges it when the turn ends."},
		{"pfsr.", true, "running: 0 of 1 partial warning The model declared that it started, but not that it finished; check whether it gave up."},
	} {
		f := facts(evidence.ModeFull, evidence.LogUnderstood, []string{"a"})
		for i, letter := range c.script {
			f.Events = append(f.Events, at(i+1, events[letter])...)
		}
		if c.live {
			f.Plan.Run.Result = evidence.VerdictRunning
		}
		recording := Judge(f)
		row := recording.Matrix[0]
		got := fmt.Sprintf("%s: %d of %d %s %s %s%s", recording.Result, row.Declarations, row.Fires, row.Declared, row.Verdict, row.Advice, strings.Join(recording.Notices, " "))
		if strings.TrimSpace(got) != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.script, got, c.want)
		}
	}
}

func TestSloppyNamesAreResolved(t *testing.T) {
	for said, want := range map[string]string{
		"Commit Style": "commit-style", "commit_style": "commit-style", "the Commit Style skill": "commit-style", "/tidy": "tidy", "`$tidy`": "tidy",
		"tidy, commit-style": "commit-style tidy", "Tidy and Commit Style": "commit-style tidy", "tidy (for a, b); zed": "tidy zed", "- tidy\n- commit-style": "commit-style tidy",
		"Skill(tidy)": "tidy", ".claude/skills/tidy/SKILL.md": "tidy", "None.": "", "no skills were needed": "", "I relied on what I knew": "",
	} {
		var got []string
		for _, row := range Judge(facts(evidence.ModeReflection, evidence.LogUnderstood, []string{"commit-style", "tidy"}, at(1, reflected([]string{said})))).Matrix {
			got = append(got, row.Skill)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q means %q, want %q", said, got, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const full, passive, understood = evidence.ModeFull, evidence.ModePassive, evidence.LogUnderstood
	one, two := []string{"a"}, []string{"a", "b"}
	sweep := at(0, probed(""), probed("a/SKILL.md"), probed("b/SKILL.md"))
	planned := func(f *Facts, change func(*runs.Plan)) *Facts {
		change(&f.Plan)
		return f
	}
	prompt, delegated := runs.Event{Source: runs.FromLog, Kind: runs.EventPrompt}, fire(runs.FromLog, "1")
	delegated.Thread = "subagent"
	for name, test := range map[string]struct {
		facts *Facts
		want  string
	}{
		"a model that no hook instructed is not blamed": {planned(facts(full, understood, one, at(5, prompt, fire(runs.FromLog, "1"))),
			func(p *runs.Plan) { p.QuietServer = true }), "captured; a SKILL.md missing seen n/a n/a captured"},
		"nor is a subagent that got no instructions": {planned(facts(full, understood, one, at(5, delegated, said(runs.EventSkillStarted, "", ""), reflected(nil))),
			func(p *runs.Plan) { p.MainThreadOnly = true }), "pass; a SKILL.md missing seen n/a n/a pass"},
		"a subagent that got them is": {facts(full, understood, one, at(5, delegated, said(runs.EventSkillStarted, "", ""), reflected(nil))),
			"error; a SKILL.md missing seen missing missing error"},
		"a declaration after the exit does not count": {planned(facts(full, understood, one, at(5, fire(runs.FromLog, "1")), at(20, said(runs.EventSkillStarted, "a", ""), reflected(one))),
			func(p *runs.Plan) { p.Run.ExitCode, p.Run.Ended = new(0), time.Unix(1e9, 10e6) }), "warning; a SKILL.md missing seen n/a seen pass"},
		"a sweep whose events arrive late and out of order": {facts(full, understood, two, at(0, probed("a/SKILL.md")), at(50, probed(""), probed("b/SKILL.md"))),
			"no-skill-used; a SKILL.md seen missing n/a n/a discovered; b SKILL.md seen missing n/a n/a discovered"},
		"another run's read stays in doubt after a sweep": {facts(full, understood, one, at(0, probed(""), probed("a/SKILL.md"), probed("a/refs"), probed("a/refs/x.md")),
			at(900, runs.Event{Source: runs.FromProbe, Kind: runs.EventRead, File: root + "/a/refs/x.md", Shared: true})),
			"no-skill-used; a refs/x.md partial missing n/a n/a unattributed; a SKILL.md seen missing n/a n/a discovered"},
		"a read just before st's own scan is use": {facts(passive, evidence.LogAbsent, two, at(0, probed("a/refs/x.md")),
			at(100, runs.Event{Source: runs.FromRun, Kind: runs.EventOwnReads, DurationMS: 10}, probed(""), probed("a/SKILL.md"), probed("b/SKILL.md"))),
			"captured; a refs/x.md seen n/a n/a n/a captured"},
		"the file that st's hook reads is no use": {facts(passive, evidence.LogAbsent, two,
			at(100, runs.Event{Source: runs.FromRun, Kind: runs.EventOwnReads, File: root + "/a/SKILL.md"}, probed("a/SKILL.md"), probed("a/refs/x.md"))),
			"captured; a refs/x.md seen n/a n/a n/a captured"},
		"a sweep alone is no pass": {facts(full, understood, two, sweep),
			"no-skill-used; a SKILL.md seen missing n/a n/a discovered; b SKILL.md seen missing n/a n/a discovered"},
		"a read soon after a sweep is use": {facts(passive, evidence.LogAbsent, two, sweep, at(150, probed("a/SKILL.md"))),
			"captured; a SKILL.md seen n/a n/a n/a captured; b SKILL.md seen n/a n/a n/a discovered"},
		"a stalled sweep is one sweep": {facts(passive, evidence.LogAbsent, two, at(0, probed(""), probed("a/SKILL.md")), at(200, probed("b/SKILL.md"))),
			"unverified; a SKILL.md seen n/a n/a n/a discovered; b SKILL.md seen n/a n/a n/a discovered"},
		"a sweep that is held up at every step is one sweep": {facts(passive, evidence.LogAbsent, two, at(0, probed("")), at(900, probed("a/SKILL.md")), at(1800, probed("b/SKILL.md")), at(1950, probed("a/SKILL.md"))),
			"captured; a SKILL.md seen n/a n/a n/a captured; b SKILL.md seen n/a n/a n/a discovered"},
		"a look at the root, and then at one skill, is use": {facts(passive, evidence.LogAbsent, two, at(0, probed("")), at(900, probed("a/SKILL.md"))),
			"captured; a SKILL.md seen n/a n/a n/a captured"},
		"a sole skill is discovered late, and then used": {facts(passive, evidence.LogAbsent, one, at(0, probed("")), at(900, probed("a/SKILL.md")), at(910, probed("")), at(1100, probed("a/SKILL.md"))),
			"captured; a SKILL.md seen n/a n/a n/a captured"},
		"a sole skill is discovered late": {facts(passive, evidence.LogAbsent, one, at(0, probed("")), at(900, probed("a/SKILL.md"))),
			"unverified; a SKILL.md seen n/a n/a n/a discovered"},
		"folders tell the sweep of a sole skill": {facts(passive, understood, one, at(0, probed(""), probed("a/SKILL.md"))),
			"no-skill-used; a SKILL.md seen missing n/a n/a discovered"},
		"a stray read is nobody's": {facts(passive, understood, one, at(0, probed("a/SKILL.md"))),
			"no-skill-used; a SKILL.md seen missing n/a n/a unattributed"},
		"a search sweeps references": {facts(passive, understood, one, at(0, probed(""), probed("a/refs"), probed("a/SKILL.md"), probed("a/refs/x.md"))),
			"no-skill-used; a SKILL.md seen missing n/a n/a discovered; a refs/x.md seen missing n/a n/a discovered"},
		"the log makes up for the probe, and spellings meet": {facts(full, understood, one, at(5, fire(runs.FromLog, "1"),
			said(runs.EventSkillStarted, "", ".claude/skills/a/SKILL.md"), said(runs.EventSkillFinished, "$A", ""), reflected([]string{"skills/a/SKILL.md"}, "README.md"))),
			"pass; a SKILL.md missing seen seen seen pass"},
		"a silent model is at best a warning": {facts(full, understood, one, at(5, fire(runs.FromLog, "1"))),
			"warning; a SKILL.md missing seen n/a n/a pass"},
		"a short path goes to the file that was read": {facts(evidence.ModeReflection, evidence.LogAbsent, two, at(5, probed("b/refs/x.md"), reflected(nil, "refs/x.md"))),
			"pass; b refs/x.md seen n/a n/a seen pass"},
		"a made-up skill, half declared": {facts(full, understood, one, at(5, said(runs.EventSkillStarted, "zed", ""), reflected([]string{"zed"}))),
			"error; zed SKILL.md missing missing partial seen error"},
		"only the model's word": {facts(evidence.ModeReflection, evidence.LogNotUnderstood, one, at(5, reflected(one), runs.Event{Source: runs.FromRun, Kind: runs.EventGap})),
			"unverified; a SKILL.md n/a n/a n/a seen unverified"},
	} {
		recording := Judge(test.facts)
		got := string(recording.Result)
		for _, row := range recording.Matrix {
			got += fmt.Sprintf("; %s %s %s %s %s %s %s", row.Skill, row.Name, row.Probe, row.Log, row.Declared, row.Reflected, row.Verdict)
			if (row.Advice == "") != (row.Verdict == evidence.VerdictPass) {
				t.Errorf("%s: a %s row has the advice %q", name, row.Verdict, row.Advice)
			}
		}
		if got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestHooksAddOnlyWhatTheLogLacks(t *testing.T) {
	recording := Judge(facts(evidence.ModePassive, evidence.LogUnderstood, []string{"a"},
		at(10, fire(runs.FromLog, "1")), at(11, fire(runs.FromHook, "1")),
		at(20, fire(runs.FromLog, "typed")), at(21, fire(runs.FromHook, "")),
		at(30, fire(runs.FromHook, "3"), fire(runs.FromHook, "3"))))
	if fires := recording.Matrix[0].Fires; fires != 3 {
		t.Errorf("%d fires, want 3", fires)
	}
}

func BenchmarkJudgeLongRun(b *testing.B) {
	var events [][]runs.Event
	for i := range 50_000 {
		events = append(events, at(i*2000, probed("a/refs/x.md"), runs.Event{Source: runs.FromLog, Kind: runs.EventTool, ID: fmt.Sprint(i)}))
	}
	long := facts(evidence.ModeFull, evidence.LogUnderstood, []string{"a"}, events...)
	for b.Loop() {
		Judge(long)
	}
}

func TestSkillOfAnAddedPluginKeepsItsPrefix(t *testing.T) {
	fired := runs.Event{Source: runs.FromLog, Kind: runs.EventFire, ID: "1", Skill: "kit:b", File: root + "/b/SKILL.md"}
	f := facts(evidence.ModePassive, evidence.LogUnderstood, []string{"a"}, at(0, probed(""), probed("a/SKILL.md"), probed("b/SKILL.md")), at(900, fired))
	if unmet := Unmet(f, Judge(f), []string{"kit:b"}, nil); len(unmet) > 0 {
		t.Error(unmet)
	}
}

func TestSweepOfOneRootAmongSeveral(t *testing.T) {
	const other = "/q/skills"
	opened := runs.Event{Source: runs.FromProbe, Kind: runs.EventFolder, File: other}
	f := facts(evidence.ModePassive, evidence.LogUnderstood, []string{"a", "b"}, at(0, opened, probed(""), probed("a/SKILL.md"), probed("b/SKILL.md")))
	f.OnDisk.Roots = append(f.OnDisk.Roots, other)
	f.OnDisk.Skills = append(f.OnDisk.Skills, runs.Skill{Name: "c", Path: other + "/c/SKILL.md", Loads: true})
	rows := Judge(f).Matrix
	if len(rows) != 2 || rows[0].Verdict != evidence.VerdictDiscovered || rows[1].Verdict != evidence.VerdictDiscovered {
		t.Errorf("got %+v", rows)
	}
}

func TestReadsThatTheModelMadeJoinNoSweep(t *testing.T) {
	discovery := at(0, probed(""), probed("a/SKILL.md"), probed("b/SKILL.md"), probed(""))
	use := slices.Concat(at(900, fire(runs.FromLog, "1"), probed("a/SKILL.md")), at(1800, probed("b/SKILL.md")))
	row := Judge(facts(evidence.ModePassive, evidence.LogUnderstood, []string{"a", "b"}, discovery, use)).Matrix[0]
	if row.Skill != "a" || row.Probe != runs.Seen || row.Log != runs.Seen {
		t.Errorf("got %+v", row)
	}
}

func TestALoadOnTheHeelsOfASweepIsSeen(t *testing.T) {
	for ms, want := range map[int]runs.Cell{50: runs.Seen, 5000: runs.Missing} {
		reads := slices.Concat(at(0, probed(""), probed("a/SKILL.md"), probed("b/SKILL.md")), at(20, probed("a/SKILL.md")))
		row := Judge(facts(evidence.ModePassive, evidence.LogUnderstood, []string{"a", "b"}, reads, at(ms, fire(runs.FromLog, "1")))).Matrix[0]
		if row.Skill != "a" || row.Probe != want {
			t.Errorf("with the fire after %d ms, got %+v", ms, row)
		}
	}
}

func TestASubagentsDeclarationsAreInItsThread(t *testing.T) {
	inSubagent, inMain := said(runs.EventSkillStarted, "a", ""), said(runs.EventSkillFinished, "a", "")
	inSubagent.ID, inMain.ID = "1", "2"
	call := runs.Event{Source: runs.FromLog, Kind: runs.EventSubagentCall, ID: "1", Thread: "sub"}
	got := Judge(facts(evidence.ModeFull, evidence.LogUnderstood, []string{"a"}, at(1, call, inSubagent), at(2, inMain))).Timeline
	if len(got) != 2 || got[0].Thread != "sub" || got[1].Thread != "" {
		t.Errorf("got %+v", got)
	}
}

func TestAdviceFitsTheRowsCells(t *testing.T) {
	for want, event := range map[string]runs.Event{
		"alone. The model named it only in its summary of the task.": reflected([]string{"a"}),
		"Its file was read, but the agent did not load it":           probed("a/SKILL.md"),
	} {
		f := facts(evidence.ModeFull, evidence.LogUnderstood, []string{"a", "b"}, at(1, said(runs.EventSkillStarted, "b", "")), at(5000, event))
		f.OnDisk.Cached = true
		rows := Judge(f).Matrix
		if !slices.ContainsFunc(rows, func(row runs.MatrixRow) bool { return row.Skill == "a" && strings.Contains(row.Advice, want) }) {
			t.Errorf("no %q in %+v", want, rows)
		}
	}
}
