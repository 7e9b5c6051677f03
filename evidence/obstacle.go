package evidence

// Cause names a reason why a skill does not fire.
type Cause string

// The causes, in the order in which they break the chain from disk to use.
const (
	WrongFolder    Cause = "wrong-folder"
	WrongLayout    Cause = "wrong-layout"
	OtherProject   Cause = "other-project"
	InvalidYAML    Cause = "invalid-yaml"
	BadFrontmatter Cause = "bad-frontmatter"
	BadDescription Cause = "bad-description"
	UnknownKey     Cause = "unknown-key"
	ManualOnly     Cause = "manual-only"
	TurnedOff      Cause = "turned-off"
	Gated          Cause = "gated"
	ShadowedBy     Cause = "shadowed"
	NameOnly       Cause = "name-only"
	CutShort       Cause = "cut-short"
	ListingLost    Cause = "listing-lost"
	BodyLost       Cause = "body-lost"
	StaleCopy      Cause = "stale-copy"
	CallFailed     Cause = "call-failed"
	PassedOver     Cause = "passed-over"
	DidFire        Cause = "did-fire"
	NoEvidence     Cause = "no-evidence"
	// Unexplained is a skill that a listing lacks, though no rule keeps it out.
	Unexplained Cause = "unexplained"
	// OnRecord is a skill that the agent's record shows loaded, where st's rules do not.
	OnRecord Cause = "on-record"
	// OtherProfile is a skill of a home of the agent that is not the current one.
	OtherProfile Cause = "other-profile"
	// BadSettings is a settings file that the agent refuses or passes over, and BadPlugin a plugin or extension that it refuses.
	BadSettings Cause = "bad-settings"
	BadPlugin   Cause = "bad-plugin"
	// NotInstalled is a plugin that has no install for this project.
	NotInstalled Cause = "not-installed"
	// Unreadable is a file that st could not read, or refused to.
	Unreadable Cause = "unreadable"
	// Untraced is a skill that fired, and whose file st never saw and cannot tell to be gone.
	Untraced Cause = "untraced"
	// Unreachable is a file on a mount that does not answer. Nothing else is known of it.
	Unreachable Cause = "unreachable"
)

// The causes that no agent's loader reports, and that st's own rules find.
const (
	Orphan          Cause = "orphan"
	BadName         Cause = "bad-name"
	BrokenLink      Cause = "broken-link"
	OverBudget      Cause = "over-budget"
	WeakDescription Cause = "weak-description"
	Redundant       Cause = "redundant"
	Misfiring       Cause = "misfiring"
	NotFollowed     Cause = "not-followed"
	Touched         Cause = "touched"
	Needed          Cause = "needed"
	TeamUse         Cause = "team-use"
	DormantCost     Cause = "dormant-cost"
	NoPromptHook    Cause = "no-prompt-hook"
	NameClash       Cause = "name-clash"
	ScriptFails     Cause = "script-fails"
	MissingProgram  Cause = "missing-program"
	ModelRefused    Cause = "model-refused"
	ForeignSyntax   Cause = "foreign-syntax"
)

// Reason words a cause that keeps a skill from the model, as a part of a sentence. It is for where no finding gives the details.
func (c Cause) Reason() string {
	switch c {
	case WrongFolder:
		return "it is in a folder that the agent does not read"
	case WrongLayout:
		return "its file is misnamed or misplaced"
	case OtherProject, OtherProfile:
		return "it belongs to another project or profile"
	case InvalidYAML, BadFrontmatter, BadDescription, BadName:
		return "its frontmatter is faulty"
	case ManualOnly:
		return "only the user may call it"
	case TurnedOff:
		return "it is switched off"
	case Gated:
		return "something that it requires is missing"
	case ShadowedBy, NameClash:
		return "something else has its name"
	case BadSettings:
		return "a settings file is invalid"
	case BadPlugin, NotInstalled:
		return "its plugin does not load"
	case Orphan, Unreadable, Unreachable:
		return "its file is gone or cannot be read"
	default:
		return "something keeps it from the model"
	}
}

// Effect is what an obstacle does to a skill.
type Effect string

// The effects, worst first.
const (
	// Rejected: the loader refuses or misses the file.
	Rejected Effect = "rejected"
	// Shadowed: another copy of the name wins.
	Shadowed Effect = "shadowed"
	// Disabled: neither model nor user can load it.
	Disabled Effect = "disabled"
	// Unlisted: the model is not told of it, but the user can call it.
	Unlisted Effect = "unlisted"
	// Refused: it is listed and paid for, but the model's calls are refused.
	Refused Effect = "refused"
	// Conditional: it is listed only once a session does something.
	Conditional Effect = "conditional"
	// Degraded: it loads, but the model gets less than the author wrote.
	Degraded Effect = "degraded"
)

// FixShorten is the fix for a description that is cut for its own length, whatever room the listing has.
const FixShorten = "Shorten it, and put the words that should trigger it first."

// Obstacle is something in a file, a folder or a setting that keeps a skill from working in full.
type Obstacle struct {
	Cause  Cause  `json:"cause"`
	Effect Effect `json:"effect"`
	// Evidence and Fix are whole sentences.
	Evidence string `json:"evidence"`
	Fix      string `json:"fix"`
	// Command applies the fix, where one command does.
	Command string `json:"command,omitzero"`
	// File is the skill's own, the settings file or the winning copy. Line and Column count from 1.
	File   string `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
	// Project is set when a skill of every project meets the obstacle in this one only.
	Project string `json:"project,omitzero"`
	// Universal marks how the agent treats every skill, which is no fault of this one.
	Universal bool `json:"-"`
	// Managed marks an administrator's setting, which st cannot switch.
	Managed bool `json:"-"`
	// ByChance marks a copy that loses to File at most starts of the agent, but not at all of them.
	ByChance bool `json:"-"`
	// NamesAuthor marks a fix that already sends the user to the author of an installed plugin.
	NamesAuthor bool `json:"-"`
	// Predicted marks a forecast of the listing, which a newer recorded listing outranks.
	Predicted bool `json:"predicted,omitzero"`
	// Untested marks a rule that was never checked against the real agent, so that no finding of it is certain.
	Untested bool `json:"untested,omitzero"`
}
