package triggers

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

// Missed is the past turns in which a skill fitted the prompt and did not fire. That
// is judged from shared words alone. It holds the user's prompts, so it is never stored.
type Missed struct {
	evidence.Window
	// Prompts counts the distinct prompts that were read, and LogsGone the logs that no longer exist.
	Prompts  int `json:"prompts_read"`
	LogsGone int `json:"logs_gone"`
	// Skills has those with a miss, the most missed first. Misses are newest first.
	Skills   []*MissedSkill     `json:"skills"`
	Misses   []Miss             `json:"missed"`
	Agents   []health.Coverage  `json:"agents"`
	Problems []evidence.Problem `json:"problems"`
}

// MissedSkill sums up one skill's turns.
type MissedSkill struct {
	Name  string `json:"name"`
	Agent string `json:"agent"`
	Path  string `json:"path"`
	// Missed and Fired count the turns in which it was the best fit.
	Missed int `json:"missed"`
	Fired  int `json:"fired"`
	// NameOnly counts the misses in which the model was not shown its description.
	NameOnly int `json:"name_only"`
	// Rivals fired in its place, the most frequent first.
	Rivals []Rival `json:"rivals"`
	// Unlisted is set if the model is no longer told of it, so that no prompt can fire it.
	Unlisted bool `json:"unlisted,omitzero"`
}

// Rival is a skill that fired where another fitted better.
type Rival struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Miss is one turn.
type Miss struct {
	Skill   string    `json:"skill"`
	Agent   string    `json:"agent"`
	Path    string    `json:"path"`
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Project string    `json:"project"`
	// Prompt is the start of what the user wrote, on one line.
	Prompt string   `json:"prompt"`
	Score  float64  `json:"score"`
	Words  []string `json:"words"`
	// Rival is the skill that fired instead, if any.
	Rival    string `json:"rival"`
	NameOnly bool   `json:"name_only"`
}

// Add takes in the turns of one agent's logs, in the order of Review.Logs: a turn that
// several logs copy is judged as the first has it.
func (m *Missed) Add(logs [][]Turn) {
	seen, bySkill := map[string]bool{}, map[*evidence.Skill]*MissedSkill{}
	for _, turn := range slices.Concat(logs...) {
		if turn.id != "" && seen[turn.id] {
			continue
		}
		seen[turn.id] = true
		if !turn.counts {
			continue
		}
		m.Prompts++
		if turn.fit == nil {
			continue
		}
		skill := bySkill[turn.fit]
		if skill == nil {
			skill = &MissedSkill{Name: turn.fit.Name, Agent: turn.fit.Agent, Path: turn.fit.Path, Unlisted: !turn.fit.Loads() || turn.fit.Has(evidence.Unlisted)}
			bySkill[turn.fit], m.Skills = skill, append(m.Skills, skill)
		}
		skill.count(turn.miss)
		if turn.miss != nil {
			m.Misses = append(m.Misses, *turn.miss)
		}
	}
	m.Skills = slices.DeleteFunc(m.Skills, func(s *MissedSkill) bool { return s.Missed == 0 })
	slices.SortStableFunc(m.Skills, func(a, b *MissedSkill) int { return cmp.Or(b.Missed-a.Missed, strings.Compare(a.Name, b.Name)) })
	slices.SortStableFunc(m.Misses, func(a, b Miss) int { return b.Time.Compare(a.Time) })
}

func (s *MissedSkill) count(miss *Miss) {
	if miss == nil {
		s.Fired++
		return
	}
	s.Missed++
	if miss.NameOnly {
		s.NameOnly++
	}
	if miss.Rival == "" {
		return
	}
	i := slices.IndexFunc(s.Rivals, func(r Rival) bool { return r.Name == miss.Rival })
	if i < 0 {
		i, s.Rivals = len(s.Rivals), append(s.Rivals, Rival{Name: miss.Rival})
	}
	s.Rivals[i].Count++
	slices.SortStableFunc(s.Rivals, func(a, b Rival) int { return b.Count - a.Count })
}

// Of returns what concerns the given skills.
func (m *Missed) Of(skills ...*health.SkillHealth) *Missed {
	other := func(agent, path string) bool {
		return !slices.ContainsFunc(skills, func(v *health.SkillHealth) bool { return v.Agent == agent && v.Path == path })
	}
	only := *m
	only.Skills = slices.DeleteFunc(slices.Clone(m.Skills), func(s *MissedSkill) bool { return other(s.Agent, s.Path) })
	only.Misses = slices.DeleteFunc(slices.Clone(m.Misses), func(miss Miss) bool { return other(miss.Agent, miss.Path) })
	return &only
}

// excerpt puts the start of a text on one line.
func excerpt(text string, most int) string {
	cut := strings.ToValidUTF8(text[:min(len(text), 8*most)], "")
	return wording.Shorten(wording.OneLine(cut), most)
}
