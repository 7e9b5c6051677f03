package lint

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/skilldoc"
)

const sound = "name: notes\ndescription: Use when notes are wanted.\n"

func fenced(header, body string) string { return "---\n" + header + "---\n" + body }

var testAgents = []Agent{
	{Agent: "alpha", Title: "Alpha", Traits: evidence.Traits{Folders: []string{".alpha/skills"}, Depth: 1, Keys: []string{"disable-model-invocation", "model"}}},
	{Agent: "beta", Title: "Beta", Traits: evidence.Traits{Folders: []string{".beta/skills"}, Depth: 3}},
}

// file is a skill that both agents list for 10 tokens. Of its references, those named "gone" are missing.
func file(path, text string, betaObjects ...evidence.Obstacle) File {
	f := skillfile.New(path, text)
	d := f.Document()
	for _, ref := range d.ParseReferences() {
		ref.Missing, ref.FolderMissing = strings.Contains(ref.Path, "gone"), strings.HasPrefix(ref.Path, "assets/")
		d.References = append(d.References, ref)
	}
	loaded := []evidence.Skill{f.Skill("alpha"), f.Skill("beta")}
	loaded[0].EntryTokens, loaded[1].EntryTokens, loaded[1].Obstacles = 10, 10, betaObjects
	if name := d.Field("name"); name != nil {
		loaded[1].Name = name.Text
	}
	return File{Path: path, Document: d, Loaded: loaded}
}

func run(rules Rules, files ...File) *Report {
	rules.Readers, rules.Keys = testAgents, []string{"disable-model-invocation", "model", "when_to_use"}
	for i := range files {
		check(&rules, &files[i])
	}
	return rules.Report(files)
}

// check keeps what the file's readers have loaded, and checks it.
func check(rules *Rules, file *File) {
	file.Readers = rules.ReadersOf(file.Path)
	file.Loaded = slices.DeleteFunc(slices.Clone(file.Loaded), func(view evidence.Skill) bool {
		return !slices.ContainsFunc(file.Readers, func(r Reader) bool { return r.Agent.Agent == view.Agent })
	})
	rules.Check(file)
}

func describe(t *testing.T, report *Report) string {
	t.Helper()
	var lines []string
	for _, f := range report.Findings {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(f.Agent, " ", f.Rule, " ", f.Severity, " ", f.Line)))
		if !slices.Contains(RuleNames(), f.Rule) || f.Evidence == "" || f.Fix == "" {
			t.Errorf("%+v must have evidence, a fix, and a rule that --ignore takes", f)
		}
	}
	return strings.Join(lines, "; ")
}

