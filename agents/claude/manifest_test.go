package claude

import (
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
)

func TestManifestFaults(t *testing.T) {
	for _, c := range []struct {
		manifest string
		effect   evidence.Effect
		line     int
		fix      string
	}{
		{manifest: "\uFEFF" + `{"name": "kit", "skills": "./skills", "unknown": 1}`},
		{manifest: `{"name": "kit", "skills": 1, "skills": "."}`},
		{"{\n\"name\": \"kit\",\n}", evidence.Rejected, 3, "trailing comma"},
		{"\n{}", evidence.Rejected, 2, `Add "name"`},
		{"{\"name\": \"kit\", \"skills\": [\n\"./skills\",\n\"extra/\"]}", evidence.Rejected, 3, `Write the path as "./extra/"`},
		{`{"name": "kit", "skills": "../skills"}`, evidence.Rejected, 1, `Correct "skills"`},
		{`{"name": "kit", "agents": "agents"}`, evidence.Rejected, 1, `Correct "agents"`},
		{"{\"name\": \"kit\", \"hooks\": {\"hooks\": {\n\"PreToolUse\": [{}]}}}", evidence.Rejected, 2, "directly under"},
		{`{"name": "kit", "skills": "./../skills"}`, evidence.Degraded, 1, "into the plugin's folder"},
		{`{"name": "kit", "skills": "./skills/*"}`, evidence.Degraded, 1, "no wildcard"},
		{`{"name": "kit", "skills": "./skills/a/SKILL.md"}`, evidence.Degraded, 1, `Write the path as "./skills/a/"`},
		{`{"name": "kit", "author": "Ann"}`, evidence.Degraded, 1, `Correct "author"`},
	} {
		dir := filepath.Join(t.TempDir(), "kit")
		if err := disk.WriteFiles(dir, map[string]string{".claude-plugin/plugin.json": c.manifest, "skills/a/SKILL.md": "Body."}); err != nil {
			t.Fatal(err)
		}
		plugins, faults := new(Agent).CheckManifests([]string{dir}, nil)
		got := append(faults, evidence.Obstacle{})[0]
		if len(faults) > 1 || got.Effect != c.effect || got.Line != c.line || !strings.Contains(got.Fix, c.fix) || plugins[0].Refused != (c.effect == evidence.Rejected) {
			t.Errorf("%s: got %+v, want %q on line %d with a fix that has %q", c.manifest, faults, c.effect, c.line, c.fix)
		}
	}
}
