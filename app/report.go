package app

import (
	"io"
	"os"

	"example.com/st/agents/edit"
	"example.com/st/tui/view"
)

type reportCmd struct {
	File string `short:"o" name:"output" type:"path" placeholder:"FILE" help:"Write the report to a file, not to stdout."`
	All  bool   `help:"List every unused skill. On a terminal, a long list is otherwise summed up."`
	scopeFlags
	output
}

func (*reportCmd) Help() string {
	return paragraphs(
		"None of your prompts is in it.",
		examples("st report -o skills.md"),
	)
}

func (cmd *reportCmd) Run(c *console) error {
	report, err := c.Skills.Report(cmd.scope)
	if err != nil {
		return err
	}
	text := view.ReportMarkdown(report, c.Env.Home, !cmd.All && cmd.File == "" && isTerminal(os.Stdout))
	if cmd.JSON {
		if text, err = encodeJSON(report); err != nil {
			return err
		}
	}
	if cmd.File == "" || cmd.File == "-" {
		_, err := io.WriteString(os.Stdout, text)
		return err
	}
	change, err := edit.Plan(cmd.File, func(string) (string, error) { return text, nil })
	if err == nil {
		err = edit.Apply(change)
	}
	if err == nil {
		notef("wrote %s", cmd.File)
	}
	return err
}
