package logfile

import (
	"testing"

	"example.com/st/evidence"
)

func TestOnlyABetterParserReadsAListingAgain(t *testing.T) {
	parse := func(chars int) func() evidence.Listing {
		return func() evidence.Listing { return evidence.Listing{Chars: chars} }
	}
	first := NewListings(nil, 2)
	id := first.Intern("text", parse(10))
	for parser, want := range map[int]int{1: 10, 2: 10, 3: 20} {
		later := NewListings(first.All(), parser)
		if later.Intern("text", parse(20)) != id || later.Get(id).Chars != want {
			t.Errorf("parser %d has %+v", parser, later.All())
		}
	}
}
