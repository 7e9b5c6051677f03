package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/parallel"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/standalone"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
)

// testPlan says which skills to test, and with what prompts.
type testPlan struct {
	scope scan.Scope
	// skill is empty for all. Dir is a plain folder to find skills in, in place of the agents.
	skill, dir string
	// file has the prompts. Without it they are those saved beside the skill, or up to count of each kind are generated.
	file         string
	count        int
	missed, live bool
}

const defaultGenerated = 10

// testOffline tests one skill with the offline ranker, on its saved prompts or else on up
// to n generated ones of each kind. It calls no model, reads no past prompt and prints nothing.
func (c *console) testOffline(s scan.Scope, skill string, n int) (*triggers.Results, error) {
	results, err := c.prepareTests(testPlan{scope: s, skill: skill, count: min(cmp.Or(max(n, 0), defaultGenerated), maxGenerated)})
	if err == nil {
		c.predict(results)
		results.Judge(triggers.Thresholds{})
	}
	return results, err
}

func (c *console) predict(results *triggers.Results) {
	parallel.For(len(results.Tests), func(i int) { results.Tests[i].Candidates.Predict(results.Tests[i]) })
	c.conclude(results, "offline")
}

// conclude scores the tests and keeps them. If the store fails they are still scored.
func (c *console) conclude(results *triggers.Results, judge string) {
	if err := c.Store.ConcludeTests(results.Tests, judge, time.Now()); err != nil {
		results.Problems = append(results.Problems, evidence.Problem{Message: "this test was not saved: " + err.Error()})
		for _, test := range results.Tests {
			test.Conclude(nil, time.Now())
		}
	}
}

// testSetup is the skills to choose from, and what testing them takes.
type testSetup struct {
	health       *health.Health
	candidatesOf func(*evidence.Skill) *triggers.Candidates
	// missed is nil unless past prompts were asked for.
	missed *triggers.Missed
}

// prepareTests picks the skills and gives each its prompts.
func (c *console) prepareTests(plan testPlan) (*triggers.Results, error) {
	open := c.installedSetup
	if plan.dir != "" {
		open = folderSetup
	}
	setup, err := open(plan)
	if err != nil {
		return nil, err
	}
	return c.prepareOn(setup, plan)
}

func (c *console) prepareOn(setup *testSetup, plan testPlan) (*triggers.Results, error) {
	skills, err := c.pickSubjects(setup.health, plan)
	if err != nil {
		return nil, err
	}
	results := &triggers.Results{Live: plan.live, Problems: setup.health.Problems}
	bodies := engine.ReadBodies(skills)
	for _, v := range skills {
		candidates := setup.candidatesOf(&v.Skill)
		if reason := candidates.Obstacle(&v.Skill); reason != "" {
			results.Skipped = append(results.Skipped, triggers.Skipped{Skill: v.Name, Agent: v.Agent, Reason: reason})
			continue
		}
		file, prompts, err := readPrompts(plan.file, &v.Skill)
		if errors.Is(err, triggers.ErrNoPrompt) && plan.file != "" && plan.skill == "" {
			results.Skipped = append(results.Skipped, triggers.Skipped{Skill: v.Name, Agent: v.Agent, Reason: "The file has no prompt for it."})
			continue
		}
		if err != nil {
			return nil, err
		}
		if file == "" {
			prompts = candidates.Generate(&v.Skill, bodies, plan.count)
		}
		if setup.missed != nil {
			prompts = triggers.Merge(prompts, setup.missed.Of(v).TestPrompts(plan.count))
		}
		results.Tests = append(results.Tests, candidates.NewTest(&v.Skill, file, prompts))
	}
	switch {
	case len(results.Tests) > 0:
		return results, nil
	case plan.skill == "" && plan.file != "":
		return nil, fmt.Errorf("%s has no prompt for any skill that a model could pick here", plan.file)
	case plan.skill != "" && len(results.Skipped) > 0:
		return nil, fmt.Errorf("no prompt can fire %s. %s\nSee `st why %s`", results.Skipped[0].Skill, results.Skipped[0].Reason, wording.ShellQuote(plan.skill))
	}
	return nil, errors.New("there is no skill here that a model could pick; `st scan` lists what the agents find, and --dir tests a plain folder")
}

