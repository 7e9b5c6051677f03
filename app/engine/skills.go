package engine

import (
	"slices"
	"strings"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/standalone"
	"example.com/st/agents/strays"
	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
)

// Skills answers questions about the installed skills: why one does not fire, what to fix, and what fits a prompt.
type Skills struct {
	*Machine
	scanner *Scanner
}

// diagnose brings the store up to date and opens a case. The name may be empty.
func (k *Skills) diagnose(s scan.Scope, name string) (*diagnosis.Case, error) {
	s.FullLogs, s.Needs = true, true
	report, err := k.scanner.Scan(s)
	if err != nil {
		return nil, err
	}
	return k.Case(report, name)
}

// bareCase is enough to measure listings, and reads no file.
func (k *Skills) bareCase(report *health.Health) *diagnosis.Case {
	return &diagnosis.Case{Survey: report.Survey, Health: report, Reach: k.switchers()}
}

// Case gathers what a diagnosis needs beyond a survey. Given a name that an agent
// lacks, it searches further afield for that skill.
func (k *Skills) Case(report *health.Health, name string) (*diagnosis.Case, error) {
	survey := report.Survey
	found := k.bareCase(report)
	found.Keys, found.Known = k.frontmatterKeys(), k.knownAgents()
	found.LiveTests, found.OfflineTests = k.pastTests()
	for _, agent := range k.Agents {
		if _, ok := agent.(agents.HeadlessAgent); ok {
			found.TestsLive = append(found.TestsLive, agent.Name())
		}
	}
	present := slices.DeleteFunc(slices.Clone(k.Agents), func(a agents.Agent) bool { return survey.Agent(a.Name()) == nil })
	search := &strays.Search{Env: k.Env, Here: k.Projects.Locate(survey.Dir), Survey: survey, Projects: k.Projects, Manifests: agents.Manifests(k.Agents)}
	found.Strays = search.Usual(present)
	var named []*health.SkillHealth
	if name != "" {
		named, _ = report.Named(name) // the diagnosis reports a name that nothing has
		lacking := slices.DeleteFunc(slices.Clone(present), func(a agents.Agent) bool {
			return slices.ContainsFunc(named, func(v *health.SkillHealth) bool { return v.Agent == a.Name() && v.Status != health.StatusOrphan })
		})
		found.Strays = search.Named(name, lacking, len(lacking) == len(present))
	}
	if name != "" {
		found.Errors = k.readErrors(report, named, name)
	}
	var err error
	found.Runs, err = k.Store.Recordings(diagnosis.RunsWorthReading(named))
	defer noteOwnReads(k.Store.LiveRuns(), time.Now())
	found.Documents = standalone.Documents(found.FilesToRead(name))
	k.addRunFaults(found, named)
	return found, err
}

// liveJudge starts the name under which a live test is kept. The model follows.
const liveJudge = "live "

// pastTests reads the tests on record, those through real agents apart. A diagnosis does without them if the store cannot be read, which the scan reports.
func (k *Skills) pastTests() (live map[string][]diagnosis.LiveTest, offline map[string][]triggers.Record) {
	all, _ := k.Store.Tests()
	live, offline = map[string][]diagnosis.LiveTest{}, map[string][]triggers.Record{}
	for name, series := range all {
		if skill, model, ok := strings.Cut(name, "\x00"+liveJudge); ok {
			for _, record := range series {
				live[skill] = append(live[skill], diagnosis.LiveTest{Record: record, Model: model})
			}
		} else {
			skill = name[:max(0, strings.LastIndexByte(name, 0))]
			offline[skill] = append(offline[skill], series...)
		}
	}
	return live, offline
}

// History lists the activations of the named skill, or of all for no name, and gives the current project.
func (k *Skills) History(s scan.Scope, name string) (history diagnosis.History, project string, err error) {
	health, err := k.scanner.Scan(s.WithLogs())
	if err != nil {
		return history, "", err
	}
	skills := health.Skills
	if name != "" {
		if skills, err = health.Named(name); err != nil {
			return history, "", err
		}
		history.Versions = diagnosis.ByVersion(health, skills)
	}
	history.History = health.History(skills, s.Since(health.Window))
	return history, health.Project, nil
}

// Report is the report on all skills.
func (k *Skills) Report(s scan.Scope) (*diagnosis.Report, error) {
	found, err := k.diagnose(s, "")
	if err != nil {
		return nil, err
	}
	return found.Report(), nil
}

// Question is what is asked about skills.
type Question struct {
	Scope scan.Scope
	// Skill is a name or a path. It is empty for all.
	Skill string
	// PastPrompts has the user's prompts read from the logs, for the turns that a skill fitted and missed.
	PastPrompts bool
}

