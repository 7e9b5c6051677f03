package patterns

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// Status is how far a pattern has come.
type Status string

// The statuses.
const (
	// Fresh is stored for a pattern that is still to be announced.
	Fresh     Status = "fresh"
	Suggested Status = "suggested"
	Covered   Status = "covered"
	Rejected  Status = "rejected"
	Accepted  Status = "accepted"
	Proven    Status = "proven"
)

// A skill is proven by provenFires fires, of which provenRate went well.
const provenFires, provenRate = 3, 0.7

// highConfidence is the least at which a pattern is announced.
const highConfidence = 0.7

// Report is the workflows of a stretch of history.
type Report struct {
	evidence.Window
	// Sessions counts those that took a step.
	Sessions int `json:"sessions"`
	// Unsaved counts the sessions whose logs were gone before all their steps were saved.
	Unsaved     int `json:"sessions_without_steps,omitzero"`
	ToolCalls   int `json:"tool_calls"`
	MinSessions int `json:"min_sessions"`
	// Patterns are the suggestions, Accepted those that became skills, and Hidden the covered and the rejected.
	Patterns []*Pattern         `json:"patterns"`
	Accepted []*Pattern         `json:"accepted"`
	Hidden   []*Pattern         `json:"hidden,omitempty"`
	Problems []evidence.Problem `json:"problems"`
}

// Skill is an installed skill that does what a pattern does.
type Skill struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// RanUnder is set for a covering skill under which the pattern mostly ran. Otherwise only its text suggests that it covers it.
	RanUnder bool `json:"ran_under,omitzero"`
	// Fires and SuccessRate are kept up for a skill that was made from the pattern.
	Fires       int      `json:"fires"`
	SuccessRate *float64 `json:"success_rate"`
}

// CatalogueSkill is a skill in a catalogue, with the command that installs it.
type CatalogueSkill struct {
	Name    string `json:"name"`
	Install string `json:"install"`
}

// Unannounced returns records for the confident patterns that the user has not heard of.
func (r *Report) Unannounced(records Records) Records {
	news := Records{}
	for _, p := range r.Patterns {
		if p.Confidence >= highConfidence && !records.knows(p, Fresh, Suggested, Rejected, Accepted) && p.usualSkill() == "" {
			news[p.ID] = p.Record(Fresh)
		}
	}
	return news
}

// MarkAnnounced returns the records that change once the user has seen the suggestions.
func (r *Report) MarkAnnounced(records Records) Records {
	announced := r.Unannounced(records)
	for _, p := range records.Patterns(Fresh) {
		announced[p.ID] = p.Record(Fresh)
	}
	for _, record := range announced {
		record.Status = Suggested
	}
	return announced
}

// Review sorts the mined patterns by what the user decided and by the skills that exist.
// An accepted pattern whose skill is gone is a suggestion again.
func (r *Report) Review(records Records, installed *InstalledSkills) {
	mined := r.Patterns
	take := func(p *Pattern) *Pattern {
		if i := slices.IndexFunc(mined, func(m *Pattern) bool { return m.ID == p.ID }); i >= 0 {
			mined[i].Status, p = p.Status, mined[i]
			mined = slices.Delete(mined, i, i+1)
		}
		return p
	}
	for _, p := range records.Patterns(Accepted) {
		if path := records[p.ID].Path; installed.exists[path] {
			skill := installed.track(path)
			p = take(p)
			p.Skill = skill
			if skill.Fires >= provenFires && skill.SuccessRate != nil && *skill.SuccessRate >= provenRate {
				p.Status = Proven
			}
			r.Accepted = append(r.Accepted, p)
		}
	}
	for _, p := range records.Patterns(Rejected) {
		r.Hidden = append(r.Hidden, take(p))
	}
	r.Patterns = nil
	for _, p := range mined {
		if records.knows(p, Rejected) {
			p.Status, r.Hidden = Rejected, append(r.Hidden, p)
		} else if p.Skill = installed.Covering(p); p.Skill != nil {
			p.Status, r.Hidden = Covered, append(r.Hidden, p)
		} else {
			r.Patterns = append(r.Patterns, p)
		}
	}
}

// All returns the suggestions, then the accepted patterns, then the hidden.
func (r *Report) All() []*Pattern { return slices.Concat(r.Patterns, r.Accepted, r.Hidden) }

// Find returns the pattern with an id, or with the start of one.
func (r *Report) Find(id string) (*Pattern, error) {
	found := slices.DeleteFunc(r.All(), func(p *Pattern) bool { return !strings.HasPrefix(p.ID, id) })
	switch {
	case len(found) == 0 || id == "":
		return nil, fmt.Errorf("no pattern of the last %d days has the id %q; `st patterns` lists them, and takes the same --days", r.Days, id)
	case len(found) > 1:
		return nil, wording.AmbiguousID("pattern", id, found[0].ID, found[1].ID)
	}
	return found[0], nil
}

// Detail is a pattern with its occurrences.
type Detail struct {
	*Pattern
	Occurrences []Occurrence `json:"occurrences"`
}
