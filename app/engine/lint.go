package engine

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/catalogue"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/standalone"
	"example.com/st/app/config"
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/wording"
)

// Lint checks the skills at some absolute paths, for the named agents, or else those of the settings, or else all that they are meant for.
func (k *Skills) Lint(paths, agentNames []string, rules lint.Rules) (*lint.Report, error) {
	settings, err := k.Config()
	if err != nil {
		return nil, err
	}
	if err := knownRules(rules.Ignore); err != nil {
		return nil, UsageError{err}
	}
	if err := knownRules(settings.Lint.Ignore); err != nil {
		return nil, inLintSettings(err)
	}
	rules.Ignore = slices.Concat(rules.Ignore, settings.Lint.Ignore)
	for i, path := range paths {
		// A manifest stands for its plugin, whose hidden folder it lies in.
		if dir := filepath.Dir(path); filepath.Ext(path) == ".json" && strings.HasSuffix(dir, "-plugin") && disk.Exists(path) {
			paths[i] = filepath.Dir(dir)
		}
	}
	check := func(prefix string) (*lint.Report, error) {
		rules := rules
		found, err := k.searchRepository(prefix, paths, agentNames, nil, settings, &rules)
		if err != nil {
			return nil, err
		}
		return rules.Report(loadFiles(found, k.Agents, &rules, rules.Check)), nil
	}
	report, err := check("")
	if err == nil && rules.Since != "" {
		err = k.keepNew(report, paths, rules, check)
	}
	return report, err
}

// inLintSettings drops the error's type, as a wrong setting is no wrong usage.
func inLintSettings(err error) error {
	return errors.New("under [lint] in your settings: " + err.Error())
}

func knownRules(names []string) error {
	for _, name := range names {
		if known := lint.RuleNames(); !slices.Contains(known, name) {
			return wording.UnknownName("rule", name, known, "the rules are "+strings.Join(known, ", "))
		}
	}
	return nil
}

// keepNew checks a copy of the files as the earlier commit had them, and leaves what it finds there out of the report.
func (k *Skills) keepNew(report *lint.Report, paths []string, rules lint.Rules, check func(prefix string) (*lint.Report, error)) error {
	top := k.Here().Worktree
	if top == "" || slices.ContainsFunc(paths, func(path string) bool { return !evidence.Within(path, top) }) {
		return Usagef("--since compares with a commit, so the paths must lie in the git checkout that you are in")
	}
	scratch, err := os.MkdirTemp("", "st-since-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	ctx, stop := Interruptible()
	defer stop()
	scratch = skillfile.RealPath(scratch)
	if err := catalogue.Export(ctx, top, rules.Since, scratch); err != nil {
		return err
	}
	earlier, err := check(scratch)
	if err == nil {
		report.KeepNew(earlier, scratch, rules.Strict)
	}
	return err
}

// searchRepository finds the files at some paths, and tells the rules who reads them. With a prefix, it
// searches a copy below that folder, which may lack some of the paths. The agents inUse need no sign in the repository.
func (m *Machine) searchRepository(prefix string, paths, agentNames, inUse []string, settings config.Config, rules *lint.Rules) ([]skillfile.Found, error) {
	if len(agentNames) == 0 {
		agentNames = settings.Lint.Agents
		if _, err := m.PickAgents(agentNames); err != nil {
			return nil, inLintSettings(err)
		}
	}
	readers, err := m.PickAgents(agentNames)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if prefix == "" || disk.Exists(prefix+path) {
			rules.Paths = append(rules.Paths, prefix+path)
		}
	}
	// What is asked for by name is checked, even if the settings exclude it.
	named := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !settings.Excludes(path) })
	repository, err := standalone.Search(rules.Paths, func(dirs []string) []agents.Agent {
		return m.agentsToLint(paths, slices.Concat(agentNames, inUse), dirs, prefix)
	}, func(path string) bool {
		path = strings.TrimPrefix(path, prefix)
		return settings.Excludes(path) && !evidence.WithinAny(path, named)
	})
	m.setReaders(rules, slices.DeleteFunc(readers, func(agent agents.Agent) bool { return !slices.Contains(repository.Agents, agent) }))
	rules.Named, rules.Plugins = len(agentNames) > 0, repository.Plugins
	rules.Manifests = slices.DeleteFunc(repository.Faults, func(f finding.Finding) bool { return rules.Named && !slices.Contains(agentNames, f.Agent) })
	// A command is nothing to an agent that does not read it.
	return slices.DeleteFunc(repository.Files, func(f skillfile.Found) bool {
		return rules.CommandName(f.Path) != "" && len(rules.ReadersOf(f.Path)) == 0
	}), err
}

// agentsToLint leaves out each agent with Traits.LintOnlyWith that the user did not name, and of which the paths show
// no sign. Of dirs, which lie below prefix, only those in the paths and their checkouts count.
func (m *Machine) agentsToLint(paths, named, dirs []string, prefix string) []agents.Agent {
	var tops []string
	for _, path := range paths {
		top := cmp.Or(m.Projects.Locate(path).Worktree, path)
		if evidence.Within(top, m.Dir) && !evidence.Within(m.Env.Home, m.Dir) {
			top = m.Dir
		}
		tops = append(tops, prefix+top)
	}
	return slices.DeleteFunc(slices.Clone(m.Agents), func(agent agents.Agent) bool {
		signs := agents.TraitsOf(agent).LintOnlyWith
		if signs == nil || slices.Contains(named, agent.Name()) {
			return false
		}
		return !slices.ContainsFunc(dirs, func(dir string) bool {
			return dir == prefix+agent.Home() || slices.ContainsFunc(signs, func(sign string) bool {
				return strings.HasSuffix(dir, "/"+sign) || evidence.WithinAny(dir, tops) && disk.Exists(filepath.Join(dir, sign))
			})
		})
	})
}

func (m *Machine) setReaders(rules *lint.Rules, readers []agents.Agent) {
	rules.Keys, rules.Known = m.frontmatterKeys(), slices.DeleteFunc(m.knownAgents(), func(known lint.Agent) bool {
		return known.Traits.LintOnlyWith != nil && !slices.ContainsFunc(readers, func(agent agents.Agent) bool { return agent.Name() == known.Agent })
	})
	for _, agent := range readers {
		rules.Readers = append(rules.Readers, lint.Agent{Agent: agent.Name(), Title: agent.Title(), Traits: agents.TraitsOf(agent)})
	}
}

// loadFiles puts each file through the loaders of its readers, and then calls each with it, several at once.
func loadFiles(found []skillfile.Found, all []agents.Agent, rules *lint.Rules, each func(*lint.File)) []lint.File {
	files := make([]lint.File, len(found))
	parallel.For(len(found), func(i int) {
		file := &files[i]
		file.Path, file.DeadLink, file.Readers = found[i].Path, found[i].Fault == skillfile.Dangling, rules.ReadersOf(found[i].Path)
		loaders := slices.DeleteFunc(slices.Clone(all), func(agent agents.Agent) bool {
			return !slices.ContainsFunc(file.Readers, func(r lint.Reader) bool { return r.Agent.Agent == agent.Name() })
		})
		file.Document, file.Loaded, file.Obstacle = standalone.Load(found[i], loaders)
		each(file)
	})
	return files
}

// lintElsewhere lints a skill that is about to be shared or published.
func (m *Machine) lintElsewhere(skill *evidence.Skill, readers []agents.Agent) *lint.Report {
	rules := &lint.Rules{Elsewhere: true}
	m.setReaders(rules, readers)
	return rules.Report(loadFiles([]skillfile.Found{{Path: skill.Path}}, readers, rules, rules.Check))
}
