package probe

import (
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/tidwall/gjson"
)

const (
	maxEnvelope       = 64 << 10
	maxEnvelopeString = 1 << 10
)

// envelope is the top level of a JSON message that is read in parts and never held whole. Nested
// values are emptied, and long strings become null. It is needed because some clients write the
// id after the arguments, and a JSON decoder would hold each string in memory.
type envelope struct {
	text              []byte
	depth             int
	inString, escaped bool
	// quoted is the start of the string that is being read.
	quoted []byte
}

// add takes in the next parts of the message.
func (e *envelope) add(parts ...[]byte) {
	for _, part := range parts {
		for _, b := range part {
			if e.inString {
				e.addQuoted(b)
				continue
			}
			switch b {
			case ' ', '\t', '\r':
			case '"':
				e.inString, e.quoted = true, append(e.quoted[:0], b)
			case '{', '[':
				e.keep(b)
				e.depth++
			case '}', ']':
				e.depth--
				e.keep(b)
			default:
				e.keep(b)
			}
		}
	}
}

func (e *envelope) addQuoted(b byte) {
	if len(e.quoted) <= maxEnvelopeString {
		e.quoted = append(e.quoted, b)
	}
	e.inString, e.escaped = e.escaped || b != '"', !e.escaped && b == '\\'
	switch {
	case e.inString:
	case len(e.quoted) > maxEnvelopeString:
		e.keep([]byte("null")...)
	default:
		e.keep(e.quoted...)
	}
}

func (e *envelope) keep(text ...byte) {
	if e.depth <= 1 && len(e.text) < maxEnvelope {
		e.text = append(e.text, text...)
	}
}

// requestID returns the id of a request. Notifications and replies have none to answer.
func (e *envelope) requestID() (jsonrpc.ID, bool) {
	top := gjson.ParseBytes(e.text)
	id, err := jsonrpc.MakeID(top.Get("id").Value())
	return id, err == nil && id.IsValid() && top.Get("method").Exists()
}
