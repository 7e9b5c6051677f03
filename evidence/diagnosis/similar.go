package diagnosis

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
)

const (
	// minSimilarity is the share of their words that two descriptions must have in common.
	minSimilarity = 0.6
	// leastWords is how many words a description needs before that share means anything.
	leastWords = 3
	// maxCompared bounds the candidates taken from one word, so that time grows with the number of skills.
	maxCompared = 8
)

// similarSkill is the skill whose description is most like another's.
type similarSkill struct {
	other *health.SkillHealth
	share float64
}

// findSimilar pairs the skills that one session lists together and whose descriptions are
// alike. Two such descriptions must share one of their rarest words, so only those are looked up.
func findSimilar(skills []*health.SkillHealth) map[*health.SkillHealth]similarSkill {
	sets := wordSets(skills)
	similar := map[*health.SkillHealth]similarSkill{}
	// The skills that have a word form a chain through postings, newest first. The first posting ends every chain.
	type posting struct{ skill, next int32 }
	newest, postings := new([buckets]int32), make([]posting, 1, 16*len(skills)+1)
	for i := range sets {
		set := &sets[i]
		if len(set.words) < leastWords {
			continue
		}
		for _, word := range set.words[:int((1-minSimilarity)*float64(len(set.words))+1e-9)+1] {
			for n, at := 0, newest[word%buckets]; n < maxCompared && at > 0; n, at = n+1, postings[at].next {
				j := int(postings[at].skill)
				share := set.overlap(&sets[j])
				if share < minSimilarity || i == j {
					continue
				}
				a, b := skills[i], skills[j]
				if a.Profile != b.Profile || a.Project != b.Project && a.Project != "" && b.Project != "" {
					continue
				}
				if share > similar[a].share {
					similar[a] = similarSkill{b, share}
				}
				if share > similar[b].share {
					similar[b] = similarSkill{a, share}
				}
			}
			postings = append(postings, posting{int32(i), newest[word%buckets]})
			newest[word%buckets] = int32(len(postings) - 1)
		}
	}
	return similar
}

// buckets is the size of the tables that stand in for maps of words.
const buckets = 1 << 15

// wordSet is the distinct words of a description, the rarest first. Each has its hash in the low
// 32 bits, and the number of its uses in the high ones.
type wordSet struct {
	words []uint64
	// bits has one bit set for each word. Two sets differ in at least as many words as bits.
	bits [2]uint64
}

func wordSets(skills []*health.SkillHealth) []wordSet {
	const filler = -1
	uses, chars := new([buckets]int32), 0
	skipped := hashWords(nil, fillers)
	for _, word := range skipped {
		uses[word%buckets] = filler
	}
	for _, v := range skills {
		chars += len(v.Description)
	}
	sets, all := make([]wordSet, len(skills)), make([]uint64, 0, chars/5)
	for i, v := range skills {
		first := len(all)
		all = hashWords(all, v.Description)
		sets[i].words = slices.DeleteFunc(all[first:], func(word uint64) bool {
			if uses[word%buckets] == filler {
				return slices.Contains(skipped, word)
			}
			uses[word%buckets]++
			return false
		})
	}
	for i := range sets {
		set := &sets[i]
		for j, word := range set.words {
			set.words[j] |= uint64(max(uses[word%buckets], 0)) << 32
			set.bits[word>>31] |= 1 << (word >> 25 % 64)
		}
		slices.Sort(set.words)
		set.words = slices.Compact(set.words)
	}
	return sets
}

// hashWords appends a 32-bit hash of each word of the text, whatever its case.
func hashWords(hashes []uint64, text string) []uint64 {
	var hash uint64
	for _, r := range text + " " {
		switch {
		case 'a' <= r|' ' && r|' ' <= 'z', '0' <= r && r <= '9':
			r |= ' '
		case r > unicode.MaxASCII && !isNotWord(r):
			r = unicode.ToLower(r)
		case hash != 0:
			hashes, hash = append(hashes, hash>>32), 0
			continue
		default:
			continue
		}
		hash = (bits.RotateLeft64(hash, 5) ^ uint64(r)) * 0x9e3779b97f4a7c15
	}
	return hashes
}

// fillers are the words that any two descriptions may share.
const fillers = "a an and any are as ask asks at be by for from i if in into is it its me my need needs of on or s should skill " +
	"that the their them they this to use used user users want wants when whenever with you your"

func isNotWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// overlap is the Jaccard index of two sets, or 0 if their bits already show that they are not alike.
func (s *wordSet) overlap(other *wordSet) float64 {
	a, b := s.words, other.words
	if differing := bits.OnesCount64(s.bits[0]^other.bits[0]) + bits.OnesCount64(s.bits[1]^other.bits[1]); float64(differing) > (1-minSimilarity)/(1+minSimilarity)*float64(len(a)+len(b))+1e-9 {
		return 0
	}
	shared := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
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

// shouldGo reports whether v is the one of two similar skills to give up: the less used, or else the larger.
func shouldGo(v, other *health.SkillHealth) bool {
	return cmp.Or(
		v.Fires+v.FiresUnlogged-other.Fires-other.FiresUnlogged, v.Engaged-other.Engaged,
		other.BodyTokens-v.BodyTokens, strings.Compare(other.Name, v.Name), strings.Compare(other.Path, v.Path),
	) < 0
}

func (t similarSkill) finding(v *health.SkillHealth) finding.Finding {
	f := finding.Finding{
		Cause: evidence.Redundant, Severity: finding.Info, File: t.other.Path,
		Evidence: fmt.Sprintf("Its description shares %.0f%% of its words with that of %s, so the model may confuse them.", 100*t.share, t.other.Name),
		Fix:      "Say in each description what sets it apart, or switch one off.",
	}
	if v.Fires+t.other.Fires > 0 {
		f.Evidence += fmt.Sprintf(" This one fired %s, and that one %s.", times(v.Fires), times(t.other.Fires))
	}
	if v.Version == t.other.Version {
		f.Rule, f.Severity, f.Certain, f.Saves = duplicate, finding.Warning, true, v.AlwaysTokens
		f.Evidence = fmt.Sprintf("It is an exact copy of %s at %s, and both are listed and paid for.", t.other.Name, t.other.Path)
		f.Fix = "Remove or switch off one of the two."
	}
	return f
}
