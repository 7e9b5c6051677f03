package activity

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Today is the runs of skills since a midnight.
type Today struct {
	Now  time.Time `json:"now"`
	From time.Time `json:"from"`
	// Traces has each run once, oldest first: below the run that it was started under, if any.
	Traces   []*Trace           `json:"traces"`
	Totals   Totals             `json:"totals"`
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// Depth is that of the deepest tree.
func (t *Today) Depth() int { return depthOf(t.Traces) }

// Today lists the runs since from, without the sessions and subagents between them.
func (a *Activity) Today(from time.Time) *Today {
	today := &Today{Now: a.Now, From: from, Agents: a.Agents, Problems: a.Problems}
	var runs []*Trace
	var gather func(t *Trace, into *[]*Trace)
	gather = func(t *Trace, into *[]*Trace) {
		if t.Kind == TraceSkill && t.since(from) {
			run := *t
			run.Children = nil
			*into, runs = append(*into, &run), append(runs, &run)
			into = &run.Children
		}
		for _, child := range t.Children {
			gather(child, into)
		}
	}
	for _, session := range a.sessions {
		gather(session, &today.Traces)
	}
	slices.SortStableFunc(today.Traces, startedFirst)
	today.Totals = totalsOf(runs)
	return today
}

// since reports whether a run began, or was reported, at or after from.
func (t *Trace) since(from time.Time) bool {
	return !t.Started.Before(from) || !t.Logged && t.report != nil && !t.report.First().Before(from)
}

// SkillDetail is the runs of one skill.
type SkillDetail struct {
	Now   time.Time `json:"now"`
	Skill string    `json:"skill"`
	Totals
	// Errors are the distinct ways in which runs failed and calls were refused, the commonest first.
	Errors []ErrorCount `json:"errors"`
	// Traces are the runs, newest first. A run inside another run of the skill is among that one's children.
	Traces   []*Trace           `json:"traces"`
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// Depth is that of the deepest tree.
func (d *SkillDetail) Depth() int { return depthOf(d.Traces) }

// ErrorCount is one way in which a skill failed.
type ErrorCount struct {
	Error string    `json:"error"`
	Count int       `json:"count"`
	Last  time.Time `json:"last"`
}

// Detail sums up the runs since from, which may be zero, of the skill that a person
// means by name. A skill that only reports know has runs too.
func (a *Activity) Detail(name string, from time.Time) (*SkillDetail, error) {
	skills, err := a.health.Named(name)
	means := func(t *Trace) bool {
		return t.Kind == TraceSkill && (evidence.SameName(t.Skill, name) || slices.ContainsFunc(skills, t.isOf))
	}
	if err != nil && !slices.ContainsFunc(a.nodes, means) {
		return nil, a.unknownSkill(name, err)
	}
	detail := &SkillDetail{Now: a.Now, Skill: name, Agents: a.Agents, Problems: a.Problems}
	var runs []*Trace
	var gather func(t *Trace, inside bool)
	gather = func(t *Trace, inside bool) {
		if means(t) && t.since(from) {
			runs = append(runs, t)
			if !inside {
				detail.Traces, inside = append(detail.Traces, t), true
			}
		}
		for _, child := range t.Children {
			gather(child, inside)
		}
	}
	for _, session := range a.sessions {
		gather(session, false)
	}
	slices.SortStableFunc(detail.Traces, startedFirst)
	slices.Reverse(detail.Traces)
	detail.Totals, detail.Errors = totalsOf(runs), errorCounts(runs, skills, from)
	if len(skills) > 0 {
		detail.Skill = skills[0].Name
	}
	return detail, nil
}

// isOf reports whether a trace is of the skill: by its fire, or else by the name that was reported.
func (t *Trace) isOf(v *health.SkillHealth) bool {
	if t.skill != nil {
		return t.skill == v
	}
	reported := func(name string) bool { return evidence.SameName(name, t.Skill) }
	return reported(v.Name) || reported(evidence.BareName(v.Name)) || slices.ContainsFunc(v.Aliases, reported)
}

// Totals sums up the runs of one skill file since from; Last is the last on record.
// A report that no log bears out counts if it was made in the project.
func (a *Activity) Totals(folder health.Folder, project string, from time.Time) Totals {
	var runs []*Trace
	var last time.Time
	for _, t := range a.nodes {
		if t.Kind == TraceSkill && (t.Logged || t.Project == project) && slices.ContainsFunc(folder, t.isOf) {
			last = evidence.Later(last, t.Started)
			if t.since(from) {
				runs = append(runs, t)
			}
		}
	}
	totals := totalsOf(runs)
	totals.Last = last
	return totals
}

func (a *Activity) unknownSkill(name string, fallback error) error {
	var reported []string
	for _, t := range a.nodes {
		if t.Kind == TraceSkill && !t.Logged {
			reported = append(reported, t.Skill)
		}
	}
	if wording.Nearest(name, reported) == "" {
		return fallback
	}
	return wording.UnknownName("skill", name, slices.Compact(slices.Sorted(slices.Values(reported))), "")
}

func errorCounts(runs []*Trace, skills []*health.SkillHealth, from time.Time) []ErrorCount {
	var all []ErrorCount
	index := map[string]int{}
	count := func(text string, at time.Time) {
		i, seen := index[text]
		if !seen {
			i, all = len(all), append(all, ErrorCount{Error: text})
			index[text] = i
		}
		all[i].Count++
		all[i].Last = evidence.Later(all[i].Last, at)
	}
	for _, run := range runs {
		switch {
		case run.Error != "":
			count(run.Error, run.Started)
		case run.Status == evidence.Failed && run.Reported:
			count("reported as failed, with no reason", run.Started)
		case run.Status == evidence.Failed:
			count("the turn ended in an error", run.Started)
		}
	}
	for _, v := range skills {
		for _, call := range v.Activations {
			if call.Kind == evidence.FailedCall && !call.Time.Before(from) {
				count("not loaded: "+call.Refusal.Reason(), call.Time)
			}
		}
	}
	slices.SortFunc(all, func(a, b ErrorCount) int {
		return cmp.Or(b.Count-a.Count, b.Last.Compare(a.Last), strings.Compare(a.Error, b.Error))
	})
	return all
}
