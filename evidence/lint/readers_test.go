package lint

import (
	"slices"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func plugin(agent, name string) evidence.PluginFolder {
	dir := "/r/" + name
	return evidence.PluginFolder{Agent: agent, Name: name, Dir: dir, Skills: []string{dir + "/skills"}, Commands: map[string]string{dir + "/commands/notes.md": "notes"}}
}

func TestReadersOf(t *testing.T) {
	plugins := []evidence.PluginFolder{
		plugin("alpha", "one"), plugin("alpha", "both"), plugin("beta", "both"), plugin("alpha", "two"),
		{Agent: "beta", Name: "all", Dir: "/r", Skills: []string{"/r/two"}},
	}
	for _, c := range []struct {
		path  string
		rules Rules
		want  string
	}{
		{"/r/skills/notes/SKILL.md", Rules{}, "alpha beta"},
		{"/r/.beta/skills/notes/SKILL.md", Rules{}, "beta"},
		{"/r/.beta/skills/notes/SKILL.md", Rules{Elsewhere: true}, "alpha beta"},
		{"/r/.gamma/skills/notes/SKILL.md", Rules{}, ""},
		{"/r/.gamma/skills/notes/SKILL.md", Rules{Named: true, Paths: []string{"/r"}}, ""},
		{"/r/.gamma/skills/notes/SKILL.md", Rules{Named: true, Paths: []string{"/r/.gamma/skills/notes"}}, "alpha beta"},
		{"/r/one/skills/notes/SKILL.md", Rules{}, "alpha"},
		{"/r/two/commands/notes.md", Rules{}, "alpha"},
		{"/r/one/skills/notes/SKILL.md", Rules{Named: true}, "alpha beta"},
		{"/r/one/commands/notes.md", Rules{Named: true}, "alpha"},
		{"/r/both/skills/notes/SKILL.md", Rules{}, "alpha beta"},
		{"/r/one/.beta/skills/notes/SKILL.md", Rules{}, "beta"},
	} {
		c.rules.Readers, c.rules.Plugins = testAgents, plugins
		var got []string
		for _, reader := range c.rules.ReadersOf(c.path) {
			got = append(got, reader.Agent.Agent)
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s is read by %q, want %q", c.path, got, c.want)
		}
	}
}

func TestPluginsAndCommands(t *testing.T) {
	skill := func(folder string) File { return file("/r/"+folder+"/SKILL.md", fenced(sound, folder)) }
	command := func(text string) File { return file("/r/one/commands/notes.md", text) }
	rejected := evidence.Obstacle{Cause: evidence.BadFrontmatter, Effect: evidence.Rejected, Evidence: "It has a BOM.", Fix: "Mend it."}
	for _, c := range []struct {
		name  string
		files []File
		want  string
	}{
		{"one name in two plugins", []File{skill("one/skills/notes"), skill("two/skills/notes")}, ""},
		{"one name twice in a plugin", []File{skill("one/skills/a/notes"), skill("one/skills/b/notes")}, "name-collision warning 2"},
		{"a command beside its skill", []File{command("Take notes."), skill("one/skills/notes")}, "name-collision info 2"},
		{"a command needs no frontmatter", []File{command("Take notes.")}, ""},
		{"a slip in a command", []File{command(fenced("allowed_tools: Read\n", ""))}, "misspelt-key warning 2"},
		{"a fault that the only reader bears", []File{file("/r/one/skills/Notes/SKILL.md", fenced("name: Notes\ndescription: Use when asked.\n", ""))}, "bad-name warning 2"},
		{"an objection of an agent that never looks there", []File{file("/r/one/skills/notes/SKILL.md", "\uFEFF"+fenced(sound, ""), rejected)}, "bom warning 1"},
	} {
		report := run(Rules{Plugins: []evidence.PluginFolder{plugin("alpha", "one"), plugin("alpha", "two")}}, c.files...)
		if got := describe(t, report); got != c.want || !slices.Equal(report.Files[0].LoadedBy, []string{"alpha"}) {
			t.Errorf("%s: got %q, want %q; loaded by %q", c.name, got, c.want, report.Files[0].LoadedBy)
		}
	}
}
