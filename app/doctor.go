package app

import (
	"cmp"

	"example.com/st/evidence/doctor"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type doctorCmd struct {
	Verbose bool `short:"v" help:"Show the paths behind each check."`
	agentFlag
	output
}

func (*doctorCmd) Help() string {
	return paragraphs(
		"It exits with 1 if a check fails. A warning is no failure.",
		examples("st doctor --agent AGENT --verbose"),
	)
}

func (cmd *doctorCmd) Run(c *console) error {
	report, err := c.Doctor.Check(cmd.Agent)
	if err != nil {
		return err
	}
	err = c.report(cmd.output, report, func(p *style.Page) { view.Doctor(p, report, cmd.Verbose) })
	return cmp.Or[error](err, failedIf(report.Count(doctor.Failed) > 0))
}
