package runlog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/st/agents/shell"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func TestEventsOfAStep(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.md"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	ran := func(line string, outcome evidence.Outcome, code *int) evidence.Step {
		step := evidence.ToolStep("Bash", dir)
		step.Outcome, step.ExitCode = outcome, code
		shell.Describe(&step, line, "/h")
		return step
	}
	for name, c := range map[string]struct {
		step evidence.Step
		want string
	}{
		"a prompt":              {evidence.Step{Kind: evidence.StepPrompt}, "prompt"},
		"a message":             {evidence.Step{Kind: evidence.StepMessage}, ""},
		"a call to st":          {evidence.Step{Kind: evidence.StepTool, Server: "plugin_st_st"}, ""},
		"a call of a skill":     {evidence.Step{Kind: evidence.StepTool, Action: evidence.ActionSkill}, ""},
		"an MCP call":           {evidence.Step{Kind: evidence.StepTool, Server: "db", Tool: "query"}, "tool db.query"},
		"a command":             {ran("cat a.md | tail", evidence.Success, nil), "tool Bash cat=unknown tail=success read Bash a.md"},
		"a command as saved":    {ran("cat a.md | tail", evidence.Success, nil).Public(), "tool Bash cat=unknown tail=success read Bash a.md"},
		"a pattern":             {ran("cat *.md", evidence.Success, nil), "tool Bash cat=success read Bash a.md"},
		"a word that's no file": {ran("cat hunter2.md", evidence.Success, nil), "tool Bash cat=success"},
		"a refused command":     {ran("cat a.md", evidence.Failed, nil), "tool Bash cat=failed"},
		"a failed command":      {ran("cat a.md", evidence.Failed, new(1)), "tool Bash cat=failed read Bash a.md"},
	} {
		var words []string
		for _, event := range StepEvents(&c.step) {
			words = append(words, string(event.Kind), event.Tool, strings.TrimPrefix(event.File, dir+"/"))
			for _, command := range event.Commands {
				words = append(words, command.Name+"="+string(command.Outcome))
			}
		}
		if got := strings.Join(strings.Fields(strings.Join(words, " ")), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func excerpt(session, dir string, older bool) *Excerpt {
	return &Excerpt{
		Log: &evidence.Log{Session: session, Dir: dir, Understood: true}, Older: older,
		Events: []runs.Event{{Kind: runs.EventTool, ID: "call"}}, requests: []request{{Message: evidence.Message{ID: 1, Tokens: evidence.Tokens{Output: 5}}}},
	}
}

func TestWhichSessionIsTheRuns(t *testing.T) {
	for name, c := range map[string]struct {
		other *Excerpt
		fresh bool
		want  string
	}{
		"beside one in another folder":           {excerpt("b", "/q", false), false, "a true"},
		"beside one that another run has":        {excerpt("taken", "/p", false), false, "a true"},
		"beside another":                         {excerpt("b", "/p", false), true, " false"},
		"beside an older one":                    {excerpt("b", "/p", true), true, "a true"},
		"beside an older one that it may resume": {excerpt("b", "/p", true), false, " false"},
	} {
		plan, sessions := &runs.Plan{Run: evidence.Run{Dir: "/p"}, Fresh: c.fresh}, ""
		picked, sole := SoleSession([]*Excerpt{excerpt("a", "/p", false), c.other}, plan, []string{"taken"})
		for _, e := range picked {
			sessions += e.Log.Session
		}
		if got := fmt.Sprintf("%s %t", sessions, sole); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFillRunCountsCopiesOnce(t *testing.T) {
	strange := &Excerpt{Log: &evidence.Log{Cursor: evidence.Cursor{NotUnderstood: true}}}
	for _, c := range []struct {
		excerpts []*Excerpt
		log      evidence.LogState
		want     string
	}{
		{nil, evidence.LogAbsent, "0 0 []"},
		{[]*Excerpt{excerpt("a", "/p", false), excerpt("b", "/p", false)}, evidence.LogUnderstood, "1 5 [a b]"},
		{[]*Excerpt{strange, excerpt("a", "/p", false)}, evidence.LogNotUnderstood, "1 5 [a]"},
	} {
		var run evidence.Run
		events := FillRun(&run, c.excerpts)
		if got := fmt.Sprint(len(events), run.Tokens.Output, run.Sessions); got != c.want || run.Log != c.log {
			t.Errorf("got %s and a log that is %s, want %s and %s", got, run.Log, c.want, c.log)
		}
	}
}
