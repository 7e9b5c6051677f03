package triggers

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/st/evidence"
)

func minute(n int) time.Time { return time.Unix(int64(60*n), 0) }

func ledger(count, last int) Ledger { return Ledger{"notes": {Count: count, Last: minute(last)}} }

func TestDiscount(t *testing.T) {
	test := func(id string, until int) LiveTest { return LiveTest{ID: id, Until: minute(until), Launches: 5} }
	for name, c := range map[string]struct {
		history   func(*LedgerCorrection)
		now, want Ledger
	}{
		"two tests in a row": {func(d *LedgerCorrection) {
			d.Begin(ledger(2, 1), test("a", 20))
			d.End(ledger(5, 11), "a", minute(12))
			d.Begin(ledger(5, 11), test("b", 30))
			d.End(ledger(6, 21), "b", minute(22))
		}, ledger(6, 21), ledger(2, 1)},
		"two at once": {func(d *LedgerCorrection) {
			d.Begin(nil, test("a", 20))
			d.Begin(ledger(1, 10), test("b", 20))
			d.End(ledger(3, 11), "a", minute(11))
			d.End(ledger(4, 12), "b", minute(12))
		}, ledger(4, 12), Ledger{}},
		"real fires after a test": {func(d *LedgerCorrection) {
			d.Begin(nil, test("a", 20))
			d.End(ledger(3, 11), "a", minute(12))
		}, ledger(5, 13), ledger(2, 13)},
		"killed":                   {func(d *LedgerCorrection) { d.Begin(ledger(2, 1), test("a", 20)) }, ledger(4, 11), ledger(2, 1)},
		"killed, then a real fire": {func(d *LedgerCorrection) { d.Begin(nil, test("a", 20)) }, ledger(3, 90), ledger(1, 90)},
		"killed, closed, then real fires": {func(d *LedgerCorrection) {
			d.Begin(nil, test("a", 20))
			d.End(ledger(2, 11), "", minute(50))
		}, ledger(9, 90), ledger(7, 90)},
		"the ledger was reset": {func(d *LedgerCorrection) {
			d.Begin(nil, test("a", 20))
			d.End(ledger(4, 11), "a", minute(12))
		}, ledger(1, 90), ledger(1, 90)},
	} {
		var d LedgerCorrection
		c.history(&d)
		if got := d.Apply(c.now); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func generated(description, body string) []Prompt {
	skill := &evidence.Skill{Name: "subject", Path: "p", Description: description}
	return NewCandidates("", []*evidence.Skill{skill}).Generate(skill, Bodies{"p": body}, 6)
}

func TestGenerate(t *testing.T) {
	for _, c := range []struct {
		description, body string
		want              Prompt
	}{
		{"Drafts release notes.", "", Prompt{"Draft release notes.", true, FromDescription}},
		{"Use this skill when the user wants to rotate a key.", "", Prompt{"Rotate a key.", true, FromDescription}},
		{"Use when debugging flaky tests.", "", Prompt{"I'm debugging flaky tests. Can you help?", true, FromDescription}},
		{`Triggers on "ship it" or "/ship now".`, "", Prompt{"Ship it.", true, FromDescription}},
		{"Guidelines for brand colours.", "", Prompt{"I need help with brand colours.", true, FromDescription}},
		{"Erstellt Rechnungen für Kunden.", "", Prompt{"Erstellt Rechnungen für Kunden", true, FromDescription}},
		{"Stuff.", "## When to use\n- Renaming a column\n", Prompt{"I need help with renaming a column.", true, FromBody}},
		{"Edits PDFs. Not for drawing charts (use plot-kit).", "", Prompt{"I need help with drawing charts.", false, FromRefusal}},
	} {
		if got := generated(c.description, c.body); !slices.Contains(got, c.want) {
			t.Errorf("%q gives %v, without %v", c.description, got, c.want)
		}
	}
}

func TestDraftsAreWholeSentences(t *testing.T) {
	for text, want := range map[string]string{
		"Reads, merges and splits PDF files":                        "Read, merge and split PDF files.",
		"Review SQL migrations":                                     "Review SQL migrations.",
		"Design system toolkit for product teams":                   "I need help with product teams.",
		"Use when you have a spec for a task, before touching code": "I have a spec for a task. Can you help?",
		"Use when the user asks about their invoices (PDF or CSV)":  "I need help with my invoices.",
		"Use when receiving review feedback - requires rigor":       "I'm receiving review feedback. Can you help?",
		"Use when adding a column, or when the build is red":        "I'm adding a column. Can you help?|The build is red. Can you help?",
		"Use to clean, profile, validate, or reshape some data":     "Clean, profile, validate, or reshape some data.",
		`Use on "how do I deploy", "hook events" or "it's broken?"`: "How do I deploy?|I need help with hook events.|It's broken?",
		"Applies to genomic data":                                   "I need help with genomic data.",
		"Use to create, set up, or repair a wiki":                   "Create, set up, or repair a wiki.",
		"read it now); do not skip it":                              "",
		"Use whenever you are about to draw a chart":                "Draw a chart.",
		"Bananas ripen quickly":                                     "I need help with this: Bananas ripen quickly.",
	} {
		var got []string
		for _, topic := range topicsIn(text, FromDescription) {
			got = append(got, topic.ask(0, 0))
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
	body := "## When to use\n- Build failures\n- Test results\n- Plan has gaps\n- Build the index\n"
	var got []string
	for _, p := range generated("Finds causes of bugs.", body)[:3] {
		got = append(got, p.Query)
	}
	if want := []string{"Find causes of bugs.", "Plan has gaps. What should I do next?", "I need to build the index."}; !slices.Equal(got, want) {
		t.Errorf("a list of nouns gives %q, want %q", got, want)
	}
}

func TestGeneratedPromptsSurviveSaving(t *testing.T) {
	words := rapid.SampledFrom([]string{"Use when ", "the user ", "asks to ", `"`, ", ", ". ", "Not for ", "fixing ", "é", "\n", "- ", "## When\n", "\\", "/x ", "or "})
	text := rapid.Custom(func(t *rapid.T) (text string) {
		for _, word := range rapid.SliceOf(rapid.OneOf(words, rapid.String())).Draw(t, "words") {
			text += word
		}
		return text
	})
	rapid.Check(t, func(t *rapid.T) {
		prompts := generated(text.Draw(t, "description"), text.Draw(t, "body"))
		test := NewCandidates("", nil).NewTest(&evidence.Skill{}, "", prompts)
		saved, err := test.Save("")
		if err != nil {
			t.Fatal(err)
		}
		read, err := ParsePrompts(saved, test.Subject)
		if err != nil || !slices.EqualFunc(read, prompts, func(a, b Prompt) bool {
			return a.Query == b.Query && a.ShouldTrigger == b.ShouldTrigger && a.Origin == FromDraft
		}) {
			t.Fatalf("%q reads back as %v, %v", saved, read, err)
		}
	})
}

func TestGateNeedsOutcomes(t *testing.T) {
	test := &Test{Prompts: []Attempt{{Prompt: Prompt{ShouldTrigger: true}, Error: "timed out"}, {}}}
	test.Conclude(nil, minute(1))
	results := &Results{Tests: []*Test{test}}
	results.Judge(Thresholds{MaxFalse: new(0)})
	if !results.Passed || test.ShouldFire != 0 {
		t.Errorf("an error was counted: %+v", test)
	}
	results.Judge(Thresholds{MinRecall: new(0.5)})
	if results.Passed {
		t.Error("an unknown recall passed the gate")
	}
}
