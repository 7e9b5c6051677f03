package app

import (
	"time"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/triggers"
)

// beginStint notes the agent's own usage counter before a live test. The returned function notes it after.
func (c *console) beginStint(agent agents.Agent, stint triggers.Stint) (end func(), err error) {
	change := func(do func(*triggers.Discount, triggers.Ledger)) error {
		ledger := c.discover(agent, discover.NewSearch(c.dir, &scan.Account{}, &skillfile.Shelf{}, c.atlas)).Ledger
		return c.store.ChangeDiscount(agent.Name(), func(d *triggers.Discount) { do(d, ledger) })
	}
	return func() {
		// If this fails the stint stays open, and a later command closes it.
		_ = change(func(d *triggers.Discount, ledger triggers.Ledger) { d.End(ledger, stint.ID, time.Now()) })
	}, change(func(d *triggers.Discount, ledger triggers.Ledger) { d.Begin(ledger, stint) })
}

// discountTests takes what live tests added out of an agent's own usage counter.
func (c *console) discountTests(account *scan.Account) error {
	ledger := account.Ledger
	if len(ledger) == 0 {
		return nil
	}
	discount, err := c.store.Discount(account.Agent)
	if discount == nil {
		return err
	}
	if discount.Overdue(time.Now()) {
		// A store that cannot be written changes nothing below.
		_ = c.store.ChangeDiscount(account.Agent, func(d *triggers.Discount) { d.End(ledger, "", time.Now()) })
	}
	account.Ledger = discount.Apply(ledger)
	return nil
}
