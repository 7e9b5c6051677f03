package engine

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
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/sharing"
)

// Sharing takes skills further: into other agents, to a git repository, and from catalogues.
type Sharing struct {
	*Machine
	scanner *Scanner
}

// hosts are all the agents with which a skill can be shared, present or not.
func (h *Sharing) hosts() (hosts []agents.Host) {
	for _, agent := range h.Agents {
		if host, ok := agent.(agents.Host); ok {
			hosts = append(hosts, host)
		}
	}
	return append(hosts, registry.ShareOnly(h.Env)...)
}

// HostNames lists the agents with which a skill can be shared.
func (h *Sharing) HostNames() (names []string) {
	for _, host := range h.hosts() {
		names = append(names, host.Name())
	}
	return names
}

// surveyAround surveys the agents on this machine, and any that are named.
func (h *Sharing) surveyAround(named []string) ([]agents.Host, *scan.Survey, error) {
	for _, name := range named {
		if known := h.HostNames(); !slices.Contains(known, name) {
			return nil, nil, unknownAgent(name, known)
		}
	}
	hosts := slices.DeleteFunc(h.hosts(), func(host agents.Host) bool { return !slices.Contains(named, host.Name()) && !detected(host) })
	survey, err := h.surveyHosts(hosts, "")
	return hosts, survey, err
}

// surveyHosts surveys the hosts as seen from a project, or from here for "". Its agents are in the order of the hosts.
func (h *Sharing) surveyHosts(hosts []agents.Host, project string) (*scan.Survey, error) {
	survey, err := h.scanner.Survey(scan.Scope{Project: project})
	if err != nil {
		return nil, err
	}
	logged, files := survey.Agents, &skillfile.Cache{}
	survey.Agents = nil
	for _, host := range hosts {
		data := &scan.AgentData{}
		if i := slices.IndexFunc(logged, func(a *scan.AgentData) bool { return a.Agent == host.Name() }); i >= 0 {
			data = logged[i]
			// Links are made in the current profile, and to files.
			data.Skills = slices.DeleteFunc(data.Skills, func(s evidence.Skill) bool {
				return s.Profile != "" || s.Source == evidence.SourceUnknown && s.Version == ""
			})
		} else {
			data.Inventory = h.scanner.Discover(host, discover.NewSearch(survey.Dir, data, files, h.Projects))
		}
		survey.Agents = append(survey.Agents, data)
	}
	return survey, nil
}

// oneSkill finds the skill that a name or a path means. A path need not lie in any agent's folder.
func (h *Sharing) oneSkill(survey *scan.Survey, name string) (*evidence.Skill, error) {
	report := health.Judge(survey)
	copies, err := report.Named(name)
	path := shell.Abs(name, h.Dir, h.Env.Home)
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
	return sharing.Choose(copies, h.Dir)
}

// realFolder is where a skill's files are. Its SKILL.md may still be a link.
func realFolder(skill *evidence.Skill) string { return edit.Resolve(filepath.Dir(skill.Path)) }

// readSkill is oneSkill for a skill that must pass a check, and reads its file.
func (h *Sharing) readSkill(survey *scan.Survey, name string, check func(*evidence.Skill) error) (*evidence.Skill, *skillfile.File, error) {
	skill, err := h.oneSkill(survey, name)
	if err == nil {
		err = check(skill)
	}
	if err != nil {
		return nil, nil, err
	}
	file, err := skillfile.Read(skill.Path)
	return skill, file, err
}
