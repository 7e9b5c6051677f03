package lint

import (
	"regexp"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// KeepNew leaves out the faults that an earlier state of the files had too, also on another line or in a
// skill that has moved. Every path of the earlier report starts with prefix.
func (r *Report) KeepNew(earlier *Report, prefix string, strict bool) {
	// A count or a line number may change while the fault stays.
	numbers := regexp.MustCompile(` \d+\b`)
	faults, old := r.Faults(), earlier.Faults()
	for _, byFile := range []bool{true, false} {
		key := func(f finding.Finding) string {
			where := f.Skill
			if byFile {
				where = f.File
			}
			return strings.ReplaceAll(strings.Join([]string{where, f.Agent, f.Rule, string(f.Severity), numbers.ReplaceAllString(f.Evidence, "")}, "\x00"), prefix, "")
		}
		had := map[string]int{}
		for _, fault := range old {
			had[key(fault[0])]++
		}
		matched := map[string]int{}
		faults = slices.DeleteFunc(faults, func(fault []finding.Finding) bool {
			f := fault[0]
			if f.Cause == evidence.OverBudget {
				return r.Tokens[f.Agent] <= earlier.Tokens[f.Agent]
			}
			k := key(f)
			matched[k]++
			return matched[k] <= had[k] && (byFile || f.Skill != "")
		})
		old = slices.DeleteFunc(old, func(fault []finding.Finding) bool {
			k := key(fault[0])
			matched[k]--
			return matched[k] >= 0
		})
	}
	r.Earlier, r.Findings = len(r.Faults())-len(faults), slices.Concat(faults...)
	r.count(strict)
}