func TestRulesOfOneFile(t *testing.T) {
	described := func(description string) string { return fenced("name: notes\ndescription: "+description+"\n", "") }
	named := func(name string) string { return fenced("name: "+name+"\ndescription: Use when asked.\n", "") }
	for _, test := range []struct{ text, want string }{
		{fenced(sound, "Do it.\n"), ""},
		{strings.ReplaceAll(fenced(sound, ""), "\n", "\r\n"), ""},
		{"\uFEFF" + fenced(sound, ""), "bom warning 1"},
		{"\xff\xfe" + strings.Join(strings.Split(fenced(sound, ""), ""), "\x00") + "\x00", "utf-16 error 1"},
		{"", "no-frontmatter error 1"},
		{"# Notes\n\n---\nA rule.\n---\n", "no-frontmatter error 1"},
		{"# Notes\n```yaml\n" + fenced(sound, "```\nMore.\n"), "no-frontmatter error 1"},
		{"```markdown\n" + fenced(sound, "```\n"), "text-before-frontmatter error 1"},
		{"---\n" + sound, "unclosed-frontmatter error 1"},
		{"\n" + fenced(sound, ""), "text-before-frontmatter error 1"},
		{described("Use when: asked"), "invalid-yaml error 3"},
		{described(`"Use when: asked"`), ""},
		{fenced(sound+"name: notes\n", ""), "duplicate-key error 4"},
		{fenced("description: Use when asked.\n", ""), "no-name error 1"},
		{named("Notes"), "bad-name error 2"},
		{named("my--notes"), "bad-name error 2"},
		{named(strings.Repeat("a", 65)), "long-name error 2"},
		{named(strings.Repeat("ä", 64)), "name-mismatch warning 2"},
		{fenced("name: notes\n", ""), "no-description error 1"},
		{described(`" "`), "no-description error 3"},
		{described("[a, b]"), "no-description error 3"},
		{described(strings.Repeat("ä", 1025)), "long-description error 3"},
		{described(strings.Repeat("ä", 1024)), ""},
		{described("Use for issue #12"), "comment-in-description warning 3"},
		{described("Use for issues # on purpose"), ""},
		{fenced(sound+"compatibility: "+strings.Repeat("a", 501)+"\n", ""), "bad-field warning 4"},
		{fenced(sound+"compatibility: "+strings.Repeat("a", 500)+"\n", ""), ""},
		{fenced(sound+"metadata: text\n", ""), "bad-field warning 4"},
		{fenced(sound+"metadata:\n  a: b\n", ""), ""},
		{fenced(sound+"allowed_tools: Read\n", ""), "misspelt-key warning 4"},
		{fenced(sound+"disable-model-invokation: true\n", ""), "misspelt-key warning 4"},
		{fenced(sound+"Description: More.\n", ""), "extra-key info 4"},
		{fenced(sound+"mode: fast\n", ""), "extra-key info 4"},
		{fenced(sound+"version: 1.0\nAuthor: Ann\nlast_updated: May\n", ""), ""},
		{fenced(sound+"model: fast\n", ""), ""},
		{fenced(sound+"triggers: [notes]\n", ""), "trigger-key warning 4"},
		{fenced(sound+"disable-model-invocation: true\n", ""), "ignored-key info 4"},
		{fenced(sound+"disable-model-invocation: false\n", ""), ""},
		{described("Takes notes.") + "## When to use\n", "triggers-in-body info 5"},
		{described("Takes notes.") + "```\n## When to use\n```\n", ""},
		{fenced(sound, "## When to use\n"), ""},
		{fenced("name: notes\ndescription: Takes notes.\nwhen_to_use: Meetings.\n", "## When to use\n"), ""},
		{fenced(sound, "See [it](gone.md).\n"), "broken-link warning 5"},
		{fenced(sound, "See [it](here.md), [that](https://example.com/gone.md) and `[this](gone.md)`.\n"), ""},
		{fenced(sound, "Run `scripts/gone.sh`.\n"), "broken-link info 5"},
		{fenced(sound, "Write `assets/gone.png`.\n"), ""},
		{fenced(sound, strings.Repeat("a\n", 497)), "long-body info 501"},
		{fenced(sound, strings.Repeat("a\n", 496)), ""},
	} {
		if got := describe(t, run(Rules{}, file("/repo/notes/SKILL.md", test.text))); got != test.want {
			t.Errorf("%.90q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestMechanicalFixesMendTheFile(t *testing.T) {
	for text, mechanical := range map[string]bool{
		"\uFEFF" + fenced(sound, ""):                                  true,
		"\n\n" + fenced(sound, ""):                                    true,
		"Title\n" + fenced(sound, ""):                                 false,
		fenced("description: Use when asked.\n", ""):                  true,
		fenced("name: notes\ndescription: Use when: asked\n", ""):     true,
		fenced("name: notes\ndescription: Use for issue #12\n", ""):   true,
		fenced(sound+"allowed_tools: Read\n", ""):                     true,
		fenced(sound+"<<<<<<< ours\na: b\n=======\n>>>>>>> it\n", ""): false,
	} {
		const path = "/repo/notes/SKILL.md"
		f := CheckSpec(skillfile.New(path, text).Document(), nil)[0]
		if f.Mechanical() != mechanical {
			t.Errorf("%q: the fix for %s is mechanical: %t", text, f.Rule, f.Mechanical())
		} else if fixed := skilldoc.ApplyEdits(text, f.Edits); mechanical && len(CheckSpec(skillfile.New(path, fixed).Document(), nil)) > 0 {
			t.Errorf("%q becomes %q, which is not sound", text, fixed)
		}
	}
}

func TestRulesOfAgentsAndSets(t *testing.T) {
	at := func(folder string) File { return file(folder+"/SKILL.md", fenced(sound, "")) }
	rejects := func(cause evidence.Cause, why string) evidence.Obstacle {
		return evidence.Obstacle{Cause: cause, Effect: evidence.Rejected, Evidence: why, Fix: "Mend it."}
	}
	withBOM := func(o ...evidence.Obstacle) File { return file("/r/notes/SKILL.md", "\uFEFF"+fenced(sound, ""), o...) }
	other := func(folder string) File { return file(folder+"/SKILL.md", fenced(sound, "Other.")) }
	link := at("/r/b/notes")
	link.Document.RealPath = "/r/a/notes/SKILL.md"
	for _, test := range []struct {
		name   string
		rules  Rules
		files  []File
		want   string
		errors int
		passed bool
	}{
		{"no file", Rules{}, nil, "", 0, false},
		{"a warning", Rules{}, []File{withBOM()}, "bom warning 1", 0, true},
		{"a warning, strictly", Rules{Strict: true}, []File{withBOM()}, "bom warning 1", 0, false},
		{"an ignored rule", Rules{Strict: true, Ignore: []string{"bom"}}, []File{withBOM()}, "", 0, true},
		{"an ignored cause", Rules{Strict: true, Ignore: []string{"bad-frontmatter"}}, []File{withBOM()}, "", 0, true},
		{"a rejection makes its fault one error", Rules{}, []File{withBOM(rejects(evidence.BadFrontmatter, "It has a BOM."))}, "bom error 1; beta bom error 1", 1, false},
		{"an unrelated rejection", Rules{}, []File{withBOM(rejects(evidence.InvalidYAML, "It has a tab."))}, "bom warning 1; beta invalid-yaml error 1", 1, false},
		{"unreadable", Rules{}, []File{{Path: "/r/a/SKILL.md", Obstacle: new(rejects(evidence.Unreadable, "Denied."))}}, "unreadable error 1", 1, false},
		{"too deep", Rules{}, []File{at("/r/.alpha/skills/team/notes")}, "alpha wrong-layout error 1", 1, false},
		{"as deep as the agent looks", Rules{}, []File{at("/r/.beta/skills/a/b/notes")}, "", 0, true},
		{"a plugin in a skills folder", Rules{}, []File{at("/r/.alpha/skills/kit/skills/notes")}, "", 0, true},
		{"a key for an agent that reads it", Rules{}, []File{file("/r/.alpha/skills/notes/SKILL.md", fenced(sound+"disable-model-invocation: true\n", ""))}, "", 0, true},
		{"neighbours of one name", Rules{Ignore: []string{NameMismatch}}, []File{at("/r/a"), at("/r/b")}, "name-collision error 2", 1, false},
		{"one name further apart", Rules{}, []File{at("/r/a/notes"), other("/r/b/notes")}, "name-collision warning 2", 0, true},
		{"one name for different agents", Rules{}, []File{at("/r/.alpha/skills/notes"), at("/r/.beta/skills/notes")}, "", 0, true},
		{"a link to the same file", Rules{}, []File{at("/r/a/notes"), link}, "", 0, true},
		{"over the budget", Rules{MaxTokens: 9}, []File{at("/r/.beta/skills/notes")}, "beta over-budget error 1", 1, false},
		{"at the budget", Rules{MaxTokens: 10}, []File{at("/r/notes")}, "", 0, true},
	} {
		report := run(test.rules, test.files...)
		if got := describe(t, report); got != test.want || report.Errors != test.errors || report.Passed != test.passed {
			t.Errorf("%s: got %q with %d errors and passed %t, want %q", test.name, got, report.Errors, report.Passed, test.want)
		}
	}
	report := run(Rules{}, withBOM(rejects(evidence.BadFrontmatter, "It has a BOM.")))
	if f := report.Findings[0]; f.Stage != finding.Parsed || !strings.HasSuffix(f.Evidence, "It still loads in Alpha.") || fmt.Sprint(report.Files[0].LoadedBy) != "[alpha]" {
		t.Errorf("only Alpha loads the file, and the report is %+v", report)
	}
}
