package app

import (
	"runtime"
	"runtime/debug"
	"time"
)

// delayFirstGC puts off the first collection of garbage until the heap has 32 MB, which
// most commands never reach. From then on the heap may grow to twice what is in use.
func delayFirstGC() {
	debug.SetGCPercent(800)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, 100)
}

// pauseGC is for the TUI's first paint. Nearly all that it allocates stays in use, so collecting would only delay it.
func pauseGC() {
	debug.SetGCPercent(-1)
	time.AfterFunc(250*time.Millisecond, func() { debug.SetGCPercent(100) })
}
