package diagnosis

import (
	"fmt"
	"strings"
	"testing"

	"example.com/st/agents/shell"
	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
)

func TestFaultsAfterAFire(t *testing.T) {
	document := &skilldoc.Document{
		Path: "/s/SKILL.md", Body: "Run lost.sh.", Commands: []skilldoc.Command{{Program: "jq"}, {Program: "python"}},
		Files: []skilldoc.File{
			{Path: "scripts/go.sh", Found: "/s/scripts/go.sh", Run: skilldoc.Direct, Shebang: "#!/opt/sh"},
			{Path: "scripts/go.py", Found: "/s/scripts/go.py", Run: skilldoc.Interpreted},
		},
	}
	ran := func(outcome evidence.Outcome, line, output string) evidence.Step {
		step := evidence.ToolStep("shell", "/p")
		shell.Describe(&step, line, "/h")
		step.Time, step.Outcome, step.Output = 2, outcome, output
		return step
	}
	fails := func(line, output string) evidence.Step { return ran(evidence.Failed, line, output) }
	type steps = []evidence.Step
	noJQ, reply, prompt := fails("jq .", "bash: line 1: jq: command not found"), evidence.Step{Kind: evidence.StepMessage, Time: 2}, evidence.Step{Kind: evidence.StepPrompt, Time: 2}
	early := noJQ
	early.Time = 0
	for name, test := range map[string]struct {
		steps steps
		want  string
	}{
		"bash":                    {steps{noJQ, noJQ}, "program jq"},
		"zsh, in a pipe":          {steps{ran(evidence.Success, "jq . | head", "(eval):1: command not found: jq")}, "program jq"},
		"dash, inside a script":   {steps{fails("/s/scripts/go.sh", "/s/scripts/go.sh: 2: yq: not found")}, "program yq"},
		"env":                     {steps{fails("/s/scripts/go.sh", "env: python9: No such file or directory")}, "program python9"},
		"older bash":              {steps{fails("/s/scripts/go.sh", "bash: /s/scripts/go.sh: /opt/sh: bad interpreter: No such file or directory")}, "program /opt/sh"},
		"zsh, an interpreter":     {steps{fails("/s/scripts/go.sh", "zsh:1: /s/scripts/go.sh: bad interpreter: /opt/sh: no such file or directory")}, "program /opt/sh"},
		"a module":                {steps{fails("python /s/scripts/go.py", "ModuleNotFoundError: No module named 'yaml'")}, "module yaml"},
		"no run bit":              {steps{fails("/s/scripts/go.sh", "zsh: permission denied: /s/scripts/go.sh")}, "start go.sh"},
		"the wrong folder":        {steps{fails("python scripts/go.py", "python: can't open file '/p/scripts/go.py': [Errno 2] No such file")}, "script go.py"},
		"a missing script":        {steps{fails("sh /s/lost.sh", "sh: /s/lost.sh: No such file or directory")}, "script lost.sh"},
		"typed before its prompt": {steps{prompt, reply, noJQ}, "program jq"},

		"added since":            {steps{fails("/s/scripts/go.sh", "bash: /s/scripts/go.sh: No such file or directory")}, ""},
		"installed since":        {steps{noJQ, reply, prompt, ran(evidence.Success, "jq .", "{}")}, ""},
		"found at a second try":  {steps{fails("scripts/go.sh", "bash: scripts/go.sh: No such file or directory"), ran(evidence.Success, "/s/scripts/go.sh", "")}, ""},
		"before the fire":        {steps{early}, ""},
		"in a later turn":        {steps{reply, prompt, noJQ}, ""},
		"not of the skill":       {steps{fails("hunter2", "bash: hunter2: command not found")}, ""},
		"typed beside a script":  {steps{fails("/s/scripts/go.sh; hunter2", "bash: hunter2: command not found")}, ""},
		"printed":                {steps{fails("cat /s/scripts/go.sh log", "jq: command not found")}, ""},
		"the model's own way":    {steps{fails("/s/scripts/go.py", "bash: /s/scripts/go.py: Permission denied")}, ""},
		"a script's own message": {steps{fails("/s/scripts/go.sh", "Error: ticket: not found")}, ""},
	} {
		finder := &FaultFinder{Document: document, Fired: 1}
		for _, step := range test.steps {
			finder.Add(step)
		}
		var got []string
		for _, fault := range finder.Faults {
			got = append(got, fmt.Sprint([]string{"program", "module", "script", "start"}[fault.Kind], " ", fault.Name))
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
