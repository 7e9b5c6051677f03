package diagnosis

import (
	"slices"
	"sync"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/skilldoc"
)

// Case is all that a diagnosis draws on. Only Survey and Health are required.
type Case struct {
	Survey *scan.Survey
	Health *health.Health
	// Keys are the frontmatter keys that any agent acts on, present or not.
	Keys []string
	// Unclaimed are skills on disk that lie in no present agent's folders. One with an
	// Agent is that agent's alone, and has the obstacle that explains it.
	Unclaimed []evidence.Skill
	// Runs are the traced runs that show whether a skill was followed.
	Runs []*runs.Recording
	// Leads come from prompts, and become passed-over findings.
	Leads []Lead
}

// Lead says that prompts fitted a skill which was not chosen, or would not be.
type Lead struct {
	// Skill is a row of the case's Health.
	Skill *health.Vitals
	// Evidence is whole sentences, and quotes no prompt: findings enter shared reports.
	Evidence string
	// Fix and Command replace the usual advice.
	Fix, Command string
}

// ward is one agent's side of a case, with what its skills' rules share.
type ward struct {
	*Case
	account  *scan.Account
	coverage *health.Coverage
	keys     *keyring
	// here stands for a session started where the question is asked.
	here   *evidence.Log
	rows   []*health.Vitals
	byName map[string][]*health.Vitals
	// usedPlugins are those with a skill that may be in use.
	usedPlugins map[string]bool
	twins       func() map[*health.Vitals]twin
	lost        func() lostListings
	loads       func() map[*evidence.Log][]load
}

// wards splits the case by agent.
func (c *Case) wards() []*ward {
	keys := newKeyring(c.Keys)
	var wards []*ward
	for _, account := range c.Survey.Agents {
		w := &ward{
			Case: c, account: account, coverage: c.Health.Coverage(account.Agent), keys: keys,
			here:   &evidence.Log{Dir: c.Survey.Dir, Project: c.Survey.Project},
			byName: make(map[string][]*health.Vitals, len(account.Skills)), usedPlugins: map[string]bool{},
		}
		for _, v := range c.Health.Skills {
			if v.Agent == account.Agent {
				w.rows, w.byName[v.Name] = append(w.rows, v), append(w.byName[v.Name], v)
				if v.Plugin != "" && v.MayBeInUse() {
					w.usedPlugins[v.Plugin] = true
				}
			}
		}
		w.twins = sync.OnceValue(func() map[*health.Vitals]twin {
			return findTwins(slices.DeleteFunc(slices.Clone(w.rows), func(v *health.Vitals) bool { return v.Entry == "" }))
		})
		w.lost, w.loads = sync.OnceValue(w.findLostListings), sync.OnceValue(w.findLoads)
		wards = append(wards, w)
	}
	return wards
}

// exam is one skill under the rules.
type exam struct {
	*ward
	*health.Vitals
	// thorough is set when this skill alone is asked about, and rules may take time.
	thorough bool
	// document is nil for a skill without a readable file.
	document *skilldoc.Document
	// shown is the newest listing that should have the skill, and entry the skill's part of it.
	shown *health.Shown
	entry *evidence.Entry
	// edited is when the file last changed, and changed when it or a setting did.
	edited, changed time.Time
	findings        []Finding
}

// examine runs every rule on one skill.
func (w *ward) examine(v *health.Vitals, thorough bool) *exam {
	e := &exam{ward: w, Vitals: v, thorough: thorough, edited: v.Modified}
	if n := len(v.Editions); n > 1 && v.Editions[n-1].Since.After(e.edited) {
		e.edited = v.Editions[n-1].Since
	}
	if e.changed = e.edited; w.account.Configured.After(e.changed) {
		e.changed = w.account.Configured
	}
	if o := v.OutOfReach(); o != nil {
		e.add(Finding{Cause: o.Cause, Link: OnDisk, Severity: Info, Certain: true, Evidence: o.Evidence, Fix: o.Fix, Command: st("why", v.Name)})
		return e
	}
	if v.Document != nil {
		e.document = v.Document()
	}
	if v.Origin != nil && v.Loads() {
		if e.shown = w.coverage.Index.Newest(v.Origin); e.shown != nil {
			e.entry = e.shown.Entry(v.Origin)
		}
	}
	e.place()
	e.file()
	if v.Loads() && v.Status != health.StatusOrphan {
		e.listing()
		e.compaction()
		e.staleness()
		e.following()
	}
	e.failedCalls()
	e.choice()
	slices.SortStableFunc(e.findings, func(a, b Finding) int { return a.Link.rank() - b.Link.rank() })
	return e
}

func (e *exam) add(findings ...Finding) {
	for _, f := range findings {
		e.findings = append(e.findings, f.of(&e.Skill))
	}
}

// recorded reports whether a listing on record is newer than the file and the settings.
func (e *exam) recorded() bool { return e.shown != nil && e.shown.Time.After(e.changed) }

// shownAsItIs reports whether the newest listing has the description that the file has now, whatever their dates.
func (e *exam) shownAsItIs() bool {
	return e.entry != nil && (e.entry.Description == e.Description || e.entry.Description == "" && universal(&e.Skill) != nil)
}

// picked reports whether the model has chosen the skill lately.
func (e *exam) picked() bool { return e.Fired.RecentByModel > 0 }

// broken reports whether a finding stops the model before the given link.
func (e *exam) broken(before Link) bool {
	return slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Breaks && f.Link.rank() < before.rank() })
}
