package probe

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

func TestTheLastReadIsSeenOnABusyMachine(t *testing.T) {
	// With more threads than processors, the system holds some up in the middle of an event.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4 * runtime.NumCPU()))
	var done atomic.Bool
	var hogs sync.WaitGroup
	for range runtime.NumCPU() {
		hogs.Go(func() {
			for !done.Load() {
				runtime.Gosched()
			}
		})
	}
	for i := range 40 {
		if err := TryRead(t.TempDir()); err != nil {
			t.Errorf("try %d: %v", i, err)
		}
	}
	done.Store(true)
	hogs.Wait()
}
