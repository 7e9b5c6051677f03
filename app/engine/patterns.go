package engine

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/patterns"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
)

// Patterns finds the workflows that recur, and turns them into skills.
type Patterns struct {
	*Machine
	scanner *Scanner
}

// mine finds the workflows in logs, and in those of the hooks' calls that are wanted. It opens no skill.
func (p *Patterns) mine(logs []*evidence.Log, wanted func(*evidence.Log) bool, window evidence.Window, settings patterns.Settings) (*patterns.Report, error) {
	window.Days = settings.LookbackDays
	recent := slices.DeleteFunc(slices.Clone(logs), func(log *evidence.Log) bool {
		return log.Cursor.Modified != 0 && log.Written().Before(window.Start()) && log.Started.Before(window.Start())
	})
	miner := patterns.NewMiner(window, settings)
	problems, err := p.scanner.eachStepLog(recent, miner.Add)
	if err != nil {
		return nil, err
	}
	unkept := p.Store.DrainHookCalls()
	hookCalls, err := p.Store.HookCalls()
	if err != nil {
		return nil, err
	}
	unlogged, spare := patterns.Unlogged(hookCalls, logs)
	if unkept = errors.Join(unkept, p.Store.DropHookCalls(spare)); unkept != nil {
		problems = append(problems, unsaved(unkept))
	}
	for _, stepLog := range unlogged {
		if wanted(stepLog.Log) {
			miner.Add(stepLog)
		}
	}
	report := miner.Mine()
	report.Problems = problems
	return report, nil
}

// mineQuietly notes the patterns that are to be announced. Nobody waits for it, or hears of a failure.
func (p *Patterns) mineQuietly(logs []*evidence.Log, settings patterns.Settings) {
	report, err := p.mine(logs, func(*evidence.Log) bool { return true }, evidence.Window{Now: time.Now()}, settings)
	if err == nil && len(report.Patterns) > 0 {
		_ = p.Store.ChangePatternRecords(report.Unannounced)
	}
}

// In scans a scope and mines it. It also returns the survey, which a draft needs.
func (p *Patterns) In(scope scan.Scope) (*patterns.Report, *scan.Survey, error) {
	health, err := p.scanner.Scan(scope.WithLogsSince(func(window evidence.Window) time.Time {
		settings, _ := p.ConfigAt(p.Place(scope)) // the scan has reported any error
		window.Days = cmp.Or(scope.Days, settings.Patterns.LookbackDays)
		return window.Start()
	}))
	if err != nil {
		return nil, nil, err
	}
	report, err := p.Of(health, scope.Days)
	return report, health.Survey, err
}

// Find is In for the one pattern whose id starts with prefix.
func (p *Patterns) Find(scope scan.Scope, prefix string) (*patterns.Pattern, *scan.Survey, error) {
	report, survey, err := p.In(scope)
	if err != nil {
		return nil, nil, err
	}
	pattern, err := report.Find(prefix)
	return pattern, survey, err
}

// Of mines a scan, and sorts what it finds by what is known of it. It looks back so many days, or for 0 as far as is configured.
func (p *Patterns) Of(health *health.Health, days int) (*patterns.Report, error) {
	survey, s := health.Survey, health.Survey.Scope
	settings, err := p.ConfigAt(p.Projects.Locate(survey.Dir))
	if err != nil {
		return nil, err
	}
	settings.Patterns.LookbackDays = cmp.Or(days, settings.Patterns.LookbackDays)
	var logs []*evidence.Log
	for _, data := range survey.Agents {
		logs = append(logs, data.Logs...)
	}
	report, err := p.mine(logs, func(log *evidence.Log) bool {
		return s.Origin.Has(log.Home) && (len(s.Agents) == 0 || slices.Contains(s.Agents, log.Agent)) && (!survey.ProjectOnly || evidence.Within(log.Project, survey.Project))
	}, survey.Window, settings.Patterns)
	if err != nil {
		return nil, err
	}
	marks, err := p.Store.PatternRecords()
	if err != nil {
		return nil, err
	}
	if len(report.MarkAnnounced(marks)) > 0 {
		_ = p.Store.ChangePatternRecords(report.MarkAnnounced) // at worst the user hears of them again
	}
	report.Review(marks, installedSkillsOf(health, report.Patterns, marks))
	if len(report.Patterns) > 0 {
		catalogues := p.catalogueFinder()
		for _, pattern := range report.Patterns {
			pattern.SuggestFromCatalogue(catalogues)
		}
	}
	report.Problems = append(report.Problems, health.Problems...)
	return report, nil
}

// installedSkillsOf reads the skills' bodies only if there is a pattern that one may cover.
func installedSkillsOf(report *health.Health, found []*patterns.Pattern, records patterns.Records) *patterns.InstalledSkills {
	var bodies triggers.Bodies
	if len(found) > 0 {
		bodies = readBodies(report.Skills)
	}
	exists := map[string]bool{}
	for _, skill := range report.Skills {
		exists[skill.Path] = len(found) > 0 && disk.Exists(skill.Path)
	}
	for _, record := range records {
		exists[record.Path] = disk.Exists(record.Path)
	}
	return patterns.NewInstalledSkills(report.Skills, bodies, exists)
}

// Announce returns the patterns that are to be announced now, and never again. With none waiting
// it costs one look at the store. Otherwise it scans, unless it is given the report of a scan.
func (p *Patterns) Announce(report *health.Health) (news []*patterns.Pattern) {
	if marks, _ := p.Store.PatternRecords(); len(marks.Patterns(patterns.Fresh)) == 0 {
		return nil
	}
	var err error
	if report == nil {
		report, err = p.scanner.Scan(scan.Scope{})
	}
	if err != nil || p.Store.ChangePatternRecords(func(marks patterns.Records) patterns.Records {
		news = marks.Patterns(patterns.Fresh)
		return new(patterns.Report).MarkAnnounced(marks)
	}) != nil {
		return nil
	}
	installed := installedSkillsOf(report, news, nil)
	return slices.DeleteFunc(news, func(pattern *patterns.Pattern) bool { return installed.Covering(pattern) != nil })
}

// keepRecord remembers a decision on a pattern.
func (p *Patterns) keepRecord(pattern *patterns.Pattern, mark *patterns.Record) error {
	return p.Store.ChangePatternRecords(func(patterns.Records) patterns.Records { return patterns.Records{pattern.ID: mark} })
}
