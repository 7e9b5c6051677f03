package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
)

// listing says what the model is shown of the skill. A listing on record outranks a
// forecast, unless the file or a setting has changed since.
func (sc *skillCheck) listing() {
	forecasts := slices.DeleteFunc(slices.Clone(sc.Obstacles), func(o evidence.Obstacle) bool { return !isForecast(o) })
	withheld := slices.ContainsFunc(sc.Obstacles, func(o evidence.Obstacle) bool {
		return !isForecast(o) && (o.Effect == evidence.Unlisted || o.Effect == evidence.Conditional && sc.entry == nil)
	})
	if sc.Origin == nil || withheld {
		return
	}
	seen, found := sc.observe(forecasts)
	if o := sc.UniversalObstacle(); o != nil && (!sc.recorded() || seen.Cause == evidence.NameOnly) {
		f := finding.FromObstacle(*o)
		f.Rule = allNameOnly
		// An edit of the skill changes nothing here; only a setting could.
		if f.Certain = seen.Cause == evidence.NameOnly && sc.shown.Time.After(sc.data.Configured); f.Certain {
			f.Evidence += " " + seen.Evidence
		}
		sc.add(f)
		forecasts = slices.DeleteFunc(forecasts, func(o evidence.Obstacle) bool { return o.Universal })
		found = found && seen.Cause != evidence.NameOnly
	}
	if !sc.recorded() {
		for _, o := range forecasts {
			f := finding.FromObstacle(o)
			f.Evidence, f.Command = "Predicted: "+f.Evidence, sc.budgetCommand(o.File)
			sc.add(f)
		}
		seen.BeforeEdit, seen.Certain, seen.Breaks, seen.Severity = true, false, false, finding.Info
		seen.Evidence = fmt.Sprintf("From before %s: %s", sc.lastChange(), seen.Evidence)
		seen.BeforeSetting, seen.Fix = sc.settingChangedLast(), "Start a new session, and ask again to see what the change did."
		// A listing from before the skill was added is not worth reporting.
		found = found && sc.entry != nil
	}
	switch i := slices.IndexFunc(sc.findings, func(f finding.Finding) bool { return f.Cause == seen.Cause && f.Certain }); {
	case !found:
	case i < 0:
		sc.add(seen)
	case sc.recorded():
		sc.findings[i].Evidence += " " + seen.Evidence
	}
}

// budgetCommand is the next step for a cut that the budget makes, and not the file's own length.
func (sc *skillCheck) budgetCommand(file string) string {
	if file == sc.Path {
		return ""
	}
	return st("budget", "--agent", sc.Agent)
}

// observe compares the newest listing on record with the skill.
func (sc *skillCheck) observe(forecasts []evidence.Obstacle) (finding.Finding, bool) {
	if sc.shown == nil {
		return finding.Finding{}, false
	}
	f := finding.Finding{
		Severity: finding.Warning, Certain: true, File: sc.shown.Log.Key, Command: sc.budgetCommand(""),
		Fix: "Switch off unused skills to make room.",
	}
	if raise := sc.data.Budget.Raise; raise != "" {
		f.Fix += " " + raise + " to have more."
	}
	sessions := fmt.Sprintf("It was listed by name only in %d of %s", sc.NameOnlyHere, wording.Count(sc.ListedHere, "session"))
	switch {
	case sc.entry == nil:
		return sc.absence(f, forecasts), true
	case sc.entry.Description == "" && sc.Description != "":
		f.Cause, f.Evidence = evidence.NameOnly, fmt.Sprintf("%s, the newest on %s.", sessions, day(sc.shown.Time))
		if sc.NameOnlyHere == 0 {
			f.Evidence = fmt.Sprintf("The newest listing, of %s, has its name and no description.", day(sc.shown.Time))
		}
		return f, true
	}
	if kept, whole, cut := sc.cut(); cut {
		f.Cause = evidence.CutShort
		f.Evidence = fmt.Sprintf("The listing of %s has %d of the description's %d characters, and lacks %s.%s",
			day(sc.shown.Time), utf8.RuneCountInString(kept), utf8.RuneCountInString(whole), wording.Excerpt(strings.TrimSpace(whole[len(kept):]), 60), sc.sameAfterCut(kept))
		if sc.cutForLength(kept) {
			f.Fix, f.Command = evidence.FixShorten, ""
		} else if sc.Editable() {
			f.Fix += " Until then only its start counts, so put the words that should trigger it first."
		}
		return f, true
	}
	if sc.NameOnlyHere > 0 && sc.recorded() {
		f.Cause, f.Severity, f.Evidence = evidence.NameOnly, finding.Info, sessions+", though the newest listing describes it in full."
		f.Fix, f.Command = "None needed while that lasts.", ""
		return f, true
	}
	return f, false
}

