package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
)

const (
	// alike is the share of their words that two descriptions must have in common.
	alike = 0.6
	// leastWords is how many words a description needs before that share means anything.
	leastWords = 3
	// mostRivals bounds the candidates taken from one word, so that time grows with the number of skills.
	mostRivals = 8
)

// twin is the skill whose description is most like another's.
type twin struct {
	other *evidence.Vitals
	share float64
}

// findTwins pairs the skills that one session lists together and whose descriptions are
// alike. Two such descriptions must share one of their rarest words, so only those are looked up.
func findTwins(skills []*evidence.Vitals) map[*evidence.Vitals]twin {
	sets, vocabulary := wordSets(skills)
	twins := map[*evidence.Vitals]twin{}
	postings := make([][]int, vocabulary)
	compared := make([]int, len(skills))
	for i, set := range sets {
		if len(set) < leastWords {
			continue
		}
		for _, word := range set[:int((1-alike)*float64(len(set))+1e-9)+1] {
			for _, j := range postings[word][max(0, len(postings[word])-mostRivals):] {
				a, b := skills[i], skills[j]
				if compared[j] == i+1 || a.Project != b.Project && a.Project != "" && b.Project != "" {
					continue
				}
				compared[j] = i + 1
				share := overlap(set, sets[j])
				if share >= alike && share > twins[a].share {
					twins[a] = twin{b, share}
				}
				if share >= alike && share > twins[b].share {
					twins[b] = twin{a, share}
				}
			}
			postings[word] = append(postings[word], i)
		}
	}
	return twins
}

// wordSets numbers the words of the descriptions, the rarest lowest, and sorts each set.
func wordSets(skills []*evidence.Vitals) (sets [][]int, vocabulary int) {
	numbers := map[string]int{}
	for word := range strings.FieldsSeq(fillers) {
		numbers[word] = -1
	}
	var uses, lastIn []int
	sets = make([][]int, len(skills))
	for i, v := range skills {
		sets[i] = make([]int, 0, len(v.Description)/8)
		for word := range strings.FieldsFuncSeq(strings.ToLower(v.Description), isNotWord) {
			n, known := numbers[word]
			if !known {
				n, uses, lastIn = len(uses), append(uses, 0), append(lastIn, -1)
				numbers[word] = n
			}
			if n >= 0 && lastIn[n] != i {
				uses[n], lastIn[n], sets[i] = uses[n]+1, i, append(sets[i], n)
			}
		}
	}
	order, place := make([]int, len(uses)), make([]int, len(uses))
	for n := range order {
		order[n] = n
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(uses[a]-uses[b], a-b) })
	for at, n := range order {
		place[n] = at
	}
	for _, set := range sets {
		for i, n := range set {
			set[i] = place[n]
		}
		slices.Sort(set)
	}
	return sets, len(uses)
}

// fillers are the words that any two descriptions may share.
const fillers = "a an and any are as ask asks at be by for from i if in into is it its me my need needs of on or s should skill " +
	"that the their them they this to use used user users want wants when whenever with you your"

func isNotWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// overlap is the Jaccard index of two sorted sets, or 0 once it cannot reach alike.
func overlap(a, b []int) float64 {
	needed := int(alike / (1 + alike) * float64(len(a)+len(b)))
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case shared+min(len(a)-i, len(b)-j) < needed:
			return 0
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}

// yields reports whether v is the one of two like skills to give up: the less used, or else the dearer.
func yields(v, other *evidence.Vitals) bool {
	return cmp.Or(
		v.Fires+v.FiresUnlogged-other.Fires-other.FiresUnlogged, v.Engaged-other.Engaged,
		other.BodyTokens-v.BodyTokens, strings.Compare(other.Name, v.Name), strings.Compare(other.Path, v.Path),
	) < 0
}

func (t twin) finding(v *evidence.Vitals) Finding {
	f := Finding{
		Cause: Redundant, Severity: Info, File: t.other.Path,
		Evidence: fmt.Sprintf("Its description shares %.0f%% of its words with that of %s, so the model can hardly tell them apart. This one fired %s, that one %s.",
			100*t.share, t.other.Name, times(v.Fires), times(t.other.Fires)),
		Fix: "Say in each description what sets it apart, or switch one off.",
	}
	if v.Version == t.other.Version {
		f.Rule, f.Severity, f.Certain, f.Saves = "duplicate", Warning, true, v.AlwaysTokens
		f.Evidence = fmt.Sprintf("It is an exact copy of %s at %s, and both are listed and paid for.", t.other.Name, t.other.Path)
		f.Fix = "Remove or switch off one of the two."
	}
	return f
}
