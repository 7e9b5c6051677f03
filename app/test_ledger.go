package app

import (
	"time"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
)

// beginLiveTest notes the agent's own usage counter before a live test. The returned function notes it after.
func (c *console) beginLiveTest(agent agents.Agent, test triggers.LiveTest) (end func(), err error) {
	change := func(do func(*triggers.LedgerCorrection, triggers.Ledger)) error {
		ledger := c.Scanner.Discover(agent, discover.NewSearch(c.Dir, &scan.AgentData{}, &skillfile.Cache{}, c.Projects)).Ledger
		return c.Store.ChangeLedgerCorrection(agent.Name(), func(d *triggers.LedgerCorrection) { do(d, ledger) })
	}
	return func() {
		// If this fails the live test stays open, and a later command closes it.
		_ = change(func(d *triggers.LedgerCorrection, ledger triggers.Ledger) { d.End(ledger, test.ID, time.Now()) })
	}, change(func(d *triggers.LedgerCorrection, ledger triggers.Ledger) { d.Begin(ledger, test) })
}
