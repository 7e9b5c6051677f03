package cursor

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/fixtures/logtest"
)

const notes, deploy = "/h/.cursor/skills/notes/SKILL.md", "/h/.claude/skills/team/deploy/SKILL.md"

func record(role string, blocks ...string) string {
	return fmt.Sprintf(`{"role":%q,"message":{"content":[%s]}}`+"\n", role, strings.Join(blocks, ","))
}

func quoted(text string) []byte {
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}

func say(text string) string { return fmt.Sprintf(`{"type":"text","text":%s}`, quoted(text)) }

func use(tool, path string) string {
	return fmt.Sprintf(`{"type":"tool_use","name":%q,"input":{"path":%s}}`, tool, quoted(path))
}

func reply(blocks ...string) string { return record("assistant", blocks...) }

// ask is a prompt at so many minutes past nine, or with no time for a negative number, with the skills that were typed.
func ask(minute int, query string, typed ...string) string {
	var text string
	for _, path := range typed {
		text += "\nSkill Name: x\nPath: " + path + "\nSKILL.md content:\nBe brief.\n"
	}
	if text != "" {
		text = "<manually_attached_skills>\nThese were attached.\n" + text + "</manually_attached_skills>\n"
	}
	if minute >= 0 {
		text += fmt.Sprintf("<timestamp>Friday, May 1, 2026, 9:%02d AM (UTC)</timestamp>\n", minute)
	}
	return record("user", say(text+"<user_query>\n"+query+"\n</user_query>"))
}

// transcripts writes files below a workspace's folder of transcripts.
func transcripts(t *testing.T, slug string, files map[string]string) *Agent {
	t.Helper()
	agent := New(logtest.Env(t.TempDir()))
	if err := disk.WriteFiles(filepath.Join(agent.home, "projects", slug, transcriptsFolder), files); err != nil {
		t.Fatal(err)
	}
	return agent
}

