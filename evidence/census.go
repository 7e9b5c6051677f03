package evidence

import (
	"slices"
	"sync"
)

// census counts one agent's activations against its skills.
type census struct {
	survey   *Survey
	account  *Account
	resolver *Resolver
	sessions *Sessions
	rows     []*Vitals
	bySkill  map[*Skill]*Vitals
	// fileless holds the rows of bundled skills and orphans, by key.
	fileless map[string]*Vitals
	bundled  map[string]bool
	unknown  []UnknownCall
	coverage Coverage
}

func takeCensus(survey *Survey, account *Account) *census {
	c := &census{
		survey: survey, account: account, resolver: NewResolver(&account.Inventory),
		bySkill: make(map[*Skill]*Vitals, len(account.Skills)), fileless: map[string]*Vitals{},
	}
	var activations []*Activation
	var work sync.WaitGroup
	work.Go(func() { activations = Activations(account.Logs, survey.Window) })
	c.sessions = NewSessions(account, c.resolver, survey.Window)
	c.cover()
	rows := make([]Vitals, len(account.Skills))
	for i := range account.Skills {
		rows[i].Skill, rows[i].Origin = account.Skills[i], &account.Skills[i]
		c.bySkill[&account.Skills[i]] = &rows[i]
		c.rows = append(c.rows, &rows[i])
	}
	c.addBundled()
	work.Wait()

	// Fires come first: they make the rows of orphans, which failed calls then join.
	for _, fires := range []bool{true, false} {
		for _, a := range activations {
			if (a.Kind == Fire || a.Kind == Preload) == fires {
				c.place(a)
			}
		}
	}
	for _, row := range c.rows {
		if len(row.Activations) > 0 {
			work.Go(func() { row.count(survey.Window) })
		}
	}
	work.Wait()
	c.addLedger()
	for rows := range slices.Chunk(c.rows, 256) {
		work.Go(func() {
			for _, row := range rows {
				c.finish(row)
			}
		})
	}
	work.Wait()
	return c
}

func (c *census) cover() {
	a := c.account
	c.coverage = Coverage{
		Agent: a.Agent, Title: a.Title, Home: a.Home, Workspace: a.Workspace, Roots: a.Roots,
		Logs: len(a.Logs), Sessions: len(c.sessions.All), RetentionDays: a.RetentionDays, Index: c.sessions,
		Understanding: a.Understanding,
	}
	for _, log := range a.Logs {
		c.coverage.BadLines += log.BadLines
		c.coverage.Written = Later(c.coverage.Written, Later(log.Started, log.Written()))
		if log.Understood || !log.Cursor.Foreign {
			c.coverage.Since = Earlier(c.coverage.Since, log.Started)
		}
		if log.Cursor.Foreign {
			c.coverage.NotUnderstood = append(c.coverage.NotUnderstood, log.Key)
		}
	}
	slices.Sort(c.coverage.NotUnderstood)
}

// addBundled gives a row to each skill without a file that the agent lists now.
func (c *census) addBundled() {
	c.bundled = map[string]bool{}
	for _, name := range c.account.Bundled {
		c.bundled[name] = true
	}
	for _, listing := range c.account.Listings {
		for _, entry := range listing.Entries {
			if entry.Bundled {
				c.bundled[entry.Name] = true
			}
		}
	}
	if len(c.sessions.Listed) == 0 {
		return
	}
	newest := c.sessions.Listed[len(c.sessions.Listed)-1]
	for _, entry := range newest.Listing.Entries {
		if entry.Bundled && c.resolver.Resolve(entry.Name, entry.Path, newest.Log) == nil {
			row := c.filelessRow(Skill{Name: entry.Name, Source: SourceBundled})
			row.Description, row.EntryTokens = entry.Description, entry.Tokens
		}
	}
}

func (c *census) filelessRow(skill Skill) *Vitals {
	skill.Agent = c.account.Agent
	row := c.fileless[skill.Key()]
	if row == nil {
		row = &Vitals{Skill: skill}
		if skill.Source != SourceBundled {
			row.Status = StatusOrphan
		}
		c.fileless[skill.Key()] = row
		c.rows = append(c.rows, row)
	}
	return row
}

func (c *census) place(a *Activation) {
	row := c.bySkill[c.resolver.Resolve(a.Name, a.Path, a.Log)]
	if row == nil {
		row = c.rowWithoutFile(a)
	}
	if row != nil {
		row.Activations = append(row.Activations, a)
	} else if a.Kind == FailedCall {
		i := slices.IndexFunc(c.unknown, func(u UnknownCall) bool { return u.Name == a.Name })
		if i < 0 {
			i, c.unknown = len(c.unknown), append(c.unknown, UnknownCall{Agent: c.account.Agent, Name: a.Name})
		}
		c.unknown[i].Count++
		c.unknown[i].Last = a.Time
	}
}

func (c *census) rowWithoutFile(a *Activation) *Vitals {
	skill := Skill{Agent: c.account.Agent, Name: a.Name, Path: a.Path, Source: SourceCommand}
	if a.Path != "" {
		skill.Source, skill.Project = c.resolver.Scope(a.Path, a.Log)
	} else {
		for _, project := range []string{a.Log.Project, ""} {
			skill.Project = project
			if c.fileless[skill.Key()] != nil {
				return c.fileless[skill.Key()]
			}
		}
		if c.bundled[a.Name] {
			skill.Source = SourceBundled
		}
	}
	if a.Kind == FailedCall && skill.Source != SourceBundled || a.Kind == Carried {
		return c.fileless[skill.Key()]
	}
	return c.filelessRow(skill)
}

