package scan

import (
	"cmp"
	"math"

	"example.com/st/evidence/budget"
)

// plainText stands for a description that st does not have.
const plainText = "twelve bytes"

// Growth is by how many tokens the entries of one listing exceed their size in an earlier one, and how many of them are now described in full.
func (d *AgentData) Growth(before, after []budget.Share) (tokens, regained int) {
	had := make(map[string]budget.Share, len(before))
	for _, share := range before {
		share.Gets += had[share.Path].Gets
		had[share.Path] = share
	}
	descriptions := make(map[string]string, len(d.Skills))
	for i := range d.Skills {
		descriptions[d.Skills[i].ShareKey()] = d.Skills[i].Description
	}
	grown := 0.0
	for _, share := range after {
		was := had[share.Path]
		if share.Path != "" && share.Fit == budget.InFull && was.Fit != budget.InFull {
			regained++
		}
		if share.Gets != was.Gets {
			grown += float64(share.Gets-was.Gets) * d.Budget.TokensPerChar(cmp.Or(descriptions[share.Path], plainText))
		}
		had[share.Path] = budget.Share{} // the agent's own entries share the empty path
	}
	return int(math.Round(grown)), regained
}
