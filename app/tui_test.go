package app

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/exp/golden"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/doctor"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/fixtures/demo"
	"example.com/st/fixtures/programs"
	"example.com/st/probe/snapshot"
	"example.com/st/tui"
)

func TestMain(m *testing.M) {
	// A view that starts st would start these tests again, without end.
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(statusUsage)
	}
	time.Local = time.UTC
	m.Run()
}

var demoNow = time.Date(2026, 3, 12, 15, 0, 0, 0, time.UTC)

// demoConsole is the demo's home at a fixed time, with two runs.
func demoConsole(t *testing.T) *console {
	// Token estimates include paths, so the home's has one length everywhere.
	dir, err := engine.AbsRealPath(t.TempDir())
	home := demo.Home{Dir: filepath.Join(dir, strings.Repeat("h", max(1, 150-len(dir)))), Now: demoNow}
	check(t, err, home.Build())
	c := newConsole(agents.Env{Home: home.Dir, Getenv: func(string) string { return "" }}, home.Project())
	skill := &evidence.Skill{Path: home.Project() + "/.claude/skills/release-notes/SKILL.md"}
	for i, mode := range []evidence.Mode{evidence.ModePassive, evidence.ModeFull} {
		recording := demoRecording(home, skill.Path, mode, demoNow.Add(time.Duration(i-2)*time.Minute))
		taker := snapshot.Begin(home.Project(), []string{"CLAUDE.md", "AGENTS.md"}, disk.ReadFile)
		taker.Read([]string{home.Project()}, []*evidence.Skill{skill})
		taken, contents := taker.Finish()
		taken.Head = "0123abcd"
		check(t, c.Store.KeepRun(recording), c.Store.KeepSnapshot(recording.ID, taken, contents), home.Edit(), os.Chtimes(skill.Path, demoNow, demoNow.Add(-time.Hour)))
	}
	return c
}

func demoRecording(home demo.Home, file string, mode evidence.Mode, at time.Time) *runs.Recording {
	r := &runs.Recording{Run: evidence.Run{
		ID: "run" + string(mode[:4]), Agent: "claude", Model: demo.Model, Mode: mode, Note: "日本語 🎉 \x1b[31mnote", Result: evidence.VerdictCaptured, ExitCode: new(0),
		Started: at, Ended: at.Add(50 * time.Second), Dir: home.Project(), Project: home.Project(), Probe: "inotify", Log: evidence.LogUnderstood, Skills: []string{"release-notes"},
	}}
	r.Matrix = []runs.MatrixRow{{
		Skill: "release-notes", File: file, Name: evidence.SkillFile, Kind: runs.KindSkill,
		Probe: runs.NotApplicable, Log: runs.Seen, Declared: runs.NotApplicable, Reflected: runs.NotApplicable, Verdict: evidence.VerdictCaptured, Fires: 1,
	}}
	r.Timeline = []runs.Event{
		{Source: runs.FromRun, Kind: runs.EventStart}, {Source: runs.FromProbe, Kind: runs.EventSweep, Count: 10},
		{Source: runs.FromLog, Kind: runs.EventPrompt}, {Source: runs.FromLog, Kind: runs.EventFire, Skill: "release-notes", By: evidence.ByModel},
		{Source: runs.FromLog, Kind: runs.EventTool, Tool: "Bash", Outcome: evidence.Failed, Commands: []evidence.Command{{Name: "go test", Check: evidence.CheckTest, Outcome: evidence.Failed}}},
	}
	if mode == evidence.ModeFull {
		claimed := runs.MatrixRow{
			Skill: "sql-review", Name: evidence.SkillFile, Kind: runs.KindSkill, Probe: runs.NotApplicable, Log: runs.Missing,
			Declared: runs.Partial, Reflected: runs.Seen, Verdict: evidence.VerdictError, Advice: "The model claims it, but it was never loaded.",
		}
		r.Result, r.Matrix = evidence.VerdictError, append(r.Matrix, claimed)
		r.Timeline = append(r.Timeline, runs.Event{Source: runs.FromLog, Kind: runs.EventPrompt},
			runs.Event{Source: runs.FromLog, Kind: runs.EventTool, Tool: "Grep", Thread: "reviewer"},
			runs.Event{Source: runs.FromDeclared, Kind: runs.EventSkillStarted, Skill: "sql-review"},
			runs.Event{Source: runs.FromLog, Kind: runs.EventTool, Tool: "Read", Thread: "reviewer"},
			runs.Event{Source: runs.FromReflection, Kind: runs.EventReflection, Text: "Done."})
		r.Reflections = []runs.Reflection{{Time: r.Ended, Summary: "Done.", SkillsUsed: []string{"release-notes", "sql-review"}}}
	}
	for i := range r.Timeline {
		// The second prompt comes after a pause.
		r.Timeline[i].Time = at.Add(time.Duration(i+i/5*40) * time.Second)
	}
	return r
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

// offline stands in for the one question that starts other programs.
type offline struct{}

func (offline) Check([]string) (*doctor.Report, error) { return &doctor.Report{}, nil }

// driver runs the TUI's model with no terminal, each command to its end.
type driver struct {
	model *tui.Model
}

func drive(c *console, width, height int) driver {
	backend := tuiBackend(c.Engine)
	backend.Doctor = offline{}
	d := driver{tui.New(backend, tui.Options{Home: c.Env.Home, Query: tui.Query{Now: &demoNow}})}
	d.send(tea.WindowSizeMsg{Width: width, Height: height})
	d.run(d.model.Init())
	return d
}

func (d driver) run(cmd tea.Cmd) {
	if cmd != nil {
		d.send(cmd())
	}
}

func (d driver) send(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			d.run(cmd)
		}
	} else if msg != nil {
		_, cmd := d.model.Update(msg)
		d.model.View()
		d.run(cmd)
	}
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "tab": tea.KeyTab, "esc": tea.KeyEscape, "space": tea.KeySpace, "backspace": tea.KeyBackspace,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "pgdown": tea.KeyPgDown,
}

