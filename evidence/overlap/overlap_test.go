package overlap

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/st/evidence"
)

func skillOf(line string) *evidence.Skill {
	name, description, _ := strings.Cut(line, ": ")
	skill := &evidence.Skill{Name: name, Description: description, Version: line}
	if plugin, _, ok := strings.Cut(name, ":"); ok {
		skill.Plugin = plugin
	}
	return skill
}

func TestPairs(t *testing.T) {
	const server = "Builds an MCP server that offers an API to a model as tools."
	for _, c := range []struct {
		name, a, b string
		want       bool
	}{
		{"a generic word apart", "sql-tuning: Speeds up slow SQL queries with indexes.", "sql-tuning-guide: Reads plans and tunes a slow SQL query.", true},
		{"one word more, which the other says too", "mcp-builder: " + server, "mcp-server-builder: Scaffolds an MCP server.", true},
		{"one word more, which narrows it", "mcp-builder: " + server, "rust-mcp-builder: " + server + " In Rust.", false},
		{"initials", "tdd: Test-driven development in small steps.", "test-driven-development: Use before any new behaviour is coded.", true},
		{"other names for the same words", "notes: Drafts release notes from merged changes.", "changelog: Drafts the release notes from merged changes, as a changelog.", true},
		{"siblings", "go-mcp-server: " + server + " In Go.", "java-mcp-server: " + server + " In Java.", false},
		{"one name, two jobs", "a:status: Shows the progress of a training run on a cluster.", "b:status: Lists overdue invoices by customer and month.", false},
		{"one sends requests to the other", "sql: Tunes slow SQL. For one query use slow-sql.", "slow-sql: Tunes slow SQL, one query at a time, by its plan.", false},
		{"what it is not for", "pdf: Fills forms. Not for slides, decks or speaker notes.", "deck: Slides, decks or speaker notes.", false},
		{"one plugin", "kit:mcp-builder: " + server, "kit:mcp-server-builder: Scaffolds an MCP server.", false},
		{"two plugins", "kit:mcp-builder: " + server, "box:mcp-server-builder: Scaffolds an MCP server.", true},
		{"no words", "a: ", "b: ", false},
	} {
		a, b := skillOf(c.a), skillOf(c.b)
		for _, pair := range [][]*evidence.Skill{{a, b}, {b, a}} {
			if got := Overlaps(pair[:1], pair[1:]); (len(got) == 1) != c.want {
				t.Errorf("%s: got %+v", c.name, got)
			}
		}
	}
}

func TestOnlySkillsThatMeetOverlap(t *testing.T) {
	const line = "kit:notes: Drafts release notes."
	skills := []*evidence.Skill{skillOf(line), skillOf(line)}
	if got := Overlaps(skills, skills); len(got) != 2 || !got[0].Copy() || got[0].Other != skills[1] {
		t.Errorf("two copies give %+v", got)
	}
	skills[0].Project, skills[1].Project = "/a", "/b"
	if got := Overlaps(skills, skills); len(got) > 0 {
		t.Errorf("two projects give %+v", got)
	}
}

// manySkills draws on a vocabulary in which a few words are common. Every tenth skill is the one before it with a word changed.
func manySkills(n int) (skills []*evidence.Skill) {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 8, 5000)
	var text []string
	for i := range n {
		if i%10 != 9 {
			text = nil
		}
		for text = append(text, "")[1:]; len(text) < 30; {
			text = append(text, fmt.Sprintf("w%d", words.Uint64()))
		}
		skills = append(skills, skillOf(fmt.Sprintf("s%d: %s", i, strings.Join(text, " "))))
	}
	return skills
}

func TestPlantedPairsAmongMany(t *testing.T) {
	skills := manySkills(400)
	if got := Overlaps(skills, skills); len(got) != 80 {
		t.Errorf("%d skills overlap, want 80", len(got))
	}
}

func BenchmarkOverlaps2000(b *testing.B) {
	skills := manySkills(2000)
	for b.Loop() {
		Overlaps(skills, skills)
	}
}
