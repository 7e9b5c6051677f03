package layers

import "testing"

func TestIgnored(t *testing.T) {
	stack := Stack{
		{Path: "strong", Text: `{"a": 1}`},
		{Path: "dropped", Dropped: &Dropped{Text: `{"a": 2, "b": 2,}`}},
		{Path: "weak", Text: `{"b": 3, "c": 3}`},
	}
	for key, want := range map[string]int64{"a": 0, "b": 2, "c": 0} {
		if got := stack.Ignored(key).Int(); got != want || stack.Get(key).Int() == 2 {
			t.Errorf("%s: ignored %d, want %d", key, got, want)
		}
	}
}

func TestStack(t *testing.T) {
	stack := Stack{
		{Path: "strong", Text: `{"on": true, "list": ["b"], "map": {"x": 1}}`},
		{Path: "weak", Text: `{"on": false, "off": false, "list": ["a"], "map": {"x": 2, "y": 3}}`},
	}
	for key, want := range map[string][3]string{
		"on":      {"on in strong", "on in strong", ""},
		"off":     {"off in weak", "", "off in weak"},
		"missing": {},
	} {
		s := stack.Get(key)
		if got := [3]string{s.Rule(key), s.RuleIfOn(key), s.RuleIfOff(key)}; got != want {
			t.Errorf("%s: got %q, want %q", key, got, want)
		}
	}
	if list := stack.Union("list"); len(list) != 2 || list[0].Str != "a" || list[1].Layer.Path != "strong" {
		t.Errorf("Union: %+v", list)
	}
	if entries := stack.Entries("map"); entries["x"].Int() != 1 || entries["y"].Layer.Path != "weak" {
		t.Errorf("Entries: %+v", entries)
	}
}