// press presses named keys, and types any other word.
func (d driver) press(keys string) {
	for word := range strings.FieldsSeq(keys) {
		if code, ok := namedKeys[word]; ok {
			d.send(tea.KeyPressMsg{Code: code, Text: map[string]string{"space": " "}[word]})
			continue
		}
		for _, r := range word {
			d.send(tea.KeyPressMsg{Code: r, Text: string(r)})
		}
	}
}

func (d driver) click(x, y int) { d.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}) }

// clickOn clicks on the first place that shows a text.
func (d driver) clickOn(t *testing.T, text string) {
	t.Helper()
	for y, line := range strings.Split(d.screen(), "\n") {
		if before, _, found := strings.Cut(line, text); found {
			d.click(ansi.StringWidth(before), y)
			return
		}
	}
	t.Fatalf("no %q to click on:\n%s", text, d.screen())
}

// shows presses keys, and checks that the screen then matches each pattern, or for one that starts with "!" does not.
func (d driver) shows(t *testing.T, keys string, patterns ...string) {
	t.Helper()
	d.press(keys)
	for _, pattern := range patterns {
		if wanted, not := strings.CutPrefix(pattern, "!"); regexp.MustCompile(wanted).MatchString(d.screen()) == not {
			t.Fatalf("after %q, want %q:\n%s", keys, pattern, d.screen())
		}
	}
}

