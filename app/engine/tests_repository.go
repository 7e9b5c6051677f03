package engine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/triggers"
)

// addRepository adds the skills that lint finds, and that no agent is offered here.
func (t *Tests) addRepository(setup *testSetup, plan TestPlan) error {
	place := t.Place(plan.Scope)
	dir := cmp.Or(plan.Dir, place.Dir)
	if plan.Dir == "" && evidence.Within(skillfile.RealPath(t.Env.Home), dir) {
		return nil // a home is no repository, and holds every agent's cache of plugins
	}
	settings, err := t.ConfigAt(place)
	if err != nil {
		return err
	}
	var inUse []string
	for _, agent := range t.Agents {
		if plan.live && agents.Present(agent) {
			inUse = append(inUse, agent.Name())
		}
	}
	rules := &lint.Rules{}
	found, err := t.searchRepository("", []string{dir}, plan.Scope.Agents, inUse, settings, rules)
	if err != nil && len(found) == 0 && (plan.Dir != "" || rules.Readers == nil) {
		return err
	} else if err != nil {
		setup.health.Problems = append(setup.health.Problems, disk.Problem(dir, err))
	}
	files := loadFiles(found, t.Agents, rules, func(*lint.File) {})
	for i := range files {
		// It lies in the folder of an agent that st does not know.
		if len(files[i].Readers) == 0 && !rules.Named {
			files[i] = loadFiles(found[i:i+1], t.Agents, rules.AsIfElsewhere(), func(*lint.File) {})[0]
		}
	}
	originals := rules.Originals(files)
	t.dropForRepository(setup, plan, dir, files, originals, rules.Known)
	own := triggers.Repository{Project: place.Project}
	for i, original := range originals {
		file := &files[i]
		if file.Document == nil || rules.CommandName(file.Path) != "" || original != i && !hasOwnPrompts(file, &files[original]) {
			continue
		}
		for _, skill := range viewsToTest(file, plan) {
			if !setup.has(&skill, file) {
				setup.keepOutIfInstalled(&skill)
				own.Add(skill, file.Readers[0].Folder, rules.PluginAround(file.Path))
			}
		}
	}
	rows, candidates := own.Candidates()
	installed := setup.candidatesOf
	setup.health = &health.Health{Project: place.Project, Skills: slices.Concat(setup.health.Skills, rows), Problems: setup.health.Problems}
	setup.candidatesOf = func(skill *evidence.Skill) *triggers.Candidates {
		if candidates[skill] != nil {
			return candidates[skill]
		}
		return installed(skill)
	}
	return nil
}

// dropForRepository takes out of the scan the skills that are better tested as the repository's. An agent that has never run
// here, as in CI, trusts no folder yet, and its listing of the repository's mirrors and links is nobody's. If lint
// does not know it in this repository, it is not tested either.
func (t *Tests) dropForRepository(setup *testSetup, plan TestPlan, dir string, files []lint.File, originals []int, known []lint.Agent) {
	mirrored := map[string]bool{}
	for i, original := range originals {
		if readers := files[original].Readers; files[i].Document != nil && len(readers) > 0 && readers[0].Folder == "" {
			mirrored[files[i].Document.RealPath] = len(plan.Scope.Agents) == 0 && filepath.Base(files[i].Path) == evidence.SkillFile
		}
	}
	absent := map[string]bool{}
	for _, agent := range t.Agents {
		absent[agent.Name()] = !agents.Present(agent)
	}
	setup.health.Skills = slices.DeleteFunc(setup.health.Skills, func(v *health.SkillHealth) bool {
		o := v.Obstacle(evidence.Disabled)
		unasked := !slices.ContainsFunc(known, func(agent lint.Agent) bool { return agent.Agent == v.Agent })
		return absent[v.Agent] && evidence.Within(v.Path, dir) && (unasked || mirrored[v.RealPath] || o != nil && o.Cause == evidence.Gated)
	})
}

// hasOwnPrompts reports whether a copy has prompts that its original lacks.
func hasOwnPrompts(copied, original *lint.File) bool {
	saved := func(file *lint.File) bool { return disk.Exists(triggers.SavedPath(&evidence.Skill{Path: file.Path})) }
	return saved(copied) && !saved(original)
}

// viewsToTest returns what each reader makes of a file, or for an offline test one such view that is no agent's.
// What its author keeps from the model in one agent is tested in none.
func viewsToTest(file *lint.File, plan TestPlan) []evidence.Skill {
	views := slices.Clone(file.Loaded)
	var common []evidence.Obstacle
	if file.Obstacle != nil {
		common = append(common, *file.Obstacle)
	}
	for _, view := range views {
		common = append(common, slices.DeleteFunc(slices.Clone(view.Obstacles), func(o evidence.Obstacle) bool { return o.Cause != evidence.ManualOnly })...)
	}
	if !plan.live && len(views) > 0 {
		views = views[max(0, slices.IndexFunc(views, func(view evidence.Skill) bool { return view.Loads() })):][:1]
		views[0].Agent = ""
	}
	for i := range views {
		views[i].Obstacles = slices.Concat(views[i].Obstacles, common)
	}
	return views
}

// has reports whether the scan has a repository's skill already: where it lies, or on offer through a link.
func (s *testSetup) has(skill *evidence.Skill, file *lint.File) bool {
	return slices.ContainsFunc(s.health.Skills, func(v *health.SkillHealth) bool {
		return v.RealPath == skill.RealPath && (skill.Agent == "" || skill.Agent == v.Agent) &&
			(v.Path == skill.Path && file.Readers[0].Folder != "" || triggers.IsHere(s.health, v) && s.candidatesOf(&v.Skill).Obstacle(&v.Skill) == "")
	})
}

// keepOutIfInstalled keeps a skill out of a live test in which the agent would also offer another of its name.
func (s *testSetup) keepOutIfInstalled(skill *evidence.Skill) {
	for _, v := range s.health.Skills {
		if v.Agent == skill.Agent && v.Project == "" && v.Profile == "" && v.Entry != "" && v.Source != evidence.SourceBundled && evidence.BareName(v.Name) == skill.Name {
			skill.AddObstacle(evidence.Obstacle{
				Cause: evidence.ShadowedBy, Effect: evidence.Shadowed,
				Evidence: fmt.Sprintf("You have %s installed too, at %s, and the model could pick that. Switch it off for the test.", v.Name, v.Path),
			})
		}
	}
}

// temporaryProject makes a project in which an agent finds some skills, and nothing else. The caller removes it.
func temporaryProject(agent agents.Agent, skills []*evidence.Skill) (string, error) {
	folders := agents.TraitsOf(agent).Folders
	if len(folders) == 0 {
		return "", fmt.Errorf("%s finds no skills in a project, so install them to test them live", agent.Title())
	}
	dir, err := os.MkdirTemp("", "st-test-")
	if err != nil {
		return "", err
	}
	root := filepath.Join(dir, folders[0])
	errs := []error{os.MkdirAll(root, 0o700)}
	for i, skill := range skills {
		link := filepath.Join(root, filepath.Base(skill.Folder()))
		if disk.Exists(link) {
			link += fmt.Sprint("-", i) // only an agent that goes by the frontmatter's names has two such folders
		}
		errs = append(errs, os.Symlink(skill.Folder(), link))
	}
	return skillfile.RealPath(dir), errors.Join(errs...)
}
