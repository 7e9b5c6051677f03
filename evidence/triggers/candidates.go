package triggers

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/rank"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
)

// Candidates is the skills that one agent's model chooses among in one folder, each with only
// the words that its listing shows.
type Candidates struct {
	Agent string
	// Dir is the folder. It is empty for skills that are not installed.
	Dir string

	skills []*evidence.Skill
	docs   []rank.Document
	names  rank.Names
	index  *rank.Index
	// described keeps the topics of each description that has served as a rival's.
	described map[*evidence.Skill][]topic
}

// NewCandidates makes candidates of skills that are not installed, each listed in full unless its own file prevents that.
func NewCandidates(agent string, skills []*evidence.Skill) *Candidates {
	c := &Candidates{Agent: agent}
	for _, skill := range skills {
		if skill.Loads() && !skill.Has(evidence.Unlisted) {
			c.add(skill, skill.Description)
		}
	}
	return c.indexed()
}

// Installed reports whether the agent has the skills, in Dir.
func (c *Candidates) Installed() bool { return c.Dir != "" }

// Skills returns the candidates.
func (c *Candidates) Skills() []*evidence.Skill { return c.skills }

func (c *Candidates) add(skill *evidence.Skill, shown string) {
	c.skills, c.docs = append(c.skills, skill), append(c.docs, rank.Document{Name: skill.Name, Description: shown})
}

func (c *Candidates) indexed() *Candidates {
	c.names, c.index, c.described = rank.NamesOf(c.docs), rank.New(c.docs), map[*evidence.Skill][]topic{}
	return c
}

// place returns a skill's index among the candidates, or -1.
func (c *Candidates) place(skill *evidence.Skill) int {
	return slices.IndexFunc(c.skills, func(s *evidence.Skill) bool { return s.Path == skill.Path && s.Name == skill.Name })
}

// CandidateCache finds the candidates for any skill of a survey, and builds each set once.
type CandidateCache struct {
	survey *scan.Survey
	health *health.Health
	built  map[[2]string]*Candidates
}

// NewCandidateCache starts with none built.
func NewCandidateCache(survey *scan.Survey, health *health.Health) *CandidateCache {
	return &CandidateCache{survey, health, map[[2]string]*Candidates{}}
}

// Of returns the candidates with which a skill competes: here, or for another project's skill in that project.
func (all *CandidateCache) Of(skill *evidence.Skill) *Candidates {
	where := &evidence.Log{Dir: all.survey.Dir, Project: all.survey.Project}
	if skill.Project != "" && !skill.InScopeOf(where) {
		where.Dir, where.Project = cmp.Or(skill.Dir, skill.Project), skill.Project
	}
	key := [2]string{skill.Agent, where.Dir}
	if all.built[key] == nil {
		all.built[key] = all.build(all.survey.Agent(skill.Agent), where)
	}
	return all.built[key]
}

func (all *CandidateCache) build(data *scan.AgentData, where *evidence.Log) *Candidates {
	c := &Candidates{Agent: data.Agent, Dir: where.Dir}
	sessions := health.NewSessions(data, health.NewResolver(&data.Inventory), all.survey.Window)
	for _, each := range skillRows(data, all.health) {
		switch {
		case each.skill == nil:
			c.add(&each.row.Skill, each.row.Description)
		case !each.skill.Loads() || each.skill.Has(evidence.Unlisted) || !each.skill.InScopeOf(where):
		case each.skill.Has(evidence.Conditional):
			c.add(&each.row.Skill, each.skill.Description)
		default:
			if entry, _ := sessions.Current(each.skill); entry != nil {
				c.add(&each.row.Skill, entry.Description)
			} else if each.skill.Entry != "" {
				c.add(&each.row.Skill, listedPart(each.skill))
			}
		}
	}
	return c.indexed()
}

// listedPart is as much of the description as the predicted entry holds. Agents escape
// and space their entries differently, so only the words are compared.
func listedPart(skill *evidence.Skill) string {
	if strings.Contains(skill.Entry, skill.Description) {
		return skill.Description
	}
	plain := strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&apos;", "'").Replace(skill.Entry)
	entry, words := wording.OneLine(plain), strings.Fields(skill.Description)
	kept := sort.Search(len(words), func(n int) bool { return !strings.Contains(entry, strings.Join(words[:n+1], " ")) })
	return strings.Join(words[:kept], " ")
}

// Listed says how much of a skill its model is shown.
type Listed string

// The ways to be listed.
const (
	InFull     Listed = "in-full"
	CutShort   Listed = "cut-short"
	ByNameOnly Listed = "name-only"
	NotListed  Listed = "not-listed"
)

// Listed says how much of a skill the listing shows.
func (c *Candidates) Listed(skill *evidence.Skill) Listed {
	i := c.place(skill)
	switch {
	case i < 0:
		return NotListed
	case len(strings.Fields(c.docs[i].Description)) >= len(strings.Fields(skill.Description)):
		return InFull
	case c.docs[i].Description == "":
		return ByNameOnly
	}
	return CutShort
}

// PromptRank is where a skill comes for one prompt, among the skills listed beside it.
type PromptRank struct {
	Skill  string `json:"skill"`
	Agent  string `json:"agent"`
	Listed Listed `json:"listed"`
	// Rank counts from 1 among Of skills. It is 0 when the listing shares no word with the prompt.
	Rank  int      `json:"rank"`
	Of    int      `json:"of"`
	Score float64  `json:"score"`
	Words []string `json:"words"`
	// Picked is set when it comes first, and with enough in common.
	Picked bool `json:"picked"`
	// Rival is the skill that comes first, if that is another with enough in common.
	Rival      string   `json:"rival"`
	RivalScore float64  `json:"rival_score"`
	RivalWords []string `json:"rival_words"`
}

// Rank ranks the candidates for a prompt.
func (c *Candidates) Rank(skill *evidence.Skill, prompt string) PromptRank {
	s := PromptRank{Skill: skill.Name, Agent: c.Agent, Listed: c.Listed(skill), Of: len(c.skills)}
	own := c.place(skill)
	for i, m := range c.index.Rank(prompt) {
		if m.Doc == own {
			s.Rank, s.Score, s.Words, s.Picked = i+1, m.Rounded(), c.index.Shared(prompt, own), i == 0 && m.Plausible
		} else if i == 0 && m.Plausible {
			s.Rival, s.RivalScore, s.RivalWords = c.skills[m.Doc].Name, m.Rounded(), c.index.Shared(prompt, m.Doc)
		}
	}
	return s
}

// Predict tries each of a test's prompts on the ranker.
func (c *Candidates) Predict(test *Test) {
	own := c.place(test.Subject)
	for i := range test.Prompts {
		attempt := &test.Prompts[i]
		switch best := c.index.Best(attempt.Query, nil); {
		case !best.Plausible:
		case best.Doc == own:
			attempt.Fired = true
		default:
			attempt.Rival = c.skills[best.Doc].Name
		}
	}
}

// identify returns the listed skill that an agent means by a file's real path or else by a name, or nil.
func (c *Candidates) identify(name, realPath string) *evidence.Skill {
	var aliased *evidence.Skill
	for _, skill := range c.skills {
		switch {
		case realPath != "":
			if skill.RealPath == realPath {
				return skill
			}
		case skill.Name == name:
			return skill
		case aliased == nil && (slices.Contains(skill.Aliases, name) || evidence.BareName(skill.Name) == name):
			aliased = skill
		}
	}
	return aliased
}
