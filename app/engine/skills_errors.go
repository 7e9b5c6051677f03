package engine

import (
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/diagnosis"
	"example.com/st/evidence/health"
	"example.com/st/evidence/totals"
)

// readErrors reads from the logs what the agent answered to the last failed call of each skill
// that is asked about, and of the name itself. The store keeps no such text.
func (k *Skills) readErrors(report *health.Health, named []*health.SkillHealth, name string) map[*totals.UseTotals]string {
	texts := map[*totals.UseTotals]string{}
	read := func(agentName string, calls *totals.UseTotals) {
		agent, err := k.readerOf(agentName, calls.Log)
		if err != nil || !diagnosis.QuotesError(calls) {
			return
		}
		cursors, err := k.Store.Cursors(agentName, []string{calls.Log})
		if err != nil {
			return
		}
		failed := map[string]string{}
		log := &evidence.Log{}
		reading := &logfile.Reading{Source: logfile.SourceOf(&evidence.Log{Key: calls.Log, Cursor: cursors[0]}), Log: log, Listings: &logfile.Listings{}}
		reading.VisitFailure = func(id, text string) { failed[id] = text }
		reading.Visit = func(step evidence.Step) {
			if step.Action == evidence.ActionSkill && step.Outcome == evidence.Failed {
				failed[step.ID] = step.Output
			}
		}
		err = reading.Read(agent, k.Projects)
		for i := 0; err == nil && i < len(log.Uses); i++ {
			if use := &log.Uses[i]; use.Kind == evidence.FailedCall && use.Name == calls.Name && use.Time.Equal(calls.Last.Time()) {
				texts[calls] = failed[use.ID]
			}
		}
	}
	for _, v := range named {
		read(v.Agent, &v.FailedHere)
	}
	for _, call := range report.UnknownCalls {
		if evidence.BareName(call.Name) == evidence.BareName(name) {
			read(call.Agent, call.Calls)
		}
	}
	return texts
}
