package health

import (
	"slices"
	"time"

	"example.com/st/evidence"
)

// History is the activations of some skills over time.
type History struct {
	evidence.Window
	// Activations are newest first.
	Activations []HistoryEntry     `json:"activations"`
	Skills      []*SkillHealth     `json:"skills"`
	Sessions    int                `json:"sessions"`
	Agents      []Coverage         `json:"agents"`
	Problems    []evidence.Problem `json:"problems"`
}

// HistoryEntry is one activation as reports show it.
type HistoryEntry struct {
	Time  time.Time        `json:"time"`
	Skill string           `json:"skill"`
	Agent string           `json:"agent"`
	Kind  evidence.UseKind `json:"kind"`
	By    evidence.Actor   `json:"by"`
	// Inferred is set for one of SkillHealth.FiresInferred.
	Inferred bool             `json:"inferred,omitzero"`
	Outcome  evidence.Outcome `json:"outcome"`
	Refusal  evidence.Refusal `json:"refusal,omitzero"`
	Project  string           `json:"project"`
	Session  string           `json:"session"`
	// Subagent is the thread in which it happened, if not the main one.
	Subagent string               `json:"subagent,omitzero"`
	Engaged  int                  `json:"engaged"`
	Tokens   evidence.Tokens      `json:"tokens"`
	Tools    []evidence.ToolCount `json:"tools"`
}

// Infers reports whether one of the skill's activations is only inferred.
func (v *SkillHealth) Infers(a *evidence.Activation) bool {
	return v.Inferred && a.By == evidence.ByModel
}

// HistoryEntry describes one of the skill's activations.
func (v *SkillHealth) HistoryEntry(a *evidence.Activation) HistoryEntry {
	outcome := a.Outcome
	if a.Kind == evidence.FailedCall {
		outcome = evidence.Failed
	} else if outcome == "" {
		outcome = evidence.Unknown
	}
	return HistoryEntry{
		Time: a.Time, Skill: v.Name, Agent: v.Agent, Kind: a.Kind, By: a.By, Inferred: v.Infers(a), Outcome: outcome, Refusal: a.Refusal,
		Project: a.Log.Project, Session: a.Log.Session, Subagent: a.Log.Thread,
		Engaged: len(a.Messages), Tokens: evidence.SumTokens(a.Messages), Tools: a.Tools,
	}
}

// History lists the activations of the given skills since a time, which may be zero.
func (h *Health) History(skills []*SkillHealth, since time.Time) *History {
	history := &History{Window: h.Window, Agents: h.Agents, Problems: h.Problems}
	sessions := map[string]bool{}
	for _, v := range skills {
		before := len(history.Activations)
		for _, a := range slices.Backward(v.Activations) {
			if !a.Time.Before(since) {
				history.Activations = append(history.Activations, v.HistoryEntry(a))
				sessions[v.Agent+a.Log.Session] = true
			}
		}
		if len(history.Activations) > before || len(skills) < len(h.Skills) {
			history.Skills = append(history.Skills, v)
		}
	}
	history.Sessions = len(sessions)
	slices.SortStableFunc(history.Activations, func(a, b HistoryEntry) int { return b.Time.Compare(a.Time) })
	return history
}

// FiresByDay counts the skill's fires on each of the last days, in now's time zone, oldest first.
func (f Folder) FiresByDay(now time.Time, days int) []int {
	counts := make([]int, days)
	for _, v := range f {
		for _, a := range v.Activations {
			if ago := evidence.CalendarDays(a.Time, now); a.Kind == evidence.Fire && ago >= 0 && ago < days {
				counts[days-1-ago]++
			}
		}
	}
	return counts
}
