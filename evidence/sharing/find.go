// Package sharing owns the judgements about passing skills on: which agents get a link
// to one, whether one may be published, and which installed or catalogued ones answer a query.
package sharing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/rank"
	"example.com/st/evidence/wording"
)

// Hit is a skill that shares words with a query.
type Hit struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Score       float64 `json:"score"`
	// Fits is set when the query is very likely about it.
	Fits bool `json:"fits"`
	// Agents have it installed, and Catalogue offers it. A hit has either or both.
	Agents    []string `json:"agents"`
	Catalogue string   `json:"catalogue"`
	// Path is its file on this machine, or else in the catalogue.
	Path string `json:"path"`
	// Install is the command that gets it: from its catalogue, or to the agents that lack it.
	Install string `json:"install"`
	// Body is that of a catalogue's skill.
	Body string `json:"-"`
}

// Installed is a skill on this machine, with the agents that have it.
type Installed struct {
	Skill  *evidence.Skill
	Body   string
	Agents []string
	// Lacking is set if some agent here does not have it.
	Lacking bool
}

// Gather groups the skills that some agent loads, or would if they were switched on, by content.
// Bodies are by path, and agents counts the agents that could have a skill.
func Gather(skills []*health.SkillHealth, bodies map[string]string, agents int) (installed []Installed) {
	at := map[string]int{}
	for _, v := range skills {
		if v.RealPath == "" || v.Has(evidence.Rejected, evidence.Shadowed) {
			continue
		}
		i, seen := at[v.Name+v.Version]
		if !seen {
			i = len(installed)
			at[v.Name+v.Version], installed = i, append(installed, Installed{Skill: &v.Skill, Body: bodies[v.Path]})
		}
		have := &installed[i]
		if linked(&v.Skill) < linked(have.Skill) {
			have.Skill = &v.Skill
		}
		if !slices.Contains(have.Agents, v.Agent) {
			have.Agents = append(have.Agents, v.Agent)
			slices.Sort(have.Agents)
		}
		have.Lacking = len(have.Agents) < agents
	}
	return installed
}

// Finder ranks installed and catalogued skills together. It is safe for concurrent use.
type Finder struct {
	hits  []Hit
	index *rank.Index
}

// NewFinder indexes the skills. One that is installed just as a catalogue has it counts once.
func NewFinder(installed []Installed, catalogues []*Catalogue) *Finder {
	f := &Finder{}
	var docs []rank.Document
	byVersion := map[string]int{}
	for _, have := range installed {
		skill := have.Skill
		hit := Hit{Name: skill.Name, Description: skill.Description, Agents: have.Agents, Path: skill.Path}
		if have.Lacking && Shareable(skill) == nil {
			hit.Install = wording.ShellCommand("st", "share", skill.Folder())
		}
		byVersion[skill.Version] = len(docs)
		f.hits, docs = append(f.hits, hit), append(docs, rank.Document{Name: skill.Name, Description: skill.Description, Body: have.Body})
	}
	for _, catalogue := range catalogues {
		rooted := slices.ContainsFunc(catalogue.Skills, func(e Entry) bool { return e.Path == evidence.SkillFile })
		for _, e := range catalogue.Skills {
			if i, known := byVersion[e.Version]; known {
				if f.hits[i].Catalogue == "" {
					f.hits[i].Catalogue = catalogue.URL
				}
				continue
			}
			byVersion[e.Version] = len(docs)
			hit := Hit{Name: e.Name, Description: e.Description, Catalogue: catalogue.URL, Path: e.Path, Install: InstallLine(catalogue.Source, e.Name), Body: e.Body}
			// The installer looks no further once it finds a skill at the top of the repository, or in its skills folder.
			if e.Path != evidence.SkillFile && (rooted || path.Dir(path.Dir(e.Path)) != "skills") {
				hit.Install += " --full-depth"
			}
			f.hits = append(f.hits, hit)
			docs = append(docs, rank.Document{Name: e.Name, Description: e.Description, Body: e.Body})
		}
	}
	f.index = rank.New(docs)
	return f
}

// Find returns the skills that share a word with the text, best first. A skill whose name is the text scores 1.
func (f *Finder) Find(text string) []Hit {
	name := strings.Join(strings.Fields(text), "-")
	matches := f.index.Rank(text)
	hits := make([]Hit, len(matches))
	for i, m := range matches {
		hits[i] = f.hits[m.Doc]
		hits[i].Score, hits[i].Fits = m.Rounded(), m.Fits
		if strings.EqualFold(evidence.BareName(hits[i].Name), name) {
			hits[i].Score, hits[i].Fits = 1, true
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

// SearchResult is the answer to a query.
type SearchResult struct {
	Query      string       `json:"query"`
	Matches    []Hit        `json:"matches"`
	Catalogues []*Catalogue `json:"catalogues"`
	// Installed counts the skills on this machine that were searched.
	Installed int `json:"installed"`
}