func (v *Vitals) count(window Window) {
	slices.SortStableFunc(v.Activations, func(a, b *Activation) int { return a.Time.Compare(b.Time) })
	work := make([]Messages, len(v.Activations))
	for i, a := range v.Activations {
		work[i] = a.Messages
		switch a.Kind {
		case Fire:
			v.Fires++
			if a.By == ByUser {
				v.FiresByUser++
			} else {
				v.FiresByModel++
			}
			if window.Holds(a.Time) {
				v.FiresInWindow++
			}
			v.LastFired = Later(v.LastFired, a.Time)
		case Preload:
			v.Preloads++
			v.LastSeen = Later(v.LastSeen, a.Time)
		case FailedCall:
			v.FailedCalls++
			continue
		case Carried:
		}
		v.Since = Earlier(v.Since, a.Time)
		if v.Version == "" && a.BodyTokens > 0 {
			v.BodyTokens = a.BodyTokens
		}
	}
	messages := Distinct(work...)
	v.Engaged, v.Spent = len(messages), Spent(messages)
	v.Activations = slices.DeleteFunc(v.Activations, func(a *Activation) bool { return a.Kind == Carried })
}

// addLedger credits what the agent's own counter knows beyond the logs. The counter
// is by name and for all projects, so it says nothing about one project.
func (c *census) addLedger() {
	if c.survey.Only || len(c.account.Ledger) == 0 {
		return
	}
	logged, winner := map[string]int{}, map[string]*Vitals{}
	for _, row := range c.rows {
		for _, a := range row.Activations {
			// The ledger counts a load before the skill's own commands can fail it.
			if a.Kind == Fire || a.Refusal == RefusedCommand {
				logged[c.ledgerName(row, a)]++
			}
		}
		if best := winner[row.Name]; best == nil || c.claim(row) > c.claim(best) {
			winner[row.Name] = row
		}
	}
	for name, tally := range c.account.Ledger {
		row := winner[name]
		if row == nil || tally.Count <= logged[name] || !c.survey.Window.Knows(tally.Last) {
			continue
		}
		row.FiresUnlogged = tally.Count - logged[name]
		// The ledger's time may be that of another copy's logged fire.
		if logged[name] == row.Fires || row.Fires == 0 {
			row.LastFired = Later(row.LastFired, tally.Last)
		}
	}
}

// ledgerName is the name under which the agent counted a fire. A subfolder's skill
// has a prefix only in the sessions that started above it.
func (c *census) ledgerName(row *Vitals, a *Activation) string {
	if _, counted := c.account.Ledger[a.Name]; counted && row.Dir != "" && BareName(a.Name) == BareName(row.Name) {
		return a.Name
	}
	return row.Name
}

// claim ranks the copies of a name for the ledger's surplus.
func (c *census) claim(row *Vitals) int {
	switch {
	case row.Status == StatusOrphan || row.Has(Rejected):
		return 0
	case row.Has(Shadowed):
		return 1
	case row.Project != "" && row.Project != c.survey.Project:
		return 2
	}
	return 3
}

// doubt says why the status that the record gives a row cannot be trusted. It is empty if it can.
func (c *census) doubt(row *Vitals) string {
	window := c.survey.Window
	switch {
	case row.OutOfReach() != nil:
		return row.OutOfReach().Evidence
	case !row.Status.Idle():
		return ""
	case slices.ContainsFunc(row.Activations, func(a *Activation) bool { return a.Kind != FailedCall && a.Time.IsZero() && a.Log.inWindow(window) }):
		return "It was used in a recent log that gives no usable time."
	}
	return c.coverage.Doubt(window)
}

// finish completes a row.
func (c *census) finish(row *Vitals) {
	window, skill := c.survey.Window, row.Origin
	row.LastSeen = Later(row.LastSeen, row.LastFired)
	c.markUnreachable(row)
	row.Status = row.status(window)
	if row.UnknownBecause = c.doubt(row); row.UnknownBecause != "" {
		row.Status = StatusUnknown
	}
	row.Editions = c.survey.Editions[row.Key()]
	row.Since = Earlier(Earlier(row.Since, row.Modified), row.LastFired)
	if len(row.Editions) > 0 {
		row.Since = Earlier(row.Since, row.Editions[0].Since)
	}
	row.AlwaysTokens = row.EntryTokens
	if skill != nil {
		row.Exposure = c.sessions.Exposure(skill, row.Since)
		row.Since = Earlier(row.Since, row.FirstListed)
		if entry, ok := c.sessions.Current(skill); ok {
			row.Recorded, row.AlwaysTokens = true, 0
			if entry != nil {
				row.AlwaysTokens = entry.Tokens
			}
		}
	} else if row.Source == SourceBundled {
		row.Recorded = row.EntryTokens > 0
		row.Exposure = c.sessions.BundledExposure(row.Name)
	}
	switch {
	case !row.LastSeen.IsZero():
		row.DaysIdle = window.DaysSince(row.LastSeen)
	case !c.coverage.Since.IsZero():
		row.DaysIdle = window.DaysSince(Later(row.Since, c.coverage.Since))
	}
}
