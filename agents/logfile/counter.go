package logfile

import (
	"slices"
	"time"

	"example.com/st/evidence"
)

// Counter counts a model message and its calls for the uses that it is under. Calls to st's own tools count
// for nothing, and nor does a message that makes no others. Logs give a message piece by piece, so one may
// be taken back, and counted again.
type Counter struct {
	Last evidence.Message `cbor:"1,keyasint,omitzero"`
	// Own and Other are set once the last message has called one of st's tools, and any other.
	Own   bool `cbor:"2,keyasint,omitempty"`
	Other bool `cbor:"3,keyasint,omitempty"`
}

func (c *Counter) turnTo(message evidence.MessageID) {
	if c.Last.ID != message {
		*c = Counter{Last: evidence.Message{ID: message}}
	}
}

// Message counts a message, or a further line of one.
func (c *Counter) Message(log *evidence.Log, under []int, message evidence.Message, at time.Time) {
	if len(under) == 0 {
		return
	}
	if c.turnTo(message.ID); message.Tokens.Total() > c.Last.Tokens.Total() {
		c.Last = message
	}
	if c.Own && !c.Other {
		return
	}
	for _, i := range under {
		log.Uses[i].CountMessage(message, at)
	}
}

// Call counts one call that a message made.
func (c *Counter) Call(log *evidence.Log, under []int, message evidence.MessageID, tool string) {
	if len(under) == 0 {
		return
	}
	c.turnTo(message)
	own := evidence.OwnTool(tool)
	for _, i := range under {
		use := &log.Uses[i]
		switch {
		case own && !c.Other:
			use.Messages = slices.DeleteFunc(use.Messages, func(m evidence.Message) bool { return m.ID == message })
		case !own && c.Own && !c.Other:
			use.CountMessage(c.Last, use.End)
		}
		if !own {
			use.Tools = evidence.CountTool(use.Tools, tool, 1)
		}
	}
	c.Own, c.Other = c.Own || own, c.Other || !own
}