func (c *console) installedSetup(plan testPlan) (*testSetup, error) {
	// A CI machine has the project's skills, and no agent has ever run on it.
	if len(plan.scope.Agents) == 0 && !slices.ContainsFunc(c.Agents, agents.Present) {
		plan.scope.Agents = c.AgentNames()
	}
	survey, health, err := c.judge(pastPrompts{Prompts: plan.missed}.widen(plan.scope))
	if err != nil {
		return nil, err
	}
	setup := &testSetup{health: health}
	setup.candidatesOf = triggers.NewCandidateCache(survey, setup.health).Of
	if plan.missed {
		setup.missed = c.Scanner.Missed(setup.health, plan.scope.Since(setup.health.Window))
	}
	return setup, nil
}

func folderSetup(plan testPlan) (*testSetup, error) {
	dir, err := engine.RealDir(plan.dir)
	if err != nil || !disk.IsDir(dir) {
		return nil, engine.Usagef("--dir %q is not a folder", plan.dir)
	}
	health := &health.Health{}
	health.Skills, health.Problems = standalone.PlainFolder(dir)
	skills := make([]*evidence.Skill, len(health.Skills))
	for i, v := range health.Skills {
		skills[i] = &v.Skill
	}
	candidates := triggers.NewCandidates(dir, skills)
	return &testSetup{health: health, candidatesOf: func(*evidence.Skill) *triggers.Candidates { return candidates }}, nil
}

// pickSubjects returns the skills to test. Unless agents were named, a live test pays for one agent only.
func (c *console) pickSubjects(report *health.Health, plan testPlan) ([]*health.SkillHealth, error) {
	skills, err := triggers.Subjects(report, plan.skill)
	if err != nil || !plan.live || len(skills) == 0 {
		return skills, err
	}
	if len(plan.scope.Agents) > 0 {
		return skills, nil
	}
	var names []string
	for _, v := range skills {
		if !slices.Contains(names, v.Agent) {
			names = append(names, v.Agent)
		}
	}
	agent, err := c.headlessAgent(names...)
	return slices.DeleteFunc(skills, func(v *health.SkillHealth) bool { return err != nil || v.Agent != agent.Name() }), err
}

// readPrompts reads the named file, or else the one beside the skill. The path is empty if there is neither.
func readPrompts(named string, skill *evidence.Skill) (path string, prompts []triggers.Prompt, err error) {
	path = cmp.Or(named, triggers.SavedPath(skill))
	text, err := disk.ReadFile(path)
	if named == "" && skillfile.Absent(err) {
		return "", nil, nil
	}
	if err != nil {
		return "", nil, fmt.Errorf("%s: %s", path, disk.Problem(path, err).Message)
	}
	if prompts, err = triggers.ParsePrompts(text, skill); err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	return path, prompts, nil
}

// savePrompts writes each test's prompts beside its skill. Agents that share a skill share the file.
func (c *console) savePrompts(results *triggers.Results) error {
	var changes []edit.FileChange
	first := map[string]*triggers.Test{}
	for _, test := range results.Tests {
		path := triggers.SavedPath(test.Subject)
		if path == "" || test.Subject.Source == evidence.SourceBundled {
			return fmt.Errorf("%s ships inside its agent, so nothing can be saved beside it; keep its prompts in a file of your own and give --file", test.Skill)
		}
		if shared := first[test.Subject.RealPath]; shared != nil {
			test.File, test.Prompts = shared.File, slices.Clone(shared.Prompts)
			continue
		}
		change, err := edit.Plan(path, test.Save)
		if err != nil {
			return err
		}
		test.File, first[test.Subject.RealPath], changes = path, test, append(changes, change)
	}
	if err := edit.Apply(changes...); err != nil {
		return err
	}
	c.sayWritten(changes)
	return nil
}
