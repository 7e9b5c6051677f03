package codex

import (
	"testing"

	"example.com/st/agents/disk"
)

func TestContextWindow(t *testing.T) {
	d := &discovery{Agent: agentIn(t.TempDir())}
	if err := disk.WriteFiles(d.home, map[string]string{"models_cache.json": `{"models": [{"slug": "next", "context_window": 9, "max_context_window": 10}]}`}); err != nil {
		t.Fatal(err)
	}
	type size struct {
		window, most int
		known        bool
	}
	for model, want := range map[string]size{
		"": {272_000, 872_000, true}, "gpt-5.5": {272_000, 272_000, true}, "openai/gpt-6.1-sol-mini": {500_000, 872_000, true},
		"next": {9, 10, true}, "a/b/gpt-6.1-sol": {272_000, 272_000, false},
	} {
		var got size
		if got.window, got.most, got.known = d.contextWindow(model); got != want {
			t.Errorf("%q: got %+v, want %+v", model, got, want)
		}
	}
}
