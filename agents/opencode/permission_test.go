package opencode

import (
	"testing"

	"example.com/st/agents/layers"
)

func TestTheLastMatchingRuleDecides(t *testing.T) {
	for _, c := range []struct {
		user, project string
		denied        bool
	}{
		{`{"permission":{"skill":{"*":"deny","n?tes":"allow"}}}`, "", false},
		{`{"permission":{"skill":{"notes":"allow","no*":"deny"}}}`, "", true},
		{`{"permission":{"skill":"allow","*":"deny"}}`, "", true},
		{`{"permission":"deny"}`, `{"permission":{"skill":"ask"}}`, false},
		// A key keeps the place that it has in the weaker file.
		{`{"permission":{"skill":{"notes":"deny","*":"deny"}}}`, `{"permission":{"skill":{"notes":"allow"}}}`, true},
		{`{"permission":{"skill":"deny"}}`, `{"permission":{"skill":{"other":"deny"}}}`, false},
		{`{"tools":{"skill":false}}`, "", true},
		{`{"permission":{"skill":{"other":"allow"}}}`, `{"tools":{"skill":false}}`, false},
		{`{"agent":{"build":{"permission":{"skill":"deny"}}}}`, `{"permission":{"skill":"allow"}}`, true},
		{`{"agent":{"build":{"permission":{"skill":"deny"}}}}`, `{"default_agent":"plan"}`, false},
	} {
		if got := rulesOf(layers.Stack{{Text: c.project}, {Text: c.user}}).of(skillTool).denial("notes") != nil; got != c.denied {
			t.Errorf("%s under %s: denied is %t", c.user, c.project, got)
		}
	}
}
