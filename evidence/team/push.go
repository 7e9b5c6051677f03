package team

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/totals"
)

// Push is a file that is about to be sent.
type Push struct {
	Dest string `json:"dest"`
	// Branch is empty for a folder.
	Branch string `json:"branch,omitzero"`
	File   string `json:"file"`
	Rows   []Row  `json:"rows"`
	// LeftOut names the skills that lie in the repository and are no part of it. The names are not sent.
	LeftOut []string `json:"left_out"`
	// Dropped are the flags of the push that this one replaces, and that this one lacks.
	Dropped []string `json:"dropped"`
	Pushed  bool     `json:"pushed"`
}

// Shared is a skill whose counts are sent.
type Shared struct {
	*health.SkillHealth
	// Changed is the day of this version, if that is known.
	Changed Day
}

// Sender is whose file it is.
type Sender struct {
	// Origin is the installation's id, which is never sent. Project is the repository's identity.
	Origin, Project string
	// Person is the id in an earlier file of theirs, and Name what they want to be called. Both may be empty.
	Person, Name string
}

// Rows makes a file's rows from a scan with all its logs.
func Rows(report *health.Health, shared []Shared, from Sender) []Row {
	today := DayOf(report.Now)
	rows := []Row{{Kind: KindFile, Format: Format, Person: cmp.Or(from.Person, token(from.Origin, "person "+from.Project)), Name: shareable(from.Name), Day: today}}
	byScope := map[Scope][]Shared{}
	for _, skill := range shared {
		scope := ScopeOf(&skill.Skill)
		byScope[scope] = append(byScope[scope], skill)
	}
	for _, scope := range slices.SortedFunc(maps.Keys(byScope), func(a, b Scope) int { return strings.Compare(a.Plugin, b.Plugin) }) {
		c := &collector{report: report, scope: scope, origin: from.Origin, today: today, cells: map[cell]*Row{}, messages: map[cell][]evidence.Messages{}}
		for i := range report.Agents {
			c.addAgent(&report.Agents[i], byScope[scope], from.Project)
		}
		rows = append(rows, c.rows()...)
	}
	rows[0].Rows = len(rows) - 1
	return rows
}

// collector gathers the rows of one scope.
type collector struct {
	report   *health.Health
	scope    Scope
	origin   string
	today    Day
	cells    map[cell]*Row
	messages map[cell][]evidence.Messages
}

// cell names one row.
type cell struct {
	origin       string
	kind         Kind
	agent, skill string
	day          Day
}

func (c *collector) at(at cell) *Row {
	if c.cells[at] == nil {
		c.cells[at] = &Row{Kind: at.kind, Series: token(at.origin, c.scope.String()), Agent: at.agent, Skill: at.skill, Day: at.day}
	}
	return c.cells[at]
}

// cellOf is the cell for something in a log. What has no usable date counts for the day of the log's last change.
func (c *collector) cellOf(log *evidence.Log, kind Kind, agent, skill string, day Day) cell {
	return cell{cmp.Or(log.Origin, c.origin), kind, agent, skill, min(cmp.Or(day, DayOf(log.Written()), c.today), c.today)}
}

func (c *collector) readHere(log *evidence.Log) bool { return cmp.Or(log.Origin, c.origin) == c.origin }

func (c *collector) addAgent(agent *health.Coverage, shared []Shared, project string) {
	copies := map[string][]Shared{}
	for _, v := range shared {
		if v.Agent == agent.Agent {
			name := NameOf(&v.Skill)
			copies[name] = append(copies[name], v)
		}
	}
	if c.scope.Plugin != "" && len(copies) == 0 {
		return
	}
	worked := false
	for _, logs := range sessionsOf(c.report.Survey.Agent(agent.Agent).Logs, c.report.Window) {
		log := logs[0]
		if c.scope.Plugin != "" || log.ProjectID == project || log.Project == c.report.Project {
			c.addSession(agent, logs, copies)
			worked = worked || c.readHere(log)
		}
	}
	for name, same := range copies {
		// An agent that nobody works with here must not cast its doubt on the skill.
		if agent.Inferred && !worked && !slices.ContainsFunc(same, func(v Shared) bool { return !v.Unseen() }) {
			continue
		}
		c.addState(name, same)
		for _, v := range same {
			c.addUses(name, v)
		}
	}
	for _, v := range shared {
		if name := NameOf(&v.Skill); worked && !agent.Inferred && c.scope.Plugin == "" && copies[name] == nil {
			row := c.at(cell{c.origin, KindSkill, agent.Agent, name, 0})
			row.Cause, row.Effect = evidence.WrongFolder, evidence.Rejected
		}
	}
}

// sessionsOf groups the main threads by session, the original first.
func sessionsOf(logs []*evidence.Log, window evidence.Window) map[string][]*evidence.Log {
	sessions := map[string][]*evidence.Log{}
	for _, log := range totals.MainThreads(logs, window) {
		// A session that never reached the model offered it nothing.
		if len(log.ListingsSent) > 0 || log.Model != "" || log.Format.Replied || len(log.Uses) > 0 {
			sessions[log.Session] = append(sessions[log.Session], log)
		}
	}
	return sessions
}