func readAll(t *testing.T, agent *Agent) (logs []*evidence.Log) {
	t.Helper()
	for _, source := range logtest.Sources(agent) {
		log, err := logfile.Steps(agent, source, &logfile.Listings{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		logs = append(logs, log)
	}
	return logs
}

// firesOf gives each fire as its name, its actor and the messages under it.
func firesOf(logs ...*evidence.Log) string {
	var fires []string
	for _, a := range evidence.Activations(logs, evidence.Window{}) {
		fires = append(fires, fmt.Sprint(a.Name, " ", a.By, " ", len(a.Messages)))
	}
	return strings.Join(fires, "; ")
}

func TestFires(t *testing.T) {
	read, done := reply(use("Read", notes)), reply(say("Done."))
	main := func(lines ...string) map[string]string {
		return map[string]string{"a/a.jsonl": strings.Join(lines, "")}
	}
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"typed":                  {main(ask(0, "go", notes, deploy), done), "notes user 1; deploy user 1"},
		"read":                   {main(ask(0, "go"), read, done, done), "notes model 2"},
		"typed and read":         {main(ask(0, "go", notes), read, done), "notes user 2"},
		"read twice in a turn":   {main(ask(0, "go"), read, read), "notes model 1"},
		"read in two turns":      {main(ask(0, "go"), read, ask(0, "again"), read), "notes model 0; notes model 0"},
		"with no times":          {main(ask(-1, "go"), read, ask(-1, "go"), read), "notes model 0; notes model 0"},
		"a prompt sent again":    {main(ask(0, "go", notes), ask(0, "go", notes), done), "notes user 1"},
		"the end of a turn":      {main(ask(0, "go"), read, `{"type":"turn_ended","status":"success"}`+"\n", done), "notes model 0"},
		"searched or edited":     {main(ask(0, "go"), reply(use("Grep", notes), use("StrReplace", notes))), ""},
		"outside its folders":    {main(ask(0, "go"), reply(use("Read", "/p/samples/notes/SKILL.md"))), ""},
		"a reference":            {main(ask(0, "go"), reply(use("Read", "/h/.cursor/skills/notes/style.md"))), ""},
		"a quoted transcript":    {main(ask(0, "<manually_attached_skills>\nSkill Name: x\nPath: "+notes+"\nSKILL.md content:\n"), done), ""},
		"two spellings of drive": {main(ask(0, "go", `c:\u\.cursor\skills\notes\SKILL.md`), reply(use("Read", `C:\u\.cursor\skills\notes\SKILL.md`))), "notes user 1"},
		"a copied chat": {map[string]string{
			"a/a.jsonl": ask(0, "go") + read + done, "b/b.jsonl": ask(0, "go") + read + done + ask(5, "more", deploy),
		}, "notes model 1; deploy user 0"},
		"two chats in one minute": {map[string]string{"a/a.jsonl": ask(0, "go") + read, "b/b.jsonl": ask(0, "stop") + read}, "notes model 0; notes model 0"},
		"subagents of one turn": {map[string]string{
			"a/a.jsonl":           ask(0, "go", notes) + reply(use("Task", "")) + ask(9, "later"),
			"a/subagents/b.jsonl": ask(1, "help") + read + done, "a/subagents/c.jsonl": ask(2, "check") + read,
		}, "notes user 2"},
		"a subagent of a later turn": {map[string]string{
			"a/a.jsonl": ask(0, "go", notes) + ask(5, "more"), "a/subagents/b.jsonl": ask(6, "help") + read,
		}, "notes user 0; notes model 0"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := firesOf(readAll(t, transcripts(t, "1", c.files))...); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestReadingInPiecesGivesTheSame(t *testing.T) {
	text := ask(0, "go", notes) + reply(use("Read", notes)) + reply(use("Read", deploy)) + reply(use("Read", deploy)) + ask(3, "on") + reply(use("Read", notes)) + reply(say("Done."))
	agent := transcripts(t, "1", map[string]string{"a/a.jsonl": text})
	source := logtest.Sources(agent)[0]
	rapid.Check(t, func(t *rapid.T) {
		log := &evidence.Log{}
		for _, end := range logtest.Ends(source, 1).Draw(t, "ends") {
			if err := logtest.ReadUpTo(agent, source.Key, end, log, &logfile.Listings{}, nil); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := firesOf(log), "notes user 2; deploy model 1; notes model 1"; got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestCuttingATranscriptCountsNothingTwice(t *testing.T) {
	read := reply(use("Read", notes))
	lines := []string{ask(0, "go", notes), read, ask(3, "on"), read, read, ask(7, "last"), read}
	for from := range lines {
		for to := from + 1; to <= len(lines); to++ {
			agent := transcripts(t, "1", map[string]string{"a/a.jsonl": strings.Join(lines, "")})
			log, rest := readAll(t, agent)[0], strings.Join(slices.Delete(slices.Clone(lines), from, to), "")
			if err := os.WriteFile(log.Key, []byte(rest), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := (&logfile.Reading{Source: logtest.Sources(agent)[0], Log: log}).Read(agent, new(workdir.ProjectResolver)); err != nil {
				t.Fatal(err)
			}
			if got := firesOf(log); strings.Count(got, "notes") != 3 {
				t.Errorf("without lines %d to %d the fires are %q, want 3", from, to, got)
			}
		}
	}
}

func TestTimes(t *testing.T) {
	for text, want := range map[string]string{
		"Monday, Aug 31, 2026, 8:50 AM (UTC-5)":          "2026-08-31T13:50:00Z",
		"Monday, August 31, 2026, 12:05 PM (UTC+5:30)":   "2026-08-31T06:35:00Z",
		"Monday, Aug 3, 2026, 12:05\u202fAM (UTC-03:30)": "2026-08-03T03:35:00Z",
		"Monday, Aug 32, 2026, 8:50 AM (UTC)":            "0001-01-01T00:00:00Z",
	} {
		if got := parseTime("<timestamp>" + text + "</timestamp>").Format(time.RFC3339); got != want {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestWorkspace(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = disk.WriteFiles(top, map[string]string{"my.app/v-2/f": "", "a-b/f": "", "a/b/f": ""})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, workspace, read, want string }{
		{"on disk", top + "/my.app/v-2", "", top + "/my.app/v-2"},
		{"one of two, by a path", top + "/a-b", top + "/a-b/f", top + "/a-b"},
		{"one of two, with no path", top + "/a-b", "", ""},
		{"gone", top + "/old_one", top + "/old_one/src/f", top + "/old_one"},
		{"a number", "1756", top + "/a/b/f", ""},
	} {
		slug := strings.ReplaceAll(strings.TrimPrefix(c.workspace, "/"), "/", "-")
		agent := transcripts(t, slug, map[string]string{"a/a.jsonl": ask(0, "go") + reply(use("Read", c.read))})
		if got := readAll(t, agent)[0].Dir; got != c.want {
			t.Errorf("%s: the workspace is %q, want %q", c.name, got, c.want)
		}
	}
}

func TestOtherFormsAreNotUnderstood(t *testing.T) {
	agent := transcripts(t, "1", map[string]string{
		"old.txt": "user:\nhello\n", "a.txt": "user:\nhello\n", "a/a.jsonl": ask(0, "go"), "new/new.jsonl": `{"kind":"turn"}` + "\n", "a/store.db": "x",
	})
	var got []string
	for _, log := range readAll(t, agent) {
		got = append(got, fmt.Sprint(filepath.Base(log.Key), " ", log.Cursor.NotUnderstood))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"a.jsonl false", "new.jsonl true", "old.txt true"}) {
		t.Errorf("got %q", got)
	}
}
