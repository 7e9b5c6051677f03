package app

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"github.com/tidwall/gjson"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/tui"
)

// userFiles has the text of every skill and settings file in the home.
func userFiles(t *testing.T, c *console) map[string]string {
	t.Helper()
	files := map[string]string{}
	check(t, filepath.WalkDir(c.Env.Home, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && !evidence.Within(path, c.Store.Dir) && filepath.Ext(path) != ".jsonl" {
			var raw []byte
			raw, err = os.ReadFile(path)
			files[path] = string(raw)
		}
		return err
	}))
	return files
}

func TestChangesAreUndoneOneByOneToTheByte(t *testing.T) {
	c := demoConsole(t)
	d := drive(c, 120, 40)
	states := []map[string]string{userFiles(t, c)}
	for _, keys := range []string{"3 /api enter A enter", "1 /pdf enter o enter", "esc /commit enter o enter", "O enter"} {
		d.shows(t, keys, "u undoes it")
		if states = append(states, userFiles(t, c)); maps.Equal(states[len(states)-1], states[len(states)-2]) {
			t.Fatalf("%q changed no file", keys)
		}
	}
	for i := len(states) - 2; i >= 0; i-- {
		d.shows(t, "u", "takes back the last change")
		if d.shows(t, "enter", "Undone"); !maps.Equal(userFiles(t, c), states[i]) {
			t.Fatalf("the files are not as they were before change %d", i+1)
		}
	}
	d.shows(t, "u", "nothing to undo")
	if notes, err := c.Store.EditNotes(); len(notes) > 0 || err != nil {
		t.Errorf("the notes are %q, %v", notes, err)
	}
}

func TestApplyingTouchesOnlyTheChosenPrescription(t *testing.T) {
	c := demoConsole(t)
	d, before := drive(c, 120, 40), userFiles(t, c)
	d.shows(t, "3 /deploy enter A", "cannot make this fix")
	d.shows(t, "esc /api enter enter A", `\+ description: "`, "!office")
	d.shows(t, "enter", "Changed 1 file", `\[Prescriptions\]`)
	for path, text := range userFiles(t, c) {
		if changed := text != before[path]; changed != strings.HasSuffix(path, "api-docs/SKILL.md") {
			t.Errorf("%s changed: %t", path, changed)
		}
	}
	// A later TUI has no change of its own to undo.
	later := drive(c, 120, 40)
	later.shows(t, "u", "applied earlier")
	if later.press("enter"); !maps.Equal(userFiles(t, c), before) {
		t.Error("the fix was not taken back")
	}
}

func TestUndoLeavesAFileThatChangedSince(t *testing.T) {
	c := demoConsole(t)
	d, settings := drive(c, 200, 40), filepath.Join(c.Env.Home, ".claude/settings.json")
	d.press("/pdf enter o enter")
	check(t, os.WriteFile(settings, []byte(`{"mine": 1}`), 0o600))
	if d.shows(t, "u", "has changed since", "!Nothing is changed until"); userFiles(t, c)[settings] != `{"mine": 1}` {
		t.Error("the settings were overwritten")
	}
}

func TestADecisionOnAPatternIsUndoneFromAnyView(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	d.shows(t, "5 enter enter", "accepted")
	d.shows(t, "1 u enter 5", "!accepted")
}

func TestPruningManySkillsTakesFewKeys(t *testing.T) {
	const many = 150
	for _, keys := range []string{"f jjjj enter * o enter", "/many enter * o enter"} {
		c := demoConsole(t)
		for i := range many {
			name, long := fmt.Sprint("many-", i), demoNow.AddDate(0, -2, 0)
			path := filepath.Join(c.Env.Home, ".claude/skills", name, "SKILL.md")
			check(t, os.Mkdir(filepath.Dir(path), 0o700), os.WriteFile(path, fmt.Appendf(nil, "---\nname: %s\ndescription: Use for task %d.\n---\nDo it.\n", name, i), 0o600), os.Chtimes(path, long, long))
		}
		drive(c, 80, 24).press(keys)
		overrides := gjson.Get(userFiles(t, c)[filepath.Join(c.Env.Home, ".claude/settings.json")], "skillOverrides").Raw
		if pruned, pressed := strings.Count(overrides, `"many-`), len(strings.NewReplacer("enter", ".", " ", "").Replace(keys)); pruned != many || pressed > 10 {
			t.Errorf("%q pruned %d with %d keys", keys, pruned, pressed)
		}
	}
}

func TestSteppingThroughSkillsKeepsThePaneAndMovesTheList(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	d.shows(t, "R N", "no further skill", `1  ---\n +2  name: commit-style`)
	d.shows(t, "n n", "Health › sql-review ─", `\[File\]`, "name: sql-review")
	d.shows(t, "N esc", "▸ code-review")
	d.shows(t, "/seed enter R", "has no file")
}

