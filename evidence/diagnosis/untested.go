package diagnosis

import (
	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
)

// doubtUntested leaves certain, for an agent that was never run, only what the disk or its record shows. An inferred fire shows nothing for certain.
func (sc *skillCheck) doubtUntested(f *finding.Finding) {
	switch traits := &sc.data.Traits; {
	case f.Cause == evidence.NoEvidence:
	case f.Cause == evidence.DidFire, f.Cause == evidence.OnRecord, f.Cause == evidence.Orphan:
		f.Certain = f.Certain && (!traits.InfersFires || sc.FiresByUser > 0)
	case traits.NeverRun:
		f.Certain = false
	}
}

// onlyGuessedAt reports whether all that could be said of a file is guesswork about an agent that was
// never run and has shown no use of it, while the file is there for another agent.
func (ac *agentCase) onlyGuessedAt(v *health.SkillHealth) bool {
	return ac.data.Traits.NeverRun && v.Unseen() && ac.loadsElsewhere(v)
}

// knownUntested is known for an agent that was never run: its documentation alone passes no stage.
func (sc *skillCheck) knownUntested(stage finding.Stage) (StageState, string) {
	state, note := sc.known(stage)
	switch {
	case stage == finding.Followed:
		return Unknown, ""
	case stage == finding.Listed, stage == finding.Described:
		return Unknown, "no listing is on record"
	case stage == finding.Chosen && sc.FiresInferred > 0:
		return Passed, "inferred"
	case state == Passed && stage != finding.OnDisk && sc.Fires == 0:
		return Unknown, "likely, by its documentation"
	}
	return state, note
}
