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
	LogUnderstood LogState = "understood"
	LogForeign    LogState = "not-understood"
	LogAbsent     LogState = "not-found"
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
	Mode   Mode    `cbor:"5,keyasint,omitempty" json:"mode"`
	Asked  Mode    `cbor:"6,keyasint,omitempty" json:"mode_asked,omitzero"`
	Note   string  `cbor:"7,keyasint,omitempty" json:"note"`
	Result Verdict `cbor:"8,keyasint,omitempty" json:"result"`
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
	// Primed is set on a passive run that resumed a session in which the model had been instructed.
	Primed bool `cbor:"21,keyasint,omitempty" json:"resumes_instructed,omitzero"`
}

// Duration is how long the run took, or zero if it has not ended.
func (r *Run) Duration() time.Duration { return max(0, r.Ended.Sub(r.Started)) }

// Recording is a run with all that it recorded.
type Recording struct {
	// Run is stored apart, so that listing runs reads no timeline.
	Run `cbor:"-"`
	// Notices say, once each, what the run lacks or lost.
	Notices     []string     `cbor:"1,keyasint,omitempty" json:"notices"`
	Matrix      []MatrixRow  `cbor:"2,keyasint,omitempty" json:"matrix"`
	Reflections []Reflection `cbor:"3,keyasint,omitempty" json:"reflections"`
	Timeline    []Event      `cbor:"4,keyasint,omitempty" json:"timeline"`
	// Snapshot is stored apart, as soon as it is taken. A run may have none.
	Snapshot *Snapshot `cbor:"-" json:"snapshot"`
}

// Sight is what one source saw of one file.
type Sight string

// The cells of the matrix.
const (
	Seen    Sight = "seen"
	Partial Sight = "partial"
	Missing Sight = "missing"
	// Blind means that the source could not have seen the file, or was not asked.
	Blind Sight = "n/a"
)

// Verdict is the judgement of one row of the matrix, or of a whole run.
type Verdict string

// The verdicts. The last three are given to runs only, and the first two to rows only.
const (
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
func (v Verdict) Judged() bool { return v != VerdictDiscovered && v != VerdictUnattributed }

// FileKind tells a skill's main file from its others.
type FileKind string

// The kinds of file.
const (
	KindSkill     FileKind = "skill"
	KindReference FileKind = "reference"
)

// MatrixRow is what each source saw of one file in one run.
type MatrixRow struct {
	Skill string `cbor:"1,keyasint,omitempty" json:"skill"`
	// File is absolute. For a file that st cannot find it is as the model wrote it, or empty.
	File string `cbor:"2,keyasint,omitempty" json:"file"`
	// Name is the file's path within its skill.
	Name      string   `cbor:"3,keyasint,omitempty" json:"name"`
	Kind      FileKind `cbor:"4,keyasint" json:"kind"`
	Probe     Sight    `cbor:"5,keyasint" json:"probe"`
	Log       Sight    `cbor:"6,keyasint" json:"log"`
	Declared  Sight    `cbor:"7,keyasint" json:"declared"`
	Reflected Sight    `cbor:"8,keyasint" json:"reflected"`
	Verdict   Verdict  `cbor:"9,keyasint" json:"verdict"`
	// Fires counts the real activations in the run.
	Fires int `cbor:"10,keyasint,omitempty" json:"fires"`
	// Shared is set when the probe saw a read that another run may have made.
	Shared bool `cbor:"11,keyasint,omitempty" json:"shared,omitzero"`
	// Advice says what to check. Only a pass has none.
	Advice string `cbor:"12,keyasint,omitempty" json:"advice,omitzero"`
}