// open opens a case for a question. Missed is nil unless past prompts were asked for.
func (k *Skills) open(q Question) (found *diagnosis.Case, missed *triggers.Missed, err error) {
	if q.PastPrompts {
		q.Scope.LogsSince = q.Scope.Since
	}
	if found, err = k.diagnose(q.Scope, skillPath(q.Skill)); err == nil && q.PastPrompts {
		missed = k.scanner.Missed(found.Health, q.Scope.Since(found.Health.Window))
	}
	return found, missed, err
}

// mostPromptBytes bounds the logs that Why reads of each agent for missed prompts, unless all are asked for.
const mostPromptBytes = 16 << 20

// Why follows a skill through each agent. Given a prompt, it also ranks the skill for that.
func (k *Skills) Why(q Question, prompt string) (*diagnosis.Why, error) {
	q.Scope.LogsSince = evidence.Window.Start
	found, missed, err := k.open(q)
	if err != nil {
		return nil, err
	}
	name := skillPath(q.Skill)
	named, _ := found.Health.Named(name) // a skill that no agent has was never listed
	var ranks []triggers.PromptRank
	if prompt != "" {
		ranks = found.RankPrompt(name, prompt)
	}
	if missed != nil {
		found.AddMissed(missed)
		missed = missed.Of(named...)
	} else if slices.ContainsFunc(named, func(v *health.SkillHealth) bool { return v.SessionsListed+v.SessionsUnrecorded > 0 }) {
		// Unasked, only the newest prompts are read, and none is shown.
		defer noteOwnReads(k.Store.LiveRuns(), time.Now())
		found.AddMissed(k.scanner.missedWithin(found.Health, found.Health.Start(), mostPromptBytes))
	}
	why, err := found.Why(name)
	if err == nil {
		why.Ranks, why.Missed = ranks, missed
	}
	return why, err
}

// Prescribe ranks the fixes. With rewrite it also asks the user's agent for better descriptions, in paid calls.
func (k *Skills) Prescribe(q Question, rewrite bool) (*diagnosis.Prescriptions, error) {
	found, missed, err := k.open(q)
	var only []*health.SkillHealth
	if err == nil && q.Skill != "" {
		only, err = found.Health.Named(skillPath(q.Skill))
	}
	if err != nil {
		return nil, err
	}
	if missed != nil {
		found.AddMissed(missed)
	}
	prescriptions := found.Prescribe(only)
	k.weighFixes(prescriptions)
	if rewrite {
		err = k.rewrite(found, prescriptions, only, q.Scope.Agents)
	}
	return prescriptions, err
}

// Missed lists the past turns that the named skill, or any for no name, fitted and missed.
func (k *Skills) Missed(scope scan.Scope, name string) (*triggers.Missed, error) {
	report, err := k.scanner.Scan(scope.WithLogsSince(scope.Since))
	var named []*health.SkillHealth
	if err == nil && name != "" {
		named, err = report.Named(name)
	}
	if err != nil {
		return nil, err
	}
	missed := k.scanner.Missed(report, scope.Since(report.Window))
	if named != nil {
		missed = missed.Of(named...)
	}
	return missed, nil
}

// Match ranks the skills of a scan for a prompt.
func (*Skills) Match(report *health.Health, prompt string) *triggers.Ranking {
	return triggers.RankInstalled(report, readBodies(report.Skills), prompt)
}

// mostRewrites bounds what one command spends.
const mostRewrites = 10

// rewrite asks the user's agent for better descriptions, and adds them to the prescriptions.
func (k *Skills) rewrite(found *diagnosis.Case, prescriptions *diagnosis.Prescriptions, only []*health.SkillHealth, agentNames []string) error {
	rewrites, left := found.Rewrites(prescriptions, only, mostRewrites)
	if len(rewrites) == 0 {
		k.notef("no description of your own needs rewriting; name one of your skills to have it rewritten anyway")
		return nil
	}
	if left > 0 {
		k.notef("only the first %d of %d descriptions are rewritten; name a skill to choose", len(rewrites), len(rewrites)+left)
	}
	questions := make([]string, len(rewrites))
	for i, r := range rewrites {
		questions[i] = r.Question
	}
	replies, err := k.ask(agentNames, "better descriptions", questions...)
	if err != nil {
		return err
	}
	for i, r := range rewrites {
		r.Take(replies[i].text, replies[i].err)
		if r.Error != "" {
			k.notef("no description for %s: %s", r.Skill, r.Error)
		}
	}
	found.Propose(prescriptions, rewrites)
	return nil
}
