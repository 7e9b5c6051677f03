// Package health counts each skill's fires and costs, and gives it a status.
package health

import (
	"fmt"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
	"example.com/st/evidence/wording"
)

// Status is the verdict on a skill.
type Status string

// The statuses.
const (
	StatusHealthy    Status = "healthy"
	StatusMisfiring  Status = "misfiring"
	StatusUnknown    Status = "unknown"
	StatusDormant    Status = "dormant"
	StatusNeverFired Status = "never-fired"
	StatusDisabled   Status = "disabled"
	StatusShadowed   Status = "shadowed"
	StatusBroken     Status = "broken"
	StatusOrphan     Status = "orphan"
)

// Statuses lists them from most to least in use.
var Statuses = []Status{
	StatusHealthy, StatusMisfiring, StatusUnknown, StatusDormant, StatusNeverFired,
	StatusDisabled, StatusShadowed, StatusBroken, StatusOrphan,
}

// Rank is the status's place in Statuses.
func (s Status) Rank() int { return slices.Index(Statuses, s) }

// Idle reports whether a skill loads and yet was not used in the window.
func (s Status) Idle() bool { return s == StatusDormant || s == StatusNeverFired }

// Health is the verdict on every skill of a survey.
type Health struct {
	evidence.Window
	// Project is the root of the project that the question was asked from.
	Project string         `json:"project"`
	Skills  []*SkillHealth `json:"skills"`
	Agents  []Coverage     `json:"agents"`
	// UnknownCalls are failed calls to names that no one skill has.
	UnknownCalls []UnknownCall      `json:"unknown_calls"`
	Searched     []string           `json:"searched"`
	Problems     []evidence.Problem `json:"problems"`
	// Prunable are the skills that `st off --dormant` ticks. Only a scan that looks for needs sets it.
	Prunable []*SkillHealth `json:"-"`
	// Survey is what it was judged from.
	Survey *scan.Survey `json:"-"`
}

