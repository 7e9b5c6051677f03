// Package runs describes what a traced run records: its plan, events, snapshot and consistency
// matrix.
package runs

import "example.com/st/evidence"

// Recording is a run with all that it recorded.
type Recording struct {
	// Run is stored apart, so that listing runs reads no timeline.
	evidence.Run `cbor:"-"`
	// Notices say, once each, what the run lacks or lost.
	Notices     []string     `cbor:"1,keyasint,omitempty" json:"notices"`
	Matrix      []MatrixRow  `cbor:"2,keyasint,omitempty" json:"matrix"`
	Reflections []Reflection `cbor:"3,keyasint,omitempty" json:"reflections"`
	Timeline    []Event      `cbor:"4,keyasint,omitempty" json:"timeline"`
	// Snapshot is stored apart, as soon as it is taken. A run may have none.
	Snapshot *Snapshot `cbor:"-" json:"snapshot"`
}

// Cell is what one source saw of one file.
type Cell string

// The cells of the matrix.
const (
	Seen    Cell = "seen"
	Partial Cell = "partial"
	Missing Cell = "missing"
	// NotApplicable means that the source could not have seen the file, or was not asked.
	NotApplicable Cell = "n/a"
)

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
	Name      string           `cbor:"3,keyasint,omitempty" json:"name"`
	Kind      FileKind         `cbor:"4,keyasint" json:"kind"`
	Probe     Cell             `cbor:"5,keyasint" json:"probe"`
	Log       Cell             `cbor:"6,keyasint" json:"log"`
	Declared  Cell             `cbor:"7,keyasint" json:"declared"`
	Reflected Cell             `cbor:"8,keyasint" json:"reflected"`
	Verdict   evidence.Verdict `cbor:"9,keyasint" json:"verdict"`
	// Fires counts the real activations in the run.
	Fires int `cbor:"10,keyasint,omitempty" json:"fires"`
	// Declarations counts those of them whose start and finish the model declared.
	Declarations int `cbor:"13,keyasint,omitempty" json:"declarations"`
	// Shared is set when the probe saw a read that another run may have made.
	Shared bool `cbor:"11,keyasint,omitempty" json:"shared,omitzero"`
	// Advice says what to check. Only a pass has none.
	Advice string `cbor:"12,keyasint,omitempty" json:"advice,omitzero"`
}
