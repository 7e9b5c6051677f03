package triggers

import (
	"path"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/rank"
	"example.com/st/evidence/scan"
)

// Review judges the past turns of one agent. Its methods are safe for concurrent use.
type Review struct {
	// Logs are those to read: the main threads, each before its copies.
	Logs []*evidence.Log

	window evidence.Window
	since  time.Time
	index  *rank.Index
	// skills are the index's documents, and rows their records. A bundled skill is only a row.
	skills []*evidence.Skill
	rows   []*health.SkillHealth
	// uses are the fires and failed calls of each session, its subagents' included.
	uses     map[string][]use
	listings map[*evidence.Log][]*health.SessionListing
	resolver *health.Resolver
}

type use struct {
	*evidence.Use
	skill *evidence.Skill
	main  bool
}

// NewReview prepares to judge the turns that began at or after since.
func NewReview(data *scan.AgentData, report *health.Health, bodies Bodies, since time.Time) *Review {
	r := &Review{window: report.Window, since: since, uses: map[string][]use{}, listings: map[*evidence.Log][]*health.SessionListing{}}
	var docs []rank.Document
	for _, c := range skillRows(data, report) {
		docs, r.skills, r.rows = append(docs, bodies.document(&c.row.Skill)), append(r.skills, c.skill), append(r.rows, c.row)
	}
	r.index = rank.New(docs)
	r.resolver = health.NewResolver(&data.Inventory)
	sessions := health.NewSessions(data, r.resolver, report.Window)
	for _, log := range data.Logs {
		for i := range log.Uses {
			u := &log.Uses[i]
			r.uses[log.Session] = append(r.uses[log.Session], use{u, r.resolver.Resolve(u.Name, u.Path, log), log.Main()})
		}
		if log.Main() && log.Understood && !log.Imported() {
			r.Logs, r.listings[log] = append(r.Logs, log), sessions.ListingsOf(log)
		}
	}
	for _, uses := range r.uses {
		slices.SortStableFunc(uses, func(a, b use) int { return a.Time.Compare(b.Time) })
	}
	evidence.SortLogs(r.Logs)
	return r
}

// Turn is one prompt and what became of it.
type Turn struct {
	id string
	// counts is false for a turn outside the period that is reviewed.
	counts bool
	// fit is the skill that fitted, and miss is set if it did not fire.
	fit  *evidence.Skill
	miss *Miss
}

// Transcript follows the steps of one log, holding one prompt at a time.
type Transcript struct {
	review *Review
	log    *evidence.Log
	turns  []Turn

	prompt *evidence.Step
	// answered is when the model first replied to it, and touched has the Markdown files that the turn opened.
	answered time.Time
	touched  []string
}

// Follow starts on a log.
func (r *Review) Follow(log *evidence.Log) *Transcript { return &Transcript{review: r, log: log} }

// Add takes the log's next step.
func (t *Transcript) Add(step evidence.Step) {
	if step.Kind == evidence.StepPrompt {
		t.endTurn(step.Time.Time())
		t.prompt, t.answered, t.touched = &step, time.Time{}, nil
		return
	}
	if t.answered.IsZero() && (step.Kind == evidence.StepMessage || step.Kind == evidence.StepTool) {
		t.answered = step.Time.Time()
	}
	files := slices.Concat(step.Reads, step.Operands)
	for _, edit := range step.Edits {
		files = append(files, edit.Path)
	}
	for _, file := range files {
		if path.Ext(file) == ".md" {
			t.touched = append(t.touched, file)
		}
	}
}

// Turns ends the log and returns its turns.
func (t *Transcript) Turns() []Turn {
	t.endTurn(time.Time{})
	return t.turns
}

// quoted is how many characters of a prompt a miss shows.
const quoted = 300

