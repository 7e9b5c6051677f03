// Package finding is the vocabulary that lint and diagnosis share: what a rule says of a skill, how
// much that matters, and the patch that fixes it.
package finding

import (
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	// Error keeps a skill from working as its author wrote it.
	Error Severity = "error"
	// Warning makes it work less well, or cost more than it should.
	Warning Severity = "warning"
	// Info is no fault: a choice that someone made, or a fact that answers the question.
	Info Severity = "info"
)

// Rank orders severities, the worst first.
func (s Severity) Rank() int { return slices.Index([]Severity{Error, Warning, Info}, s) }

// Stage is one step on a skill's way from the disk into the model's work.
type Stage string

// The stages.
const (
	OnDisk    Stage = "on disk"
	Found     Stage = "found"
	Parsed    Stage = "parsed"
	Enabled   Stage = "enabled"
	Listed    Stage = "listed"
	Described Stage = "described in full"
	Chosen    Stage = "chosen"
	Loaded    Stage = "loaded"
	Followed  Stage = "followed"
)

// Stages is the chain, in order.
var Stages = []Stage{OnDisk, Found, Parsed, Enabled, Listed, Described, Chosen, Loaded, Followed}

// Rank is the stage's place in Stages.
func (s Stage) Rank() int { return slices.Index(Stages, s) }

// StageOf returns the stage at which a cause usually stops a skill.
func StageOf(cause evidence.Cause) Stage {
	switch cause {
	case evidence.Orphan, evidence.Unreadable:
		return OnDisk
	case evidence.WrongFolder, evidence.WrongLayout, evidence.OtherProject, evidence.BadPlugin, evidence.NotInstalled:
		return Found
	case evidence.InvalidYAML, evidence.BadFrontmatter, evidence.BadDescription, evidence.UnknownKey, evidence.BadName:
		return Parsed
	case evidence.TurnedOff, evidence.Gated, evidence.ShadowedBy, evidence.BadSettings, evidence.NameClash:
		return Enabled
	case evidence.ManualOnly, evidence.ListingLost, evidence.OverBudget:
		return Listed
	case evidence.NameOnly, evidence.CutShort:
		return Described
	case evidence.CallFailed, evidence.StaleCopy, evidence.BodyLost, evidence.BrokenLink:
		return Loaded
	case evidence.Misfiring, evidence.NotFollowed, evidence.ScriptFails, evidence.MissingProgram, evidence.ModelRefused, evidence.ForeignSyntax:
		return Followed
	default:
		return Chosen
	}
}

// Finding is one thing that a rule says of one skill.
type Finding struct {
	Skill string `json:"skill"`
	// Agent is empty for what holds whichever agent reads the file.
	Agent string         `json:"agent"`
	Cause evidence.Cause `json:"cause"`
	// Rule is finer than Cause, or the same.
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Certain  bool     `json:"certain"`
	Stage    Stage    `json:"link"`
	// Breaks is set when the model does not get past the stage.
	Breaks bool `json:"breaks"`
	// Evidence and Fix are whole sentences. Command applies the fix, or is the next step towards it.
	Evidence string `json:"evidence"`
	Fix      string `json:"fix"`
	Command  string `json:"command,omitzero"`
	// Path is the skill's file. File is where the evidence lies: that file, a settings file or a log.
	Path   string `json:"path"`
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
	// BeforeEdit marks evidence that is older than the skill's file or the agent's settings.
	BeforeEdit bool `json:"before_edit,omitzero"`
	// BeforeSetting marks such evidence where the latest change was to a setting.
	BeforeSetting bool `json:"-"`
	// SelfReport marks what rests on the model's own word.
	SelfReport bool `json:"self_report,omitzero"`
	// SwitchOff marks a skill that the plan takes out of the listing.
	SwitchOff bool `json:"switch_off,omitzero"`
	// Further counts the skill's other faults, which a plan leaves until this one is fixed.
	Further int `json:"further_findings,omitzero"`
	// Score is the description's, for a finding about its quality.
	Score *int `json:"score,omitzero"`

	// RealPath is the same for all agents that reach one file.
	RealPath string `json:"-"`
	// Edits fix Document mechanically.
	Edits    []skilldoc.LineEdit `json:"-"`
	Document *skilldoc.Document  `json:"-"`
	// Tolerated marks a fault in the file that does this agent no harm.
	Tolerated bool `json:"-"`
	// Upstream marks a fix to files that an update replaces, which only their author can make.
	Upstream bool `json:"-"`
	// NamesAuthor marks a fix that already sends the user to the author.
	NamesAuthor bool `json:"-"`
	// Repeated marks, in a lint, what an agent makes of the fault that comes before it.
	Repeated bool `json:"-"`
}

// Mechanical reports whether a patch can fix the finding.
func (f *Finding) Mechanical() bool { return len(f.Edits) > 0 && !f.Document.UTF16 }

// NeedsFix is false for a finding whose Fix only says that there is nothing to do.
func (f *Finding) NeedsFix() bool { return !strings.HasPrefix(f.Fix, "None") }

// Basis says in a word or three how far to trust the finding.
func (f *Finding) Basis() string {
	switch {
	case f.SelfReport:
		return "self-report"
	case f.BeforeSetting:
		return "from before a change of settings"
	case f.BeforeEdit:
		return "from before the edit"
	case f.Certain:
		return "certain"
	}
	return "unconfirmed"
}

// Of completes a finding with its skill, and with the rule and stage that its cause implies.
func (f Finding) Of(skill *evidence.Skill) Finding {
	f.Skill, f.Agent, f.Path, f.RealPath = skill.Name, skill.Agent, skill.Path, skill.RealPath
	f.File, _ = evidence.SplitKey(f.File) // a log's key need not be a path that opens
	if !skill.Editable() {
		f.Edits = nil
	}
	if f.Rule == "" {
		f.Rule = string(f.Cause)
	}
	if f.Stage == "" {
		f.Stage = StageOf(f.Cause)
	}
	return f
}

// FromObstacle words what an agent's loader or settings hold against a skill.
func FromObstacle(o evidence.Obstacle) Finding {
	f := Finding{
		Cause: o.Cause, Certain: !o.Predicted && !o.Untested, Breaks: o.Effect != evidence.Degraded, Severity: Warning,
		Evidence: o.Evidence, Fix: o.Fix, Command: o.Command, File: o.File, Line: o.Line, Column: o.Column, NamesAuthor: o.NamesAuthor,
	}
	switch {
	case o.Effect == evidence.Rejected:
		f.Severity = Error
	case StageOf(o.Cause) == Parsed && (f.Breaks || o.Cause != evidence.BadDescription):
		f.Severity, f.Breaks = Error, true
	case o.Effect == evidence.Refused:
		f.Stage = Loaded
	case o.Universal, o.Effect == evidence.Conditional, o.Cause == evidence.ManualOnly, o.Cause == evidence.TurnedOff:
		f.Severity = Info // someone's choice
	case o.Cause == evidence.CutShort && f.Breaks:
		f.Stage = Listed
	}
	return f
}
