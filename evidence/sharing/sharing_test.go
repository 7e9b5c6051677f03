package sharing

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// notes is a skill of that name in a folder of skills.
func notes(root, version string) evidence.Skill {
	path := root + "/notes/SKILL.md"
	return evidence.Skill{Name: "notes", Description: "Writes release notes.", Path: path, RealPath: path, Version: version}
}

func TestShare(t *testing.T) {
	skill := notes("/own", "v1")
	// Each case changes two agents, of which only the first is asked for unless it says so.
	for name, c := range map[string]struct {
		change     func(a, b *Target)
		want, note string
	}{
		"a plain link":       {func(_, _ *Target) {}, "link", ""},
		"has a copy":         {func(a, _ *Target) { a.Skills = []evidence.Skill{notes("/a", "v1")} }, "has-it", "edits will not reach it"},
		"has another":        {func(a, _ *Target) { a.Skills = []evidence.Skill{notes("/a", "v2")} }, "refused", "another skill of that name"},
		"has one built in":   {func(a, _ *Target) { a.Bundled = []string{"notes"} }, "refused", "built-in"},
		"the place is taken": {func(a, _ *Target) { a.Taken = true }, "refused", "replaces nothing"},
		"takes no links":     {func(a, _ *Target) { a.Folder, a.Instead = "", "No folder." }, "skipped", "No folder."},
		"rejects the file": {func(a, _ *Target) {
			a.Loaded.AddObstacle(evidence.Obstacle{Effect: evidence.Rejected, Evidence: "Bad."})
		}, "refused", "Bad."},
		"one link serves two":   {func(_, b *Target) { b.Asked, b.Reads = true, []string{"/a"} }, "link has-it", "needs no link"},
		"another gets it too":   {func(_, b *Target) { b.Reads = []string{"/a"} }, "link", "gets the skill with it"},
		"another may see twice": {func(_, b *Target) { b.Reads, b.Skills = []string{"/a"}, []evidence.Skill{skill} }, "link", "twice"},
		"another would clash": {func(_, b *Target) {
			b.Reads, b.Skills, b.Duplicates = []string{"/a"}, []evidence.Skill{skill}, DuplicatesClash
		}, "refused", "would have the skill twice"},
		"another would lose one": {func(_, b *Target) { b.Reads, b.Skills = []string{"/a"}, []evidence.Skill{notes("/b", "v2")} }, "refused", "reads the same folder"},
	} {
		a := &Target{Inventory: &evidence.Inventory{}, Hosting: Hosting{Folder: "/a"}, RealFolder: "/a", Asked: true}
		b := &Target{Inventory: &evidence.Inventory{}, Hosting: Hosting{Folder: "/b"}, RealFolder: "/b"}
		c.change(a, b)
		plan := &Plan{Skill: "notes"}
		plan.Share(&skill, []*Target{a, b})
		var outcomes, said []string
		for _, placement := range plan.Placements {
			outcomes, said = append(outcomes, string(placement.Outcome)), append(said, placement.Notes...)
		}
		if strings.Join(outcomes, " ") != c.want || !strings.Contains(fmt.Sprint(said), c.note) || c.note == "" && said != nil {
			t.Errorf("%s: got %+v", name, plan.Placements)
		}
	}
}

func TestUnshareKeepsTheUsersOwnLink(t *testing.T) {
	for link, want := range map[Link]Outcome{
		{Target: "/src/notes"}: Kept, {Target: "/src/notes", Ours: true}: Unlinked, {Target: "/src/notes", Named: true}: Unlinked, {Target: "/root/notes"}: Unlinked,
	} {
		plan := &Plan{}
		if plan.Unshare([]Link{link}, []string{"/root"}); plan.Placements[0].Outcome != want {
			t.Errorf("%+v: got %s, want %s", link, plan.Placements[0].Outcome, want)
		}
	}
}

func TestChoose(t *testing.T) {
	// Each case changes the copy in /a, which would win a tie with that in /b.
	for name, c := range map[string]struct {
		change func(*evidence.Skill)
		want   string
	}{
		"the same content":  {func(*evidence.Skill) {}, "/a/notes/SKILL.md"},
		"a link":            {func(s *evidence.Skill) { s.RealPath = "/b/notes/SKILL.md" }, "/b/notes/SKILL.md"},
		"another project's": {func(s *evidence.Skill) { s.Dir, s.Version = "/there", "v2" }, "/b/notes/SKILL.md"},
		"shadowed":          {func(s *evidence.Skill) { s.AddObstacle(evidence.Obstacle{Effect: evidence.Shadowed}) }, "/b/notes/SKILL.md"},
		"a plugin's":        {func(s *evidence.Skill) { s.Source = evidence.SourcePlugin }, "/b/notes/SKILL.md"},
		"other content":     {func(s *evidence.Skill) { s.Version = "v2" }, "two different skills"},
	} {
		copies := []*health.SkillHealth{{Skill: notes("/a", "v1")}, {Skill: notes("/b", "v1")}}
		c.change(&copies[0].Skill)
		if skill, err := Choose(copies, "/here"); err == nil && skill.Path != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%s: got %+v, %v", name, skill, err)
		}
	}
}

func TestLeaks(t *testing.T) {
	for _, c := range []struct{ path, text, want string }{
		{"a.md", "See /srv/adam, x/srv/ada and ./srv/ada.", "[]"},
		{"a.md", "one\ncd /srv/ada/x", "[{a.md 2 holds a home path}]"},
		{"a.md", "/home/bob and /srv/ada", "[{a.md 1 holds a home path}]"},
		{"a.md", "\n\nPGPASSWORD=horse", "[{a.md 3 holds a credential}]"},
		{"PGPASSWORD=horse", "", "[{PGPASSWORD=<secret> 0 has a credential in its name}]"},
	} {
		if got := fmt.Sprint(Leaks(c.path, c.text, "/srv/ada")); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestFindSaysHowToInstall(t *testing.T) {
	skill := notes("/a", "v1")
	const add = "npx skills add repo --skill notes"
	for name, c := range map[string]struct {
		installed []Installed
		path      string
		want      string
	}{
		"in the usual folder": {nil, "skills/notes/SKILL.md", add},
		"at the top":          {nil, "SKILL.md", add},
		"elsewhere":           {nil, "more/notes/SKILL.md", add + " --full-depth"},
		"installed for all":   {[]Installed{{Skill: &skill}}, "SKILL.md", ""},
		"installed for some":  {[]Installed{{Skill: &skill, Lacking: true}}, "SKILL.md", "st share /a/notes"},
	} {
		catalogue := &Catalogue{URL: "url", Source: "repo", Skills: []Entry{{Name: "notes", Path: c.path, Version: "v1"}}}
		hits := NewFinder(c.installed, []*Catalogue{catalogue}).Find("Notes")
		if len(hits) != 1 || hits[0].Install != c.want || hits[0].Catalogue != "url" || hits[0].Score != 1 {
			t.Errorf("%s: got %+v", name, hits)
		}
	}
}