// SkillHealth is one skill's record with one agent.
type SkillHealth struct {
	evidence.Skill
	Status Status `json:"status"`
	// UnknownBecause is the sentence that explains the status unknown.
	UnknownBecause string `json:"unknown_because,omitzero"`
	// Elsewhere is set for a skill that only imported sessions have used, and that has no file here.
	Elsewhere bool `json:"only_elsewhere,omitzero"`
	// KeepBecause says, in a few words, why an idle skill may be in use all the same. It is then not pruned.
	KeepBecause string `json:"keep_because,omitzero"`
	// Fires are those in logs. FiresUnlogged is what the agent's ledger counts beyond them.
	Fires         int `json:"fires"`
	FiresInWindow int `json:"fires_in_window"`
	FiresByModel  int `json:"fires_by_model"`
	FiresByUser   int `json:"fires_by_user"`
	FiresUnlogged int `json:"fires_unlogged"`
	Preloads      int `json:"preloads"`
	FailedCalls   int `json:"failed_calls"`
	// FiresInferred are those of Fires that are only a request to read its file, which may have failed or been for an edit.
	FiresInferred int `json:"fires_inferred"`
	// FiresImported are those of Fires that only another machine has read.
	FiresImported int `json:"fires_imported"`
	Engaged       int `json:"engaged"`
	// Spent is what the engaged messages used.
	Spent        evidence.Tokens `json:"tokens"`
	AlwaysTokens int             `json:"always_tokens"`
	// Recorded is set when AlwaysTokens comes from a listing on record, not a prediction.
	Recorded bool `json:"always_recorded"`
	// LastFired takes in the ledger, and LastSeen preloads too.
	LastFired time.Time `json:"last_fired"`
	LastSeen  time.Time `json:"last_seen"`
	// LastTouched is when the model last read or ran one of its files with no fire.
	LastTouched time.Time `json:"last_touched,omitzero"`
	// NeededBy is what calls for an idle skill. It is filled in only if the scope asks for needs.
	NeededBy []Need `json:"needed_by,omitzero"`
	// Callers has every place that calls for the skill, on the same condition.
	Callers []Caller `json:"-"`
	// Team is its use by colleagues, if a team is configured and shares it. It too is filled in only for needs.
	Team *TeamUse `json:"team,omitzero"`
	// Since is the earliest sign of the skill on this machine.
	Since time.Time `json:"since"`
	// DaysIdle counts from LastSeen, or for a skill never used from as far back as it can be known.
	DaysIdle int `json:"days_idle"`
	ListedCounts
	// UsedIn names the other agents that used the same folder within the window.
	UsedIn []string `json:"used_in"`
	// UnknownIn names the other agents for which that cannot be told.
	UnknownIn []string `json:"unknown_in,omitzero"`
	// UnseenIn names the other agents that read the folder, have shown no use of it, and could not show its lack.
	UnseenIn []string `json:"unseen_in,omitzero"`
	// Inferred is set if its agent has evidence.Traits.InfersFires.
	Inferred bool `json:"inferred,omitzero"`

	// Fired and Failed sum up its fires and failed calls, and FiredFromFile the fires that name a file.
	Fired         totals.UseTotals `json:"-"`
	Failed        totals.UseTotals `json:"-"`
	FiredFromFile totals.UseTotals `json:"-"`
	// FiredHere and FailedHere leave out what was imported, as FiredFromFile does: it says nothing of this machine's files and settings.
	FiredHere  totals.UseTotals `json:"-"`
	FailedHere totals.UseTotals `json:"-"`
	// all sums up every use but the failed calls, and projects are those of this machine in which it loaded.
	all      totals.UseTotals
	projects []string
	// origins are the other machines on which it loaded.
	origins []string
	// noHistory is set if its agent has none.
	noHistory bool
	// usedInOtherProfile is set if it loaded in a profile other than the current one.
	usedInOtherProfile bool
	// Activations are its fires, failed calls and preloads in the logs that the report asked for, oldest first.
	Activations []*evidence.Activation `json:"-"`
	Versions    []scan.SkillVersion    `json:"-"`
	// Origin is the skill in its agent's inventory, by which listings know it. It is nil without a file.
	Origin *evidence.Skill `json:"-"`
}

// Coverage says how much evidence there is for one agent.
type Coverage struct {
	Agent     string             `json:"agent"`
	Title     string             `json:"title"`
	Home      string             `json:"home"`
	Workspace string             `json:"workspace,omitzero"`
	Roots     []evidence.Root    `json:"roots"`
	Profiles  []evidence.Profile `json:"other_profiles"`
	Sessions  int                `json:"sessions"`
	Logs      int                `json:"logs"`
	// SessionsImported and LogsImported are those of them that only another machine has read.
	SessionsImported int `json:"sessions_imported"`
	LogsImported     int `json:"logs_imported"`
	// Origin is set if only that installation's history was counted.
	Origin string `json:"origin,omitzero"`
	// Since is the start of the oldest session on record.
	Since         time.Time `json:"evidence_since"`
	RetentionDays int       `json:"retention_days"`
	BadLines      int       `json:"bad_lines"`
	// Inferred is evidence.Traits.InfersFires.
	Inferred bool `json:"inferred,omitzero"`
	// NotUnderstood lists the logs whose format may hide fires.
	NotUnderstood []string `json:"not_understood"`
	totals.UnderstoodCounts
	// imported is UnderstoodCounts for the logs of other machines.
	imported totals.UnderstoodCounts
	// Version is the agent's in its newest session.
	Version string `json:"-"`
	// Written is when a log last changed.
	Written time.Time `json:"-"`
	// Index has the sessions themselves.
	Index *Sessions `json:"-"`
}

// UnknownCall counts the failed calls to one name.
type UnknownCall struct {
	Agent string    `json:"agent"`
	Name  string    `json:"name"`
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
	// Candidates are the skills that the name is short for, if the agent refused it because there are several.
	Candidates []string `json:"candidates,omitzero"`
	// Calls sums them up.
	Calls *totals.UseTotals `json:"-"`
}

