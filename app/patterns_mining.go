package app

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
)

// observe notes a call that a hook reported. Whether a log has it too is settled when it is mined.
func (c *console) observe(agent string, event agents.Hook) {
	step := event.Step.Public()
	if event.Session == "" || patterns.Own(&step) {
		return
	}
	step.Time = evidence.UnixMillisOf(time.Now())
	_ = c.Store.SpoolHookCalls(patterns.HookCalls{ // a hook has nobody to tell
		Agent: agent, Session: event.Session, Thread: event.Thread, Log: event.Log,
		Dir: cmp.Or(event.Dir, c.Dir), Project: c.Projects.Locate(cmp.Or(event.Dir, c.Dir)).Project, Steps: []evidence.Step{step},
	})
}

// patterns mines a survey that was taken for a scope, and sorts what it finds by what is known of it.
func (c *console) patterns(survey *scan.Survey, health *health.Health, s scan.Scope) (*patterns.Report, error) {
	settings, err := c.ConfigAt(c.Projects.Locate(survey.Dir))
	if err != nil {
		return nil, err
	}
	if s.Days != 0 {
		settings.Patterns.LookbackDays = s.Days
	}
	var logs []*evidence.Log
	for _, data := range survey.Agents {
		logs = append(logs, data.Logs...)
	}
	report, err := c.Patterns.Mine(logs, func(log *evidence.Log) bool {
		return (len(s.Agents) == 0 || slices.Contains(s.Agents, log.Agent)) && (!survey.ProjectOnly || evidence.Within(log.Project, survey.Project))
	}, survey.Window, settings.Patterns)
	if err != nil {
		return nil, err
	}
	marks, err := c.Store.PatternRecords()
	if err != nil {
		return nil, err
	}
	if len(report.MarkAnnounced(marks)) > 0 {
		_ = c.Store.ChangePatternRecords(report.MarkAnnounced) // at worst the user hears of them again
	}
	report.Review(marks, installedSkillsOf(health))
	if len(report.Patterns) > 0 {
		catalogues := c.catalogueFinder()
		for _, p := range report.Patterns {
			p.SuggestFromCatalogue(catalogues)
		}
	}
	report.Problems = append(report.Problems, health.Problems...)
	return report, nil
}

func installedSkillsOf(report *health.Health) *patterns.InstalledSkills {
	bodies := sync.OnceValue(func() triggers.Bodies { return engine.ReadBodies(report.Skills) })
	return patterns.NewInstalledSkills(report.Skills, func(v *health.SkillHealth) string { return bodies()[v.Path] }, disk.Exists)
}

// unannouncedPatterns returns the patterns that are to be announced now, and never again. With none
// waiting it costs one look at the store, and does not ask for the skills.
func (c *console) unannouncedPatterns(skills func() (*health.Health, error)) (news []*patterns.Pattern) {
	if marks, _ := c.Store.PatternRecords(); len(marks.Patterns(patterns.Fresh)) == 0 {
		return nil
	}
	health, err := skills()
	if err != nil || c.Store.ChangePatternRecords(func(marks patterns.Records) patterns.Records {
		news = marks.Patterns(patterns.Fresh)
		return new(patterns.Report).MarkAnnounced(marks)
	}) != nil {
		return nil
	}
	installed := installedSkillsOf(health)
	return slices.DeleteFunc(news, func(p *patterns.Pattern) bool { return installed.Covering(p) != nil })
}

// keepPatternRecord remembers a decision on a pattern.
func (c *console) keepPatternRecord(p *patterns.Pattern, mark *patterns.Record) error {
	return c.Store.ChangePatternRecords(func(patterns.Records) patterns.Records { return patterns.Records{p.ID: mark} })
}
