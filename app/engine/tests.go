package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
	"example.com/st/evidence/wording"
)

// Tests finds out which prompts fire a skill: offline with a ranker, or live with the real agent.
type Tests struct {
	*Machine
	scanner *Scanner
}

// TestPlan says which skills to test, and with what prompts.
type TestPlan struct {
	Scope scan.Scope
	// Skill is empty for all. Dir is a folder to find skills in, in place of the agents and the current folder.
	Skill, Dir string
	// File has the prompts. Without it they are those saved beside the skill, or up to Count of each kind are generated.
	File  string
	Count int
	// Missed adds the user's past prompts that the skill fitted and missed.
	Missed bool
	// Save, if set, has the prompts written beside each skill, and is then told of the files.
	Save       func([]edit.FileChange)
	Thresholds triggers.Thresholds

	live bool
}

// MaxGenerated is the limit of a plan's Count.
const MaxGenerated = 100

const defaultGenerated = 10

// Offline tests with the offline ranker, which calls no model.
func (t *Tests) Offline(plan TestPlan) (*triggers.Results, error) {
	results, err := t.prepare(plan)
	if err != nil {
		return nil, err
	}
	parallel.For(len(results.Tests), func(i int) { results.Tests[i].Candidates.Predict(results.Tests[i]) })
	t.conclude(results, "offline")
	results.Judge(plan.Thresholds)
	return results, nil
}

// Try is Offline for one skill of a scan. Its result is not kept, so the next test is not compared with it.
func (t *Tests) Try(report *health.Health, skill string) (*triggers.Results, error) {
	results, err := t.prepareOn(setupOf(report), TestPlan{Skill: skill})
	if err != nil {
		return nil, err
	}
	for _, test := range results.Tests {
		test.Candidates.Predict(test)
		test.Conclude(nil, report.Now)
	}
	results.Judge(triggers.Thresholds{})
	return results, nil
}

