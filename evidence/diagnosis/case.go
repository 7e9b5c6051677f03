package diagnosis

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/switching"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/triggers"
)

// Case is all that a diagnosis draws on. Only Survey and Health are always required.
type Case struct {
	Survey *scan.Survey
	Health *health.Health
	// Keys are the frontmatter keys that any agent acts on, present or not.
	Keys []string
	// Known are all agents, present or not.
	Known []lint.Agent
	// RunFaults has what went wrong with a skill's commands after its last fire, and Absent
	// the interpreters of the documents' scripts that st does not find.
	RunFaults map[*health.SkillHealth][]RunFault
	Absent    map[string]bool
	// Strays are skills on disk that lie in no present agent's folders. One with an
	// Agent is that agent's alone, and has the obstacle that explains it.
	Strays []evidence.Skill
	// Documents has the files that FilesToRead names, by path. One that could not be read is nil.
	Documents map[string]*skilldoc.Document
	// Runs are the traced runs that show whether a skill was followed.
	Runs []*runs.Recording
	// Errors has what the agent answered to the last of some failed calls. It is read for one skill at a time, and never stored.
	Errors map[*totals.UseTotals]string
	// OfflineTests are the ranker's tests on record, by skill key.
	OfflineTests map[string][]triggers.Record
	// TestsLive names the agents that `st test --live` can ask.
	TestsLive []string
	// Reach says how far the agents' switches reach.
	Reach switching.Reach
	// LiveTests has the tests through real agents, by the skill's key.
	LiveTests map[string][]LiveTest
	// PromptHints come from prompts, and become passed-over findings.
	PromptHints []PromptHint
}

// PromptHint says that prompts fitted a skill which was not chosen, or would not be.
type PromptHint struct {
	// Skill is a row of the case's Health.
	Skill *health.SkillHealth
	// Evidence is whole sentences, and quotes no prompt: findings enter shared reports.
	Evidence string
	// Fix and Command replace the usual advice.
	Fix, Command string
	// Last is when the newest of the past prompts was written.
	Last time.Time
}

// FileToRead is a skill file that the rules need to see.
type FileToRead struct {
	Path, RealPath string
	// References is set if they also need to know which of the files that it points to exist.
	References bool
}

// FilesToRead lists the files that Why and Prescribe need for the named skill, or that Prescribe
// needs for all skills if the name is empty. Strays and Runs must be set first.
func (c *Case) FilesToRead(name string) []FileToRead {
	rows := c.Health.Skills
	var files []FileToRead
	if name != "" {
		named, _ := c.Health.Named(name) // Why reports a name that nothing has
		rows = c.withSameFiles(named)
		for _, stray := range c.straysNamed(name) {
			files = append(files, FileToRead{Path: stray.Path, RealPath: stray.RealPath})
		}
	}
	index := make(map[string]int, len(rows))
	for _, v := range rows {
		// A script, such as a workflow, is no text for the model, so no rule for a body holds for it.
		if v.Version == "" || !strings.EqualFold(filepath.Ext(v.Path), ".md") || name == "" && !prescribable(v) {
			continue
		}
		i, listed := index[v.Path]
		if !listed {
			i, index[v.Path] = len(files), len(files)
			files = append(files, FileToRead{Path: v.Path, RealPath: v.RealPath})
		}
		files[i].References = files[i].References || name != "" || v.FiresInWindow+v.Failed.Recent > 0 || len(c.traced(v)) > 0
	}
	return files
}

// agentCase is one agent's side of a case, with what its skills' rules share.
type agentCase struct {
	*Case
	data     *scan.AgentData
	coverage *health.Coverage
	// here stands for a session started where the question is asked.
	here   *evidence.Log
	rows   []*health.SkillHealth
	byName map[string][]*health.SkillHealth
	files  func() fileIndex
	// similar returns the listed skill that does the same job as one, or nil.
	similar func(*health.SkillHealth) *health.SkillHealth
	// off has the skills that a plan switches off.
	off   map[*health.SkillHealth]bool
	lost  func() lostListings
	loads func() map[*evidence.Log][]load
}

// byAgent splits the case by agent.
func (c *Case) byAgent() []*agentCase {
	var cases []*agentCase
	files := sync.OnceValue(c.indexFiles)
	for _, data := range c.Survey.Agents {
		ac := &agentCase{
			Case: c, files: files, data: data, coverage: c.Health.Coverage(data.Agent),
			here:   &evidence.Log{Dir: c.Survey.Dir, Project: c.Survey.Project},
			byName: make(map[string][]*health.SkillHealth, len(data.Skills)),
		}
		for _, v := range c.Health.Skills {
			if v.Agent == data.Agent {
				ac.rows, ac.byName[v.Name] = append(ac.rows, v), append(ac.byName[v.Name], v)
			}
		}
		ac.similar = func(v *health.SkillHealth) *health.SkillHealth { return ac.findSimilar([]*health.SkillHealth{v})[v] }
		ac.lost, ac.loads = sync.OnceValue(ac.findLostListings), sync.OnceValue(ac.findLoads)
		cases = append(cases, ac)
	}
	return cases
}

// skillCheck is one skill under the rules.
type skillCheck struct {
	*agentCase
	*health.SkillHealth
	// thorough is set when this skill alone is asked about, and rules may take time.
	thorough bool
	// document is nil for a skill without a readable file.
	document *skilldoc.Document
	// shown is the newest listing that should have the skill, and entry the skill's part of it.
	shown *health.SessionListing
	entry *evidence.Entry
	// edited is when the file last changed, and changed when it or a setting did.
	edited, changed time.Time
	findings        []finding.Finding
}

