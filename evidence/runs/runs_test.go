package runs

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"example.com/st/evidence"
)

func TestCommandsOfBothFormatsDecode(t *testing.T) {
	want := Commands{{Name: "go test", Check: evidence.CheckTest, Outcome: evidence.Failed}}
	for _, stored := range []any{map[int][]map[int]string{11: {{1: "go test", 2: "test", 3: "failed"}}}, Event{Commands: want}} {
		var event Event
		data, _ := cbor.Marshal(stored)
		if err := cbor.Unmarshal(data, &event); err != nil || !reflect.DeepEqual(event.Commands, want) {
			t.Errorf("%v decodes as %+v, %v", stored, event.Commands, err)
		}
	}
}

func TestWhichFileIsMeant(t *testing.T) {
	snapshot := Snapshot{Files: []InstructionFile{{Path: "/p/docs/AGENTS.md"}, {Path: "/p/AGENTS.md"}, {Path: "/p/skills/a/SKILL.md"}, {Path: "/p/skills/b/SKILL.md"}}}
	for typed, want := range map[string]string{
		"AGENTS.md": "/p/AGENTS.md", "a": "/p/skills/a/SKILL.md", "skills/b": "/p/skills/b/SKILL.md", "SKILL.md": "matches 2 files", "GENTS.md": "kept no file",
	} {
		file, err := snapshot.Find("/p/"+typed, typed)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && file.Path != want {
			t.Errorf("%s: got %v, %v; want %s", typed, file, err, want)
		}
	}
}

func TestUncommittedLines(t *testing.T) {
	contents := Contents{"old": "a\nb\n", "new": "a\nc\n"}
	for _, c := range []struct {
		file InstructionFile
		want string
	}{
		{InstructionFile{State: Committed, Hash: "new"}, "[{1 a false} {2 c false}]"},
		{InstructionFile{State: Modified, Hash: "new", Base: "old"}, "[{1 a false} {0 b true} {2 c true}]"},
		{InstructionFile{State: Untracked, Hash: "new"}, "[{1 a true} {2 c true}]"},
	} {
		if got := fmt.Sprint(c.file.Annotate(contents).Lines); got != c.want {
			t.Errorf("%s: got %s, want %s", c.file.State, got, c.want)
		}
	}
}

func TestResumingAnInstructedSession(t *testing.T) {
	for _, c := range []struct {
		earlier evidence.Run
		want    bool
	}{
		{evidence.Run{Mode: evidence.ModeFull, Sessions: []string{"s"}}, true},
		{evidence.Run{Mode: evidence.ModeFull, Sessions: []string{"other"}}, false},
		{evidence.Run{Mode: evidence.ModePassive, Sessions: []string{"s"}}, false},
		{evidence.Run{Mode: evidence.ModePassive, Sessions: []string{"s"}, ResumesInstructed: true}, true},
	} {
		if got := ResumesInstructed(&evidence.Run{Sessions: []string{"s"}}, []*evidence.Run{&c.earlier}); got != c.want {
			t.Errorf("after %+v: got %t", c.earlier, got)
		}
	}
}

func TestHooksExtendAKilledRunButOtherRunsDoNot(t *testing.T) {
	events := []Event{{Source: FromHook, Time: time.Unix(2, 0)}, {Source: FromRun, Time: time.Unix(3, 0)}}
	if got := LastActivity(time.Unix(1, 0), events); got.Unix() != 2 {
		t.Errorf("it ended at %d", got.Unix())
	}
}
