package overlap

import (
	"math"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/rank"
)

// term is the number of a stem.
type term int32

// words is what a skill's name and description say.
type words struct {
	// name has the terms that say what the skill is about, and initials is what a long name is shortened to, or 0.
	name     []term
	initials term
	// terms has each once, those of the name and the first sentence before opening. weights make a vector of length 1.
	terms   []term
	opening int
	weights []float32
}

// nameBeyond returns the terms of the name that the other name lacks.
func (w *words) nameBeyond(other *words) (only []term) {
	if slices.Contains(other.name, w.initials) {
		return nil
	}
	for _, t := range w.name {
		if t != other.initials && !slices.Contains(other.name, t) {
			only = append(only, t)
		}
	}
	return only
}

func (w *words) opensWith(terms []term) bool {
	return !slices.ContainsFunc(terms, func(t term) bool { return !slices.Contains(w.terms[:w.opening], t) })
}

type posting struct {
	skill  int32
	weight float32
}

// index weighs each term by its rarity, and knows the installed skills that have it.
type index struct {
	words     map[*evidence.Skill]*words
	installed []*words
	postings  [][]posting

	stems   rank.Terms
	numbers map[string]term
	// uses counts the skills that have each term. The fillers are numbered first, and then the generic words.
	uses                    []int
	lastFiller, lastGeneric term
}

// fillers are the words with which any description says when to use a skill.
const fillers = "ask mention need request skill trigger user want"

// generic are the words of a name that say nothing of a skill's subject.
const generic = "assistant author build builder create creator expert generate generator guide helper maker manager pattern " +
	"pro senior specialist tool toolkit write writer"

// padding is added to the number of skills: a word in both of two skills is not yet common.
const padding = 10

func newIndex(added, installed []*evidence.Skill) *index {
	ix := &index{words: map[*evidence.Skill]*words{}, stems: rank.Terms{}, numbers: map[string]term{}, uses: []int{0}}
	ix.stems.Each(fillers, func(stem string) { ix.lastFiller = ix.number(stem) })
	ix.stems.Each(generic, func(stem string) { ix.lastGeneric = ix.number(stem) })
	for _, skill := range slices.Concat(installed, added) {
		if ix.words[skill] == nil {
			ix.words[skill] = ix.read(skill)
		}
	}
	for _, w := range ix.words {
		var sum float32
		for i, t := range w.terms {
			w.weights[i] = float32((1 + math.Log(float64(w.weights[i]))) * math.Log(float64(len(ix.words)+padding)/float64(ix.uses[t])))
			sum += w.weights[i] * w.weights[i]
		}
		for i := range w.weights {
			w.weights[i] /= float32(math.Sqrt(float64(sum)))
		}
	}
	ix.postings = make([][]posting, len(ix.uses))
	for i, skill := range installed {
		w := ix.words[skill]
		ix.installed = append(ix.installed, w)
		for j, t := range w.terms {
			ix.postings[t] = append(ix.postings[t], posting{int32(i), w.weights[j]})
		}
	}
	return ix
}

func (ix *index) number(stem string) term {
	if ix.numbers[stem] == 0 {
		ix.numbers[stem], ix.uses = term(len(ix.uses)), append(ix.uses, 0)
	}
	return ix.numbers[stem]
}

// read counts a skill's terms. Sentences that say what it is not for are left out.
func (ix *index) read(skill *evidence.Skill) *words {
	w := &words{}
	count := func(t term) {
		i := slices.Index(w.terms, t)
		if i < 0 {
			i, w.terms, w.weights = len(w.terms), append(w.terms, t), append(w.weights, 0)
			ix.uses[t]++
		}
		w.weights[i]++
	}
	sentences := 0
	rank.Passages(rank.Document{Name: evidence.BareName(skill.Name), Description: skill.Description}, nil, func(part rank.Part, text string) {
		ix.stems.Each(text, func(stem string) {
			if t := ix.number(stem); part == rank.PartName && t > ix.lastGeneric {
				w.name = append(w.name, t)
				count(t)
			} else if part == rank.PartDescription && t > ix.lastFiller {
				count(t)
			}
		})
		if parts := strings.FieldsFunc(text, func(r rune) bool { return r == '-' }); part == rank.PartName && len(parts) >= 3 {
			var initials []rune
			for _, each := range parts {
				initials = append(initials, []rune(each)[0])
			}
			ix.stems.Each(string(initials), func(stem string) { w.initials = ix.number(stem); count(w.initials) })
		}
		if sentences++; sentences <= 2 {
			w.opening = len(w.terms)
		}
	})
	return w
}

// cosines says how like a skill each installed one is, from 0 to 1.
func (ix *index) cosines(w *words) []float32 {
	sums := make([]float32, len(ix.installed))
	for i, t := range w.terms {
		for _, p := range ix.postings[t] {
			sums[p.skill] += w.weights[i] * p.weight
		}
	}
	return sums
}
