package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/totals"
)

// staleness reports a session that loaded another copy than the one that is installed.
func (sc *skillCheck) staleness() {
	if last := &sc.FiredFromFile; sc.Source == evidence.SourcePlugin && last.Count > 0 && last.Path != sc.Path && last.Path != sc.RealPath {
		sc.stalePlugin(last)
	}
	sc.staleSubagentCopy()
}

func (sc *skillCheck) stalePlugin(last *totals.UseTotals) {
	f := finding.Finding{
		Cause: evidence.StaleCopy, Severity: finding.Warning, Certain: true, File: last.Log,
		Evidence: fmt.Sprintf("Its last fire, on %s, loaded %s, while the installed copy is %s.", day(last.Last.Time()), filepath.Dir(last.Path), filepath.Dir(sc.Path)),
		Fix:      "Start a new session. If that loads the old copy too, remove the plugin and install it again.",
	}
	switch {
	case last.Last.Time().After(cmp.Or(sc.Installed, sc.edited)):
	case sc.Installed.IsZero():
		f.Severity, f.Certain, f.BeforeEdit = finding.Info, false, true
		f.Evidence += " That was before the edit or update of " + day(sc.edited) + "."
	default:
		return // it loaded what was installed then
	}
	sc.add(f)
}

// staleSubagentCopy finds a session in which the main thread and a subagent read different files for one name.
func (sc *skillCheck) staleSubagentCopy() {
	for _, other := range sc.byName[sc.Name] {
		if other == sc.SkillHealth || other.Version == sc.Version {
			continue
		}
		sessions := map[string]*evidence.Activation{}
		for _, a := range other.Activations {
			if a.Kind == evidence.Fire && !a.Log.Main() && a.Path != "" && !a.Log.Imported() {
				sessions[a.Log.Session] = a
			}
		}
		for _, own := range slices.Backward(sc.Activations) {
			if a := sessions[own.Log.Session]; a != nil && own.Kind == evidence.Fire && own.Log.Main() && own.Path != a.Path {
				sc.add(finding.Finding{
					Cause: evidence.StaleCopy, Rule: "two-copies", Severity: finding.Warning, Certain: other.Version != "", File: a.Log.Key,
					Evidence: fmt.Sprintf("On %s a session loaded this file, while its subagent loaded another copy, %s.", day(a.Time), a.Path),
					Fix:      "Keep one copy, or make the other a link to it.",
				})
				return
			}
		}
	}
}
