package diagnosis

import (
	"fmt"

	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// worth is the kind of gain that a fix brings, the greatest first.
type worth int

const (
	works worth = iota
	described
	cheaper
	complete
	likelier
	tidier
)

func (w worth) gain(skills, tokens int) string {
	n := wording.Count(skills, "skill")
	switch {
	case tokens > 0:
		return fmt.Sprintf("saves %s in every session", wording.Count(tokens, "token"))
	case skills == 0:
		return "helps every skill"
	case w == works:
		return "makes " + n + " work"
	case w == described:
		return "gets " + n + " described in full"
	case w == complete:
		return "lets " + n + " do all that was written"
	case w == likelier:
		return "may get " + n + " chosen at the right times"
	}
	return "concerns " + n
}

// remedy is one kind of fix. Findings with the same remedy make one prescription.
type remedy struct {
	title string
	worth worth
	// command serves a whole group.
	command string
}

func remedyFor(f *Finding) remedy {
	switch {
	case f.tolerated:
		return remedy{"Repair frontmatter that stricter readers reject", tidier, ""}
	case f.Rule == "triggers-in-body", f.Rule == triggerKey:
		return remedy{"Move triggers into the description", likelier, ""}
	case f.Rule == allNameOnly:
		return remedy{"Let the model see descriptions", described, ""}
	case f.Rule == tiedToPlugin:
		return remedy{"Weigh plugins that you use only in part", tidier, ""}
	case f.Rule == "duplicate":
		return remedy{"Remove duplicate skills", cheaper, ""}
	case f.Rule == longDescription, f.Cause == evidence.CutShort && f.Command == "":
		return remedy{"Shorten descriptions that are too long", described, ""}
	}
	switch f.Cause {
	case evidence.WrongFolder, evidence.WrongLayout, evidence.OtherProject, evidence.Unreadable:
		return remedy{"Help the agent find skills that it misses", works, ""}
	case evidence.InvalidYAML, evidence.BadFrontmatter, BadName:
		return remedy{"Repair broken frontmatter", works, ""}
	case evidence.BadDescription:
		return remedy{"Repair missing or broken descriptions", works, ""}
	case evidence.UnknownKey:
		return remedy{"Correct misspelt keys", complete, ""}
	case evidence.TurnedOff, evidence.ManualOnly:
		if f.Link == Loaded {
			return remedy{"Allow or switch off skills that are listed but denied", cheaper, ""}
		}
		return remedy{"Decide on skills that the model called and may not use", works, ""}
	case evidence.Gated:
		return remedy{"Meet what these skills require", works, ""}
	case evidence.ShadowedBy:
		return remedy{"Settle clashes of names", works, ""}
	case evidence.NameOnly, evidence.CutShort:
		return remedy{"Make room in the listing", described, st("budget")}
	case evidence.ListingLost:
		return remedy{"Keep the listing through compaction", described, ""}
	case evidence.CallFailed:
		return remedy{"Look into failed calls", works, ""}
	case evidence.StaleCopy:
		return remedy{"Replace stale copies", works, ""}
	case evidence.BodyLost:
		return remedy{"Help long skills survive compaction", complete, ""}
	case BrokenLink:
		return remedy{"Mend links to missing files", complete, ""}
	case NotFollowed:
		return remedy{"Act on what traced runs reported", complete, ""}
	case DormantCost:
		return remedy{"Switch off unused skills", cheaper, st("off", "--dormant")}
	case Misfiring:
		return remedy{"Narrow skills that may fire by mistake", likelier, ""}
	case evidence.PassedOver:
		return remedy{"Reword skills that were passed over", likelier, st("prescribe", "--rewrite")}
	case WeakDescription:
		return remedy{"Strengthen weak descriptions", likelier, st("prescribe", "--rewrite")}
	case Redundant:
		return remedy{"Tell like skills apart", likelier, ""}
	case Orphan:
		return remedy{"Restore or forget skills whose files are gone", tidier, ""}
	case NoPromptHook:
		return remedy{"Consider a hook that reminds the model of its skills", tidier, ""}
	default:
		return remedy{"Look into " + string(f.Cause), tidier, ""}
	}
}
