package diagnosis

import (
	"slices"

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
	distinct
	likelier
	tidier
)

func (b benefit) gain(skills int) string {
	n := wording.Count(skills, "skill")
	switch {
	case skills == 0:
		return "helps every skill"
	case b == works:
		return "makes " + n + " work"
	case b == described:
		return "shows the model the whole description of " + n
	case b == complete:
		return "lets " + n + " work as written"
	case b == likelier:
		return "may get " + n + " chosen at the right times"
	}
	return "affects " + n
}

// fixKind is one kind of fix. Findings of the same kind make one prescription.
type fixKind struct {
	title   string
	benefit benefit
	// command serves a whole group.
	command string
}

// The kinds of fix that a plan treats apart.
var (
	switchOff    = fixKind{"Prune unused skills", cheaper, "st prescribe --apply"}
	makeRoom     = fixKind{"Make room in the listing", described, "st budget"}
	tellAuthors  = fixKind{"Report faults to the authors of installed skills", tidier, ""}
	dropPlugins  = fixKind{"Consider switching off plugins whose skills are all unused", cheaper, ""}
	weighPlugins = fixKind{"Consider keeping only the skills that you use from a plugin", tidier, ""}
)

func fixKindOf(f *finding.Finding) fixKind {
	switch {
	case f.SwitchOff:
		return switchOff
	case f.Upstream:
		return tellAuthors
	case f.Rule == unusedPlugin:
		return dropPlugins
	case f.Tolerated:
		return fixKind{"Repair frontmatter that other agents may reject", tidier, ""}
	case f.Rule == lint.TriggersInBodyRule, f.Rule == lint.TriggerKey:
		return fixKind{"Move triggers into the description", likelier, ""}
	case f.Rule == liveTest && f.BeforeEdit:
		return fixKind{"Test changed skills again", likelier, ""}
	case f.Rule == allNameOnly:
		return fixKind{"Let the model see descriptions", described, ""}
	case f.Rule == tiedToPlugin:
		return weighPlugins
	case f.Rule == lint.LongDescription, f.Cause == evidence.CutShort && f.Command == "":
		return fixKind{"Shorten descriptions that are too long", described, ""}
	case f.Stage == finding.Loaded && (f.Cause == evidence.TurnedOff || f.Cause == evidence.ManualOnly):
		return fixKind{"Allow or switch off skills that are listed but cannot be loaded", complete, ""}
	}
	for _, row := range fixKinds {
		if slices.Contains(row.causes, f.Cause) {
			return row.kind
		}
	}
	return fixKind{"Review these findings", tidier, ""}
}

type causes = []evidence.Cause

// fixKinds has the kind of fix that each cause usually takes.
var fixKinds = []struct {
	causes causes
	kind   fixKind
}{
	{causes{evidence.WrongFolder, evidence.WrongLayout, evidence.OtherProject, evidence.Unreadable}, fixKind{"Move or rename skills that the agent does not find", works, ""}},
	{causes{evidence.InvalidYAML, evidence.BadFrontmatter, evidence.BadName}, fixKind{"Repair broken frontmatter", works, ""}},
	{causes{evidence.BadDescription}, fixKind{"Repair missing or broken descriptions", works, ""}},
	{causes{evidence.UnknownKey}, fixKind{"Correct misspelt keys", complete, ""}},
	{causes{evidence.TurnedOff, evidence.ManualOnly}, fixKind{"Allow skills that the model tried to use, or stop it trying", works, ""}},
	{causes{evidence.BadSettings}, fixKind{"Repair settings that the agent refuses or ignores", works, ""}},
	{causes{evidence.BadPlugin, evidence.NotInstalled}, fixKind{"Get refused or missing plugins to load", works, ""}},
	{causes{evidence.Gated}, fixKind{"Provide what these skills require", works, ""}},
	{causes{evidence.ShadowedBy, evidence.NameClash}, fixKind{"Rename skills that share a name", works, ""}},
	{causes{evidence.NameOnly, evidence.CutShort}, makeRoom},
	{causes{evidence.ListingLost}, fixKind{"Restore the list of skills after a compaction", described, ""}},
	{causes{evidence.CallFailed}, fixKind{"Fix calls to skills that failed", works, ""}},
	{causes{evidence.ScriptFails}, fixKind{"Repair scripts that cannot run", works, ""}},
	{causes{evidence.MissingProgram}, fixKind{"Install programs that skills need", works, ""}},
	{causes{evidence.ModelRefused}, fixKind{"Change the model that a skill asks for", works, ""}},
	{causes{evidence.ForeignSyntax}, fixKind{"Replace syntax that this agent does not support", complete, ""}},
	{causes{evidence.StaleCopy}, fixKind{"Stop old copies of a skill from loading", works, ""}},
	{causes{evidence.BodyLost}, fixKind{"Help long skills survive compaction", complete, ""}},
	{causes{evidence.BrokenLink}, fixKind{"Repair links to missing files", complete, ""}},
	{causes{evidence.NotFollowed}, fixKind{"Act on what traced runs reported", complete, ""}},
	{causes{evidence.Misfiring}, fixKind{"Narrow skills that may fire by mistake", likelier, ""}},
	{causes{evidence.PassedOver}, fixKind{"Reword descriptions that the model did not choose", likelier, "st prescribe --rewrite"}},
	{causes{evidence.WeakDescription}, fixKind{"Strengthen weak descriptions", likelier, "st prescribe --rewrite"}},
	{causes{evidence.Redundant}, fixKind{"Choose between skills that do the same job", distinct, ""}},
	{causes{evidence.Unexplained}, fixKind{"Ask the agent why it does not list these skills", works, ""}},
	{causes{evidence.Orphan}, fixKind{"Restore or forget skills whose files are gone", tidier, ""}},
	{causes{evidence.NoPromptHook}, fixKind{"Consider a hook that reminds the model of its skills", tidier, ""}},
}
