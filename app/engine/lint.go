package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/standalone"
	"example.com/st/evidence"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/wording"
)

// Lint checks the skills at some absolute paths, for the named agents or else all. It fills in the rules' readers and keys.
func (k *Skills) Lint(paths, agentNames []string, rules lint.Rules) (*lint.Report, error) {
	readers, err := k.PickAgents(agentNames)
	if err != nil {
		return nil, err
	}
	for _, name := range rules.Ignore {
		if known := lint.RuleNames(); !slices.Contains(known, name) {
			return nil, UsageError{wording.UnknownName("rule", name, known, "the rules are "+strings.Join(known, ", "))}
		}
	}
	for i, path := range paths {
		// A manifest stands for its plugin, whose hidden folder it lies in.
		if dir := filepath.Dir(path); filepath.Ext(path) == ".json" && strings.HasSuffix(dir, "-plugin") && disk.Exists(path) {
			paths[i] = filepath.Dir(dir)
		}
	}
	found, err := standalone.SkillsAt(paths)
	if err != nil {
		return nil, err
	}
	rules.Plugins, rules.Manifests = standalone.CheckManifests(paths, found, readers)
	return k.lint(found, readers, rules, true), nil
}

// lint checks skill files. Unless inPlace is set, it takes them as the readers would get them in a folder of their own.
func (m *Machine) lint(found []skillfile.Found, readers []agents.Agent, rules lint.Rules, inPlace bool) *lint.Report {
	rules.Keys, rules.Known = m.frontmatterKeys(), m.knownAgents()
	for _, agent := range readers {
		reader := lint.Agent{Agent: agent.Name(), Title: agent.Title(), Traits: agents.TraitsOf(agent)}
		if !inPlace {
			reader.Traits.Folders = nil
		}
		rules.Readers = append(rules.Readers, reader)
	}
	files := make([]lint.File, len(found))
	parallel.For(len(found), func(i int) {
		file := &files[i]
		file.Path = found[i].Path
		file.Document, file.Loaded, file.Obstacle = standalone.Load(found[i], readers)
		rules.Check(file)
	})
	return rules.Report(files)
}

// lintElsewhere lints a skill that is about to be shared or published.
func (m *Machine) lintElsewhere(skill *evidence.Skill, readers []agents.Agent) *lint.Report {
	return m.lint([]skillfile.Found{standalone.FileAt(skill.Path)}, readers, lint.Rules{}, false)
}
