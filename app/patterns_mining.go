package app

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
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
	_ = c.store.SpoolHookCalls(patterns.HookCalls{ // a hook has nobody to tell
		Agent: agent, Session: event.Session, Thread: event.Thread, Log: event.Log,
		Dir: cmp.Or(event.Dir, c.dir), Project: c.projects.Locate(cmp.Or(event.Dir, c.dir)).Project, Steps: []evidence.Step{step},
	})
}

// mine finds the workflows in logs, and in those of the hooks' hook calls that are wanted. It opens no skill.
func (c *console) mine(logs []*evidence.Log, wanted func(*evidence.Log) bool, window evidence.Window, settings patterns.Settings) (*patterns.Report, error) {
	window.Days = settings.LookbackDays
	recent := slices.DeleteFunc(slices.Clone(logs), func(log *evidence.Log) bool {
		return log.Cursor.Modified != 0 && log.Written().Before(window.Start()) && log.Started.Before(window.Start())
	})
	stepLogs, problems, err := c.stepLogs(recent)
	if err != nil {
		return nil, err
	}
	unkept := c.store.DrainHookCalls()
	hookCalls, err := c.store.HookCalls()
	if err != nil {
		return nil, err
	}
	unlogged, spare := patterns.Unlogged(hookCalls, logs)
	if unkept = errors.Join(unkept, c.store.DropHookCalls(spare)); unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	unlogged = slices.DeleteFunc(unlogged, func(t *evidence.StepLog) bool { return !wanted(t.Log) })
	report := patterns.Mine(append(stepLogs, unlogged...), window, settings)
	report.Problems = problems
	return report, nil
}

// patterns mines a survey that was taken for a scope, and sorts what it finds by what is known of it.
func (c *console) patterns(survey *scan.Survey, health *health.Health, s scope) (*patterns.Report, error) {
	settings, err := c.configAt(c.projects.Locate(survey.Dir))
	if err != nil {
		return nil, err
	}
	if s.Days != nil {
		settings.Patterns.LookbackDays = *s.Days
	}
	var logs []*evidence.Log
	for _, data := range survey.Agents {
		logs = append(logs, data.Logs...)
	}
	report, err := c.mine(logs, func(log *evidence.Log) bool {
		return (len(s.Agent) == 0 || slices.Contains(s.Agent, log.Agent)) && (!survey.ProjectOnly || evidence.Within(log.Project, survey.Project))
	}, survey.Window, settings.Patterns)
	if err != nil {
		return nil, err
	}
	marks, err := c.store.PatternRecords()
	if err != nil {
		return nil, err
	}
	if len(report.MarkAnnounced(marks)) > 0 {
		_ = c.store.ChangePatternRecords(report.MarkAnnounced) // at worst the user hears of them again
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
	bodies := sync.OnceValue(func() triggers.Bodies { return readBodies(report.Skills) })
	return patterns.NewInstalledSkills(report.Skills, func(v *health.SkillHealth) string { return bodies()[v.Path] }, disk.Exists)
}

// mineQuietly notes the patterns that are to be announced. Nobody waits for it, or hears of a failure.
func (c *console) mineQuietly(logs []*evidence.Log, settings patterns.Settings) {
	report, err := c.mine(logs, func(*evidence.Log) bool { return true }, evidence.Window{Now: time.Now()}, settings)
	if err == nil && len(report.Patterns) > 0 {
		_ = c.store.ChangePatternRecords(report.Unannounced)
	}
}

// unannouncedPatterns returns the patterns that are to be announced now, and never again. With none
// waiting it costs one look at the store, and does not ask for the skills.
func (c *console) unannouncedPatterns(skills func() (*health.Health, error)) (news []*patterns.Pattern) {
	if marks, _ := c.store.PatternRecords(); len(marks.Patterns(patterns.Fresh)) == 0 {
		return nil
	}
	health, err := skills()
	if err != nil || c.store.ChangePatternRecords(func(marks patterns.Records) patterns.Records {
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
	return c.store.ChangePatternRecords(func(patterns.Records) patterns.Records { return patterns.Records{p.ID: mark} })
}