func TestNotingExportingAndDeletingARun(t *testing.T) {
	c := demoConsole(t)
	d := drive(c, 200, 40)
	d.press("2 n")
	d.send(tea.KeyPressMsg{Code: 'u', Mod: tea.ModCtrl})
	d.shows(t, "tried space it enter", "▸.* tried it ")
	for keys, want := range map[string]string{
		"x enter enter": `^# Run runfull: mismatch\s+Used: release-notes\. Claimed but never loaded: sql-review\.`, "x j enter 2 enter": "Note: tried it", "x jj enter enter": `"result": "error"`,
	} {
		d.shows(t, keys, "Wrote ~/bookshop/st-run-runfull")
		path := filepath.Join(c.Dir, regexp.MustCompile(`st-run-\S+`).FindString(d.screen()))
		if text := userFiles(t, c)[path]; !regexp.MustCompile(want).MatchString(text) || strings.Contains(text, "tried it") == (keys == "x enter enter") {
			t.Errorf("%q wrote:\n%s", keys, text)
		}
	}
	d.shows(t, "x enter enter", "exists already")
	d.shows(t, "u enter", "!tried it")
	d.shows(t, "d esc", "1 of 2")
	d.shows(t, "enter d", "cannot be undone")
	d.shows(t, "enter", "Deleted 1 run", "1 of 1", "!runfull", "!›")
}

func TestClicks(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	for _, step := range [][2]string{
		{"pdf-forms", "▸ pdf-forms"}, {"pdf-forms", "Health › pdf-forms"}, {"Usage", `\[Usage\]`}, {"1 Health", "▸ pdf-forms"},
		{"SKILL", "▸ api-docs(?s:.*)by skill"}, {"SKILL", "▸ translate(?s:.*)reversed"}, {" deploy", "▸●deploy"}, {"2 Runs", `\[2 Runs\]`},
	} {
		d.clickOn(t, step[0])
		d.shows(t, "", step[1])
	}
	d.press("w")
	d.clickOn(t, "90 days")
	d.shows(t, "w", "Window", "90 days +✓")
	d.click(0, 20)
	d.shows(t, "", "!Window")
}

func TestAChoiceHoldsThoughTheDataChangedMeanwhile(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	d.press("s j")
	d.send(tui.FilesChanged{NeedsScan: true})
	d.shows(t, "enter", "by skill", "▸ api-docs")
}

func TestTheMenuDoesWhatItsKeysDo(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	d.shows(t, ":read space file enter", `\[File\]`, "!Actions")
	d.shows(t, ":window enter", "Window", "14 days +✓")
	d.shows(t, "esc :nonsense enter", "Nothing matches")
}

func TestTheWindowChangesFiresAndSparkline(t *testing.T) {
	d := drive(demoConsole(t), 120, 30)
	d.shows(t, "", "last 14 days", `commit-style +user +10  [·▂]{14} +31 `, `pdf-forms +user +0 +3 `)
	d.shows(t, "w jj enter", "last 90 days", "BY 6 DAYS", `commit-style +user +31 `, `pdf-forms +user +3  ·+▂`)
}

func TestTheBudgetUnfolds(t *testing.T) {
	d := drive(demoConsole(t), 100, 50)
	d.shows(t, "3 tab", `more \(enter lists them\)`, `!--all`)
	d.shows(t, "enter", "test-helper", `!lists them`)
}

func TestALongPasteArrivesWhole(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	d.press("3 left left enter")
	d.send(tea.PasteMsg{Content: strings.Repeat("é ", 300) + "slow\nquery"})
	d.shows(t, "", "é slow query")
	d.shows(t, "enter", "sql-review matches best")
}

func TestHelpExplainsEveryView(t *testing.T) {
	c := demoConsole(t)
	for name, keys := range views {
		d := drive(c, 160, 90)
		if d.press(keys); !strings.Contains(d.screen(), "╭") {
			t.Run(name, func(t *testing.T) { d.shows(t, "?", "What this view shows", "Everywhere") })
		}
	}
}

// storeOnly never gets past the first paint.
type storeOnly struct{ tui.Scanner }

func (s storeOnly) Scan(scope scan.Scope) (*health.Health, error) {
	if !scope.StoredOnly {
		return nil, errors.New("not yet")
	}
	return s.Scanner.Scan(scope)
}

func TestTheFirstPaintNeitherPromisesNorPrunes(t *testing.T) {
	c := demoConsole(t)
	drive(c, 100, 30).shows(t, "", "Pruning saves")
	backend := tuiBackend(c.Engine)
	backend.Scanner = storeOnly{backend.Scanner}
	d := driver{tui.New(backend, tui.Options{Query: tui.Query{Now: &demoNow}})}
	d.send(tea.WindowSizeMsg{Width: 100, Height: 30})
	d.run(d.model.Init())
	d.shows(t, "", "4 healthy", "!Pruning saves")
	d.shows(t, "P", "still reading")
	d.shows(t, "o", "still reading")
}

func TestPruningTakesWhatIsSafelyUnused(t *testing.T) {
	d := drive(demoConsole(t), 100, 30)
	d.shows(t, "P", `\[x\] pdf-forms`, `!\[x\] commit-style`)
	d.shows(t, "enter", "From the next session on", "office:slides.*disabled")
}
