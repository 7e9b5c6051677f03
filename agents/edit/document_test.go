package edit

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

type server struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func put(t rapid.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func edited(t rapid.TB, path string, format Format, notes UndoNotes, do func(*Document)) string {
	t.Helper()
	d := Open(path, format, notes)
	do(d)
	change, err := d.Change()
	if err == nil {
		err = Apply(change)
	}
	if err != nil {
		t.Fatal(err)
	}
	return change.After
}

const awkward = "a.b \"c\"\n\x7f<#//"

// steps are changes, each with what takes it back.
var steps = [][2]func(*Document){
	{
		func(d *Document) { d.Set(server{"/bin/st", []string{"mcp"}}, "servers", "st") },
		func(d *Document) { d.Unset("servers", "st") },
	},
	{
		func(d *Document) { d.Append(server{"hook", []string{}}, "hooks", "Stop") },
		func(d *Document) {
			d.Drop(func(r gjson.Result) bool { return r.Get("command").Str == "hook" }, "hooks", "Stop")
		},
	},
	{
		func(d *Document) { d.Set(false, "skills", "entries", awkward, "enabled") },
		func(d *Document) { d.Unset("skills", "entries", awkward, "enabled") },
	},
	{
		func(d *Document) { d.Set("off", "skills", "pdf") },
		func(d *Document) { d.Unset("skills", "pdf") },
	},
	{
		func(d *Document) { d.Append("pdf", "skills", "disabled") },
		func(d *Document) { d.Drop(func(r gjson.Result) bool { return r.Str == "pdf" }, "skills", "disabled") },
	},
}

var jsonFiles = []string{
	"", "\n", "{}", "{ }\n", "{\n}\n", "// only a comment", `{"a":1}`, `{ "a": 1 }`, "{\n\t\"a\": [1,\n2]\n}",
	"{ // why\n}\n", "{ /* why */ }", "{\n  \"a\": \"}\\\"\" // last\n}\n", "{\n  \"a\": 1,\n}\n", "{\"a\": 1 // c\n}",
	"{\n    \"servers\": {},\n    \"hooks\": {\"Stop\": [ ]},\n    \"skills\": {\"pdf\": \"name\\u002donly\", \"disabled\": [\"x\"]}\n}\n",
	"\uFEFF{\r\n  \"hooks\": {\r\n    \"Stop\": [\r\n      {\"command\": \"mine\"} /* keep */\r\n    ]\r\n  }\r\n}\r\n",
	`{"a": "\\", "b": "\\\"/*"}`, "{\r\n  \"a\": 1,\n  \"skills\": {}\r\n}", `{"skills": {"x": 1}, "skills": {"y": 2}}`, "\xff\xfe{\x00}\x00",
}

var tomlFiles = []string{
	"", "\n", "# only a comment", "a = 1", "a = 1\n\n\n", "[servers]\n[skills]\n", "[skills] # mine\npdf = 'on'  # why\n\n# next\n[z]\na = 1\n",
	"servers = {}\nhooks = { Stop = [] }\nskills.pdf = \"\"\"a\"\"\"\"\n", "servers = { a = { command = 'x\\' } }\nskills.x = 1\n",
	"[hooks]\nStop = [\n  { command = \"mine\" }, # keep\n]\n[skills]\ndisabled = [\"x\"]",
	"\uFEFF[[hooks.Stop]]\r\ncommand = \"mine\"\r\n[[hooks.Stop.hooks]]\r\nwhen = 2027-01-01 10:00:00\r\n",
	"text = '''\n[skills]\n'''\n[skills.entries.x]\nenabled = true\n",
}

func TestChangesUndoneInAnyOrderLeaveEveryByte(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "40"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "settings")
	rapid.Check(t, func(t *rapid.T) {
		format, files := JSONCCommas, jsonFiles
		if rapid.Bool().Draw(t, "toml") {
			format, files = TOML, tomlFiles
		}
		order := rapid.Permutation([]int{0, 1, 2, 3, 4}).Draw(t, "order")[:rapid.IntRange(1, 5).Draw(t, "steps")]
		back := rapid.Permutation(order).Draw(t, "back")
		for _, before := range files {
			notes := UndoNotes{}
			open := func(text string, do func(*Document)) string {
				put(t, path, text)
				d := Open(path, format, notes)
				do(d)
				change, err := d.Change()
				if err != nil || change.Empty() {
					t.Fatalf("%q, from %q: no change: %v", text, before, err)
				}
				return change.After
			}
			after := before
			for _, i := range order {
				after = open(after, steps[i][0])
			}
			for _, i := range back {
				after = open(after, steps[i][1])
			}
			if after != before {
				t.Errorf("got %q back for %q", after, before)
			}
		}
	})
}

func TestLayout(t *testing.T) {
	const laidOut = `  "servers": {
    "st": {
      "command": "/bin/st",
      "args": [
        "mcp"
      ]
    }
  }`
	for _, test := range []struct {
		format        Format
		before, after string
	}{
		{JSONC, "{\n\t\"a\": 1 // mine\n}\n", "{\n\t\"a\": 1, // mine\n\t\"servers\": {\n\t\t\"st\": {\n\t\t\t\"command\": \"/bin/st\",\n\t\t\t\"args\": [\n\t\t\t\t\"mcp\"\n\t\t\t]\n\t\t}\n\t}\n}\n"},
		{JSON, "", "{\n" + laidOut + "\n}\n"},
		{JSON, "{}\n", "{\n" + laidOut + "\n}\n"},
		{JSON, "{\n  \"servers\": {}\n}\n", "{\n" + laidOut + "\n}\n"},
		{JSON, `{"a":1}`, `{"a":1,"servers":{"st":{"command":"/bin/st","args":["mcp"]}}}`},
		{TOML, "a = 1\r\n", "a = 1\r\n\r\n[servers.st]\r\ncommand = \"/bin/st\"\r\nargs = [\"mcp\"]\r\n"},
	} {
		path := filepath.Join(t.TempDir(), "settings")
		put(t, path, test.before)
		if got := edited(t, path, test.format, nil, steps[0][0]); got != test.after {
			t.Errorf("got %q, want %q", got, test.after)
		}
	}
}

func TestCreatedFileAndFoldersGoAgain(t *testing.T) {
	for _, format := range []Format{JSON, TOML} {
		home, notes := t.TempDir(), UndoNotes{}
		path := filepath.Join(home, "a", "b", "settings")
		for side := range 2 {
			for _, step := range steps {
				edited(t, path, format, notes, step[side])
			}
		}
		if left, err := os.ReadDir(home); err != nil || len(left) > 0 || len(notes) > 0 {
			t.Errorf("%s: left %v and notes %q (%v)", format.Name, left, notes, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, test := range []struct {
		format     Format
		text, want string
	}{
		{JSON, "{\n// no\n}", "not valid JSON (line 2"},
		{JSONC, "{\n\"a\" 1}", "not valid JSON (line 2"},
		{JSONC, "[]", "does not hold an object"},
		{JSONC, `{"servers": []}`, "servers in"},
		{TOML, "a = 1\nb =", "not valid TOML (line 2"},
		{TOML, "servers = 3", "servers in"},
	} {
		path := filepath.Join(t.TempDir(), "settings")
		put(t, path, test.text)
		d := Open(path, test.format, nil)
		steps[0][0](d)
		if _, err := d.Change(); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}