// checkSkill runs every rule on one skill.
func (ac *agentCase) checkSkill(v *health.SkillHealth, thorough bool) *skillCheck {
	sc := &skillCheck{agentCase: ac, SkillHealth: v, thorough: thorough, edited: v.Modified}
	if n := len(v.Versions); n > 1 {
		sc.edited = evidence.Later(sc.edited, v.Versions[n-1].Since)
	}
	sc.changed = evidence.Later(sc.edited, ac.data.Configured)
	if o := v.UnknownFile(); o != nil {
		sc.add(finding.Finding{Cause: o.Cause, Stage: finding.OnDisk, Severity: finding.Info, Certain: true, Evidence: o.Evidence, Fix: o.Fix, Command: o.Command})
		return sc
	}
	if v.Version != "" {
		sc.document = ac.Documents[v.Path]
	}
	if v.Origin != nil && v.Loads() {
		if sc.shown = ac.coverage.Index.Newest(v.Origin); sc.shown != nil {
			sc.entry = sc.shown.Entry(v.Origin)
		}
	}
	sc.place()
	sc.knownFromRecord()
	sc.file()
	sc.ignoredManualKey()
	if v.Loads() && v.Status != health.StatusOrphan {
		sc.listing()
		sc.compaction()
		sc.staleness()
		sc.following()
		sc.working()
	}
	sc.failedCalls()
	sc.choice()
	sc.dropTestsThatCannotRun()
	sc.movePastOfflineTest()
	slices.SortStableFunc(sc.findings, func(a, b finding.Finding) int { return a.Stage.Rank() - b.Stage.Rank() })
	return sc
}

func (sc *skillCheck) add(findings ...finding.Finding) {
	for _, f := range findings {
		if program, _, _ := strings.Cut(f.Command, " "); sc.Profile != "" && (program == "st" || program == sc.Agent) {
			assignment := sc.data.Assignment(sc.Profile) + " "
			f.Command = assignment + strings.ReplaceAll(f.Command, " && "+program+" ", " && "+assignment+program+" ")
		}
		sc.doubtUntested(&f)
		sc.spareSharedFiles(&f)
		if !sc.Editable() && sc.editsSkill(&f) {
			f.Upstream, f.Fix = true, f.Fix+" Do that where the skill comes from, or ask its author to: an update would undo a change to an installed copy."
			if !strings.HasPrefix(f.Command, "st ") {
				f.Command = ""
			}
		}
		f.Upstream = f.Upstream || f.Fix == askAuthor
		sc.findings = append(sc.findings, f.Of(&sc.Skill))
	}
}

// settingChangedLast reports whether the latest change that bears on the skill was to a setting, and not to its file.
func (sc *skillCheck) settingChangedLast() bool { return sc.changed.After(sc.edited) }

// lastChange names that change.
func (sc *skillCheck) lastChange() string {
	if sc.settingChangedLast() {
		return "the change of settings on " + day(sc.changed)
	}
	return "the edit of " + day(sc.changed)
}

// editsSkill reports whether a finding's fix is to change the skill's own file, or to move it.
func (sc *skillCheck) editsSkill(f *finding.Finding) bool {
	if !f.NeedsFix() || f.Fix == askAuthor || f.NamesAuthor || f.Rule == lint.IgnoredKey {
		return false
	}
	switch f.Cause {
	case evidence.WeakDescription, evidence.BrokenLink, evidence.NotFollowed:
		return true
	case evidence.Misfiring, evidence.PassedOver:
		return f.Severity != finding.Info && !f.BeforeEdit && f.Fix != nameOnlyFix
	case evidence.BodyLost:
		return f.Fix == longBodyFix
	case evidence.CutShort:
		return f.Fix == evidence.FixShorten
	case evidence.ManualOnly, evidence.WrongLayout:
		return f.File == sc.Path && f.Fix != ""
	}
	return f.Rule == lint.TriggersInBodyRule || finding.StageOf(f.Cause) == finding.Parsed && f.File == sc.Path
}

// dropTestsThatCannotRun takes `st test` out of the findings of a skill that no prompt can fire here, as it would only point back.
func (sc *skillCheck) dropTestsThatCannotRun() {
	if sc.Entry != "" && !sc.Has(evidence.Refused) && !sc.broken(finding.Described) {
		return
	}
	for i := range sc.findings {
		if f := &sc.findings[i]; strings.Contains(f.Command, "st test ") {
			f.Command = ""
		}
	}
}

// recorded reports whether a listing on record is newer than the file and the settings.
func (sc *skillCheck) recorded() bool { return sc.shown != nil && sc.shown.Time.After(sc.changed) }

// shownAsItIs reports whether the newest listing has the description that the file has now, whatever their dates.
func (sc *skillCheck) shownAsItIs() bool {
	return sc.entry != nil && (sc.entry.Description == sc.Description || sc.entry.Description == "" && sc.UniversalObstacle() != nil)
}

// picked reports whether the model has chosen the skill lately.
func (sc *skillCheck) picked() bool { return sc.Fired.RecentByModel > 0 }

// broken reports whether a finding stops the model before the given stage.
func (sc *skillCheck) broken(before finding.Stage) bool {
	return slices.ContainsFunc(sc.findings, func(f finding.Finding) bool { return f.Breaks && f.Stage.Rank() < before.Rank() })
}
