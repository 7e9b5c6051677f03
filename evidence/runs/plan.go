package runs

import (
	"slices"
	"time"

	"example.com/st/evidence"
)

// Plan is how a run was set up. It is kept while the run is in progress, so that its
// hooks and its server know their part, and any st can finish the run if its own is killed.
type Plan struct {
	Run evidence.Run `cbor:"1,keyasint"`
	// Agents are those whose logs may hold the run: none for an unknown command.
	Agents []string `cbor:"2,keyasint,omitempty"`
	// Watching is set when the run is every session of a project, and no launch.
	Watching bool `cbor:"3,keyasint,omitempty"`
	// Wrapped is set when the command is a script that launches the agent.
	Wrapped bool `cbor:"8,keyasint,omitempty"`
	// CannotReflect is set when st has no way to ask the agent for a reflection after it exits.
	CannotReflect bool `cbor:"10,keyasint,omitempty"`
	// These are as the agent's instrumentation said.
	OwnHooks        bool `cbor:"4,keyasint,omitempty"`
	HooksSuffice    bool `cbor:"5,keyasint,omitempty"`
	QuietServer     bool `cbor:"6,keyasint,omitempty"`
	Fresh           bool `cbor:"7,keyasint,omitempty"`
	MainThreadOnly  bool `cbor:"9,keyasint,omitempty"`
	InstructsByFile bool `cbor:"11,keyasint,omitempty"`
}

// Skills is the skills that were on disk when a run started.
type Skills struct {
	Skills []Skill `cbor:"1,keyasint,omitempty"`
	// Roots are the folders and files that the probe is to watch.
	Roots []string `cbor:"2,keyasint,omitempty"`
	// Cached is set when the agent serves a fire from memory, and opens no file for it.
	Cached bool `cbor:"3,keyasint,omitempty"`
}

// Skill is enough of a skill to recognise it by any name or path.
type Skill struct {
	Name     string   `cbor:"1,keyasint"`
	Aliases  []string `cbor:"2,keyasint,omitempty"`
	Path     string   `cbor:"3,keyasint,omitempty"`
	RealPath string   `cbor:"4,keyasint,omitempty"`
	Loads    bool     `cbor:"5,keyasint,omitempty"`
}

// Add takes in an agent's inventory.
func (r *Skills) Add(inventory *evidence.Inventory) {
	for _, root := range inventory.Roots {
		r.Roots = append(r.Roots, root.Path)
	}
	for i := range inventory.Skills {
		skill := &inventory.Skills[i]
		r.Skills = append(r.Skills, Skill{Name: skill.Name, Aliases: skill.Aliases, Path: skill.Path, RealPath: skill.RealPath, Loads: skill.Loads()})
		if place := skill.Folder(); place != "" && !evidence.WithinAny(place, r.Roots) {
			r.Roots = append(r.Roots, place)
		}
	}
	for _, name := range inventory.Bundled {
		r.Skills = append(r.Skills, Skill{Name: name})
	}
}

// ResumesInstructed reports whether a run worked in a session that an earlier run had instructed.
func ResumesInstructed(run *evidence.Run, earlier []*evidence.Run) bool {
	return slices.ContainsFunc(earlier, func(other *evidence.Run) bool {
		return (other.Mode.Instructs() || other.ResumesInstructed) && slices.ContainsFunc(other.Sessions, func(id string) bool { return slices.Contains(run.Sessions, id) })
	})
}

// LastActivity is when a run ended whose st was killed after a last heartbeat. Its agent
// may have outlived st, and its hooks then say for how long.
func LastActivity(heartbeat time.Time, events []Event) time.Time {
	for _, event := range events {
		if event.Source != FromRun {
			heartbeat = evidence.Later(heartbeat, event.Time)
		}
	}
	return heartbeat
}
