package diagnosis

import (
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
)

// Report is the state of all skills, fit to share: it holds no prompt, and none of a model's own words.
type Report struct {
	*health.Health
	Budgets       []*Budget         `json:"budgets"`
	Groups        []*Group          `json:"groups"`
	Prescriptions []finding.Finding `json:"prescriptions"`
}

// Report makes the report.
func (c *Case) Report() *Report {
	public := *c
	public.Runs, public.PromptHints, public.Errors = nil, nil, nil
	prescriptions := public.Prescribe(nil)
	return &Report{Health: c.Health, Budgets: public.Budgets().Agents, Groups: prescriptions.Groups, Prescriptions: prescriptions.All}
}
