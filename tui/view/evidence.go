package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
)

// Evidence says how far back each agent's record reaches, and what could not be read.
func Evidence(p *style.Page, agents []health.Coverage, window evidence.Window, problems []evidence.Problem) {
	brief := p.Width > 0 && len(agents) > fewAgents && agents[0].Origin == ""
	if brief {
		briefEvidence(p, agents, window)
	}
	for _, c := range agents {
		switch {
		case brief:
		case c.Sessions > 0:
			days := window.DaysSince(c.Since)
			p.Styledf(style.Faint, "Evidence: %s of %s, back to %s (%s).", wording.Count(c.Sessions, "session"), c.Title,
				c.Since.Local().Format(time.DateOnly), cmp.Or(onlyIf(days == 0, "less than a day"), wording.Count(days, "day")))
		case c.Origin != "":
			p.Styledf(style.Faint, "Evidence: no session of %s from the origin %s.", c.Title, c.Origin)
		case len(c.NotUnderstood) == 0 && !c.Poor():
			p.Styledf(style.Faint, "Evidence: no log of %s under %s, so nothing shows whether its skills fired.", c.Title, p.Path(c.Home))
		}
		if c.Origin != "" && c.Sessions > 0 {
			p.Styledf(style.Faint, "Only the origin %s is counted. Skills, settings and costs are this machine's.", c.Origin)
		} else if c.SessionsImported > 0 {
			p.Styledf(style.Faint, "That includes %s imported from other machines; `st origins` lists those.", wording.Count(c.SessionsImported, "session"))
		}
		if homes := textsOf(c.Profiles, func(profile evidence.Profile) string { return p.Path(profile.Home) }); len(homes) > 0 {
			p.Styledf(style.Faint, "That includes the sessions of %s, beside those of %s.", wording.List(homes), p.Path(c.Home))
		}
		if c.Inferred && c.HasHistory() {
			p.Styledf(style.Faint, "The logs of %s show use, never disuse (?). Its model's fires are inferred from reads (~).", c.Title)
		} else if doubt := c.Doubt(window); doubt != "" {
			p.Styledf(style.Warn, "%s Skills that would count as unused have the status unknown.", doubt)
		}
		if n := len(c.NotUnderstood); n > 0 {
			p.Styledf(style.Warn, "Not understood, so fires may be missing: %s of %s, such as %s", wording.Count(n, "log"), c.Title, p.Path(c.NotUnderstood[0]))
		}
		if c.BadLines > 0 {
			p.Styledf(style.Warn, "Skipped %s (not JSON, or over 256 MiB) in the logs of %s.", wording.Count(c.BadLines, "bad line"), c.Title)
		}
	}
	Problems(p, problems)
}

// briefEvidence is one sentence for many agents.
func briefEvidence(p *style.Page, agents []health.Coverage, window evidence.Window) {
	var parts, without []string
	for _, c := range agents {
		if c.Sessions > 0 {
			parts = append(parts, fmt.Sprintf("%s %s over %s", c.Title, wording.Count(c.Sessions, "session"), wording.Count(window.DaysSince(c.Since), "day")))
		} else if !c.HasHistory() {
			without = append(without, c.Title)
		}
	}
	if len(without) > 0 {
		parts = append(parts, "no log of "+wording.List(without))
	}
	if len(parts) > 0 {
		p.Styledf(style.Faint, "Evidence: %s.", strings.Join(parts, "; "))
	}
}

// Problems names the files that could not be used.
func Problems(p *style.Page, problems []evidence.Problem) {
	const most = 5
	for _, problem := range First(problems, most) {
		if problem.Path == "" {
			p.Styledf(style.Warn, "Warning: %s", problem.Message)
		} else {
			p.Styledf(style.Warn, "Skipped %s: %s", p.Path(problem.Path), problem.Message)
		}
	}
	if len(problems) > most {
		p.Styledf(style.Warn, "Skipped %d more; --json lists them.", len(problems)-most)
	}
}

