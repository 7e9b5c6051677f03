// Package triggers owns the judgements that involve prompts: which skill fits one, which
// past turns missed a skill, and how a skill does on a set of test prompts. It does no I/O.
package triggers

import (
	"cmp"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/rank"
)

// Bodies holds the text after the frontmatter of each skill file, by path.
type Bodies map[string]string

func (b Bodies) document(skill *evidence.Skill) rank.Document {
	return rank.Document{Name: skill.Name, Description: skill.Description, Body: b[skill.Path]}
}

// Ranking is every installed skill, by how well it fits one prompt.
type Ranking struct {
	Matches  []Match            `json:"matches"`
	Problems []evidence.Problem `json:"problems"`
}

// Match is one skill file's place in a ranking.
type Match struct {
	Name  string  `json:"name"`
	Score float64 `json:"score"`
	// Fits is set when so many words are shared that the prompt is very likely about the skill.
	Fits bool `json:"fits"`
	// HiddenFrom lists the agents whose model cannot choose the skill, and HiddenBy is the cause in the first of them.
	HiddenFrom []string       `json:"hidden_from"`
	HiddenBy   evidence.Cause `json:"hidden_by,omitzero"`
	// Words are those of the prompt that the skill has too.
	Words  []string        `json:"words"`
	Agents []string        `json:"agents"`
	Path   string          `json:"path"`
	Status health.Status   `json:"status"`
	Skill  *evidence.Skill `json:"-"`
}

// Hidden reports whether no agent's model can choose the skill.
func (m *Match) Hidden() bool { return len(m.HiddenFrom) == len(m.Agents) }

func (m *Match) addAgent(v *health.SkillHealth, project string) {
	m.Agents = append(m.Agents, v.Agent)
	for _, o := range v.Obstacles {
		hides := o.Effect == evidence.Disabled || o.Effect == evidence.Refused || o.Effect == evidence.Unlisted && !o.Predicted
		if hides && (o.Project == "" || o.Project == project) {
			m.HiddenFrom, m.HiddenBy = append(m.HiddenFrom, v.Agent), cmp.Or(m.HiddenBy, o.Cause)
			return
		}
	}
}

// explained is how many matches get their shared words.
const explained = 50

// RankInstalled ranks the skills that some agent loads, or would if it were switched on.
func RankInstalled(report *health.Health, bodies Bodies, prompt string) *Ranking {
	installed := slices.DeleteFunc(slices.Clone(report.Skills), func(v *health.SkillHealth) bool {
		return v.Status == health.StatusOrphan || v.UnknownFile() != nil || v.Status == health.StatusBroken || v.Status == health.StatusShadowed
	})
	folders := health.Folders(installed, false)
	docs, matches := make([]rank.Document, len(folders)), make([]Match, len(folders))
	for i, folder := range folders {
		v := folder[0]
		docs[i], matches[i] = bodies.document(&v.Skill), Match{Name: v.Name, Path: v.Path, Status: v.Status, Skill: &v.Skill}
		for _, v := range folder {
			matches[i].addAgent(v, report.Project)
		}
	}
	index := rank.New(docs)
	ranking := &Ranking{Problems: report.Problems}
	for place, m := range index.Rank(prompt) {
		match := &matches[m.Doc]
		match.Score, match.Fits = m.Rounded(), m.Fits
		if place < explained {
			match.Words = index.Shared(prompt, m.Doc)
		}
		ranking.Matches = append(ranking.Matches, *match)
	}
	ranking.Matches = append(ranking.Matches, slices.DeleteFunc(matches, func(m Match) bool { return m.Score > 0 })...)
	return ranking
}
