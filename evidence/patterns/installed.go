package patterns

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/rank"
	"example.com/st/evidence/sharing"
)

// InstalledSkills is the installed skills, which may cover a pattern or have been made from one.
type InstalledSkills struct {
	skills []*health.SkillHealth
	exists map[string]bool
	docs   []rank.Document
	index  *rank.Index
}

// NewInstalledSkills takes the skills, and by path their bodies, which only Covering needs. Exists tells which
// of their files and of the records' are there now, because the skills may be from before an undo.
func NewInstalledSkills(skills []*health.SkillHealth, bodies map[string]string, exists map[string]bool) *InstalledSkills {
	docs := make([]rank.Document, len(skills))
	for i, v := range skills {
		docs[i] = rank.Document{Name: v.Name, Description: v.Description, Body: bodies[v.Path]}
	}
	return &InstalledSkills{skills: skills, exists: exists, docs: docs, index: rank.New(docs)}
}

// Covering returns a skill under which the pattern mostly ran, or whose text names its commands.
func (s *InstalledSkills) Covering(p *Pattern) *Skill {
	serves := func(v *health.SkillHealth) bool {
		return v.Status != health.StatusOrphan && v.Loads() && v.Profile == "" && (v.Project == "" || slices.Contains(p.Projects, v.Project)) &&
			(v.Path == "" || s.exists[v.Path])
	}
	if name := p.usualSkill(); name != "" {
		if i := slices.IndexFunc(s.skills, func(v *health.SkillHealth) bool { return v.Name == name && serves(v) }); i >= 0 {
			return &Skill{Name: name, Path: s.skills[i].Path, RanUnder: true}
		}
	}
	for _, match := range s.index.Rank(p.query()) {
		if v := s.skills[match.Doc]; p.coveredBy(s.docs[match.Doc], match.Plausible) && serves(v) {
			return &Skill{Name: v.Name, Path: v.Path}
		}
	}
	// The ranking does not read code blocks, where a skill is likeliest to have its commands.
	for i, v := range s.skills {
		if p.coveredBy(s.docs[i], false) && serves(v) {
			return &Skill{Name: v.Name, Path: v.Path}
		}
	}
	return nil
}

// SuggestFromCatalogue gives the pattern the best skill of the catalogues that covers it, if one does.
func (p *Pattern) SuggestFromCatalogue(catalogues *sharing.Finder) {
	for _, hit := range catalogues.Find(p.query()) {
		if p.coveredBy(rank.Document{Name: hit.Name, Description: hit.Description, Body: hit.Body}, hit.Fits) {
			p.Catalogue = &CatalogueSkill{Name: hit.Name, Install: hit.Install}
			return
		}
	}
}

// query is the text by which skills are ranked for the pattern.
func (p *Pattern) query() string { return strings.Join(p.commands(), ", ") }

// coveredBy reports whether a skill names nearly all the pattern's commands. A long text names many in
// passing, so its name or description must also match them.
func (p *Pattern) coveredBy(skill rank.Document, matches bool) bool {
	if !matches && len(skill.Body) >= briefBody {
		return false
	}
	commands, text := p.commands(), skill.Name+"\n"+skill.Description+"\n"+skill.Body
	named := 0
	for _, command := range commands {
		if mentions(text, command) {
			named++
		}
	}
	return 4*named >= 3*len(commands) && (named >= 2 || named == 1 && matches)
}

// briefBody is the size up to which a skill that names commands is taken to be about them.
const briefBody = 2000

func notInWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// mentions reports whether text has a command's words in order on one line, with options allowed between them.
func mentions(text, command string) bool {
	words := strings.Fields(command)
	if !strings.Contains(text, words[0]) {
		return false
	}
	for line := range strings.Lines(text) {
		if !strings.Contains(line, words[0]) {
			continue
		}
		left := words
		for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return notInWord(r) && !strings.ContainsRune("-_.:+", r) }) {
			if strings.TrimRight(field, ".:") == left[0] {
				if left = left[1:]; len(left) == 0 {
					return true
				}
			}
		}
	}
	return false
}

// usualSkill names the skill under which most of the steps of most occurrences were taken, if there is one.
func (p *Pattern) usualSkill() string {
	var names []string
	for _, o := range p.Occurrences {
		var under []string
		for _, t := range o.tokens {
			at, name := o.thread.calls[t.call].time.Time(), ""
			for i := range o.thread.log.Uses {
				if use := &o.thread.log.Uses[i]; use.Kind != evidence.FailedCall && !at.Before(use.Time) && !at.After(use.End) {
					name = use.Name
				}
			}
			under = append(under, name)
		}
		names = append(names, usual(under))
	}
	return usual(names)
}

// track sums the fires of the skill at a path over all agents that have it.
func (s *InstalledSkills) track(path string) *Skill {
	var outcomes []evidence.Outcome
	target, fires := path, 0
	for _, v := range s.skills {
		if v.Path == path {
			target = v.RealPath
		}
	}
	for _, v := range s.skills {
		if v.Status == health.StatusOrphan || v.Path != path && (v.RealPath != target || target == "") {
			continue
		}
		fires += v.Fires
		for _, a := range v.Activations {
			if a.Kind == evidence.Fire {
				outcomes = append(outcomes, a.Outcome)
			}
		}
	}
	return &Skill{Name: filepath.Base(filepath.Dir(path)), Path: path, Fires: fires, SuccessRate: successRate(outcomes)}
}
