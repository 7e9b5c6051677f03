package health

import (
	"time"

	"example.com/st/evidence"
)

// Agreement says how far st's prediction agrees with an agent's newest listing.
type Agreement struct {
	// Time is the listing's. Agreed counts its entries that st predicts too, without the bundled ones.
	Time   time.Time
	Agreed int
	// Unforeseen names the entries that st did not predict, and Missing the predicted skills that the listing lacks.
	Unforeseen, Missing []string
}

// Agreement compares the agent's skills with its newest listing of the current project, or else of any. It
// leaves out the skills that have changed since, and is nil if no listing is on record.
func (h *Health) Agreement(agent string) *Agreement {
	sessions := h.Coverage(agent).Index
	shown := sessions.NewestWhere(func(session *evidence.Log) bool { return session.Project == h.Project })
	if shown == nil {
		shown = sessions.NewestWhere(func(*evidence.Log) bool { return true })
	}
	if shown == nil {
		return nil
	}
	a := &Agreement{Time: shown.Time}
	for _, v := range h.Skills {
		if v.Agent != agent || v.Origin == nil || v.Source == evidence.SourceBundled {
			continue
		}
		switch listed := shown.Entry(v.Origin) != nil; {
		case listed && (v.Source == evidence.SourceUnknown || len(v.Overruled) > 0):
			a.Unforeseen = append(a.Unforeseen, v.Name)
		case listed && v.Loads():
			a.Agreed++
		case !listed && v.Entry != "" && v.InScopeOf(shown.Log) && shown.Time.After(evidence.Later(v.Modified, sessions.data.Configured)):
			a.Missing = append(a.Missing, v.Name)
		}
	}
	return a
}
