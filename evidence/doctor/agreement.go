package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/st/evidence/wording"
)

// prediction says how far st's imitation of the agent's loader agrees with the agent's own record.
func (s *Setup) prediction() Check {
	a := s.Agreement
	if a == nil {
		return Passed("prediction", "no listing is on record to compare it with")
	}
	check := Passed("prediction", fmt.Sprintf("it agrees with the listing of %s on %d of %s",
		a.Time.Local().Format(time.DateOnly), a.Agreed, wording.Count(a.Agreed+len(a.Unforeseen)+len(a.Missing), "skill")))
	if len(a.Unforeseen) > 0 {
		check.Detail += "\nlisted, and not predicted: " + wording.Some(a.Unforeseen, 4)
	}
	if len(a.Missing) > 0 {
		check.Detail += "\npredicted, and not listed: " + wording.Some(a.Missing, 4)
	}
	if differing := slices.Concat(a.Missing, a.Unforeseen); len(differing) > 0 {
		return check.Warn(check.Detail, fmt.Sprintf("st goes by the listing. `%s` says what is known.", wording.ShellCommand("st", "why", differing[0])))
	}
	return check
}

// newerThanTested returns a warning if the agent's program, or else its newest session, is newer than the version that st was tested with.
func (s *Setup) newerThanTested() []Check {
	version := s.Version
	if s.Coverage != nil {
		version = cmp.Or(version, s.Coverage.Version)
	}
	if s.Tested == "" || wording.CompareVersions(version, s.Tested) <= 0 {
		return nil
	}
	return []Check{Passed("version", "").Warn(fmt.Sprintf("%s is newer than %s, which st was tested with", version, s.Tested),
		"Predictions may be out of date. Where a session's log differs from them, st goes by the log.")}
}
