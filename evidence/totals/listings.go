package totals

import (
	"encoding/binary"
	"slices"

	"example.com/st/evidence"
)

// ListedTotals counts the sessions that got the same listings.
type ListedTotals struct {
	_        struct{} `cbor:",toarray"`
	Listings []evidence.ListingID
	Sessions int
	// First is when the oldest of them began.
	First evidence.UnixMillis
}

// EntryTotals counts the sessions whose listings had an entry.
type EntryTotals struct {
	_          struct{} `cbor:",toarray"`
	Name, Path string
	Bundled    bool
	// NameOnly of the Sessions never got its description.
	Sessions, NameOnly int
	First              evidence.UnixMillis
}

func (p *PlaceTotals) addListed(listed ListedTotals) {
	key := func(ids []evidence.ListingID) string {
		packed, _ := binary.Append(nil, binary.LittleEndian, ids) // ids have a fixed size
		return string(packed)
	}
	if p.listed == nil {
		p.listed = make(map[string]int, len(p.Listed))
		for i := range p.Listed {
			p.listed[key(p.Listed[i].Listings)] = i
		}
	}
	if i, known := p.listed[key(listed.Listings)]; known {
		p.Listed[i].Sessions, p.Listed[i].First = p.Listed[i].Sessions+listed.Sessions, earliest(p.Listed[i].First, listed.First)
	} else {
		p.listed[key(listed.Listings)], p.Listed = len(p.Listed), append(p.Listed, listed)
	}
}

// entryCounter adds up entries by their names and files.
type entryCounter struct {
	entries []EntryTotals
	index   map[[2]string]int
}

func (c *entryCounter) add(entries ...EntryTotals) {
	if len(c.entries) == 0 {
		c.entries, c.index = make([]EntryTotals, 0, len(entries)), make(map[[2]string]int, len(entries))
	}
	i := -1
	for _, entry := range entries {
		// Listings keep their order, so an entry is mostly the one after the last.
		if i++; i == len(c.entries) || c.entries[i].Name != entry.Name || c.entries[i].Path != entry.Path {
			key := [2]string{entry.Name, entry.Path}
			var known bool
			if i, known = c.index[key]; !known {
				i = len(c.entries)
				c.index[key], c.entries = i, append(c.entries, entry)
				continue
			}
		}
		sum := &c.entries[i]
		sum.Sessions, sum.NameOnly, sum.First = sum.Sessions+entry.Sessions, sum.NameOnly+entry.NameOnly, earliest(sum.First, entry.First)
		sum.Bundled = sum.Bundled || entry.Bundled
	}
}

func (p *PlaceTotals) addEntries(entries []EntryTotals) {
	if len(entries) > 0 {
		var counter entryCounter
		counter.add(p.Entries...)
		counter.add(entries...)
		p.Entries = counter.entries
	}
}

// ByEntry counts the place's sessions by the entries that they were shown.
func (p *PlaceTotals) ByEntry(listings map[evidence.ListingID]*evidence.Listing) []EntryTotals {
	if len(p.Listed) == 0 {
		return p.Entries
	}
	var counter entryCounter
	counter.add(p.Entries...)
	for _, listed := range p.Listed {
		counter.add(listed.entries(listings)...)
	}
	return counter.entries
}

// entries gives each skill of the listings once. A later listing may have it under another path, after an update of its plugin.
func (l *ListedTotals) entries(listings map[evidence.ListingID]*evidence.Listing) (entries []EntryTotals) {
	earlier := map[string]int{}
	for n, id := range l.Listings {
		if listings[id] == nil {
			continue
		}
		from := len(entries)
		entries = slices.Grow(entries, len(listings[id].Entries))
		for _, entry := range listings[id].Entries {
			i, again := earlier[entry.Name]
			if !again {
				i = len(entries)
				entries = append(entries, EntryTotals{Name: entry.Name, Path: entry.Path, Bundled: entry.Bundled, Sessions: l.Sessions, NameOnly: l.Sessions, First: l.First})
			}
			if entry.Description != "" {
				entries[i].NameOnly = 0
			}
		}
		for i := from; i < len(entries) && n < len(l.Listings)-1; i++ {
			earlier[entries[i].Name] = i
		}
	}
	return entries
}

// ListingIDs returns the listings that the totals name, each once.
func (t *Totals) ListingIDs() (ids []evidence.ListingID) {
	for _, place := range t.Places {
		for _, listed := range place.Listed {
			ids = append(ids, listed.Listings...)
		}
		for _, last := range place.LastListings {
			ids = append(ids, last.Listing)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// ListingSets counts the distinct sets of listings that Condense would replace.
func (t *Totals) ListingSets() (n int) {
	for _, place := range t.Places {
		n += len(place.Listed)
	}
	return n
}

// Condense counts sessions by entry and no longer by listing. Listings differ a little from one
// session to the next, so over many sessions there are far fewer entries than listings.
func (t *Totals) Condense(listings map[evidence.ListingID]*evidence.Listing) {
	for _, place := range t.Places {
		place.Entries, place.Listed, place.listed = place.ByEntry(listings), nil, nil
	}
}
