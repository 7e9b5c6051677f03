package health

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
)

// counter counts one agent's activations against its skills.
type counter struct {
	survey   *scan.Survey
	data     *scan.AgentData
	resolver *Resolver
	sessions *Sessions
	rows     []*SkillHealth
	bySkill  map[*evidence.Skill]*SkillHealth
	// fileless holds the rows of bundled skills and orphans, by key.
	fileless map[string]*SkillHealth
	bundled  map[string]bool
	// logged counts, by the ledger's names, the loads that the ledger should have too.
	logged   map[string]int
	unknown  []UnknownCall
	coverage Coverage
}

func countAgent(survey *scan.Survey, data *scan.AgentData) *counter {
	c := &counter{
		survey: survey, data: data, resolver: NewResolver(&data.Inventory),
		bySkill: make(map[*evidence.Skill]*SkillHealth, len(data.Skills)), fileless: map[string]*SkillHealth{}, logged: map[string]int{},
	}
	var activations []*evidence.Activation
	var work sync.WaitGroup
	work.Go(func() { activations = evidence.Activations(data.Logs, survey.Window) })
	c.sessions = NewSessions(data, c.resolver, survey.Window)
	work.Go(c.sessions.resolveNewest)
	c.fillCoverage()
	rows := make([]SkillHealth, len(data.Skills))
	for i := range data.Skills {
		rows[i].Skill, rows[i].Origin = data.Skills[i], &data.Skills[i]
		c.bySkill[&data.Skills[i]] = &rows[i]
		c.rows = append(c.rows, &rows[i])
	}
	c.addBundled()
	work.Wait()

	c.placeAll(activations)
	for _, row := range c.rows {
		row.Inferred, row.noHistory = data.Traits.InfersFires, !c.coverage.HasHistory()
		row.count()
	}
	c.rows = slices.DeleteFunc(c.rows, c.onlyAskedFor)
	c.addLedger()
	c.markUntraced()
	for rows := range slices.Chunk(c.rows, 256) {
		work.Go(func() {
			for _, row := range rows {
				c.finish(row)
			}
		})
	}
	work.Wait()
	c.keepDoubtful()
	return c
}

func (c *counter) fillCoverage() {
	a := c.data
	c.coverage = Coverage{
		Agent: a.Agent, Title: a.Title, Home: a.Home, Workspace: a.Workspace, Roots: a.Roots, Profiles: a.Profiles,
		RetentionDays: a.RetentionDays, Version: c.sessions.Latest.Version, Index: c.sessions, UnderstoodCounts: a.Understanding,
		Origin: c.survey.Scope.Origin.ID, Inferred: a.Traits.InfersFires,
	}
	var imported []*totals.PlaceTotals
	for _, place := range a.History {
		c.coverage.Logs += place.Logs
		c.coverage.Sessions += place.Sessions
		c.coverage.Since = evidence.Earlier(c.coverage.Since, place.Since.Time())
		if place.Imported() {
			imported = append(imported, place)
			c.coverage.LogsImported += place.Logs
			c.coverage.SessionsImported += place.Sessions
			continue
		}
		c.coverage.BadLines += place.BadLines
		c.coverage.Written = evidence.Later(c.coverage.Written, place.Written.Time())
		for _, log := range place.NotUnderstood {
			c.coverage.NotUnderstood = append(c.coverage.NotUnderstood, log.Key)
		}
	}
	slices.Sort(c.coverage.NotUnderstood)
	c.coverage.imported = totals.CountUnderstood(imported, nil, nil, c.survey.Window)
}

// addBundled gives a row to each skill without a file that the agent lists now.
func (c *counter) addBundled() {
	c.bundled = map[string]bool{}
	for _, name := range c.data.Bundled {
		c.bundled[name] = true
	}
	for name := range c.sessions.BundledListedCounts() {
		c.bundled[name] = true
	}
	if len(c.sessions.Listed) == 0 {
		return
	}
	newest := c.sessions.Listed[len(c.sessions.Listed)-1]
	for _, entry := range newest.Listing.Entries {
		if entry.Bundled && c.resolver.Resolve(entry.Name, entry.Path, newest.Log) == nil {
			row := c.filelessRow(evidence.Skill{Name: entry.Name, Source: evidence.SourceBundled})
			row.Description, row.EntryTokens = entry.Description, entry.Tokens
		}
	}
}

