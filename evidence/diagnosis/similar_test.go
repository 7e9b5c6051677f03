package diagnosis

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// describedSkills makes skills whose descriptions draw on a vocabulary in which a few words are
// common. Every tenth is the one before it with a word changed.
func describedSkills(n int) []*health.SkillHealth {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 8, 5000)
	skills := make([]*health.SkillHealth, n)
	var text []string
	for i := range skills {
		if i%10 != 9 {
			text = nil
		}
		for text = append(text, "")[1:]; len(text) < 30; {
			text = append(text, fmt.Sprintf("word%d", words.Uint64()))
		}
		skills[i] = &health.SkillHealth{Skill: evidence.Skill{Name: fmt.Sprint(i), Description: strings.Join(text, " ")}}
	}
	return skills
}

func TestSimilarSkillsAreThoseOfComparingAllPairs(t *testing.T) {
	skills := describedSkills(400)
	sets := wordSets(skills)
	similar := findSimilar(skills)
	for i, skill := range skills {
		best := 0.0
		for j := range skills {
			if share := sets[i].overlap(&sets[j]); i != j && share >= minSimilarity {
				best = max(best, share)
			}
		}
		if similar[skill].share != best {
			t.Errorf("skill %d has a twin at %.2f, want %.2f", i, similar[skill].share, best)
		}
	}
	if len(similar) != 80 {
		t.Errorf("%d skills have twins, want 80", len(similar))
	}
}

func TestSkillsOfTwoProjectsAreNotCompared(t *testing.T) {
	skills := describedSkills(10)[8:]
	skills[0].Project, skills[1].Project = "/a", "/b"
	if similar := findSimilar(skills); len(similar) > 0 {
		t.Error(similar)
	}
}

func BenchmarkSimilarSkills2000(b *testing.B) {
	skills := describedSkills(2000)
	for b.Loop() {
		findSimilar(skills)
	}
}
