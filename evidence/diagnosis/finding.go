// Package diagnosis owns the rules that say why a skill does not fire. Why, Lint and
// Prescribe are three views of their findings. A finding is certain only where files
// or logs prove it; every other one is a lead.
package diagnosis

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// The causes that only a diagnosis finds, beside those in package evidence.
const (
	Orphan          evidence.Cause = "orphan"
	BadName         evidence.Cause = "bad-name"
	BrokenLink      evidence.Cause = "broken-link"
	OverBudget      evidence.Cause = "over-budget"
	WeakDescription evidence.Cause = "weak-description"
	Redundant       evidence.Cause = "redundant"
	Misfiring       evidence.Cause = "misfiring"
	NotFollowed     evidence.Cause = "not-followed"
	DormantCost     evidence.Cause = "dormant-cost"
	NoPromptHook    evidence.Cause = "no-prompt-hook"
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

func (s Severity) rank() int { return slices.Index([]Severity{Error, Warning, Info}, s) }

// Stage is one step on a skill's way from the disk into the model's work.
type Stage string

// The links.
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

func (l Stage) rank() int { return slices.Index(Stages, l) }

func stageOf(cause evidence.Cause) Stage {
	switch cause {
	case Orphan, evidence.Unreadable:
		return OnDisk
	case evidence.WrongFolder, evidence.WrongLayout, evidence.OtherProject:
		return Found
	case evidence.InvalidYAML, evidence.BadFrontmatter, evidence.BadDescription, evidence.UnknownKey, BadName:
		return Parsed
	case evidence.TurnedOff, evidence.Gated, evidence.ShadowedBy:
		return Enabled
	case evidence.ManualOnly, evidence.ListingLost, OverBudget:
		return Listed
	case evidence.NameOnly, evidence.CutShort:
		return Described
	case evidence.CallFailed, evidence.StaleCopy, evidence.BodyLost, BrokenLink:
		return Loaded
	case Misfiring, NotFollowed:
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
	// Breaks is set when the model does not get past the link.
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
	// SelfReport marks what rests on the model's own word.
	SelfReport bool `json:"self_report,omitzero"`
	// Saves is the tokens that the fix takes out of every session.
	Saves int `json:"saves_tokens,omitzero"`
	// Score is the description's, for a finding about its quality.
	Score *int `json:"score,omitzero"`

	// realPath is the same for all agents that reach one file.
	realPath string
	// edits fix the document mechanically.
	edits    []skilldoc.LineEdit
	document *skilldoc.Document
	// tolerated marks a fault in the file that does this agent no harm.
	tolerated bool
	// repeats marks what an agent makes of the fault that comes before it in a lint.
	repeats bool
}

// Mechanical reports whether a patch can fix the finding.
func (f *Finding) Mechanical() bool { return len(f.edits) > 0 && !f.document.UTF16 }

// NeedsFix is false for a finding whose Fix only says that there is nothing to do.
func (f *Finding) NeedsFix() bool { return !strings.HasPrefix(f.Fix, "None") }

// Basis says in a word or three how far to trust the finding.
func (f *Finding) Basis() string {
	switch {
	case f.SelfReport:
		return "self-report"
	case f.BeforeEdit:
		return "from before the edit"
	case f.Certain:
		return "certain"
	}
	return "lead"
}

// of completes a finding with its skill, and with the rule and link that its cause implies.
func (f Finding) of(skill *evidence.Skill) Finding {
	f.Skill, f.Agent, f.Path, f.realPath = skill.Name, skill.Agent, skill.Path, skill.RealPath
	if !editable(skill) {
		f.edits = nil
	}
	if f.Rule == "" {
		f.Rule = string(f.Cause)
	}
	if f.Stage == "" {
		f.Stage = stageOf(f.Cause)
	}
	return f
}

func hasCause(findings []Finding, causes ...evidence.Cause) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return slices.Contains(causes, f.Cause) })
}

// st writes one of st's own commands.
func st(words ...string) string { return "st " + wording.ShellCommand(words...) }

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return wording.Count(n, "time")
}

func day(t time.Time) string { return t.Local().Format(time.DateOnly) }

// excerpt quotes the first characters of a text.
func excerpt(text string, most int) string { return strconv.Quote(wording.Shorten(text, most+1)) }