// conclude scores the tests and keeps them. If the store fails they are still scored.
func (t *Tests) conclude(results *triggers.Results, judge string) {
	if err := t.Store.ConcludeTests(results.Tests, judge, time.Now()); err != nil {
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

// prepare picks the skills and gives each its prompts.
func (t *Tests) prepare(plan TestPlan) (*triggers.Results, error) {
	setup, err := t.installedSetup(plan)
	if err == nil {
		err = t.addRepository(setup, plan)
	}
	if err != nil {
		return nil, err
	}
	results, err := t.prepareOn(setup, plan)
	if err == nil && plan.Save != nil {
		err = savePrompts(results, plan.Save)
	}
	if err == nil && plan.Thresholds != (triggers.Thresholds{}) {
		results.DropGenerated()
	}
	return results, err
}

func (t *Tests) prepareOn(setup *testSetup, plan TestPlan) (*triggers.Results, error) {
	skills, err := t.pickSubjects(setup.health, plan)
	if err != nil {
		return nil, err
	}
	count := min(cmp.Or(max(plan.Count, 0), defaultGenerated), MaxGenerated)
	results := &triggers.Results{Live: plan.live, Problems: setup.health.Problems, Dir: plan.Dir}
	bodies := readBodies(skills)
	for _, v := range skills {
		candidates := setup.candidatesOf(&v.Skill)
		if reason := candidates.Obstacle(&v.Skill); reason != "" {
			results.Skipped = append(results.Skipped, triggers.Skipped{Skill: v.Name, Agent: v.Agent, Reason: reason})
			continue
		}
		file, prompts, err := readPrompts(plan.File, &v.Skill)
		if errors.Is(err, triggers.ErrNoPrompt) && plan.File != "" && plan.Skill == "" {
			results.Skipped = append(results.Skipped, triggers.Skipped{Skill: v.Name, Agent: v.Agent, Reason: "The file has no prompt for it."})
			continue
		}
		if err != nil {
			return nil, err
		}
		if file == "" {
			prompts = candidates.Generate(&v.Skill, bodies, count)
		}
		if setup.missed != nil {
			prompts = triggers.Merge(prompts, setup.missed.Of(v).TestPrompts(count))
		}
		results.Tests = append(results.Tests, candidates.NewTest(&v.Skill, file, prompts))
	}
	switch {
	case len(results.Tests) > 0:
		return results, nil
	case plan.Skill == "" && plan.File != "":
		return nil, fmt.Errorf("%s has no prompt for any skill that a model could pick here", plan.File)
	case plan.Skill != "" && len(results.Skipped) > 0:
		next := wording.ShellCommand("st", "why", plan.Skill)
		if first := &skills[0].Skill; !setup.candidatesOf(first).Installed() {
			next = wording.ShellCommand("st", "lint", "--all", first.Path)
		}
		return nil, fmt.Errorf("no prompt can fire %s. %s\nSee `%s`", results.Skipped[0].Skill, results.Skipped[0].Reason, next)
	}
	return nil, errors.New("there is no skill here that a model could pick; `st scan` lists what the agents find, and `st lint` what this folder holds")
}

func (t *Tests) installedSetup(plan TestPlan) (*testSetup, error) {
	if plan.Dir != "" && !plan.live {
		return &testSetup{health: &health.Health{}}, nil
	}
	// A CI machine has the project's skills, and no agent has ever run on it.
	if len(plan.Scope.Agents) == 0 && !slices.ContainsFunc(t.Agents, agents.Present) {
		plan.Scope.Agents = t.AgentNames()
	}
	if plan.Missed {
		plan.Scope.LogsSince = plan.Scope.Since
	}
	report, err := t.scanner.Scan(plan.Scope)
	if err != nil {
		return nil, err
	}
	setup := setupOf(report)
	if plan.Missed {
		setup.missed = t.scanner.Missed(setup.health, plan.Scope.Since(setup.health.Window))
	}
	return setup, nil
}

func setupOf(report *health.Health) *testSetup {
	return &testSetup{health: report, candidatesOf: triggers.NewCandidateCache(report.Survey, report).Of}
}

// pickSubjects returns the skills to test. Unless agents were named, a live test pays for one agent only.
func (t *Tests) pickSubjects(report *health.Health, plan TestPlan) ([]*health.SkillHealth, error) {
	skills, err := triggers.Subjects(report, plan.Skill)
	// What the model of an agent that was never run is shown is a guess, so a skill is rather tested in another.
	if len(plan.Scope.Agents) == 0 {
		tested := map[string]bool{}
		for _, v := range skills {
			tested[v.RealPath] = tested[v.RealPath] || !t.neverRun(v.Agent)
		}
		skills = slices.DeleteFunc(skills, func(v *health.SkillHealth) bool { return tested[v.RealPath] && t.neverRun(v.Agent) })
	}
	if plan.Dir != "" {
		skills = slices.DeleteFunc(skills, func(v *health.SkillHealth) bool {
			return !evidence.Within(v.RealPath, skillfile.RealPath(plan.Dir)) && !evidence.Within(v.Path, plan.Dir)
		})
	}
	if err != nil || !plan.live || len(skills) == 0 || len(plan.Scope.Agents) > 0 {
		return skills, err
	}
	var names []string
	for _, v := range skills {
		if !slices.Contains(names, v.Agent) {
			names = append(names, v.Agent)
		}
	}
	agent, err := t.headlessAgent(names...)
	return slices.DeleteFunc(skills, func(v *health.SkillHealth) bool { return err != nil || v.Agent != agent.Name() }), err
}

// promptsPath is beside the skill's file, or else beside the file that it links to.
func promptsPath(skill *evidence.Skill) string {
	path := triggers.SavedPath(skill)
	if target := triggers.SavedPath(&evidence.Skill{Path: skill.RealPath}); !disk.Exists(path) && disk.Exists(target) {
		return target
	}
	return path
}

// readPrompts reads the named file, or else the one beside the skill. The path is empty if there is neither.
func readPrompts(named string, skill *evidence.Skill) (path string, prompts []triggers.Prompt, err error) {
	path = cmp.Or(named, promptsPath(skill))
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
func savePrompts(results *triggers.Results, saved func([]edit.FileChange)) error {
	var changes []edit.FileChange
	first := map[string]*triggers.Test{}
	for _, test := range results.Tests {
		path := promptsPath(test.Subject)
		if path == "" || !test.Subject.Editable() {
			continue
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
	if len(changes) == 0 {
		return fmt.Errorf("%s lies in a folder that its agent manages, so nothing can be saved beside it; keep its prompts in a file of your own and give --file", results.Tests[0].Skill)
	}
	err := edit.Apply(changes...)
	if err == nil {
		saved(changes)
	}
	return err
}
