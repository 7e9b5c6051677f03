// Package rank owns the offline judgement of which skill a prompt is about. It compares
// words, with BM25 over the parts of a skill, so a model may choose differently.
package rank

import (
	"math"
	"strings"
)

// Document is one skill. With no Body, only what a listing shows is ranked.
type Document struct {
	Name, Description, Body string
}

// Index ranks a fixed set of documents. It is safe for concurrent use.
type Index struct {
	size int
	// terms numbers the stems from 1, and postings has the documents of each.
	terms    map[string]term
	postings [][]posting
	// pairs has the documents in which two terms are neighbours.
	pairs map[pair][]posting
}

type term int32

type pair struct{ first, second term }

// posting is how much weight a term has in one document.
type posting struct {
	doc    int32
	weight float32
	// field is the first that has the term.
	field field
}

// field groups the parts of a skill by how much their words say about when it fits.
type field uint8

const (
	fieldName field = iota
	fieldDescription
	fieldWhenToUse
	fieldBody
	fieldCount
)

var fieldOf = [...]field{PartName: fieldName, PartDescription: fieldDescription, PartOpening: fieldWhenToUse, PartWhenToUse: fieldWhenToUse, PartBody: fieldBody}

// fieldWeights is what one occurrence counts for in each field, and usualLengths the
// number of terms beyond which it counts for less.
var (
	fieldWeights = [fieldCount]float64{fieldName: 2, fieldDescription: 2, fieldWhenToUse: 1, fieldBody: 0.25}
	usualLengths = [fieldCount]float64{fieldName: 3, fieldDescription: 30, fieldWhenToUse: 80, fieldBody: 300}
)

// lengthBias and saturation are BM25's b and k1.
const lengthBias, saturation = 0.5, 4

// New indexes the documents. Matches name them by their place in docs.
func New(docs []Document) *Index {
	ix := &Index{size: len(docs), terms: map[string]term{}, postings: make([][]posting, 1), pairs: map[pair][]posting{}}
	written, names := map[string]term{}, NamesOf(docs)
	var texts [fieldCount][]term
	for i, doc := range docs {
		Passages(doc, names, func(part Part, text string) {
			// A skill must not be found by the words that say what it is not for.
			if part == PartWhenNotToUse {
				return
			}
			f, before := fieldOf[part], ""
			eachWord(text, func(word string) {
				// Any skill may call itself "this skill", which does not make it one about skills.
				itself := strings.EqualFold(word, "skill") && (strings.EqualFold(before, "this") || strings.EqualFold(before, "the"))
				if before = word; itself {
					return
				}
				t, met := written[word]
				if !met {
					t = ix.number(stem(word))
					written[word] = t
				}
				if t != 0 {
					texts[f] = append(texts[f], t)
				}
			})
			// A zero ends each passage, so that no pair spans two.
			texts[f] = append(texts[f], 0)
		})
		if doc.Description == "" {
			// A bare name has to serve as the description too.
			texts[fieldDescription] = append(texts[fieldDescription][:0], texts[fieldName]...)
		}
		for f, text := range texts {
			ix.add(int32(i), field(f), text)
			texts[f] = text[:0]
		}
	}
	return ix
}

func (ix *Index) number(stem string) term {
	t := ix.terms[stem]
	if t == 0 && stem != "" {
		t = term(len(ix.postings))
		ix.terms[stem], ix.postings = t, append(ix.postings, nil)
	}
	return t
}

func (ix *Index) add(doc int32, f field, text []term) {
	p := posting{doc: doc, field: f}
	p.weight = float32(fieldWeights[f] / (1 - lengthBias + lengthBias*float64(len(text))/usualLengths[f]))
	for i, t := range text {
		if t == 0 {
			continue
		}
		ix.postings[t] = post(ix.postings[t], p)
		if both := (pair{t, text[i+1]}); both.second != 0 && f != fieldBody {
			ix.pairs[both] = post(ix.pairs[both], p)
		}
	}
}

// post adds a posting, or adds its weight to that of its document. It relies on the documents being added in order, and the listed fields first.
func post(postings []posting, p posting) []posting {
	if n := len(postings); n > 0 && postings[n-1].doc == p.doc {
		postings[n-1].weight += p.weight
		return postings
	}
	return append(postings, p)
}

// strength is between 0 and 1: repeating a word adds less and less.
func (p posting) strength() float64 { return float64(p.weight) / (float64(p.weight) + saturation) }

// padding is added to the number of documents: a word in both of two skills is not yet common.
const padding = 10

// rarity is 1 for a term of one document and falls towards 0 for a term of all. That scale
// does not depend on the number of skills, so one threshold serves five skills and 2,000.
func (ix *Index) rarity(postings []posting) float64 {
	spread := 0.0
	for _, p := range postings {
		// A passing mention in a body does not make a term less distinctive.
		spread += min(1, float64(p.weight)/fieldWeights[fieldDescription])
	}
	size := float64(ix.size) + padding
	return math.Log(size/max(1, spread)) / math.Log(size)
}
