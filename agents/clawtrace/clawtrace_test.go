package clawtrace

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

func TestRecords(t *testing.T) {
	const ran = `"status":"success","startTime":"2026-03-01T10:00:00Z"`
	for _, c := range []struct {
		line  string
		valid bool
		want  string
	}{
		{`{"skillName":"notes",` + ran + `}`, true, "skill notes;"},
		{`{"_type":"cron","jobName":"daily",` + ran + `}`, true, "cron daily;"},
		{`{"file":"MEMORY.md","time":"2026-03-01T10:00:00Z"}`, true, "memory MEMORY.md;"},
		{`{"skillName":"notes",` + ran + `,"subAgents":[{"agentName":"a",` + ran + `,"children":[{"agentName":"b",` + ran + `}]}]}`, true, "skill notes;subagent a;subagent b;"},
		{`{"skillName":"notes",` + ran + `,"subAgents":[{},{"agentName":"a",` + ran + `}]}`, false, "skill notes;subagent a;"},
		{`{"skillName":"notes","cost":-1,` + ran + `}`, false, ""},
		{`{"skillName":"notes","status":"success"}`, false, ""},
		{`[]`, false, ""},
	} {
		var r reader
		valid, got := r.line(gjson.Parse(c.line)), ""
		for _, report := range r.Reports {
			got += fmt.Sprintf("%s %s;", report.Subject, report.Name)
		}
		if valid != c.valid || got != c.want {
			t.Errorf("%s gave %q, %t", c.line, got, valid)
		}
	}
}

func TestWrapped(t *testing.T) {
	// Each result is the names, whether somebody chose, and whether the file was refused.
	for text, want := range map[string]string{
		`{"wrappedSkills":["a"]}`:                  "[a] true false",
		`{"wrappedSkills":[]}`:                     "[] true false",
		`{"wrappedSkills":[],"initialized":false}`: "[] false false",
		`{}`: "[] false false",
		`{`:  "[] false true",
	} {
		root := t.TempDir()
		if err := os.WriteFile(filepath.Join(root, configFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if names, chosen, err := Wrapped(root); fmt.Sprint(names, chosen, err != nil) != want {
			t.Errorf("%s gave %v, %t, %v", text, names, chosen, err)
		}
	}
}
