package diagnosis

import (
	"cmp"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/budget"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
)

// Outcome is an agent's listing here once the plan's switches and mechanical fixes are made.
type Outcome struct {
	health.Saving
	Title string `json:"title"`
	// Guessed is as in Budget.
	Guessed bool `json:"guessed,omitzero"`
	// SkillsBefore and Skills count the entries, of which NotInFull lack all or part of their description because the listing is full.
	SkillsBefore int `json:"skills_listed_before"`
	Skills       int `json:"skills_listed"`
	NotInFull    int `json:"not_in_full"`
	// Short names the skills in use among those.
	Short []string `json:"in_use_not_in_full"`
	// Setting then makes room for them, if one does. It is the user's to make, and adds SettingTokens to each request.
	Setting       string `json:"setting,omitzero"`
	SettingTokens int    `json:"setting_adds_tokens,omitzero"`

	// regained has the skills that get their description back, by path.
	regained map[string]bool
}

// outcome works out the listing without the skills that are switched off.
func (ac *agentCase) outcome(off []*health.SkillHealth) *Outcome {
	b, room := ac.budget(false), ac.data.Budget
	o := &Outcome{Saving: ac.Health.Saving(b.Agent, off), Title: b.Title, Guessed: b.Guessed, SkillsBefore: len(b.Skills), regained: map[string]bool{}}
	without := map[string]bool{}
	for _, v := range off {
		if v.Agent == b.Agent {
			without[v.ShareKey()] = true
		}
	}
	// Until something leaves the listing, the record outranks a forecast.
	after := map[string]budget.Fit{}
	if room.Fit != nil && len(without) > 0 {
		for _, share := range room.Fit(b.Limit, without) {
			after[share.Path] = share.Fit
		}
	}
	for _, share := range b.Skills {
		if without[share.skill.ShareKey()] {
			continue
		}
		o.Skills++
		fit, predicted := after[share.skill.ShareKey()]
		switch short := share.State != ownLoss(share.skill) && b.Note == ""; {
		case short && fit == budget.InFull:
			o.regained[share.Path] = true
		case short && !predicted, predicted && fit != budget.InFull && b.Note == "":
			o.NotInFull++
			if share.InUse {
				o.Short = append(o.Short, share.Name)
			}
		}
	}
	switch {
	case len(without) == 0:
		o.Setting, o.SettingTokens = b.Plan.Setting, b.Plan.SettingTokens
	case len(o.Short) > 0 && room.Fit != nil:
		o.Setting, o.SettingTokens = ac.roomForUsed(b, without)
	}
	return o
}

// AddFix takes a file of the patch into what is applied, given how each of its agents would load it then. A fix
// is withheld if it takes a skill that the model uses out of the listing, as a corrected key can.
func (p *Prescriptions) AddFix(fix finding.FileFix, loaded map[*health.SkillHealth]evidence.Skill) {
	for v, fixed := range loaded {
		if v.Fired.RecentByModel > 0 && v.Entry != "" && fixed.Entry == "" {
			p.Withheld = append(p.Withheld, fix.Path)
			return
		}
	}
	p.Fixes = append(p.Fixes, fix)
	for v, fixed := range loaded {
		o := p.After[slices.IndexFunc(p.After, func(o *Outcome) bool { return o.Agent == v.Agent })]
		keptOut := slices.ContainsFunc(v.Obstacles, func(o evidence.Obstacle) bool {
			return finding.StageOf(o.Cause) != finding.Parsed && o.Effect != evidence.Degraded
		})
		same := fixed.Description == v.Description && (fixed.Entry == "") == (v.Entry == "")
		if keptOut || same || !v.PaidIn(cmp.Or(p.Health.Coverage(v.Agent).Workspace, p.Health.Project)) {
			continue
		}
		// A skill that loads again has an entry to pay for, unless the listing is full and so stays as long as it is.
		o.Skills += min(len(fixed.Entry), 1) - min(len(v.Entry), 1)
		if o.NotInFull == 0 {
			o.Tokens -= fixed.EntryTokens - v.AlwaysTokens
		}
	}
}