func (c *counter) filelessRow(skill evidence.Skill) *SkillHealth {
	skill.Agent = c.data.Agent
	row := c.fileless[skill.Key()]
	if row == nil {
		row = &SkillHealth{Skill: skill}
		if skill.Source != evidence.SourceBundled {
			row.Status = StatusOrphan
		}
		c.fileless[skill.Key()] = row
		c.rows = append(c.rows, row)
	}
	return row
}

// placeAll gives each row its totals, and those of its activations that the report asked for.
func (c *counter) placeAll(activations []*evidence.Activation) {
	// Fires come first: they make the rows of orphans, which failed calls then join.
	for _, loads := range []bool{true, false} {
		for _, place := range c.data.History {
			session := place.Session()
			for i := range place.Uses {
				if use := &place.Uses[i]; (use.Kind == evidence.Fire || use.Kind == evidence.Preload) == loads {
					c.assign(use, session)
				}
			}
		}
	}
	slices.SortFunc(c.unknown, func(a, b UnknownCall) int { return strings.Compare(a.Name, b.Name) })
	for _, a := range activations {
		if a.Kind == evidence.ContinuedWork || c.ambiguous(a.Refusal, a.Name, a.Log) != nil {
			continue
		}
		if row := c.rowOf(a.Kind, a.Name, a.Path, a.Log); row != nil {
			row.Activations = append(row.Activations, a)
		}
	}
}

func (c *counter) assign(use *totals.UseTotals, session *evidence.Log) {
	if use.Kind.Indirect() {
		c.assignIndirect(use, session)
		return
	}
	if session.Imported() {
		// A call that failed there for want of a skill says nothing about the skills here.
		if row := c.rowOf(use.Kind, use.Name, use.Path, session); row != nil {
			row.add(use, session)
		}
	} else if candidates := c.ambiguous(use.Refusal, use.Name, session); candidates != nil {
		c.addUnknown(use).Candidates = candidates
	} else if row := c.rowOf(use.Kind, use.Name, use.Path, session); row != nil {
		row.add(use, session)
		row.usedInOtherProfile = row.usedInOtherProfile || session.OtherProfile != "" && use.Kind != evidence.FailedCall
		c.markUnreachable(row, use, session)
		c.logged[c.ledgerName(row, use.Name)] += use.InLedger
	} else if use.Kind == evidence.FailedCall {
		c.addUnknown(use)
	}
}

// ambiguous lists the skills that the agent could not choose between when it refused a name. Such a call counts for none of them.
func (c *counter) ambiguous(refusal evidence.Refusal, name string, session *evidence.Log) []string {
	if refusal != evidence.RefusedUnknown {
		return nil
	}
	return c.resolver.candidates(name, session)
}

// addUnknown keeps failed calls that count for no row under their name.
func (c *counter) addUnknown(use *totals.UseTotals) *UnknownCall {
	i := slices.IndexFunc(c.unknown, func(u UnknownCall) bool { return u.Name == use.Name })
	if i < 0 {
		i, c.unknown = len(c.unknown), append(c.unknown, UnknownCall{Agent: c.data.Agent, Name: use.Name, Calls: &totals.UseTotals{}})
	}
	call := &c.unknown[i]
	call.Calls.Add(use)
	call.Count, call.Last = call.Calls.Count, call.Calls.Last.Time()
	return call
}

// rowOf returns the row that a use counts for. It makes one for a skill that loaded and has no file.
func (c *counter) rowOf(kind evidence.UseKind, name, file string, session *evidence.Log) *SkillHealth {
	if row := c.bySkill[c.resolver.Resolve(name, file, session)]; row != nil {
		return row
	}
	skill := evidence.Skill{Agent: c.data.Agent, Name: name, Path: file, Source: evidence.SourceCommand}
	if file != "" {
		skill.Source, skill.Project = c.resolver.Scope(file, session)
		// A plugin can be read in place, from any folder. A user's own skill has no prefix.
		if skill.Source == evidence.SourceUser && skill.Folder() != "" && evidence.BareName(name) != name {
			skill.Source = evidence.SourcePlugin
		}
	} else {
		for _, project := range []string{session.Project, ""} {
			skill.Project = project
			if c.fileless[skill.Key()] != nil {
				return c.fileless[skill.Key()]
			}
		}
		if c.bundled[name] {
			skill.Source = evidence.SourceBundled
		}
	}
	if kind == evidence.FailedCall && skill.Source != evidence.SourceBundled || kind == evidence.ContinuedWork {
		return c.fileless[skill.Key()]
	}
	if session.Imported() {
		skill.Path = ""
	}
	return c.filelessRow(skill)
}

