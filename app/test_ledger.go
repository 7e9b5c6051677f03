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
		ledger := c.discover(agent, discover.NewSearch(c.dir, &scan.AgentData{}, &skillfile.Cache{}, c.projects)).Ledger
		return c.store.ChangeLedgerCorrection(agent.Name(), func(d *triggers.LedgerCorrection) { do(d, ledger) })
	}
	return func() {
		// If this fails the live test stays open, and a later command closes it.
		_ = change(func(d *triggers.LedgerCorrection, ledger triggers.Ledger) { d.End(ledger, test.ID, time.Now()) })
	}, change(func(d *triggers.LedgerCorrection, ledger triggers.Ledger) { d.Begin(ledger, test) })
}

// correctLedger takes what live tests added out of an agent's own usage counter.
func (c *console) correctLedger(data *scan.AgentData) error {
	ledger := data.Ledger
	if len(ledger) == 0 {
		return nil
	}
	correction, err := c.store.LedgerCorrection(data.Agent)
	if correction == nil {
		return err
	}
	if correction.Overdue(time.Now()) {
		// A store that cannot be written changes nothing below.
		_ = c.store.ChangeLedgerCorrection(data.Agent, func(d *triggers.LedgerCorrection) { d.End(ledger, "", time.Now()) })
	}
	data.Ledger = correction.Apply(ledger)
	return nil
}
