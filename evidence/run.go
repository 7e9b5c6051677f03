package evidence

import "time"

// Mode is how much a traced agent is asked to say about its skills.
type Mode string

// The modes.
const (
	// ModeFull asks for declarations as the agent works, and a reflection as it finishes.
	ModeFull Mode = "full"
	// ModeReflection asks for the reflection alone.
	ModeReflection Mode = "passive_reflection"
	// ModePassive puts no word in front of the model.
	ModePassive Mode = "passive_only"
)

// Instructs reports whether the mode says anything to the model.
func (m Mode) Instructs() bool { return m == ModeFull || m == ModeReflection }

// LogState says what became of a run's log.
type LogState string

// The states of a run's log. Only an understood log is evidence.
const (
	LogUnderstood    LogState = "understood"
	LogNotUnderstood LogState = "not-understood"
	LogAbsent        LogState = "not-found"
	// LogAmbiguous means that several sessions could have been the run's.
	LogAmbiguous LogState = "ambiguous"
)

// NoProbe is the back end of a run whose file reads were not watched.
const NoProbe = "n/a"

// Run is the header of one traced run: all that a list of runs shows.
type Run struct {
	ID string `cbor:"1,keyasint" json:"id"`
	// Agent is the agent's name, or the program's for a command that st does not know.
	Agent   string `cbor:"2,keyasint,omitempty" json:"agent"`
	Version string `cbor:"3,keyasint,omitempty" json:"agent_version"`
	Model   string `cbor:"4,keyasint,omitempty" json:"model"`
	// Mode is the one that the run really had. Asked is set when another was wanted.
	Mode      Mode    `cbor:"5,keyasint,omitempty" json:"mode"`
	ModeAsked Mode    `cbor:"6,keyasint,omitempty" json:"mode_asked,omitzero"`
	Note      string  `cbor:"7,keyasint,omitempty" json:"note"`
	Result    Verdict `cbor:"8,keyasint,omitempty" json:"result"`
	// ExitCode is nil while the agent runs, and when st did not see it end.
	ExitCode *int      `cbor:"9,keyasint,omitempty" json:"exit_code"`
	Started  time.Time `cbor:"10,keyasint,omitzero" json:"started"`
	Ended    time.Time `cbor:"11,keyasint,omitzero" json:"ended"`
	// Dir is where the run started, and Project the root of its main worktree.
	Dir     string `cbor:"12,keyasint,omitempty" json:"dir"`
	Project string `cbor:"13,keyasint,omitempty" json:"project"`
	Tokens  Tokens `cbor:"14,keyasint,omitzero" json:"tokens"`
	// Skills are those that a log or a hook shows firing.
	Skills []string `cbor:"15,keyasint,omitempty" json:"skills"`
	// Sessions are the agent's ids for the sessions that the run worked in.
	Sessions []string `cbor:"16,keyasint,omitempty" json:"sessions"`

	StVersion string `cbor:"17,keyasint,omitempty" json:"st_version"`
	Platform  string `cbor:"18,keyasint,omitempty" json:"platform"`
	// Probe is the back end that watched file reads, or NoProbe.
	Probe string   `cbor:"19,keyasint,omitempty" json:"probe"`
	Log   LogState `cbor:"20,keyasint,omitempty" json:"log"`
	// ResumesInstructed is set on a passive run that resumed a session in which the model had been instructed.
	ResumesInstructed bool        `cbor:"21,keyasint,omitempty" json:"resumes_instructed,omitzero"`
	Tracing           TracingCost `cbor:"22,keyasint,omitzero" json:"tracing"`
}

// TracingCost is what the instructions and tools of a run added to the agent's work.
type TracingCost struct {
	// Requests counts the model's responses that did nothing but call st, and RequestTokens is all that those used.
	Requests      int   `cbor:"1,keyasint,omitempty" json:"requests"`
	RequestTokens int64 `cbor:"2,keyasint,omitempty" json:"request_tokens"`
	// TokensPerRequest is an estimate of what was added to each of the OtherRequests.
	TokensPerRequest int `cbor:"3,keyasint,omitempty" json:"tokens_per_request"`
	OtherRequests    int `cbor:"4,keyasint,omitempty" json:"other_requests"`
}

// Duration is how long the run took, or zero if it has not ended.
func (r *Run) Duration() time.Duration { return max(0, r.Ended.Sub(r.Started)) }

// Verdict is the judgement of one row of the matrix, or of a whole run.
type Verdict string

// The verdicts. The last three are given to runs only, and the first three to rows only.
const (
	VerdictWorking      Verdict = "working"
	VerdictDiscovered   Verdict = "discovered"
	VerdictUnattributed Verdict = "unattributed"
	VerdictUnverified   Verdict = "unverified"
	VerdictCaptured     Verdict = "captured"
	VerdictPass         Verdict = "pass"
	VerdictWarning      Verdict = "warning"
	VerdictError        Verdict = "error"
	VerdictNoSkill      Verdict = "no-skill-used"
	VerdictInterrupted  Verdict = "interrupted"
	VerdictRunning      Verdict = "running"
)

// Judged reports whether a row with this verdict bears on its run's result.
func (v Verdict) Judged() bool {
	return v != VerdictWorking && v != VerdictDiscovered && v != VerdictUnattributed
}