// add takes in the uses of a place's sessions.
func (v *SkillHealth) add(use *totals.UseTotals, session *evidence.Log) {
	if session.Imported() {
		if use.Kind != evidence.FailedCall && !slices.Contains(v.origins, session.Origin) {
			v.origins = append(v.origins, session.Origin)
		}
	} else {
		v.addHere(use, session.Project)
	}
	if use.Kind == evidence.FailedCall {
		v.Failed.Add(use)
		return
	}
	v.all.Add(use)
	if use.Kind == evidence.Fire {
		v.Fired.Add(use)
	}
	if use.Kind == evidence.Preload || use.Kind == evidence.HookPreload {
		v.Preloads += use.Count
	}
	if use.Kind != evidence.ContinuedWork {
		v.LastSeen = evidence.Later(v.LastSeen, use.Last.Time())
	}
}

// addHere takes in uses that were made in a project of this machine.
func (v *SkillHealth) addHere(use *totals.UseTotals, project string) {
	switch use.Kind {
	case evidence.FailedCall:
		v.FailedHere.Add(use)
		return
	case evidence.ContinuedWork:
		return
	case evidence.Fire:
		v.FiredHere.Add(use)
		if use.Path != "" {
			v.FiredFromFile.Add(use)
		}
	}
	if !slices.Contains(v.projects, project) {
		v.projects = append(v.projects, project)
	}
}

// count fills in the row's figures from its totals.
func (v *SkillHealth) count() {
	v.Fires, v.FiresInWindow, v.LastFired = v.Fired.Count, v.Fired.Recent, v.Fired.Last.Time()
	v.FiresByUser, v.FiresByModel, v.FailedCalls = v.Fired.ByUser, v.Fired.Count-v.Fired.ByUser, v.Failed.Count
	if v.Inferred {
		v.FiresInferred = v.FiresByModel
	}
	v.FiresImported = v.Fired.Count - v.FiredHere.Count
	v.Engaged, v.Spent, v.Since = v.all.Engaged, v.all.Spent, v.all.First.Time()
	if (v.Version == "" || v.BodyTokens == 0) && v.all.BodyTokens > 0 {
		v.BodyTokens = v.all.BodyTokens
	}
}

// onlyAskedFor reports whether nothing but inferred fires speaks of a skill. The model may have asked for a file that never existed.
func (c *counter) onlyAskedFor(row *SkillHealth) bool {
	return row.Inferred && row.Origin == nil && row.FiresByUser == 0 && row.FiresImported == 0 && !c.sawFile(row)
}

// addLedger credits what the agent's own counter knows beyond the logs. The counter
// is by name and for all projects, so it says nothing about one project. Nor does it about another machine.
func (c *counter) addLedger() {
	if c.survey.ProjectOnly || len(c.data.Ledger) == 0 || !c.survey.Scope.Origin.Has("") {
		return
	}
	logged, winner := c.logged, map[string]*SkillHealth{}
	for _, row := range c.rows {
		if best := winner[row.Name]; best == nil || c.ledgerRank(row) > c.ledgerRank(best) {
			winner[row.Name] = row
		}
	}
	// The counter has a skill under each name that it has had.
	ledger := maps.Clone(c.data.Ledger)
	for _, row := range c.rows {
		for _, key := range row.FormerKeys {
			former := evidence.ParseKey(key).Name
			if tally, ok := ledger[former]; ok && former != row.Name && row.Loads() && (winner[former] == nil || !winner[former].Loads()) {
				ledger[row.Name] = evidence.LedgerEntry{Count: ledger[row.Name].Count + tally.Count, Last: evidence.Later(ledger[row.Name].Last, tally.Last)}
				delete(ledger, former)
			}
		}
	}
	for name, tally := range ledger {
		row := winner[name]
		if row == nil || tally.Count <= logged[name] || !c.survey.Window.HasHappened(tally.Last) {
			continue
		}
		row.FiresUnlogged = tally.Count - logged[name]
		// The ledger's time may be that of another copy's logged fire.
		if logged[name] == row.FiredHere.Count || row.FiredHere.Count == 0 {
			row.LastFired = evidence.Later(row.LastFired, tally.Last)
		}
	}
}

// ledgerName is the name under which the agent counted a fire. A subfolder's skill
// has a prefix only in the sessions that started above it.
func (c *counter) ledgerName(row *SkillHealth, name string) string {
	if _, counted := c.data.Ledger[name]; counted && row.Dir != "" && evidence.BareName(name) == evidence.BareName(row.Name) {
		return name
	}
	return row.Name
}

