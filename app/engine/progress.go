package engine

import (
	"sync/atomic"
)

// progress counts the bytes of logs that are to be read, and that have been.
type progress struct {
	done, total atomic.Int64
}

func (p *progress) read() (done, total int64) { return p.done.Load(), p.total.Load() }

// Progress is that of the latest scan, in bytes.
func (s *Scanner) Progress() (done, total int64) { return s.scanning.read() }

// start counts from zero, and shows the count until stop is called.
func (s *Scanner) start(p *progress) (stop func()) {
	p.done.Store(0)
	p.total.Store(0)
	if s.ShowProgress == nil {
		return func() {}
	}
	return s.ShowProgress(p.read)
}
