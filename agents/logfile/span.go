package logfile

import (
	"cmp"
	"time"

	"example.com/st/evidence"
)

// Span decides which skills a thread's messages are written under. A skill's span runs
// from the message after its load through the message that loads the next skill, or to
// the end of the turn; skills loaded by one message share it.
//
// A log reader keeps a Span in its state. The numbers are indexes into Log.Uses.
type Span struct {
	Open []int `cbor:"1,keyasint,omitempty"`
	// Loader is the message that loaded the open skills. Logs may write the rest of
	// it after the load, and it still belongs to the skills that were open Before.
	Loader  evidence.MessageID `cbor:"2,keyasint,omitempty"`
	Before  []int              `cbor:"3,keyasint,omitempty"`
	Counter Counter            `cbor:"4,keyasint,omitzero"`
}

// PromptLoader stands for the loader of skills that come with the prompt: typed or preloaded.
const PromptLoader evidence.MessageID = 1

// Active reports whether any skill is open.
func (s *Span) Active() bool { return len(s.Open) > 0 }

// Load records a use in log and opens its span.
func (s *Span) Load(log *evidence.Log, use evidence.Use, by evidence.MessageID) {
	if by == 0 || by != s.Loader {
		setOpenOutcomes(log, s.Open, evidence.Success)
		s.Before, s.Open, s.Loader = s.Open, nil, by
	}
	s.Open = append(s.Open, len(log.Uses))
	log.Uses = append(log.Uses, use)
}

// Under returns the uses that a message counts for.
func (s *Span) Under(message evidence.MessageID) []int {
	if message != 0 && message == s.Loader {
		return s.Before
	}
	return s.Open
}

// Message counts a model message, or a further line of one, for the skills that it is under.
func (s *Span) Message(log *evidence.Log, message evidence.Message, at time.Time) {
	s.Counter.Message(log, s.Under(message.ID), message, at)
}

// Tool counts one call that the given message made.
func (s *Span) Tool(log *evidence.Log, message evidence.MessageID, tool string) {
	s.Counter.Call(log, s.Under(message), message, tool)
}

// EndTurn closes the span.
func (s *Span) EndTurn(log *evidence.Log, outcome evidence.Outcome) {
	setOpenOutcomes(log, s.Open, outcome)
	log.Turn = cmp.Or(log.Turn, outcome)
	*s = Span{}
}

// SetOutcome notes how the turn stands without closing the span, for an agent
// that may go on after an error or a closing reply.
func (s *Span) SetOutcome(log *evidence.Log, outcome evidence.Outcome) {
	log.Turn = outcome
	for _, i := range s.Open {
		log.Uses[i].Outcome = outcome
	}
}

func setOpenOutcomes(log *evidence.Log, uses []int, outcome evidence.Outcome) {
	for _, i := range uses {
		if log.Uses[i].Outcome == "" {
			log.Uses[i].Outcome = outcome
		}
	}
}