// ledgerRank ranks the copies of a name for the ledger's surplus.
func (c *counter) ledgerRank(row *SkillHealth) int {
	switch {
	case row.Status == StatusOrphan || row.Has(evidence.Rejected):
		return 0
	case row.Has(evidence.Shadowed):
		return 1
	case !row.PaidIn(c.survey.Project):
		return 2
	}
	return 3
}

// doubt says why the status that the record gives a row cannot be trusted. It is empty if it can.
func (c *counter) doubt(row *SkillHealth) string {
	window := c.survey.Window
	switch {
	case row.UnknownFile() != nil:
		return row.UnknownFile().Evidence
	case !row.Status.Idle():
		return ""
	case row.Inferred:
		return "The logs of " + c.data.Title + " can show that a skill is used, but never that it is not."
	case row.UnknownBecause != "":
		return row.UnknownBecause
	case !row.all.UndatedUntil.Time().Before(window.Start()):
		return "It was used in a recent log that gives no usable time."
	}
	return c.coverage.Doubt(window)
}

// keepDoubtful marks the idle skills whose use may be on record under another row, or in logs that were not understood.
func (c *counter) keepDoubtful() {
	window, lost, beaten := c.survey.Window, map[string]bool{}, map[string]bool{}
	for _, row := range c.rows {
		if row.Status == StatusOrphan && window.Contains(row.LastSeen) {
			lost[row.Name] = true
		}
		if o := row.Obstacle(evidence.Shadowed); o != nil && o.ByChance && window.Contains(row.LastSeen) {
			beaten[o.File] = true
		}
	}
	changing := totals.NewestNotUnderstood(c.data.Places, window)
	for _, row := range c.rows {
		switch {
		case !row.Status.Idle():
		case window.Contains(row.LastTouched):
			row.KeepBecause = "the model reads or runs its files"
		case row.Source == evidence.SourceUnknown:
			row.KeepBecause = "st does not know its source"
		case lost[row.Name]:
			row.KeepBecause = "may have moved: one of its name fired lately"
		case beaten[row.Path]:
			row.KeepBecause = "another copy fired lately in its place"
		case changing:
			row.KeepBecause = "the newest logs were not understood"
		case !c.survey.Scope.Origin.Has(""):
			row.KeepBecause = "this machine's use was not counted"
		}
	}
}

// finish completes a row.
func (c *counter) finish(row *SkillHealth) {
	window, skill := c.survey.Window, row.Origin
	row.LastSeen = evidence.Later(row.LastSeen, row.LastFired)
	row.Status = row.status(window)
	if row.UnknownBecause = c.doubt(row); row.UnknownBecause != "" {
		row.Status = StatusUnknown
	}
	// The versions of a name are those of its first copy.
	if row.Profile == "" || len(c.resolver.byName[row.Name]) == 1 {
		row.Versions = c.survey.Versions[row.Key()]
	}
	row.Since = evidence.Earlier(evidence.Earlier(row.Since, row.Modified), row.LastFired)
	if len(row.Versions) > 0 {
		row.Since = evidence.Earlier(row.Since, row.Versions[0].Since)
	}
	row.AlwaysTokens = row.EntryTokens
	if skill != nil {
		row.ListedCounts = c.sessions.ListedCounts(skill, row.Since)
		row.Since = evidence.Earlier(row.Since, row.FirstListed)
		if entry, ok := c.sessions.Current(skill); ok {
			row.Recorded, row.AlwaysTokens = true, 0
			if entry != nil {
				row.AlwaysTokens = entry.Tokens
			}
		}
	} else if row.Source == evidence.SourceBundled {
		row.Recorded = row.EntryTokens > 0
		row.ListedCounts = *cmp.Or(c.sessions.BundledListedCounts()[row.Name], &ListedCounts{})
	}
	switch {
	case !row.LastSeen.IsZero():
		row.DaysIdle = window.DaysSince(row.LastSeen)
	case !c.coverage.Since.IsZero():
		row.DaysIdle = window.DaysSince(evidence.Later(row.Since, c.coverage.Since))
	}
}

// markUnreachable keeps a row from being an orphan if its file, or the folder of a session that used it, did not answer.
func (c *counter) markUnreachable(row *SkillHealth, use *totals.UseTotals, session *evidence.Log) {
	path := use.Path
	if row.Path == "" {
		path = session.Dir // the fires of a command name no file
	}
	if row.Status == StatusOrphan && c.data.Unreachable[path] && row.UnreachableObstacle() == nil {
		row.AddObstacle(evidence.UnreachableObstacle(path))
	}
}
