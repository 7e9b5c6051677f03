package engine

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/instructions"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/needs"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/totals"
)

// findNeeds notes what calls for the skills of a report.
func (s *Scanner) findNeeds(report *health.Health) {
	settings, _ := s.ConfigAt(s.Place(report.Survey.Scope)) // the survey has reported a fault
	live, began := s.Store.LiveRuns(), time.Now()
	var fresh atomic.Bool
	// As with an inventory, the TUI reads nothing again while a run's probe is watching.
	texts := func(key string, read func() []needs.Text) []needs.Text {
		known, _ := s.needTexts.Load(key)
		found, ok := known.([]needs.Text)
		if !ok || len(live) == 0 {
			fresh.Store(true)
			if found = read(); s.KeepInventories {
				s.needTexts.Store(key, found)
			}
		}
		return found
	}
	for _, data := range report.Survey.Agents {
		if data.Traits.InfersFires {
			continue // none of its skills is ever idle
		}
		finder := needs.NewFinder(report, data.Agent, settings.Keep)
		idle := finder.Idle()
		for _, text := range texts(data.Agent, func() []needs.Text { return s.standingTexts(data, report.Survey) }) {
			finder.Read(text, nil)
		}
		outputs := texts(data.Agent+" hooks", func() []needs.Text { return s.hookOutputs(data, report.Window) })
		for _, output := range outputs {
			finder.Read(output, nil)
		}
		if len(outputs) > 0 {
			quotedBy := make([]*needs.Text, len(idle))
			parallel.For(len(idle), func(i int) {
				body := texts(idle[i].Path, func() []needs.Text { return []needs.Text{{Body: instructions.Body(&idle[i].Skill)}} })
				quotedBy[i] = needs.Quoting(body[0].Body, outputs)
			})
			for i, output := range quotedBy {
				finder.Preloaded(idle[i], output)
			}
		}
		for v := finder.Next(); v != nil; v = finder.Next() {
			for _, text := range texts(v.Key()+v.Path, func() []needs.Text { return instructions.OfSkill(&v.Skill) }) {
				finder.Read(text, v)
			}
		}
	}
	if fresh.Load() {
		noteOwnReads(s.Store.LiveRuns(), began)
	}
}

// standingTexts reads an agent's instruction files, subagents and hooks.
func (s *Scanner) standingTexts(data *scan.AgentData, survey *scan.Survey) (texts []needs.Text) {
	agent, _ := s.Agent(data.Agent) // the survey is of known agents
	if instructed, ok := agent.(agents.Instructed); ok {
		for _, source := range instructed.InstructionSources(discover.NewSearch(survey.Dir, data, &skillfile.Cache{}, s.Projects)) {
			texts = append(texts, instructions.Of(source, s.Env.Home)...)
		}
	}
	return texts
}

// hookOutputs reads what hooks put into the context at the start of the newest sessions. The store keeps no such text.
func (s *Scanner) hookOutputs(data *scan.AgentData, window evidence.Window) (outputs []needs.Text) {
	const mostSessions, startOfLog = 8, 512 << 10
	var newest []totals.LastListing
	for _, place := range data.Places {
		if len(place.LastListings) > 0 {
			newest = append(newest, slices.MaxFunc(place.LastListings, totals.LastListing.Compare))
		}
	}
	slices.SortFunc(newest, func(a, b totals.LastListing) int { return b.Compare(a) })
	for _, last := range newest[:min(len(newest), mostSessions)] {
		agent, err := s.readerOf(data.Agent, last.Log)
		if err != nil || !window.Contains(last.Time.Time()) {
			continue
		}
		reading := &logfile.Reading{Source: logfile.Source{Key: last.Log, Size: startOfLog}, Log: &evidence.Log{}, Listings: &logfile.Listings{}}
		reading.VisitHook = func(text string) {
			if text != "" && !slices.ContainsFunc(outputs, func(known needs.Text) bool { return known.Body == text }) {
				outputs = append(outputs, needs.Text{By: "a hook", File: last.Log, Body: strings.Clone(text), Excerpt: true, Logged: true})
			}
		}
		_ = reading.Read(agent, s.Projects) // the log may be gone
	}
	return outputs
}
