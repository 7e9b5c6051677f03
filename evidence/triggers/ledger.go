package triggers

import (
	"maps"
	"slices"
	"time"

	"example.com/st/evidence"
)

// Ledger is an agent's own usage counter, by skill name.
type Ledger = map[string]evidence.LedgerEntry

// LedgerCorrection is what live tests have added to one agent's ledger, which counts a fire even
// when no log does. It is stored before a test starts, so that it holds if st is killed.
type LedgerCorrection struct {
	Added map[string]Added `cbor:"1,keyasint,omitempty"`
	// LiveTests are the tests that have not been seen to end, and Seen is the ledger up to
	// which their additions are counted.
	LiveTests []LiveTest `cbor:"2,keyasint,omitempty"`
	Seen      Ledger     `cbor:"3,keyasint,omitempty"`
}

// Added is what tests did to one entry.
type Added struct {
	Count int `cbor:"1,keyasint"`
	// Stamp is the time that the last test left in the entry, and Before that of the last real use.
	Stamp  time.Time `cbor:"2,keyasint,omitzero"`
	Before time.Time `cbor:"3,keyasint,omitzero"`
}

// LiveTest is one live test.
type LiveTest struct {
	ID string `cbor:"1,keyasint"`
	// Until is when it must have ended, and Launches how often it starts the agent.
	Until    time.Time `cbor:"2,keyasint"`
	Launches int       `cbor:"3,keyasint"`
}

// Begin notes the ledger before a test.
func (c *LedgerCorrection) Begin(ledger Ledger, test LiveTest) {
	c.count(ledger)
	c.Seen, c.LiveTests = maps.Clone(ledger), append(c.LiveTests, test)
}

// End counts what the ledger has gained, and closes the named test and any that are overdue.
func (c *LedgerCorrection) End(ledger Ledger, id string, now time.Time) {
	c.count(ledger)
	c.LiveTests = slices.DeleteFunc(c.LiveTests, func(s LiveTest) bool { return s.ID == id || now.After(s.Until) })
	if len(c.LiveTests) == 0 {
		c.Seen = nil
	}
}

// Overdue reports whether a test was killed before it could end.
func (c *LedgerCorrection) Overdue(now time.Time) bool {
	return slices.ContainsFunc(c.LiveTests, func(s LiveTest) bool { return now.After(s.Until) })
}

func (c *LedgerCorrection) count(ledger Ledger) {
	var until time.Time
	most := 0
	for _, test := range c.LiveTests {
		most, until = most+test.Launches, evidence.Later(until, test.Until)
	}
	for name, entry := range ledger {
		seen := c.Seen[name]
		gain, stamp := entry.Count-seen.Count, entry.Last
		if stamp.After(until) {
			// The last fire came after every test, so it was real.
			gain, stamp = gain-1, until
		}
		if gain = min(gain, most); gain <= 0 {
			continue
		}
		if c.Added == nil {
			c.Added = map[string]Added{}
		}
		if c.Seen == nil {
			c.Seen = Ledger{}
		}
		added := c.Added[name]
		c.Added[name], c.Seen[name] = Added{Count: added.Count + gain, Stamp: stamp, Before: added.undo(seen).Last}, entry
	}
}

func (a Added) undo(entry evidence.LedgerEntry) evidence.LedgerEntry {
	if entry.Last.After(a.Stamp) {
		// A real fire has followed, even if the ledger was reset in between.
		return evidence.LedgerEntry{Count: max(1, entry.Count-a.Count), Last: entry.Last}
	}
	return evidence.LedgerEntry{Count: max(0, entry.Count-a.Count), Last: a.Before}
}

// Apply returns the ledger as it would be had no test run.
func (c *LedgerCorrection) Apply(ledger Ledger) Ledger {
	c.count(ledger)
	untested := make(Ledger, len(ledger))
	for name, entry := range ledger {
		if entry = c.Added[name].undo(entry); entry.Count > 0 {
			untested[name] = entry
		}
	}
	return untested
}
