package app

import (
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/standalone"
	"example.com/st/agents/strays"
	"example.com/st/app/engine"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type whyCmd struct {
	skillArg
	Prompt string `placeholder:"TEXT" help:"Also rank the skill for this prompt, and name the rival that wins."`
	pastPrompts
	scopeFlags
	output
}

func (*whyCmd) Help() string {
	return "It follows the skill through each agent, from the disk to the model's work, and shows where the chain breaks. " +
		"A path serves as well as a name.\n\nExample:\n\n  st why commit-style"
}

func (cmd *whyCmd) Run(c *console) error {
	if cmd.name() == "" {
		return engine.Usagef("name a skill, as in `st why commit-style`; `st scan` lists them")
	}
	name := skillPath(cmd.name())
	found, err := c.diagnose(cmd.widen(cmd.scope), name)
	if err != nil {
		return err
	}
	var standings []triggers.PromptRank
	if cmd.Prompt != "" {
		standings = found.RankPrompt(name, cmd.Prompt)
	}
	missed := cmd.addHints(c, found, cmd.scope)
	why, err := found.Why(name)
	if err != nil {
		return err
	}
	why.Ranks = standings
	if missed != nil {
		named, _ := found.Health.Named(name) // a skill that no agent has was never on offer
		why.Missed = missed.Of(named...)
	}
	return c.report(cmd.output, why, func(p *style.Page) { view.Why(p, why) })
}

// diagnose brings the store up to date and opens a case. The name may be empty.
func (c *console) diagnose(s scan.Scope, name string) (*diagnosis.Case, error) {
	s.FullLogs = true
	survey, health, err := c.judge(s)
	if err != nil {
		return nil, err
	}
	return c.openCase(survey, health, name)
}

// openCase gathers what a diagnosis needs beyond a survey. Given a name that no agent
// knows, it searches further afield for that skill.
func (c *console) openCase(survey *scan.Survey, report *health.Health, name string) (*diagnosis.Case, error) {
	found := &diagnosis.Case{Survey: survey, Health: report, Keys: c.FrontmatterKeys()}
	present := slices.DeleteFunc(slices.Clone(c.Agents), func(a agents.Agent) bool { return survey.Agent(a.Name()) == nil })
	search := &strays.Search{Env: c.Env, Here: c.Projects.Locate(survey.Dir), Survey: survey}
	found.Strays = search.Usual(present, c.Projects)
	var named []*health.SkillHealth
	if name != "" {
		named, _ = report.Named(name) // the diagnosis reports a name that nothing has
		if !slices.ContainsFunc(named, func(v *health.SkillHealth) bool { return v.Status != health.StatusOrphan }) {
			found.Strays = search.Named(name)
		}
	}
	var err error
	found.Runs, err = c.Store.Recordings(diagnosis.RunsWorthReading(named))
	defer engine.NoteOwnReads(c.Store.LiveRuns(), time.Now())
	found.Documents = standalone.Documents(found.FilesToRead(name))
	return found, err
}