// notices draws warnings, each after a mark.
func notices(p *style.Page, texts ...string) {
	for _, text := range texts {
		p.Cells(style.Warn.Render("! "), style.Text(text))
	}
}

func nothingFound(p *style.Page, health *health.Health) {
	looked := health.Searched
	if len(health.Agents) == 0 {
		p.Textf("No coding agent found. st looked for:")
	} else {
		p.Textf("No skill found. st looked in:")
		looked = nil
		for _, agent := range health.Agents {
			for _, root := range agent.Roots {
				if !slices.Contains(looked, root.Path) {
					looked = append(looked, root.Path)
				}
			}
		}
	}
	for _, path := range looked {
		p.Cells("  ", style.Text(p.Path(path)))
	}
	p.Gap()
	Evidence(p, health.Agents, health.Window, health.Problems)
	p.Next("st demo", "shows st at work on sample data")
}

// IdleCosts says what the unused skills cost in each agent, and what pruning would save if that differs.
func IdleCosts(p *style.Page, dormancy *health.Dormancy) {
	defer uncountedAgents(p, dormancy)
	if p.Width > 0 && len(dormancy.Totals) > fewAgents {
		briefIdleCosts(p, dormancy)
		return
	}
	for i, cost := range dormancy.Totals {
		elsewhere := onlyIf(cost.ElsewhereTokens > 0, ", and "+style.Number(cost.ElsewhereTokens)+" in other projects")
		verb := "cost" + onlyIf(cost.Idle == 1, "s")
		p.Textf("%s %s %s tokens in every %s session%s.", wording.Count(cost.Idle, "dormant or never-fired skill"), verb,
			style.Number(cost.AlwaysTokens), dormancy.Coverage(cost.Agent).Title, elsewhere)
		switch saving := dormancy.Savings[i]; {
		case !slices.ContainsFunc(dormancy.Prunable, func(v *health.SkillHealth) bool { return v.Agent == cost.Agent }):
			p.Textf("st would prune none of them yet; `st off --dormant` says why.")
		case saving != health.Saving{Agent: cost.Agent, Tokens: cost.AlwaysTokens}:
			p.Textf("Pruning those that are safe to prune %s.", saving)
		}
	}
}

// uncountedAgents names the agents that are left out. A link can lead any of them to a skill, wherever that lies.
func uncountedAgents(p *style.Page, dormancy *health.Dormancy) {
	if len(dormancy.Totals) > 0 && len(dormancy.Survey.Unsurveyed) > 0 {
		titles := textsOf(dormancy.Survey.Unsurveyed, func(agent evidence.Inventory) string { return agent.Title })
		p.Textf("--agent leaves out %s, which may use the same files. Delete none on this evidence.", wording.List(titles))
	}
}

// briefIdleCosts is IdleCosts for many agents. It leaves out those with no history, unless all are such.
func briefIdleCosts(p *style.Page, dormancy *health.Dormancy) {
	var costs, savings []string
	someUsed := slices.ContainsFunc(dormancy.Totals, func(c health.IdleCost) bool { return dormancy.Coverage(c.Agent).HasHistory() })
	for i, cost := range dormancy.Totals {
		if c := dormancy.Coverage(cost.Agent); c.HasHistory() || !someUsed {
			costs = append(costs, style.Number(cost.AlwaysTokens)+" in "+c.Title)
			if saves := dormancy.Savings[i].Rounded(); saves > 0 {
				savings = append(savings, style.Number(saves)+" in "+c.Title)
			}
		}
	}
	p.Textf("Tokens that dormant or never-fired skills cost in every session here: %s.", strings.Join(costs, ", "))
	switch {
	case slices.Equal(savings, costs):
		p.Textf("Pruning would save all of that.")
	case len(savings) > 0:
		p.Textf("Pruning those that are safe to prune saves about %s.", strings.Join(savings, ", "))
	case len(dormancy.Prunable) == 0:
		p.Textf("st would prune none of them yet; `st off --dormant` says why.")
	}
}