func (d driver) screen() string {
	var text strings.Builder
	for line := range strings.SplitSeq(ansi.Strip(d.model.View().Content), "\n") {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// views has the keys that lead to each view of the demo.
var views = map[string]string{
	"health": "", "health-sorted": "s j enter S", "health-filtered": "/ofsl enter space", "health-status": "f jjjj enter", "health-window": "w jj enter",
	"help": "?", "menu": ":swi", "picker": "f", "switch-off": "/office enter space space o",
	"skill-why": "/deploy enter enter", "skill-usage": "enter tab", "skill-fires": "enter tab tab", "skill-fixes": "/api enter enter tab tab tab",
	"skill-lint": "/api enter enter left left left", "skill-test": "enter left left", "skill-file": "R",
	"runs": "2", "run-note": "2 n", "run-export": "2 x", "run-delete": "2 d", "compare": "2 space space c",
	"matrix": "2 enter down", "matrix-help": "2 enter ?", "timeline": "2 enter tab jjj", "row-events": "2 enter down enter",
	"reflection": "2 enter tab tab", "context": "2 enter left left", "snapshot": "2 enter left", "snapshot-file": "2 enter left enter",
	"prescriptions": "3", "apply": "3 * A", "budget": "3 tab", "dormant": "3 tab tab", "missed": "3 tab tab tab", "match": "3 left left enter slow space query enter",
	"today": "4", "sessions": "4 tab", "cron": "4 tab tab", "memory": "4 left",
	"team": "6", "patterns": "5", "pattern-occurrences": "5 i", "pattern-draft": "5 enter",
}

// TestViews compares each view with testdata/TestViews; -update rewrites those files.
func TestViews(t *testing.T) {
	c := demoConsole(t)
	for name, keys := range views {
		for _, size := range [][2]int{{80, 24}, {160, 48}} {
			t.Run(fmt.Sprintf("%s-%dx%d", name, size[0], size[1]), func(t *testing.T) {
				if name == "skill-why" {
					programs.NeedCase(t) // it shows a skill.md
				}
				d := drive(c, size[0], size[1])
				d.press(keys)
				golden.RequireEqual(t, d.screen())
			})
		}
	}
}

func TestANarrowedViewSaysSoOnANarrowScreen(t *testing.T) {
	d := drive(demoConsole(t), 72, 24)
	if d.press("a j enter p j enter"); !strings.Contains(d.screen(), "claude · bookshop · 14d") {
		t.Error(d.screen())
	}
}

func TestSwitchingOffWritesOnlyAfterThePreview(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	for _, step := range []struct {
		keys   string
		listed bool
	}{{"/pdf enter o esc", true}, {"o enter", false}, {"O enter", true}} {
		d.press(step.keys)
		// An unused skill is made manual, so it keeps its status and loses its cost.
		_, row, _ := strings.Cut(d.screen(), "▸ pdf-forms")
		if cells := strings.Fields(row); len(cells) < 5 || (cells[4] != "0") != step.listed {
			t.Fatalf("after %q, want listed to be %v:\n%s", step.keys, step.listed, d.screen())
		}
	}
}

func TestAcceptingAndRejectingCanBeUndone(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	for _, step := range []struct{ keys, status string }{
		{"5 enter esc", "suggested"}, {"enter enter", "accepted"}, {"u enter", "suggested"}, {"x", "rejected"}, {"u enter", "suggested"},
	} {
		d.press(step.keys)
		_, row, _ := strings.Cut(d.screen(), "▸ goose create")
		if row, _, _ = strings.Cut(row, "\n"); !strings.HasSuffix(row, step.status) {
			t.Fatalf("after %q, want %s:\n%s", step.keys, step.status, d.screen())
		}
	}
}

func TestRandomKeysAndSizes(t *testing.T) {
	keys := strings.Fields("enter enter enter tab tab tab esc esc space backspace up down down left right pgdown 1 2 3 4 5 j k g G u x s S / ? y f b c t i o O e a p w r 語 : ! * v n N d A P R J K L 🎉")
	empty := newConsole(agents.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}, t.TempDir())
	for seed, c := range []*console{empty, demoConsole(t), demoConsole(t)} {
		dice, width, height := rand.New(rand.NewPCG(uint64(seed), 5)), 80, 24
		d := drive(c, width, height)
		for range 1200 {
			switch dice.IntN(12) {
			case 0:
				width, height = dice.IntN(1+dice.IntN(260)), dice.IntN(1+dice.IntN(70))
				d.send(tea.WindowSizeMsg{Width: width, Height: height})
			case 1:
				d.send([]tea.Msg{tea.MouseWheelMsg{Button: tea.MouseWheelDown}, tea.PasteMsg{Content: "q\x1b]0;x\a\n"}, tui.FilesChanged{NeedsScan: true}}[dice.IntN(3)])
			case 2:
				d.click(dice.IntN(width+1), dice.IntN(height+1))
			default:
				d.press(keys[dice.IntN(len(keys))])
			}
			content := d.model.View().Content
			lines := strings.Split(content, "\n")
			for _, line := range lines {
				if ansi.StringWidth(line) > width || len(lines) > max(1, height) || strings.Contains(line, "\x1b]") {
					t.Fatalf("seed %d draws past %d×%d, or obeys pasted text:\n%s", seed, width, height, content)
				}
			}
		}
	}
}

// scopesAsked notes the scope of each scan.
type scopesAsked struct {
	tui.Scanner
	scopes []scan.Scope
}

func (s *scopesAsked) Scan(scope scan.Scope) (*health.Health, error) {
	s.scopes = append(s.scopes, scope)
	return s.Scanner.Scan(scope)
}

func TestOldLogsAreLoadedOnlyForAViewThatNeedsThem(t *testing.T) {
	c := demoConsole(t)
	for keys, wantAll := range map[string]bool{"": false, "s j enter f j enter a j enter": false, "2 enter": false, "enter": true, "3": true, "4": true, "5": true} {
		backend := tuiBackend(c.Engine)
		asked := &scopesAsked{Scanner: backend.Scanner}
		backend.Scanner = asked
		d := driver{tui.New(backend, tui.Options{Query: tui.Query{Now: &demoNow}})}
		d.run(d.model.Init())
		d.press(keys)
		since := asked.scopes[len(asked.scopes)-1].LogsSince(evidence.Window{Now: demoNow})
		if since.IsZero() != wantAll || since.After(demoNow.AddDate(0, 0, -26*7)) {
			t.Errorf("after %q it has the logs since %v", keys, since)
		}
	}
}
