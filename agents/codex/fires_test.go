package codex

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/fixtures/logtest"
)

// history is some rollouts, and their fires as name/by/engaged.
type history struct {
	want     string
	rollouts []string
}

var opening = meta(1, "") + started(2) + listed("a", "b") + prompt("go")

// turns are histories of one turn each.
func turns() map[string]history {
	turn := func(want string, records ...string) history {
		return history{want, []string{opening + strings.Join(records, "") + replied + done}}
	}
	a, b := skillText("a"), skillText("b")
	const both = "cat skills/a/SKILL.md; cat skills/b/SKILL.md"
	const script = `text((await tools.exec_command({cmd: '` + both + `', yield_time_ms: 5, workdir: ".agents"})).output)`
	return map[string]history{
		"once a turn":            turn("a/user/2 b/model/2", mentioned("a"), loaded("a"), loaded("b"), loaded("a")),
		"named together":         turn("a/user/1 b/user/1", mentioned("a"), mentioned("b")),
		"item and call":          turn("a/model/1 b/model/1", scripted(script, executed("/p/.agents", both, 0, a+b), a+b)),
		"script with no item":    turn("a/model/1 b/model/1", scripted(script, "", a+b)),
		"script that never ran":  turn("", scripted("if (0) "+script, "", "skipped")),
		"computed path":          turn("a/model/1", scripted("run(p)", executed("/p/%2Eagents/skills/a", "nl SKILL.md | sed -n 9,20p", 0, "9 Body."), "")),
		"failure after the read": turn("a/model/1", ran("cat "+skillPath("a")+"; false", 1, a)),
		"success after a miss":   turn("b/model/1", ran("cd .agents; "+both, 0, "cat: skills/a/SKILL.md: No such file or directory\n"+b)),
		"skipped read":           turn("", ran("test -f x && cat "+skillPath("a")+" || echo no", 0, "no")),
		"glob":                   turn("b/model/1", ran("cat .agents/skills/*/SKILL.md", 0, b)),
		"unexpanded alias":       turn("", ran("cat r0/a/SKILL.md", 1, "cat: r0/a/SKILL.md: No such file or directory")),
		"not a read":             turn("", ran("rg name "+skillPath("a")+"; wc "+skillPath("b")+"; sed -i s/x/y/ "+skillPath("a"), 0, a)),
		"not a skill of Codex":   turn("", ran("cat .claude/skills/a/SKILL.md src/a/SKILL.md /tmp/clone/.agents/skills/a/SKILL.md", 0, a)),
		"unlisted plugin":        turn("kit:a/model/1", ran("cat ~/.codex/plugins/cache/market/kit/1.0.0/skills/a/SKILL.md", 0, a)),
		"unlisted and renamed":   turn("b/model/1", ran("cat "+skillPath("folder"), 0, b)),
		"the user's own command": turn("", strings.Replace(executed("/p", "cat "+skillPath("a"), 0, a), `"cwd"`, `"source":"user_shell","cwd"`, 1)),
		"mention in prose":       turn("", said("assistant", "<skill>\n<name>a</name>"), prompt("see <skill><name>b</name>")),
		"inside a compaction":    turn("a/user/1", mentioned("a"), envelope("compacted", `"replacement_history":[%s]`, strings.TrimSpace(mentioned("b")))),
		"argv of 2025": turn("a/model/1", called("shell", `{"command":["cat",".agents/skills/a/SKILL.md"]}`),
			answered(`{"output":"Body.","metadata":{"exit_code":0}}`)),
	}
}

