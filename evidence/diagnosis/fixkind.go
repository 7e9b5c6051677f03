package diagnosis

import (
	"fmt"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
)

// benefit is the kind of gain that a fix brings, the greatest first.
type benefit int

const (
	works benefit = iota
	described
	cheaper
	complete
	likelier
	tidier
)

func (w benefit) gain(skills, tokens int) string {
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

// fixKind is one kind of fix. Findings with the same remedy make one prescription.
type fixKind struct {
	title   string
	benefit benefit
	// command serves a whole group.
	command string
}

func fixKindOf(f *finding.Finding) fixKind {
	switch {
	case f.Tolerated:
		return fixKind{"Repair frontmatter that stricter readers reject", tidier, ""}
	case f.Rule == "triggers-in-body", f.Rule == lint.TriggerKey:
		return fixKind{"Move triggers into the description", likelier, ""}
	case f.Rule == allNameOnly:
		return fixKind{"Let the model see descriptions", described, ""}
	case f.Rule == tiedToPlugin:
		return fixKind{"Weigh plugins that you use only in part", tidier, ""}
	case f.Rule == "duplicate":
		return fixKind{"Remove duplicate skills", cheaper, ""}
	case f.Rule == lint.LongDescription, f.Cause == evidence.CutShort && f.Command == "":
		return fixKind{"Shorten descriptions that are too long", described, ""}
	}
	switch f.Cause {
	case evidence.WrongFolder, evidence.WrongLayout, evidence.OtherProject, evidence.Unreadable:
		return fixKind{"Help the agent find skills that it misses", works, ""}
	case evidence.InvalidYAML, evidence.BadFrontmatter, evidence.BadName:
		return fixKind{"Repair broken frontmatter", works, ""}
	case evidence.BadDescription:
		return fixKind{"Repair missing or broken descriptions", works, ""}
	case evidence.UnknownKey:
		return fixKind{"Correct misspelt keys", complete, ""}
	case evidence.TurnedOff, evidence.ManualOnly:
		if f.Stage == finding.Loaded {
			return fixKind{"Allow or switch off skills that are listed but denied", cheaper, ""}
		}
		return fixKind{"Decide on skills that the model called and may not use", works, ""}
	case evidence.Gated:
		return fixKind{"Meet what these skills require", works, ""}
	case evidence.ShadowedBy:
		return fixKind{"Settle clashes of names", works, ""}
	case evidence.NameOnly, evidence.CutShort:
		return fixKind{"Make room in the listing", described, st("budget")}
	case evidence.ListingLost:
		return fixKind{"Keep the listing through compaction", described, ""}
	case evidence.CallFailed:
		return fixKind{"Look into failed calls", works, ""}
	case evidence.StaleCopy:
		return fixKind{"Replace stale copies", works, ""}
	case evidence.BodyLost:
		return fixKind{"Help long skills survive compaction", complete, ""}
	case evidence.BrokenLink:
		return fixKind{"Mend links to missing files", complete, ""}
	case evidence.NotFollowed:
		return fixKind{"Act on what traced runs reported", complete, ""}
	case evidence.DormantCost:
		return fixKind{"Switch off unused skills", cheaper, st("off", "--dormant")}
	case evidence.Misfiring:
		return fixKind{"Narrow skills that may fire by mistake", likelier, ""}
	case evidence.PassedOver:
		return fixKind{"Reword skills that were passed over", likelier, st("prescribe", "--rewrite")}
	case evidence.WeakDescription:
		return fixKind{"Strengthen weak descriptions", likelier, st("prescribe", "--rewrite")}
	case evidence.Redundant:
		return fixKind{"Tell like skills apart", likelier, ""}
	case evidence.Orphan:
		return fixKind{"Restore or forget skills whose files are gone", tidier, ""}
	case evidence.NoPromptHook:
		return fixKind{"Consider a hook that reminds the model of its skills", tidier, ""}
	default:
		return fixKind{"Look into " + string(f.Cause), tidier, ""}
	}
}
