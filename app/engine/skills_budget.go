package engine

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/standalone"
	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
)

// Budgets measures each agent's listing. Given the absolute path of a skill, a folder of skills, a plugin or a
// marketplace with the name of its plugin, it measures them as they would be with that installed. It only reads files.
func (k *Skills) Budgets(scope scan.Scope, add, entry string) (*diagnosis.Budgets, error) {
	scope.Needs = true
	report, err := k.scanner.Scan(scope)
	if err != nil {
		return nil, err
	}
	if add == "" || len(report.Agents) == 0 {
		return k.BudgetsOf(report), nil
	}
	if scope.Adding, err = k.additions(report.Survey, skillfile.RealPath(add), entry); err != nil {
		return nil, err
	}
	scope.StoredOnly, scope.Agents = true, slices.Collect(maps.Keys(scope.Adding))
	with, err := k.scanner.Scan(scope)
	if err != nil {
		return nil, err
	}
	return k.bareCase(report).BudgetsWith(with), nil
}

// BudgetsOf measures each agent's listing in a report.
func (k *Skills) BudgetsOf(report *health.Health) *diagnosis.Budgets {
	return k.bareCase(report).Budgets()
}

// additions says, by agent, what installing from a path would add. A plugin goes only to the agents that take it as one.
func (k *Skills) additions(survey *scan.Survey, path, entry string) (map[string]*scan.Addition, error) {
	if !disk.Exists(path) {
		return nil, fmt.Errorf("%s does not exist; --add takes a skill, a plugin or a marketplace on this machine, so clone it first", path)
	}
	if dir := filepath.Dir(path); filepath.Ext(path) == ".json" {
		// A manifest stands for its folder.
		if path = dir; filepath.Base(dir)[0] == '.' {
			path = filepath.Dir(dir)
		}
	}
	all := map[string]*scan.Addition{}
	var refused error
	for _, agent := range k.Agents {
		if finder, ok := agent.(agents.PluginFinder); ok && survey.Agent(agent.Name()) != nil {
			is, err := finder.FindPlugin(path, entry)
			if refused = cmp.Or(refused, err); is {
				all[agent.Name()] = &scan.Addition{Plugin: path, Entry: entry}
			}
		}
	}
	switch {
	case refused != nil:
		return nil, refused
	case len(all) > 0:
		return all, nil
	case entry != "":
		return nil, Usagef("%s is no marketplace of an agent here, so leave out --plugin", path)
	}
	if own := filepath.Join(path, evidence.SkillFile); disk.Exists(own) {
		path = own
	}
	found, err := standalone.SkillsAt([]string{path})
	var files []string
	for _, f := range found {
		if filepath.Base(f.Path) == evidence.SkillFile {
			files = append(files, skillfile.RealPath(f.Path))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s has no %s, and is no plugin of an agent here; `st lint` says more", path, evidence.SkillFile)
	}
	for _, data := range survey.Agents {
		all[data.Agent] = &scan.Addition{Skills: files, Root: data.UserRoot(k.Env.Home)}
	}
	return all, err
}
