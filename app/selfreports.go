package app

import (
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/clawtrace"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/tui/style"
)

// selfReports brings the spool and ClawTrace's files into the store, and returns
// one report for each execution and memory change in the survey's scope.
func (c *console) selfReports(survey *evidence.Survey) ([]*evidence.SelfReport, []evidence.Problem, error) {
	drainErr := c.store.DrainReports()
	stored, files, err := c.store.Reports()
	if err != nil {
		return nil, nil, err
	}
	problems := c.readClawTrace(survey, files)
	if drainErr != nil {
		problems = append(problems, evidence.Problem{Message: "the newest self-reports are left out until they can be saved: " + drainErr.Error()})
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		stored = append(stored, files[path].Reports...)
		if n := files[path].BadLines; n > 0 && agents.Exists(path) && (!survey.Only || evidence.Within(path, survey.Project)) {
			problems = append(problems, evidence.Problem{Path: path, Message: style.Count(n, "bad line") + "; the others were read"})
		}
	}
	return survey.SelfReports(stored), problems, nil
}

// readClawTrace updates files with those that are new or changed in any known project.
func (c *console) readClawTrace(survey *evidence.Survey, files map[string]*evidence.ReportFile) (problems []evidence.Problem) {
	roots := map[string]bool{survey.Dir: true, survey.Project: true}
	for _, dir := range c.atlas.Locate(survey.Dir).Ancestors() {
		roots[dir] = true
	}
	for _, account := range survey.Agents {
		for _, log := range account.Logs {
			roots[log.Dir], roots[log.Project] = true, true
		}
		for _, root := range account.Roots {
			roots[filepath.Dir(root.Path)] = true
		}
	}
	for path := range files {
		roots[clawtrace.Root(path)] = true
	}
	changed := map[string]*evidence.ReportFile{}
	for _, root := range slices.Sorted(maps.Keys(roots)) {
		sources, faults := clawtrace.Files(root)
		problems = append(problems, faults...)
		for _, source := range sources {
			old := files[source.Key]
			if old != nil && old.Size == source.Size && old.Modified == source.Modified {
				continue
			}
			file, err := clawtrace.Read(source, c.atlas)
			if err != nil {
				if !skillfile.Absent(err) {
					problems = append(problems, agents.Problem(source.Key, err))
				}
				continue
			}
			if old != nil {
				file.Inherit(old)
			}
			files[source.Key], changed[source.Key] = file, file
		}
	}
	if len(changed) > 0 {
		if err := c.store.KeepReportFiles(changed); err != nil {
			problems = append(problems, unsaved(err))
		}
	}
	return problems
}
