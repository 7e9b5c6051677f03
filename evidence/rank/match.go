package rank

import (
	"cmp"
	"math"
	"slices"
)

// Match is how well one document suits a prompt.
type Match struct {
	// Doc is the document's place in the index.
	Doc int
	// Score is 0 when no word is shared, and never reaches 1.
	Score float64
	// Fits is set when the prompt shares so much with the document that it is very likely
	// about it. Most prompts need no skill, so the bar is high.
	Fits bool
	// Plausible is the lower bar, for a prompt that was written with some skill in mind.
	Plausible bool
}

// pairWeight and everydayWeight are what two neighbouring terms and an everyday term
// count for, beside any other term.
const pairWeight, everydayWeight = 0.5, 0.5

// A document fits when it reaches fitScore with two words of its name or description.
// A prompt too short for that needs terseScore, with terseShare of its words there.
const fitScore, terseScore, terseShare = 0.44, 0.38, 0.7

// Without those two words it takes statedWords, counting the body's opening and
// "When to use" too, or bodyWords from anywhere.
const statedWords, bodyWords = 3, 6

// plausibleSum is the weight that a short prompt must share with a document to be Plausible.
const plausibleSum = 0.49

// usualMass is the number of terms beyond which a prompt starts to share words with a skill by chance.
const usualMass = 8

// leadingTerms count in full, and later ones less and less: the request comes before the detail.
const leadingTerms = 12

// maxPrompt is how many bytes of a prompt are read: the rest is pasted material.
const maxPrompt = 2000

// Rounded is the score to three decimals. A score above zero stays above zero.
func (m Match) Rounded() float64 { return math.Ceil(m.Score*1000) / 1000 }

// promptTerm is a distinct term of a prompt, or two that are neighbours.
type promptTerm struct {
	// word is as the prompt writes it, and empty for a pair.
	word string
	// mass is 1, or less for an everyday or late word, and weight is that times its rarity.
	mass, weight float64
	postings     []posting
}

// promptTerms returns the prompt's terms, the pairs that it shares with any document, and the sum of the masses.
func (ix *Index) promptTerms(prompt string) (terms []promptTerm, mass float64) {
	met, metPairs := map[string]bool{}, map[pair]bool{}
	var previous term
	eachWord(prompt[:min(len(prompt), maxPrompt)], func(word string) {
		stem := stem(word)
		if stem == "" {
			return
		}
		t, weight := ix.terms[stem], 1.0
		if everydayTerms()[stem] {
			weight = everydayWeight
		}
		weight *= min(1, leadingTerms/float64(len(met)+1))
		if !met[stem] {
			met[stem], mass = true, mass+weight
			terms = append(terms, promptTerm{word, weight, weight * ix.rarity(ix.postings[t]), ix.postings[t]})
		}
		if both := (pair{previous, t}); ix.pairs[both] != nil && !metPairs[both] {
			metPairs[both] = true
			terms = append(terms, promptTerm{"", 0, pairWeight * weight * ix.rarity(ix.pairs[both]), ix.pairs[both]})
		}
		previous = t
	})
	return terms, mass
}

// Rank returns the documents that share a word with the prompt, best first.
func (ix *Index) Rank(prompt string) []Match {
	matches := ix.score(prompt)
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(b.Score, a.Score), a.Doc-b.Doc) })
	return matches
}

// Best returns the first of Rank among the documents that are allowed; nil allows all.
// If there is none, the match has a Score of 0.
func (ix *Index) Best(prompt string, allowed func(doc int) bool) Match {
	var best Match
	for _, m := range ix.score(prompt) {
		if m.Score > best.Score && (allowed == nil || allowed(m.Doc)) {
			best = m
		}
	}
	return best
}

func (ix *Index) score(prompt string) []Match {
	terms, mass := ix.promptTerms(prompt)
	tallies := make([]struct {
		sum, listedMass float64
		// listed counts the words that the name or description has, stated adds
		// those of the passages that say when the skill fits, and words has all.
		listed, stated, words int
	}, ix.size)
	for _, c := range terms {
		for _, p := range c.postings {
			t := &tallies[p.doc]
			t.sum += c.weight * p.strength()
			if c.word == "" {
				continue
			}
			t.words++
			if p.field <= fieldWhenToUse {
				t.stated++
			}
			if p.field <= fieldDescription {
				t.listed, t.listedMass = t.listed+1, t.listedMass+c.mass
			}
		}
	}
	chance, plausible := math.Pow(max(1, mass/usualMass), 0.75), plausibleSum*math.Sqrt(max(1, mass/leadingTerms))
	var matches []Match
	for doc, t := range tallies {
		if t.sum > 0 {
			score := t.sum / (t.sum + chance)
			fits := score >= fitScore && (t.listed >= 2 || t.stated >= statedWords || t.words >= bodyWords) || score >= terseScore && t.listedMass >= terseShare*mass
			matches = append(matches, Match{doc, score, fits, fits || t.sum >= plausible && t.listed > 0})
		}
	}
	return matches
}

// Shared returns the prompt's words that the document has too, those that add most to its score first.
func (ix *Index) Shared(prompt string, doc int) []string {
	terms, _ := ix.promptTerms(prompt)
	var shared []promptTerm
	for _, c := range terms {
		if i, ok := slices.BinarySearchFunc(c.postings, doc, func(p posting, doc int) int { return int(p.doc) - doc }); ok && c.word != "" {
			c.weight *= c.postings[i].strength()
			shared = append(shared, c)
		}
	}
	slices.SortStableFunc(shared, func(a, b promptTerm) int { return cmp.Compare(b.weight, a.weight) })
	words := make([]string, len(shared))
	for i, c := range shared {
		words[i] = c.word
	}
	return words
}
