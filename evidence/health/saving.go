package health

import (
	"cmp"
	"fmt"

	"example.com/st/evidence/budget"
	"example.com/st/evidence/wording"
)

// Saving is what each request of an agent loses by a change: its listing before, minus its listing after.
type Saving struct {
	Agent string `json:"agent"`
	// Tokens can be negative, as a long description may fit where none did.
	Tokens int `json:"saves_tokens"`
	// Regained counts the skills that the freed room lets the agent describe in full.
	Regained int `json:"descriptions_regained"`
	// Extras is what goes too, outside the listing, with the plugins that are switched off whole.
	Extras int `json:"saves_plugin_extras_tokens,omitzero"`
}

// Saving works out what a session in the current project saves when skills leave the agent's listing. Over
// budget, the agent fills the freed room with other descriptions. Skills of other agents and projects count for nothing.
func (h *Health) Saving(agent string, removed []*SkillHealth) Saving {
	saving, data := Saving{Agent: agent}, h.Survey.Agent(agent)
	if data == nil {
		return saving
	}
	var before []budget.Share
	if room := data.Budget; room.Fit != nil {
		before = room.Fit(room.Chars, nil)
	}
	predicted, short := make(map[string]bool, len(before)), false
	for _, share := range before {
		short, predicted[share.Path] = short || share.Fit != budget.InFull, true
	}
	without, plugins := map[string]bool{}, map[string]bool{}
	for _, v := range removed {
		if v.Agent == agent && !plugins[v.Plugin] && data.Traits.WholePlugins && v.Profile == "" {
			plugins[v.Plugin], saving.Extras = true, saving.Extras+data.Extras[v.Plugin].Tokens()
		}
		if v.Agent != agent || without[v.ShareKey()] || v.AlwaysTokens == 0 || !v.PaidIn(cmp.Or(data.Workspace, h.Project)) {
			continue
		}
		without[v.ShareKey()] = true
		// Over budget, who is described changes from session to session, so both sides of the sum are predicted.
		if short && predicted[v.ShareKey()] {
			saving.Tokens += v.EntryTokens
		} else {
			saving.Tokens += v.AlwaysTokens
		}
	}
	if !short || len(without) == 0 {
		return saving
	}
	refilled, regained := data.Growth(before, data.Budget.Fit(data.Budget.Chars, without))
	saving.Tokens, saving.Regained = saving.Tokens-refilled, regained
	return saving
}

// Rounded is Tokens as it is shown. Where freed room is filled again, a few tokens either way are chance.
func (s Saving) Rounded() int {
	if s.Tokens >= -smallChange && (s.Tokens < 0 || s.Regained > 0 && s.Tokens < smallChange) {
		return 0
	}
	return s.Tokens
}

// String ends a sentence that starts with the change, such as "Switching them off".
func (s Saving) String() string {
	text := "saves about " + wording.Number(s.Rounded()) + " tokens"
	if s.Rounded() < 0 {
		text = "adds about " + wording.Number(-s.Tokens) + " tokens"
	}
	if s.Extras > 0 {
		text += ", and " + wording.Number(s.Extras) + " of subagents and hook text"
	}
	switch {
	case s.Regained == 1:
		return text + "; 1 skill gets its description back"
	case s.Regained > 1:
		return fmt.Sprintf("%s; %d skills get their description back", text, s.Regained)
	}
	return text
}

const smallChange = 20
