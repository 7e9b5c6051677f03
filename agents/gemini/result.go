package gemini

import (
	"cmp"
	"path"
	"strings"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// result is how a tool call ended, which logs and hooks give in different words. Its text shares the parser's memory.
type result struct {
	outcome evidence.Outcome
	// text is what the model got, and display what the user saw.
	text    string
	display jsonl.Node
}

// resultOf reads a call in a log. The outcome of one that has not ended is Unknown.
func resultOf(call jsonl.Node) result {
	var response jsonl.Node
	// A copied log may hold the responses to all of the message's calls in each of them.
	for part := range call.Get("result").Items {
		if answer := part.Get("functionResponse"); !response.Exists() || answer.Str("id") == call.Str("id") {
			response = answer.Get("response")
		}
	}
	r := result{outcome: evidence.Unknown, display: call.Get("resultDisplay")}
	r.text = cmp.Or(response.Str("error"), response.Str("output"), r.display.Str())
	switch status := call.Str("status"); {
	case status == "cancelled":
		r.outcome = evidence.Aborted
	case status == "error", status == "success" && response.Str("error") != "":
		r.outcome = evidence.Failed
	case status == "success":
		r.outcome = evidence.Success
	}
	return r
}

// use is the fire or the failed call that a result of the skill tool stands for.
func (r result) use(name string) evidence.Use {
	use := evidence.Use{Kind: evidence.Fire, Name: name, By: evidence.ByModel}
	if r.outcome != evidence.Success {
		use.Kind, use.Refusal = evidence.FailedCall, r.refusal()
		return use
	}
	use.BodyTokens = tokens(r.text)
	// Only what the user is shown says which copy of the name fired.
	if _, rest, ok := strings.Cut(r.display.Str(), "Resources loaded from `"); ok {
		line, _, _ := strings.Cut(rest, "\n")
		use.Path = path.Join(line[:max(0, strings.LastIndexByte(line, '`'))], evidence.SkillFile)
	}
	if !path.IsAbs(use.Path) {
		use.Path = ""
	}
	return use
}

func (r result) refusal() evidence.Refusal {
	switch {
	case r.outcome == evidence.Aborted:
		return evidence.RefusedByUser
	case strings.Contains(r.text, "denied by policy"):
		return evidence.RefusedByRule
	case strings.Contains(r.text, `Tool "`+activateTool+`" not found`), strings.Contains(r.text, "requires user confirmation"):
		return evidence.RefusedNoTool
	case strings.Contains(r.text, "must be equal to one of the allowed values"), strings.Contains(r.text, "not found. Available skills"):
		return evidence.RefusedUnknown
	}
	return evidence.RefusedOther
}
