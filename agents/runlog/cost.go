package runlog

import (
	"cmp"
	"slices"

	"example.com/st/evidence"
)

// request is one response of the model, with the kinds of call that it made.
type request struct {
	evidence.Message
	began      evidence.UnixMillis
	own, other bool
}

// call is the start of a tool call.
type call struct {
	at  evidence.UnixMillis
	own bool
}

// markCalls gives each call to the last response that began before it. Steps come in the order in which they end.
func (e *Excerpt) markCalls() {
	slices.SortStableFunc(e.requests, func(a, b request) int { return cmp.Compare(a.began, b.began) })
	for _, c := range e.calls {
		if after, _ := slices.BinarySearchFunc(e.requests, c.at+1, func(r request, at evidence.UnixMillis) int { return cmp.Compare(r.began, at) }); after > 0 {
			r := &e.requests[after-1]
			r.own, r.other = r.own || c.own, r.other || !c.own
		}
	}
}

// fillTokens sums what the model's responses used, and which of them did nothing but call st.
func fillTokens(run *evidence.Run, excerpts []*Excerpt) {
	var messages evidence.Messages
	own, other := map[evidence.MessageID]bool{}, map[evidence.MessageID]bool{}
	for _, e := range excerpts {
		e.markCalls()
		for _, r := range e.requests {
			messages, own[r.ID], other[r.ID] = append(messages, r.Message), own[r.ID] || r.own, other[r.ID] || r.other
		}
	}
	messages = evidence.DistinctMessages(messages)
	run.Tokens = evidence.SumTokens(messages)
	cost := evidence.TracingCost{TokensPerRequest: run.Tracing.TokensPerRequest}
	for _, message := range messages {
		if own[message.ID] && !other[message.ID] {
			cost.Requests, cost.RequestTokens = cost.Requests+1, cost.RequestTokens+message.Tokens.Total()
		} else {
			cost.OtherRequests++
		}
	}
	run.Tracing = cost
}
