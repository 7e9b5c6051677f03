package app

import (
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/registry"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/standalone"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/sharing"
)

// hosts are all the agents with which a skill can be shared, present or not.
func (c *console) hosts() (hosts []agents.Host) {
	for _, agent := range c.Agents {
		if host, ok := agent.(agents.Host); ok {
			hosts = append(hosts, host)
		}
	}
	return append(hosts, registry.ShareOnly(c.Env)...)
}

func (c *console) hostNames() (names []string) {
	for _, host := range c.hosts() {
		names = append(names, host.Name())
	}
	return names
}

// hostsAround are the agents on this machine, and any that are named.
func (c *console) hostsAround(named []string) ([]agents.Host, error) {
	for _, name := range named {
		if known := c.hostNames(); !slices.Contains(known, name) {
			return nil, engine.UnknownAgent(name, known)
		}
	}
	return slices.DeleteFunc(c.hosts(), func(h agents.Host) bool { return !slices.Contains(named, h.Name()) && !engine.Detected(h) }), nil
}

// surveyHosts takes stock of the hosts as seen from a project, or from here for "". Its agents are in the order of the hosts.
func (c *console) surveyHosts(hosts []agents.Host, project string) (*scan.Survey, error) {
	survey, err := c.Scanner.Survey(scan.Scope{Project: project})
	if err != nil {
		return nil, err
	}
	logged, files := survey.Agents, &skillfile.Cache{}
	survey.Agents = nil
	for _, host := range hosts {
		data := &scan.AgentData{}
		if i := slices.IndexFunc(logged, func(a *scan.AgentData) bool { return a.Agent == host.Name() }); i >= 0 {
			data = logged[i]
		} else {
			data.Inventory = c.Scanner.Discover(host, discover.NewSearch(survey.Dir, data, files, c.Projects))
		}
		survey.Agents = append(survey.Agents, data)
	}
	return survey, nil
}

// oneSkill finds the skill that a name or a path means. A path need not lie in any agent's folder.
func (c *console) oneSkill(survey *scan.Survey, name string) (*evidence.Skill, error) {
	report := health.Judge(survey)
	copies, err := report.Named(name)
	path := shell.Abs(name, c.Dir, c.Env.Home)
	if disk.IsDir(path) {
		path = filepath.Join(path, evidence.SkillFile)
	}
	spelled := looksLikePath(name)
	switch {
	case (spelled || err != nil) && disk.Exists(path):
		file, err := skillfile.Read(path)
		if err != nil {
			return nil, err
		}
		copies = slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool { return v.RealPath != file.RealPath })
		if len(copies) == 0 {
			return new(file.Skill("")), nil
		}
	case spelled && err != nil:
		return nil, fmt.Errorf("%s does not exist; give a skill's name, or its folder", path)
	case err != nil:
		return nil, err
	}
	return sharing.Choose(copies, c.Dir)
}

// realFolder is where a skill's files are. Its SKILL.md may still be a link.
func realFolder(skill *evidence.Skill) string { return edit.Resolve(filepath.Dir(skill.Path)) }

// lintElsewhere lints a skill as the readers would get it in a folder of their own.
func (c *console) lintElsewhere(skill *evidence.Skill, readers []agents.Agent) *lint.Report {
	rules := &lint.Rules{Readers: lintReaders(readers), Keys: c.FrontmatterKeys()}
	for i := range rules.Readers {
		rules.Readers[i].Traits.Folders = nil // where it lies now is of no account
	}
	file := lint.File{Path: skill.Path}
	file.Document, file.Loaded, file.Obstacle = standalone.Load(skillfile.Found{Path: skill.Path}, readers)
	rules.Check(&file)
	return rules.Report([]lint.File{file})
}
