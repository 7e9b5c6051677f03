package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
)

const longBodyFix = "Put what matters most first, and move detail into files under references/."

// lostListings are the sessions that went on after a compaction with no listing, oldest first.
type lostListings struct {
	// before has the listing that each of them had until then.
	before []*health.SessionListing
	// compacted counts the sessions that were compacted at all.
	compacted int
}

func (ac *agentCase) findLostListings() (lost lostListings) {
	traits := ac.data.Traits
	if traits.Relists == "" {
		return lost
	}
	for _, log := range ac.coverage.Index.Loaded() {
		if len(log.Compactions) == 0 || log.Imported() {
			continue
		}
		at := log.Compactions[len(log.Compactions)-1]
		var full *health.SessionListing
		// A session that ends with its compaction shows nothing, except on a version known to lose the listing.
		wentOn := !log.SilentSinceCompaction() || log.Version != "" && wording.CompareVersions(log.Version, traits.LosesListing) <= 0
		for _, shown := range ac.coverage.Index.ListingsOf(log) {
			if !shown.Delta {
				full = shown
			}
			wentOn = wentOn || shown.Time.After(at)
		}
		if full == nil || !ac.Survey.Window.HasHappened(at) {
			continue // a version that records no listing
		}
		lost.compacted++
		// The records of a compaction are stamped moments apart, in no fixed order.
		if relisted := !full.Time.Before(at) || full.Time.After(log.Started.Add(time.Second)) && at.Sub(full.Time) < time.Second; wentOn && !relisted {
			lost.before = append(lost.before, full)
		}
	}
	return lost
}

// lostListing words the loss for the given sessions, of which there is at least one.
func (ac *agentCase) lostListing(sessions []*health.SessionListing) finding.Finding {
	log := sessions[len(sessions)-1].Log
	at, relists := log.Compactions[len(log.Compactions)-1], ac.data.Traits.Relists
	f := finding.Finding{
		Cause: evidence.ListingLost, Severity: finding.Warning, Certain: true, File: log.Key,
		Evidence: fmt.Sprintf("In %d of %s, the listing was not sent again after the compaction, so the model no longer knew its skills. The last was on %s%s.",
			len(sessions), wording.Count(ac.lost().compacted, "compacted session"), day(at), prefixed(", with version ", log.Version)),
		Fix: "After a compaction, run " + ac.data.Traits.RelistCommand + " or start a new session.",
	}
	affected := wording.CompareVersions(log.Version, relists) < 0
	switch updated := wording.CompareVersions(ac.coverage.Index.Latest.Version, relists) >= 0; {
	case affected && updated:
		f.Severity, f.Fix = finding.Info, fmt.Sprintf("None needed: %s has been updated since, and now sends it again.", ac.data.Title)
	case affected:
		f.Fix = fmt.Sprintf("Update %s: %s sends it again. %s", ac.data.Title, relists, f.Fix)
	}
	if !ac.Survey.Window.Contains(at) {
		f.Severity = finding.Info
	}
	return f
}

// load is a skill's body entering a thread.
type load struct {
	*evidence.Activation
	skill *health.SkillHealth
}

// findLoads lists the loads of each thread that was compacted, newest first.
func (ac *agentCase) findLoads() map[*evidence.Log][]load {
	loads := map[*evidence.Log][]load{}
	for _, v := range ac.rows {
		for _, a := range v.Activations {
			if a.Kind != evidence.FailedCall && a.Child == "" && len(a.Log.Compactions) > 0 {
				loads[a.Log] = append(loads[a.Log], load{a, v})
			}
		}
	}
	for _, thread := range loads {
		slices.SortStableFunc(thread, func(a, b load) int { return b.Time.Compare(a.Time) })
	}
	return loads
}

// compaction reports what compactions took from the model: the listing, or the skill's body.
func (sc *skillCheck) compaction() {
	// The loss is the agent's and not the skill's, so a prescription names it once for all.
	if sc.thorough && sc.Origin != nil {
		lost := slices.DeleteFunc(slices.Clone(sc.lost().before), func(s *health.SessionListing) bool { return s.Entry(sc.Origin) == nil })
		if len(lost) > 0 {
			sc.add(sc.lostListing(lost))
		}
	}
	for _, a := range slices.Backward(sc.Activations) {
		i := slices.IndexFunc(a.Log.Compactions, a.Time.Before)
		if i < 0 || a.Kind == evidence.FailedCall || a.Child != "" || a.Log.Imported() {
			continue
		}
		if what, fix := sc.bodyLost(a, a.Log.Compactions[i]); what != "" {
			f := finding.Finding{
				Cause: evidence.BodyLost, Severity: finding.Warning, File: a.Log.Key, Fix: fix, BeforeEdit: a.Time.Before(sc.edited),
				Evidence: fmt.Sprintf("It was loaded before a compaction on %s. %s", day(a.Log.Compactions[i]), what),
			}
			if f.BeforeEdit || !sc.Survey.Window.Contains(a.Time) {
				f.Severity = finding.Info
			}
			sc.add(f)
			return
		}
	}
}

// bodyLost estimates what a compaction left of one load.
func (sc *skillCheck) bodyLost(a *evidence.Activation, at time.Time) (what, fix string) {
	traits, title := sc.data.Traits, sc.data.Title
	const again = "Load it again after a compaction."
	if traits.DropsBodies && a.End.After(at) {
		return fmt.Sprintf("The model was still working under it, and %s keeps no skill's text.", title), again
	}
	if traits.KeepsEach == 0 {
		return "", ""
	}
	if size := cmp.Or(a.BodyChars, sc.BodyChars); size > traits.KeepsEach {
		return fmt.Sprintf("It has about %d characters, and %s then keeps the first %d.", size, title, traits.KeepsEach), longBodyFix
	}
	kept, counted := 0, map[*health.SkillHealth]bool{}
	for _, l := range sc.loads()[a.Log] {
		if !l.Time.Before(at) || counted[l.skill] {
			continue
		}
		counted[l.skill] = true
		kept += min(cmp.Or(l.BodyChars, l.skill.BodyChars), traits.KeepsEach)
		if l.skill == sc.SkillHealth {
			break
		}
	}
	if kept > traits.KeepsAll {
		return fmt.Sprintf("With the %s loaded after it, it passes the %d characters that %s then keeps.", wording.Count(len(counted)-1, "skill"), traits.KeepsAll, title), again
	}
	return "", ""
}