func (c *collector) addSession(agent *health.Coverage, logs []*evidence.Log, copies map[string][]Shared) {
	log, day := logs[0], DayOf(logs[0].Started)
	c.at(c.cellOf(log, KindSessions, agent.Agent, "", day)).Sessions++
	var listings []*health.SessionListing
	for _, each := range logs {
		listings = append(listings, agent.Index.ListingsOf(each)...)
	}
	for name, same := range copies {
		listed, described := false, false
		for _, v := range same {
			// What another machine should have listed cannot be told from the files here.
			if len(listings) == 0 && c.readHere(log) && v.Entry != "" && v.InScopeOf(log) && !log.Started.Before(v.Since) {
				listed, described = true, true
			}
			for _, listing := range listings {
				if entry := listing.Entry(v.Origin); entry != nil && c.report.HasHappened(listing.Time) {
					listed, described = true, described || entry.Description != ""
				}
			}
		}
		if listed {
			row := c.at(c.cellOf(log, KindListed, agent.Agent, name, day))
			row.Sessions, row.NameOnly = row.Sessions+1, row.NameOnly+count(!described)
		}
	}
}

// addState describes the copy that loads, in this checkout if there is one.
func (c *collector) addState(name string, same []Shared) {
	rank := func(v Shared) int { return 2*count(v.Loads()) + count(v.PaidIn(c.report.Project)) }
	best := slices.MaxFunc(same, func(a, b Shared) int { return rank(a) - rank(b) })
	row := c.at(cell{c.origin, KindSkill, best.Agent, name, 0})
	row.Version, row.Changed = best.Version, best.Changed
	if o := best.Obstacle(evidence.Rejected, evidence.Shadowed, evidence.Disabled, evidence.Unlisted, evidence.Refused, evidence.Conditional); o != nil && !best.Inferred {
		row.Cause, row.Effect = o.Cause, o.Effect
	}
	for _, v := range same {
		row.LastUsed = min(max(row.LastUsed, DayOf(v.LastSeen), DayOf(v.LastTouched)), c.today)
		row.Needed = row.Needed || len(v.NeededBy) > 0
		row.Unsure = row.Unsure || v.Status == health.StatusUnknown || v.KeepBecause != "" && !row.Needed && !c.report.Contains(v.LastTouched)
	}
}

func (c *collector) addUses(name string, v Shared) {
	for _, a := range v.Activations {
		if v.Infers(a) {
			continue // it is in LastUsed, as a use with no fire on record
		}
		at := c.cellOf(a.Log, KindUse, v.Agent, name, DayOf(a.Time))
		row := c.at(at)
		if a.Kind == evidence.FailedCall {
			row.FailedCalls++
			continue
		}
		c.messages[at] = append(c.messages[at], a.Messages)
		if a.Kind != evidence.Fire {
			continue
		}
		if row.Fires++; a.By == evidence.ByUser {
			row.ByUser++
		} else {
			row.EngagedByModel += len(a.Messages)
		}
	}
}

// rows puts the rows in order, each installation's after a row that names it.
func (c *collector) rows() (rows []Row) {
	kinds := []Kind{KindSessions, KindSkill, KindListed, KindUse}
	cells := slices.SortedFunc(maps.Keys(c.cells), func(a, b cell) int {
		return cmp.Or(strings.Compare(c.cells[a].Series, c.cells[b].Series), slices.Index(kinds, a.kind)-slices.Index(kinds, b.kind),
			strings.Compare(a.agent, b.agent), strings.Compare(a.skill, b.skill), int(a.day-b.day))
	})
	// dayBefore has, for each day with sessions, the last such day before it.
	head, dayBefore := 0, map[cell]Day{}
	var last cell
	for _, at := range cells {
		row, sessions := *c.cells[at], cell{at.origin, KindSessions, at.agent, "", at.day}
		if len(rows) == 0 || at.origin != last.origin {
			head, rows = len(rows), append(rows, Row{Kind: KindSeries, Series: row.Series, Project: c.scope.Project, Plugin: c.scope.Plugin})
		}
		if rows[head].Day = max(rows[head].Day, at.day); at.origin == c.origin {
			rows[head].Day = c.today
		}
		continues := last == cell{at.origin, at.kind, at.agent, at.skill, last.day}
		switch previous := &rows[len(rows)-1]; {
		case at.kind == KindSessions:
			if rows[head].Sessions += row.Sessions; continues {
				dayBefore[at] = last.day
			}
		case at.kind == KindUse:
			row.Engaged = len(evidence.DistinctMessages(c.messages[at]...))
		case at.kind == KindListed && continues && dayBefore[sessions] == last.day && c.uniform(last) && c.uniform(at) && (previous.NameOnly == 0) == (row.NameOnly == 0):
			previous.LastDay, previous.Sessions, previous.NameOnly, last = at.day, previous.Sessions+row.Sessions, previous.NameOnly+row.NameOnly, at
			continue
		}
		rows, last = append(rows, row), at
	}
	return rows
}

// uniform reports whether all of a day's sessions listed a skill, and in the same way.
func (c *collector) uniform(listed cell) bool {
	row := c.cells[listed]
	return row.Sessions == c.cells[cell{listed.origin, KindSessions, listed.agent, "", listed.day}].Sessions && (row.NameOnly == 0 || row.NameOnly == row.Sessions)
}