// families are histories of several turns or files.
func families() map[string]history {
	parent := opening + mentioned("a") + loaded("b") + counted(10, 10) + ran("ls", 0, "") + counted(30, 20) + replied + done
	fork := `,"forked_from_id":"` + id(1) + `"`
	child := fork + `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"` + id(1) + `"}}}`
	own := started(9) + prompt("more") + loaded("b") + replied + done
	numbered := ""
	for i, line := range slices.Collect(strings.Lines(meta(5, child+`,"subagent_history_start_ordinal":7`) + opening + mentioned("a") + own)) {
		numbered += strings.Replace(line, `"type"`, fmt.Sprintf(`"ordinal":%d,"type"`, i), 1)
	}
	idless := meta(1, "") + prompt("go") + mentioned("a") + replied + counted(10, 10)
	slow := executed("/p", "cat "+skillPath("a")+"; sleep 99", -1, skillText("a"))
	const inParent = "a/user/1 b/model/2"
	return map[string]history{
		"again next turn":       {inParent + " b/model/1", []string{parent + own}},
		"fork with a copy":      {inParent + " b/model/1", []string{parent, meta(5, fork) + parent + own}},
		"fork without parent":   {inParent + " b/model/1", []string{meta(5, fork) + parent + own}},
		"replay with no turn":   {inParent + " b/model/1", []string{parent, meta(5, fork) + prompt("go") + mentioned("a") + loaded("b") + own}},
		"joined rollouts":       {inParent + " b/model/1", []string{parent + meta(5, fork) + parent + own}},
		"rewind":                {inParent + " b/model/1", []string{parent, meta(1, "") + own}},
		"numbered subagent":     {inParent + " b/model/1", []string{parent, numbered}},
		"older subagent":        {"a/model/1 " + inParent, []string{parent, meta(5, child) + opening + mentioned("a") + replied + counted(10, 10) + replied + started(9) + mentioned("a") + replied}},
		"no turn ids":           {"a/user/1 a/user/1", []string{idless, meta(5, "") + idless + prompt("again") + mentioned("a") + replied}},
		"item after its turn":   {"a/model/0", []string{opening + done + started(3) + slow + slow + replied}},
		"not UTF-8":             {inParent, []string{strings.Replace(parent, `"cwd":"/p"`, "\"cwd\":\"/p/\xe9\"", 1)}},
		"reformatted":           {inParent, []string{strings.NewReplacer(`":"`, `": "`, `":{`, `": {`, "\n", "\r\n").Replace(parent)}},
		"copy cut in a turn":    {"a/model/0", []string{opening + executed("/p", "cat "+skillPath("a"), 0, ""), executed("/p", "cat "+skillPath("a"), 0, "")}},
		"first line is missing": {inParent, []string{strings.TrimPrefix(parent, meta(1, ""))}},
	}
}

func TestFires(t *testing.T) {
	for _, all := range []map[string]history{turns(), families()} {
		for name, h := range all {
			var logs []*evidence.Log
			for _, text := range h.rollouts {
				logs = append(logs, readText(t, text, nil))
			}
			for range 2 {
				var got []string
				for _, a := range evidence.Activations(logs, evidence.Window{Now: time.Date(2028, 1, 1, 0, 0, 0, 0, time.UTC)}) {
					got = append(got, fmt.Sprintf("%s/%s/%d", a.Name, a.By, len(a.Messages)))
				}
				if want := strings.Fields(h.want); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
					t.Errorf("%s: got %v, want %v", name, got, want)
				}
				slices.Reverse(logs)
			}
		}
	}
}

func TestASubagentThatLosesItsHeaderStaysTheSame(t *testing.T) {
	family := families()["older subagent"].rollouts
	parent, child := readText(t, family[0], nil), readText(t, family[1], nil)
	describe := func() (all []string) {
		for _, a := range evidence.Activations([]*evidence.Log{parent, child}, evidence.Window{}) {
			all = append(all, fmt.Sprint(a.ID, len(a.Messages), a.Log.Session, a.Log.Thread))
		}
		return all
	}
	want := describe()
	_, cut, _ := strings.Cut(family[1], "\n")
	if err := logtest.ReadUpTo(agentIn("/h"), writeRollout(t, cut), len(cut), child, &logfile.Listings{}, nil); err != nil {
		t.Fatal(err)
	}
	if got := describe(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUsageCountsOnce(t *testing.T) {
	record := func(input int) string {
		return envelope("token_usage_record", `"usage":{"input_tokens":%d,"cached_input_tokens":1}`, input)
	}
	for name, text := range map[string]string{
		"repeated counts": counted(5, 5) + ran("ls", 0, "") + counted(15, 10) + counted(15, 10) + replied + counted(15, 99) + counted(35, 20) + counted(35, 7),
		"usage records":   called("x", "{}") + record(10) + answered("") + counted(10, 10) + replied + record(20) + counted(30, 20),
	} {
		use := readText(t, opening+mentioned("a")+text+event(`"type":"turn_aborted"`), nil).Uses[0]
		if spent := evidence.SumTokens(use.Messages); len(use.Messages) != 2 || spent.Input != 28 || spent.CacheRead != 2 || use.Outcome != evidence.Aborted {
			t.Errorf("%s: %d messages used %+v and ended as %s", name, len(use.Messages), spent, use.Outcome)
		}
	}
}
