package copilot

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/fixtures/loggen"
	"example.com/st/fixtures/logtest"
)

// usesIn reads a log of events, each a type and the inside of its data, and describes its uses.
func usesIn(t *testing.T, events ...string) (uses []string, log *evidence.Log) {
	t.Helper()
	var text strings.Builder
	for i, event := range append([]string{`session.start "sessionId":"s","context":{"cwd":"/p"}`}, events...) {
		kind, data, _ := strings.Cut(event, " ")
		data = strings.ReplaceAll(data, "ID", fmt.Sprint(i))
		fmt.Fprintf(&text, `{"type":%q,"data":{%s},"id":"e%d","timestamp":"2027-01-01T00:00:%02[3]d.000Z"}`+"\n", kind, data, i)
	}
	path, log := filepath.Join(t.TempDir(), eventsFile), &evidence.Log{}
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := logtest.ReadUpTo(New(logtest.Env("/h")), path, text.Len(), log, &logfile.Listings{}, nil); err != nil {
		t.Fatal(err)
	}
	for _, use := range log.Uses {
		uses = append(uses, fmt.Sprintf("%s by %s: %d", use.Name, use.By, len(use.Messages)))
	}
	return uses, log
}

const (
	prompt = `user.message "content":"go"`
	reply  = `assistant.message "messageId":"mID"`
	called = `skill.invoked "name":"a","trigger":"agent-invoked"`
	typed  = `skill.invoked_ref "name":"b","trigger":"user-invoked"`
)

func TestWhoFiredAndForHowLong(t *testing.T) {
	asked := `user.message "content":"/A now","transformedContent":"Use the skill tool to invoke the \"a\" skill"`
	both := `user.message "content":"/b /a now","transformedContent":"Use the skill tool to invoke the following skills in order: b, a. Then go on."`
	for name, c := range map[string]struct{ events, want []string }{
		"a typed fire comes before its prompt": {[]string{prompt, reply, called, reply, typed, prompt, reply, reply}, []string{"a by model: 1", "b by user: 2"}},
		"a rewound turn leaves its typed fire": {[]string{typed, `session.info "infoType":"rewind"`, prompt, reply}, []string{"b by user: 0"}},
		"an early body opens no turn":          {[]string{prompt, reply, called, `user.message "source":"skill-a"`, reply}, []string{"a by model: 1"}},
		"an early typed name asks for a call":  {[]string{asked, reply, called, reply, prompt, reply, called}, []string{"a by user: 1", "a by model: 0"}},
		"and so do several":                    {[]string{both, reply, called, reply}, []string{"a by user: 1"}},
		"and is no fire without one":           {[]string{asked, reply}, nil},
		"a compaction's echo is no fire":       {[]string{prompt, reply, `model.message "x":{"type":"skill.invoked","name":"a"}`}, nil},
	} {
		if got, log := usesIn(t, c.events...); !slices.Equal(got, c.want) || log.Cursor.NotUnderstood {
			t.Errorf("%s: got %q, want %q; understood: %t", name, got, c.want, !log.Cursor.NotUnderstood)
		}
	}
}

func TestALoadInAnUnknownShapeIsNotTakenForNoUse(t *testing.T) {
	_, log := usesIn(t, prompt, reply, `tool.execution_start "toolCallId":"c","toolName":"skill","arguments":{"skill":"a"}`,
		`tool.execution_complete "toolCallId":"c","success":true`, `skill.activated "name":"a"`, reply)
	if !log.Cursor.NotUnderstood {
		t.Error("the log counts as understood")
	}
}

func TestReadingInPiecesOrForStepsGivesTheSameUses(t *testing.T) {
	home := logtest.Generate(t, loggen.Config{Agent: "copilot", Bytes: 3 << 20, Skills: 12, Seed: 1})
	agent := New(logtest.Env(home.Dir))
	rapid.Check(t, func(t *rapid.T) {
		source := rapid.SampledFrom(logtest.Sources(agent)).Draw(t, "log")
		whole, err := logfile.Steps(agent, source, &logfile.Listings{}, func(evidence.Step) {})
		pieces, listings := &evidence.Log{}, &logfile.Listings{}
		for _, end := range logtest.Ends(source, 0).Draw(t, "ends") {
			if err == nil {
				err = logtest.ReadUpTo(agent, source.Key, end, pieces, listings, nil)
			}
		}
		if err != nil || !reflect.DeepEqual(pieces.Uses, whole.Uses) {
			t.Fatalf("%v:\nin pieces %+v\nwhole %+v", err, pieces.Uses, whole.Uses)
		}
	})
}
