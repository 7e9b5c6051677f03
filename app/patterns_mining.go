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
	step := event.Step.Footprint()
	if event.Session == "" || patterns.Own(&step) {
		return
	}
	step.Time = evidence.InstantOf(time.Now())
	_ = c.store.Sight(patterns.Sighting{ // a hook has nobody to tell
		Agent: agent, Session: event.Session, Thread: event.Thread, Log: event.Log,
		Dir: cmp.Or(event.Dir, c.dir), Project: c.atlas.Locate(cmp.Or(event.Dir, c.dir)).Project, Steps: []evidence.Footprint{step},
	})
}

// mine finds the workflows in logs, and in those of the hooks' sightings that are wanted. It opens no skill.
func (c *console) mine(logs []*evidence.Log, wanted func(*evidence.Log) bool, window evidence.Window, settings patterns.Settings) (*patterns.Report, error) {
	window.Days = settings.LookbackDays
	recent := slices.DeleteFunc(slices.Clone(logs), func(log *evidence.Log) bool {
		return log.Cursor.Modified != 0 && log.Written().Before(window.Start()) && log.Started.Before(window.Start())
	})
	trails, problems, err := c.trails(recent)
	if err != nil {
		return nil, err
	}
	unkept := c.store.DrainSightings()
	sightings, err := c.store.Sightings()
	if err != nil {
		return nil, err
	}
	unlogged, spare := patterns.Unlogged(sightings, logs)
	if unkept = errors.Join(unkept, c.store.DropSightings(spare)); unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	unlogged = slices.DeleteFunc(unlogged, func(t *evidence.Trail) bool { return !wanted(t.Log) })
	report := patterns.Mine(append(trails, unlogged...), window, settings)
	report.Problems = problems
	return report, nil
}

// patterns mines a survey that was taken for a scope, and sorts what it finds by what is known of it.
func (c *console) patterns(survey *scan.Survey, health *health.Health, s scope) (*patterns.Report, error) {
	settings, err := c.configAt(c.atlas.Locate(survey.Dir))
	if err != nil {
		return nil, err
	}
	if s.Days != nil {
		settings.Patterns.LookbackDays = *s.Days
	}
	var logs []*evidence.Log
	for _, account := range survey.Agents {
		logs = append(logs, account.Logs...)
	}
	report, err := c.mine(logs, func(log *evidence.Log) bool {
		return (len(s.Agent) == 0 || slices.Contains(s.Agent, log.Agent)) && (!survey.Only || evidence.Within(log.Project, survey.Project))
	}, survey.Window, settings.Patterns)
	if err != nil {
		return nil, err
	}
	marks, err := c.store.Marks()
	if err != nil {
		return nil, err
	}
	if len(report.Told(marks)) > 0 {
		_ = c.store.ChangeMarks(report.Told) // at worst the user hears of them again
	}
	report.Review(marks, shelfOf(health))
	if len(report.Patterns) > 0 {
		catalogues := c.catalogueFinder()
		for _, p := range report.Patterns {
			p.PointTo(catalogues)
		}
	}
	report.Problems = append(report.Problems, health.Problems...)
	return report, nil
}

func shelfOf(report *health.Health) *patterns.Shelf {
	bodies := sync.OnceValue(func() triggers.Bodies { return readBodies(report.Skills) })
	return patterns.NewShelf(report.Skills, func(v *health.Vitals) string { return bodies()[v.Path] }, disk.Exists)
}

// mineQuietly notes the patterns that are to be announced. Nobody waits for it, or hears of a failure.
func (c *console) mineQuietly(logs []*evidence.Log, settings patterns.Settings) {
	report, err := c.mine(logs, func(*evidence.Log) bool { return true }, evidence.Window{Now: time.Now()}, settings)
	if err == nil && len(report.Patterns) > 0 {
		_ = c.store.ChangeMarks(report.News)
	}
}

// news returns the patterns that are to be announced now, and never again. With none
// waiting it costs one look at the store, and does not ask for the skills.
func (c *console) news(skills func() (*health.Health, error)) (news []*patterns.Pattern) {
	if marks, _ := c.store.Marks(); len(marks.Patterns(patterns.Fresh)) == 0 {
		return nil
	}
	health, err := skills()
	if err != nil || c.store.ChangeMarks(func(marks patterns.Marks) patterns.Marks {
		news = marks.Patterns(patterns.Fresh)
		return new(patterns.Report).Told(marks)
	}) != nil {
		return nil
	}
	shelf := shelfOf(health)
	return slices.DeleteFunc(news, func(p *patterns.Pattern) bool { return shelf.Covering(p) != nil })
}

// mark remembers a decision on a pattern.
func (c *console) mark(p *patterns.Pattern, mark *patterns.Mark) error {
	return c.store.ChangeMarks(func(patterns.Marks) patterns.Marks { return patterns.Marks{p.ID: mark} })
}