// Judge gives every skill of the survey its figures and status.
func Judge(survey *scan.Survey) *Health {
	health := &Health{Window: survey.Window, Project: survey.Project, Searched: survey.Searched, Problems: slices.Clone(survey.Problems), Survey: survey}
	for _, data := range survey.Agents {
		counts := countAgent(survey, data)
		health.Skills = append(health.Skills, counts.rows...)
		health.UnknownCalls = append(health.UnknownCalls, counts.unknown...)
		health.Agents = append(health.Agents, counts.coverage)
		health.Problems = append(health.Problems, data.Problems...)
	}
	markShared(health.Skills, survey.Window)
	SortSkills(health.Skills, ByStatus)
	return health
}

// Coverage returns the named agent's, or nil.
func (h *Health) Coverage(agent string) *Coverage {
	if i := slices.IndexFunc(h.Agents, func(c Coverage) bool { return c.Agent == agent }); i >= 0 {
		return &h.Agents[i]
	}
	return nil
}

// misfiringFires and misfiringMessages define misfiring: at least so many fires by
// the model in the window, followed on average by fewer than so many messages.
const misfiringFires, misfiringMessages = 2, 2

// Misfires reports whether too little work followed the model's fires.
func Misfires(fires, messages int) bool {
	return fires >= misfiringFires && messages < misfiringMessages*fires
}

func (v *SkillHealth) status(window evidence.Window) Status {
	switch {
	case v.Status == StatusOrphan:
		return StatusOrphan
	case v.Has(evidence.Rejected):
		return StatusBroken
	case v.blockedBy(evidence.Shadowed):
		return StatusShadowed
	case v.blockedBy(evidence.Disabled):
		return StatusDisabled
	case v.Fires+v.Preloads+v.FiresUnlogged == 0:
		return StatusNeverFired
	case !window.Contains(v.LastSeen):
		return StatusDormant
	}
	if !v.Inferred && Misfires(v.Fired.RecentByModel, v.Fired.RecentMessages) {
		return StatusMisfiring
	}
	return StatusHealthy
}

// blockedBy reports whether an obstacle with the effect decides the status. One that
// holds in a single project or profile does not, for a skill that is in use in another.
func (v *SkillHealth) blockedBy(effect evidence.Effect) bool {
	return (len(v.AlsoIn) == 0 || !v.usedInOtherProfile) && slices.ContainsFunc(v.Obstacles, func(o evidence.Obstacle) bool {
		return o.Effect == effect && (o.Project == "" || !slices.ContainsFunc(v.projects, func(project string) bool { return project != o.Project }))
	})
}

// InUse reports whether any agent used the skill within the window.
func (v *SkillHealth) InUse() bool {
	return v.Status == StatusHealthy || v.Status == StatusMisfiring || len(v.UsedIn) > 0
}

// MayBeInUse reports whether the skill is in use, or the logs cannot tell. Nothing may count such a skill as unused.
func (v *SkillHealth) MayBeInUse() bool {
	return v.InUse() || v.Status == StatusUnknown || len(v.UnknownIn) > 0
}

// Unseen reports whether the skill's agent has shown no use of it, and could not show its lack.
func (v *SkillHealth) Unseen() bool {
	return v.Inferred && v.LastSeen.IsZero() && v.LastTouched.IsZero()
}

// HasHistory reports whether any log of the agent is on record.
func (c *Coverage) HasHistory() bool { return c.Logs > 0 || c.Poor() }

// Doubt is the sentence that says why the agent's skills cannot be called unused. It is empty if they can.
func (c *Coverage) Doubt(window evidence.Window) string {
	counts, noun := c.UnderstoodCounts, "log"
	if !counts.Poor() {
		counts, noun = c.imported, "imported log"
	}
	if !counts.Poor() {
		return ""
	}
	return fmt.Sprintf("st could not read or understand %d of %s of %s from the last %s, so fires may be missing.",
		counts.RecentNotUnderstood, wording.Count(counts.Recent, noun), c.Title, wording.Count(window.Days, "day"))
}