// endTurn judges the open turn, which lasted until end, or to the log's end for zero.
func (t *Transcript) endTurn(end time.Time) {
	r, prompt := t.review, t.prompt
	if prompt == nil {
		return
	}
	t.prompt = nil
	t.turns = append(t.turns, Turn{id: prompt.ID, counts: !prompt.Time.Time().Before(r.since) && r.window.HasHappened(prompt.Time.Time())})
	turn := &t.turns[len(t.turns)-1]
	// With no reply the model chose nothing, and with a command the user made the choice.
	if !turn.counts || t.answered.IsZero() || isCommand(prompt.Text) {
		return
	}
	best := r.index.Best(prompt.Text, func(doc int) bool { offered, _ := t.wasListed(doc); return offered })
	if !best.Fits || r.skills[best.Doc] == nil {
		return
	}
	// A copy that was kept of a plugin's skill has its fires, and so its misses too.
	listed := r.skills[best.Doc]
	skill := r.resolver.Successor(listed)
	rival := ""
	for _, u := range r.uses[t.log.Session] {
		during := !u.Time.Before(prompt.Time.Time()) && (end.IsZero() || u.Time.Before(end))
		switch {
		case during && u.Kind == evidence.Fire && u.By == evidence.ByUser:
			return
		case during && u.skill == skill && u.Kind == evidence.Fire:
			turn.fit = skill
			return
		case u.skill == skill && (during || t.stillLoaded(u, prompt.Time.Time())):
			return
		case during && u.Kind == evidence.Fire && rival == "":
			rival = u.Name
			if u.skill != nil {
				rival = u.skill.Name
			}
		}
	}
	// A turn that opens the file is about the skill, or uses it by hand.
	if slices.Contains(t.touched, listed.Path) || slices.Contains(t.touched, listed.RealPath) {
		return
	}
	_, described := t.wasListed(best.Doc)
	turn.fit, turn.miss = skill, &Miss{
		Skill: skill.Name, Agent: skill.Agent, Path: skill.Path, Time: prompt.Time.Time(), Session: t.log.Session, Project: t.log.Project,
		Prompt: excerpt(prompt.Text, quoted), Score: best.Rounded(), Words: r.index.Shared(prompt.Text, best.Doc), Rival: rival, NameOnly: !described,
	}
}

// stillLoaded reports whether an earlier fire's text was still before the model at a time.
func (t *Transcript) stillLoaded(u use, at time.Time) bool {
	return u.main && u.Kind == evidence.Fire && u.Time.Before(at) &&
		!slices.ContainsFunc(t.log.Compactions, func(c time.Time) bool { return c.After(u.Time) && c.Before(at) })
}

// wasListed reports whether the model was told of a skill in the open turn, and of its
// description: by the listings on record, or else by when and where the skill was on disk.
func (t *Transcript) wasListed(doc int) (offered, described bool) {
	skill, row := t.review.skills[doc], t.review.rows[doc]
	if skill == nil {
		return true, true
	}
	recorded := false
	for _, shown := range t.review.listings[t.log] {
		if shown.Time.After(t.answered) {
			continue
		}
		if entry := shown.Entry(skill); entry != nil || !shown.Delta {
			recorded, offered, described = true, entry != nil, entry != nil && entry.Description != ""
		}
	}
	if recorded {
		return offered, described
	}
	return skill.Entry != "" && skill.InScopeOf(t.log) && !t.answered.Before(row.Since), true
}

// isCommand reports whether a prompt starts with a slash command, and not with a path.
func isCommand(prompt string) bool {
	for word := range strings.FieldsSeq(prompt) {
		return strings.LastIndexByte(word, '/') == 0
	}
	return false
}

// skillRow is a skill with its record. Only a bundled skill without a file has no skill.
type skillRow struct {
	skill *evidence.Skill
	row   *health.SkillHealth
}

// skillRows pairs an agent's skills, as its sessions know them, with their records.
func skillRows(data *scan.AgentData, report *health.Health) []skillRow {
	var all []skillRow
	rows := map[string]*health.SkillHealth{}
	for _, row := range report.Skills {
		if row.Agent != data.Agent {
			continue
		}
		rows[row.Key()+row.Path] = row
		if row.Source == evidence.SourceBundled && row.Version == "" && row.AlwaysTokens > 0 {
			all = append(all, skillRow{row: row})
		}
	}
	bundled := len(all)
	for i := range data.Skills {
		skill := &data.Skills[i]
		if row := rows[skill.Key()+skill.Path]; row != nil && !skill.Has(evidence.Rejected) {
			all = append(all, skillRow{skill, row})
		}
	}
	// Ties go to the earlier document, which should be the user's own.
	return slices.Concat(all[bundled:], all[:bundled])
}
