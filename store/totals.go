package store

import (
	"maps"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/totals"
)

// Totals are kept only to save work. A report makes any that are missing or outdated from the
// groups, and stores them afterwards. Each names the revisions that it was made from.
const (
	// dayTotals has the totals of each span, under the key that it has in spans.
	dayTotals table[savedTotals] = "day-totals"
	// sums has, for each agent, the sum of the spans before the last report's window, and of those in it.
	sums table[savedTotals] = "sums"
)

type savedTotals struct {
	Revisions []revision    `cbor:"1,keyasint"`
	Totals    totals.Totals `cbor:"2,keyasint"`
	// Counting is the value of totals.Revision in the st that made them.
	Counting int `cbor:"3,keyasint"`
}

func dropTotals(tx *transaction) {
	dayTotals.clear(tx)
	sums.clear(tx)
}

type spanRevision struct {
	key      string
	revision revision
	span
}

// totalsReader sums up spans of one agent.
type totalsReader struct {
	tx    *transaction
	agent string
	// newDays and newSums are the encoded totals that it had to make, by key.
	newDays, newSums map[string][]byte
	// used has the revision of each span that it was asked about.
	used map[string]revision
}

func newTotalsReader(tx *transaction, agent string) *totalsReader {
	return &totalsReader{tx: tx, agent: agent, newDays: map[string][]byte{}, newSums: map[string][]byte{}, used: map[string]revision{}}
}

const (
	// spansAtOnce bounds the memory that summing takes.
	spansAtOnce = 8
	// worthSaving is how many spans must have been added to a sum for it to be stored again.
	worthSaving = 3
	// mostListingSets is how many a stored sum may have before it is counted by entry.
	mostListingSets = 256
)

// sum adds up the spans, starting from the stored sum of that name if it covers no others.
func (r *totalsReader) sum(name string, all []spanRevision) *totals.Totals {
	key, wanted := r.agent+"/"+name, make(map[revision]bool, len(all))
	for _, s := range all {
		wanted[s.revision], r.used[s.key] = true, s.revision
	}
	sum := sums.get(r.tx, key)
	if sum == nil || sum.Counting != totals.Revision || slices.ContainsFunc(sum.Revisions, func(rev revision) bool { return !wanted[rev] }) {
		sum = &savedTotals{Counting: totals.Revision}
	}
	for _, rev := range sum.Revisions {
		delete(wanted, rev)
	}
	// Today's spans are about to change, and would outdate the sum at once.
	var settled, open []spanRevision
	for _, s := range all {
		if wanted[s.revision] && s.last < dayOf(time.Now()) {
			settled = append(settled, s)
		} else if wanted[s.revision] {
			open = append(open, s)
		}
	}
	r.add(sum, settled)
	if len(settled) >= worthSaving {
		r.newSums[key] = r.encode(sum)
	}
	r.add(sum, open)
	return &sum.Totals
}

func (r *totalsReader) add(sum *savedTotals, all []spanRevision) {
	for some := range slices.Chunk(all, spansAtOnce) {
		for i, totals := range r.totalsOf(some) {
			sum.Totals.Add(&totals.Totals, true)
			sum.Revisions = append(sum.Revisions, some[i].revision)
		}
		if sum.Totals.ListingSets() > mostListingSets {
			shown := Listings{}
			newListingReader(r.tx, r.agent, shown).read(sum.Totals.ListingIDs()...)
			sum.Totals.Condense(shown)
		}
	}
}

// totalsOf returns the totals of each span: as stored, or else made from its groups.
func (r *totalsReader) totalsOf(some []spanRevision) []*savedTotals {
	all, groups, encoded := make([]*savedTotals, len(some)), make([][][]byte, len(some)), make([][]byte, len(some))
	for i, s := range some {
		if all[i] = dayTotals.get(r.tx, s.key); all[i] == nil || all[i].Counting != totals.Revision || !slices.Equal(all[i].Revisions, []revision{s.revision}) {
			all[i], groups[i] = nil, appendGroups(nil, r.tx, s.key, nil)
		}
	}
	// As in decodeGroups, the other goroutines get verified values alone.
	parallel.For(len(some), func(i int) {
		if all[i] != nil {
			return
		}
		all[i] = &savedTotals{Revisions: []revision{some[i].revision}, Counting: totals.Revision}
		for _, raw := range groups[i] {
			logs := decodeGroup(r.agent, raw)
			evidence.LinkThreads(logs)
			all[i].Totals.AddGroup(logs, totals.AllTime)
		}
		encoded[i] = r.encode(all[i])
	})
	for i, s := range some {
		if encoded[i] != nil {
			r.newDays[s.key] = encoded[i]
		}
	}
	return all
}

// encode returns nil for what cannot be encoded, which is then not stored.
func (*totalsReader) encode(totals *savedTotals) []byte {
	raw, _ := encoding().Marshal(totals)
	return raw
}

// save stores the totals that had to be made, unless a span has changed meanwhile. Old totals
// could otherwise bring back the names and paths of what has just been forgotten.
func (r *totalsReader) save(s *Store) {
	if len(r.newDays)+len(r.newSums) == 0 {
		return
	}
	_ = s.update(func(tx *transaction) { // at worst they are made again
		for key, rev := range r.used {
			if spans.value(tx, key) != rev {
				delete(r.newDays, key)
				clear(r.newSums)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(r.newDays)) {
			dayTotals.putRaw(tx, key, r.newDays[key])
		}
		for key, raw := range r.newSums {
			sums.putRaw(tx, key, raw)
		}
	})
}
