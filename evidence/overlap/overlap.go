// Package overlap finds skills that do the same job. It compares the words of names and descriptions, so
// what it finds is a lead, unless the two files are the same.
package overlap

import (
	"cmp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
)

// Overlap is two skills that seem to do the same job.
type Overlap struct {
	Skill, Other *evidence.Skill
	// Score orders the pairs. It is above 0, and 1 for a copy.
	Score float64
}

// Copy reports whether the two files have the same content.
func (o Overlap) Copy() bool { return o.Skill.Version != "" && o.Skill.Version == o.Other.Version }

// Overlaps finds, for each added skill, the installed one that is most like it, if they seem to do the same job.
// The closest pairs come first. A skill may be in both lists.
func Overlaps(added, installed []*evidence.Skill) []Overlap {
	ix, found := newIndex(added, installed), make([]Overlap, len(added))
	parallel.For(len(added), func(i int) {
		own := ix.words[added[i]]
		for j, cosine := range ix.cosines(own) {
			if cosine < minForSameName {
				continue
			}
			o, other := Overlap{Skill: added[i], Other: installed[j], Score: 1}, ix.installed[j]
			if !o.Copy() {
				o.Score = score(own, other, float64(cosine))
			}
			if o.Score > found[i].Score && meet(o.Skill, o.Other) && (o.Copy() || cosine >= minForSiblings || !toldApart(o.Skill, o.Other)) {
				found[i] = o
			}
		}
	})
	found = slices.DeleteFunc(found, func(o Overlap) bool { return o.Other == nil })
	slices.SortStableFunc(found, func(a, b Overlap) int { return cmp.Compare(b.Score, a.Score) })
	return found
}

// How alike the words of two skills must be, as a cosine. That depends on what their names say: the same, one a
// word more than the other, nothing alike, or each something that the other does not, as go-tests and rust-tests.
const (
	minForSameName   = 0.25
	minForLongerName = 0.33
	minForOtherName  = 0.6
	minForSiblings   = 0.97
)

// score is how far the likeness of two skills exceeds what their names ask for.
func score(a, b *words, cosine float64) float64 {
	onlyA, onlyB := a.nameBeyond(b), b.nameBeyond(a)
	least := minForSiblings
	switch {
	case len(onlyA) == len(a.name) && len(onlyB) == len(b.name):
		least = minForOtherName
	case len(onlyA)+len(onlyB) == 0:
		least = minForSameName
	case len(onlyA)+len(onlyB) == 1 && b.opensWith(onlyA) && a.opensWith(onlyB):
		least = minForLongerName
	}
	return cosine - least
}

// meet reports whether one session can have both skills.
func meet(a, b *evidence.Skill) bool {
	return a != b && a.Profile == b.Profile && (a.Project == b.Project || a.Project == "" || b.Project == "")
}

// toldApart reports whether two skills were written to stand side by side: they are of one plugin, or one names the other.
func toldApart(a, b *evidence.Skill) bool {
	return a.Plugin != "" && a.Plugin == b.Plugin || refers(a, b) || refers(b, a)
}

func refers(from, to *evidence.Skill) bool {
	name := evidence.BareName(to.Name)
	if strings.Contains(from.Name, name) {
		return false
	}
	return slices.ContainsFunc([]string{"use ", "see ", "prefer "}, func(verb string) bool { return strings.Contains(from.Description, verb+name) }) ||
		strings.Contains(name, "-") && strings.Contains(from.Description, name)
}
