package install

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/st/agents"
	"example.com/st/agents/edit"
)

func TestRegisterLeavesExactlyWhatIsWanted(t *testing.T) {
	const own = "{\n  \"theme\": \"dark\"\n}\n"
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(own), 0o600); err != nil {
		t.Fatal(err)
	}
	settings := Settings{ServerFile: path, HookFile: path, Format: edit.JSON, Events: []string{"Stop"}, ToolEvents: []string{"Tool"}}
	var notes edit.UndoNotes
	for _, want := range []agents.InstallOptions{{Program: "/a/st", Present: true, Tools: true}, {Program: "/b/st", Present: true}, {}} {
		editor := edit.NewEditor(notes)
		err := settings.Register(editor, want)
		changes, changesErr := editor.Changes()
		if err := errors.Join(err, changesErr, edit.Apply(changes...)); err != nil {
			t.Fatal(err)
		}
		notes = editor.Notes
		if got, err := settings.Registration(); err != nil || got.Server != want.Program || got.Hook != want.Program || got.Tools != want.Tools || len(got.Files) != 1 {
			t.Errorf("%+v: got %+v, %v", want, got, err)
		}
	}
	if text, _ := os.ReadFile(path); string(text) != own {
		t.Errorf("left %q", text)
	}
}
