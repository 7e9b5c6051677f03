package evidence

import "testing"

func TestOwnTool(t *testing.T) {
	for name, want := range map[string]bool{
		"mcp__st__skill_log_event": true, "mcp__plugin_st_st__skill_trace_context": true, "mcp_st_skill_trace_reflection": true, "st__skill_log_event": true,
		"mcp__test__skill_log_event": false, "mcp__st__other": false, "Bash": false,
	} {
		if OwnTool(name) != want {
			t.Errorf("%s is st's: %v", name, !want)
		}
	}
}

func TestOwnCallsLeaveAUseThatAnEarlierParserRead(t *testing.T) {
	for _, c := range []struct{ messages, own, other, want int }{
		{4, 3, 0, 1}, {5, 3, 1, 2}, {4, 3, 1, 1}, {2, 3, 1, 2}, {9, 1, 2, 8}, {3, 0, 2, 3},
	} {
		use := Use{ID: "a", Kind: Fire, Messages: make(Messages, c.messages), Tools: []ToolCount{{Tool: "mcp__st__skill_log_event", Count: c.own}, {Tool: "Bash", Count: c.other}}}
		got := Activations([]*Log{{Uses: []Use{use}}}, Window{})[0]
		if len(got.Messages) != c.want || len(got.Tools) != 1 {
			t.Errorf("%+v: %d messages and the calls %v", c, len(got.Messages), got.Tools)
		}
	}
}
