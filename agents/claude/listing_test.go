package claude

import (
	"testing"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/fixtures/homes"
)

// A test in fixtures/real holds the real client to the same archives.
func TestPredictsEachRule(t *testing.T) {
	homes.Each(t, "testdata/listings", func(t *testing.T, archive string) {
		dir := skillfile.RealPath(t.TempDir())
		home := homes.Unpack(t, archive, dir)
		search := discover.NewSearch(home.Start, &scan.AgentData{}, &skillfile.Cache{}, &workdir.ProjectResolver{})
		skills := agents.Discover(New(agents.Env{Home: dir, Getenv: home.Getenv}), search).Skills
		var listed []*evidence.Skill
		for i := range skills {
			if skills[i].Entry != "" {
				listed = append(listed, &skills[i])
			}
		}
		var entries []string
		for _, skill := range inListingOrder(listed) {
			entries = append(entries, skill.Entry)
		}
		home.Check(t, entries)
	})
}
