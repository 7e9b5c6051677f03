package logfile

import (
	"slices"

	"example.com/st/evidence"
)

// Call is a tool call that awaits its result. Extra is what else its agent needs to finish the step.
type Call[T any] struct {
	evidence.Step
	Extra T
}

// Pending is the calls that await their results, oldest first.
type Pending[T any] []*Call[T]

// Start adds a call. It replaces an earlier one with the same ID, because logs repeat calls.
func (p *Pending[T]) Start(step evidence.Step, extra T) {
	p.Take(step.ID)
	*p = append(*p, &Call[T]{step, extra})
}

// Take removes and returns the call with an ID, or nil.
func (p *Pending[T]) Take(id string) *Call[T] {
	return p.TakeFunc(func(c *Call[T]) bool { return c.ID == id })
}

// TakeFunc removes and returns the oldest call that fits, or nil.
func (p *Pending[T]) TakeFunc(fits func(*Call[T]) bool) *Call[T] {
	i := slices.IndexFunc(*p, fits)
	if i < 0 {
		return nil
	}
	call := (*p)[i]
	*p = slices.Delete(*p, i, i+1)
	return call
}

// Flush visits the calls that never got a result.
func (p *Pending[T]) Flush(visit func(evidence.Step)) {
	for _, call := range *p {
		visit(call.Step)
	}
}
