package diagnosis

import (
	"fmt"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/health"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/wording"
)

// StageState is how a skill fares at one stage.
type StageState string

// The states.
const (
	Passed StageState = "ok"
	// Weak means that the model gets past the stage with less than it should, or may not get past it.
	Weak    StageState = "weak"
	Broken  StageState = "broken"
	Unknown StageState = "unknown"
	// Unreached is a stage after a broken one, of which nothing else is known.
	Unreached StageState = "unreached"
)

// StageResult is one line of the checklist.
type StageResult struct {
	Stage finding.Stage `json:"link"`
	State StageState    `json:"state"`
	// Note is a few words on what is known. Findings say the rest.
	Note     string            `json:"note"`
	Findings []finding.Finding `json:"-"`
}

// Chain follows one copy of a skill through one agent.
type Chain struct {
	Skill string `json:"skill"`
	Agent string `json:"agent"`
	Title string `json:"title"`
	Path  string `json:"path"`
	// Status is empty where the agent does not see the skill at all.
	Status health.Status `json:"status,omitzero"`
	// BreaksAt is the first broken stage, if any.
	BreaksAt finding.Stage `json:"breaks_at,omitzero"`
	Steps    []StageResult `json:"steps"`
}

// newChain lays findings along the stages. Known says how a stage stands where no finding does.
func newChain(chain Chain, findings []finding.Finding, known func(finding.Stage) (StageState, string)) Chain {
	for _, stage := range finding.Stages {
		step := StageResult{Stage: stage}
		step.State, step.Note = known(stage)
		if chain.BreaksAt != "" && (stage.Rank() < finding.Chosen.Rank() || step.State == Unknown) {
			step.State, step.Note = Unreached, ""
		}
		for _, f := range findings {
			if f.Stage != stage || f.Tolerated {
				continue
			}
			step.Findings = append(step.Findings, f)
			switch {
			case f.Breaks && f.Certain && f.Rule != ownCondition:
				step.State, step.Note = Broken, ""
			case step.State != Broken && (f.Breaks || f.Severity != finding.Info || f.Rule == allNameOnly):
				step.State, step.Note = Weak, ""
			}
		}
		if chain.BreaksAt == "" && (step.State == Broken || slices.ContainsFunc(step.Findings, func(f finding.Finding) bool { return f.Breaks && f.Certain })) {
			chain.BreaksAt = stage
		}
		chain.Steps = append(chain.Steps, step)
	}
	return chain
}

func (sc *skillCheck) chain() Chain {
	known := sc.known
	if sc.data.Traits.NeverRun {
		known = sc.knownUntested
	}
	return newChain(Chain{Skill: sc.Name, Agent: sc.Agent, Title: sc.data.Title, Path: sc.Path, Status: sc.Status}, sc.findings, known)
}

func (sc *skillCheck) known(stage finding.Stage) (StageState, string) {
	if sc.UnknownFile() != nil {
		return Unknown, ""
	}
	switch stage {
	case finding.OnDisk:
		if sc.Version == "" && sc.Source == evidence.SourceUnknown {
			return Unknown, ""
		}
		if sc.Path == "" {
			return Passed, "ships with " + sc.data.Title
		}
		return Passed, sc.Path
	case finding.Found:
		if sc.Source == evidence.SourceUnknown {
			return Passed, "from a source that st does not know"
		}
		return Passed, strings.TrimSpace(fmt.Sprintf("as a %s skill %s", sc.Source, prefixed("of ", sc.Plugin)))
	case finding.Parsed:
		if i := slices.IndexFunc(sc.findings, func(f finding.Finding) bool { return f.Tolerated }); i >= 0 {
			return Passed, fmt.Sprintf("line %d breaks the specification, which %s tolerates; see `st lint`", sc.findings[i].Line, sc.data.Title)
		}
	case finding.Enabled:
	case finding.Listed, finding.Described:
		return sc.knownOfListing(stage)
	case finding.Chosen:
		if sc.FiresByModel > 0 {
			return Passed, ""
		}
		if sc.FailedCalls > 0 {
			return Passed, "called " + times(sc.FailedCalls)
		}
		return Unknown, ""
	case finding.Loaded:
		if sc.Fires+sc.Preloads+sc.FiresUnlogged == 0 {
			return Unknown, ""
		}
		return Passed, fmt.Sprintf("about %s each time", wording.Count(sc.BodyTokens, "token"))
	case finding.Followed:
		return sc.knownOfRuns()
	}
	return Passed, ""
}

func (sc *skillCheck) knownOfListing(stage finding.Stage) (StageState, string) {
	switch {
	case sc.recorded() && sc.entry == nil:
		return Unknown, ""
	case stage == finding.Listed && (sc.recorded() || sc.shownAsItIs() || sc.Origin == nil):
		return Passed, fmt.Sprintf("in %s, %s each", wording.Count(sc.SessionsListed, "session"), wording.Count(sc.AlwaysTokens, "token"))
	case sc.recorded() || sc.shownAsItIs():
		return Passed, "in the listing of " + day(sc.shown.Time)
	case sc.Origin == nil:
		return Passed, ""
	case stage == finding.Listed && sc.shown != nil:
		return Passed, "predicted: no listing is on record since " + sc.lastChange()
	case stage == finding.Listed:
		return Passed, "predicted: no listing is on record"
	}
	return Passed, "predicted"
}

func (sc *skillCheck) knownOfRuns() (StageState, string) {
	list := sc.traced(sc.SkillHealth)
	reported := slices.DeleteFunc(slices.Clone(list), func(run *runs.Recording) bool {
		return len(run.Reflections) == 0 || run.Started.Before(sc.edited)
	})
	switch {
	case len(reported) > 0:
		return Passed, "by the model's own account in " + wording.Count(len(reported), "traced run")
	case len(list) > 0:
		return Unknown, "the model said nothing of this version in " + wording.Count(len(list), "traced run")
	case sc.Fires == 0:
		return Unknown, ""
	}
	return Unknown, fmt.Sprintf("only a traced run shows this; `%s` records one", st("run", sc.Agent))
}
