package claude

import (
	"slices"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/logfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

// refusal tells from a Skill call's error why it failed.
func refusal(denial, reply string) evidence.Refusal {
	switch command := commandRefusal(reply); {
	case command != "":
		return command
	case denial == "permission-rule", strings.Contains(reply, "blocked by permission rules"):
		return evidence.RefusedByRule
	case denial == "user-rejected", strings.HasPrefix(reply, "Execute skill"), strings.HasPrefix(reply, "The user doesn't want"):
		return evidence.RefusedByUser
	case strings.Contains(reply, "Unknown skill"):
		return evidence.RefusedUnknown
	case strings.Contains(reply, "disable-model-invocation"):
		return evidence.RefusedManual
	case strings.Contains(reply, "skillOverrides"):
		return evidence.RefusedDisabled
	case strings.Contains(reply, "No such tool"):
		return evidence.RefusedNoTool
	}
	return evidence.RefusedOther
}

// commandRefusal tells how a command in a skill's body cut its load short. It is empty for any other error.
func commandRefusal(reply string) evidence.Refusal {
	// Earlier versions say Bash for Shell.
	what, rest, _ := strings.Cut(reply, ` for pattern "`)
	_, reason, _ := strings.Cut(rest, "`\": ")
	switch {
	case rest == "":
		return ""
	case strings.HasSuffix(what, " command failed"), strings.HasSuffix(what, " command interrupted"):
		return evidence.RefusedCommand
	case !strings.HasSuffix(what, " command permission check failed"):
		return ""
	case wording.ContainsAny(reason, "has been denied"):
		return evidence.RefusedCommandDenied
	case wording.ContainsAny(reason, "can't be checked", "was blocked", "redirection", "substitution", "_expansion"):
		return evidence.RefusedCommandUnchecked
	}
	return evidence.RefusedCommandUnapproved
}

// typedFailure handles the output of a typed command. A skill whose load fails is logged like
// a built-in, or by earlier versions like a skill whose body never comes.
func (t *transcript) typedFailure(r *record, text string) {
	stderr := logfile.Tagged(text, "local-command-stderr")
	refusal, id := commandRefusal(stderr), ""
	switch {
	case refusal == "":
	case t.Echoed != "":
		id = t.idOf(r, t.Echoed)
		t.Log.Uses = append(t.Log.Uses, evidence.Use{
			ID: id, Kind: evidence.FailedCall, Name: t.Echoed, By: evidence.ByUser, Time: r.at, Refusal: refusal,
		})
	case t.AwaitsBody > 0 && t.Log.Uses[t.AwaitsBody-1].By == evidence.ByUser:
		use := &t.Log.Uses[t.AwaitsBody-1]
		id, use.Kind, use.Refusal = use.ID, evidence.FailedCall, refusal
		t.endTurn(evidence.Failed)
	}
	if id != "" && t.VisitFailure != nil {
		t.VisitFailure(id, strings.Clone(stderr))
	}
}

// apiError marks the skills after whose load the first request was refused for its model.
func (t *transcript) apiError(r *record) {
	text, status := r.content.Text(), r.Int("apiErrorStatus")
	refused := status == 400 || status == 403 || status == 404 || wording.ContainsAny(jsonl.Head(text, 20), "API Error: 400", "API Error: 403", "API Error: 404")
	ofModel := r.Str("error") == "model_not_found" || refused && strings.Contains(text, "model")
	// The client keeps the session's model for a skill that the model calls, unless that is forked.
	if !ofModel || t.Log.Model != "" && strings.Contains(text, t.Log.Model) {
		return
	}
	for _, i := range slices.Concat(t.Span.Open, t.Continued.Open) {
		if use := &t.Log.Uses[i]; len(use.Messages) == 0 {
			use.Refusal = evidence.RefusedModel
		}
	}
}