// cutForLength reports whether the agent's limit for one description made a cut, and not the listing's budget.
func (sc *skillCheck) cutForLength(kept string) bool {
	return len(kept) >= lint.MaxDescription-len("...") || sc.cutBy(sc.Path) && !sc.cutBy("")
}

// cutBy reports whether a cut of the description is predicted, with that file as its cause. One that the budget makes has none.
func (sc *skillCheck) cutBy(file string) bool {
	return slices.ContainsFunc(sc.Obstacles, func(o evidence.Obstacle) bool { return o.Cause == evidence.CutShort && o.File == file })
}

// full reports whether a listing came so near its limit that a skill may have been left out for room.
func (ac *agentCase) full(shown *health.SessionListing) bool {
	limit := ac.data.Budget.Chars
	return limit > 0 && shown.Listing.Chars*10 >= limit*9
}

// absence explains a listing that lacks the skill. That it was missing is a fact, but
// why is not: a folder that was moved in keeps its old dates.
func (sc *skillCheck) absence(f finding.Finding, forecasts []evidence.Obstacle) finding.Finding {
	traits := sc.data.Traits
	lacks := fmt.Sprintf("The newest listing, of %s, lacks it.", day(sc.shown.Time))
	omitted := slices.ContainsFunc(forecasts, func(o evidence.Obstacle) bool { return o.Effect != evidence.Degraded })
	f.Stage = finding.Listed
	switch {
	case traits.Omits && (omitted || sc.full(sc.shown)):
		f.Cause, f.Rule, f.Breaks = evidence.CutShort, "omitted", true
		f.Evidence = fmt.Sprintf("%s That listing was full, and %s then leaves skills out.", lacks, sc.data.Title)
	case traits.Snapshots:
		f.Cause, f.Certain, f.Command, f.Fix = evidence.StaleCopy, false, "", "Start a new session."
		f.Evidence = fmt.Sprintf("%s A session of %s can keep the list of skills that it started with.", lacks, sc.data.Title)
	default:
		return sc.unexplained(f, lacks)
	}
	return f
}

// cut reports whether the listing has only the start of the description as it was then.
func (sc *skillCheck) cut() (kept, whole string, cut bool) {
	whole, known := sc.Description, sc.shown.Time.After(sc.edited)
	for _, version := range sc.Versions {
		if !sc.shown.Time.After(sc.edited) && version.Since.Before(sc.shown.Time) {
			whole, known = version.Description, true
		}
	}
	kept, whole, cut = cutFrom(sc.entry.Description, whole)
	// Without the version of that time, a text that ends cleanly may simply have been extended since.
	return kept, whole, cut && (known || !strings.HasSuffix(sc.entry.Description, kept) || whole[len(kept)] != ' ')
}

// cutFrom reports whether what was shown is only the start of a description. It returns
// that start, without any ellipsis, and the whole, each on one line.
func cutFrom(shown, description string) (kept, whole string, cut bool) {
	if shown == description {
		return "", "", false
	}
	shown, whole = wording.OneLine(shown), wording.OneLine(description)
	kept = strings.TrimSuffix(strings.TrimSuffix(shown, "…"), "...")
	return kept, whole, shown != whole && len(kept) < len(whole) && strings.HasPrefix(whole, kept)
}

// sameAfterCut names a skill that the cut has made the same as this one.
func (sc *skillCheck) sameAfterCut(kept string) string {
	if !sc.thorough || len(kept) < lint.ShortDescription {
		return ""
	}
	for _, other := range sc.shown.Listing.Entries {
		if other.Name != sc.entry.Name && strings.HasPrefix(other.Description, kept) {
			return fmt.Sprintf(" What is left is the same as for %s.", other.Name)
		}
	}
	return ""
}
