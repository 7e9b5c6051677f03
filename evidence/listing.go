package evidence

import (
	"time"
)

// Listing is one distinct list of skills that a model was shown.
type Listing struct {
	Entries []Entry `cbor:"1,keyasint"`
	// Chars is the length of the whole text.
	Chars int `cbor:"2,keyasint,omitempty"`
	// Parser is the revision that read it. A later one reads it again, and replaces it in the store.
	Parser int `cbor:"3,keyasint,omitempty"`
}

// Entry is one skill in a listing.
type Entry struct {
	Name string `cbor:"1,keyasint"`
	// Description is as shown: empty for a bare name, and with its ellipsis when cut.
	Description string `cbor:"2,keyasint,omitempty"`
	// Path is the skill's file, where the listing names it.
	Path   string `cbor:"3,keyasint,omitempty"`
	Chars  int    `cbor:"4,keyasint,omitempty"`
	Tokens int    `cbor:"5,keyasint,omitempty"`
	// Bundled is set for a skill that ships inside the agent.
	Bundled bool `cbor:"6,keyasint,omitempty"`
}

// ListingID is the hash of a listing's text.
type ListingID uint64

// ListingSent is one occasion on which a listing was put before the model.
type ListingSent struct {
	Listing ListingID `cbor:"1,keyasint"`
	Time    time.Time `cbor:"2,keyasint"`
	// Delta is set when the listing holds only additions and changes.
	Delta bool `cbor:"3,keyasint,omitempty"`
}
