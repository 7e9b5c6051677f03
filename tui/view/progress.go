package view

import (
	"fmt"
	"io"
	"time"
)

// Progress shows on a terminal how far a long scan is, until the returned function is called.
// A scan that ends within half a second shows nothing.
func Progress(terminal io.Writer, sofar func() (done, total int64)) (stop func()) {
	quit, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		const clearLine = "\r\x1b[K"
		wait, erase := 500*time.Millisecond, ""
		for {
			select {
			case <-quit:
				_, _ = io.WriteString(terminal, erase)
				return
			case <-time.After(wait):
				_, _ = io.WriteString(terminal, clearLine+Reading(sofar()))
				wait, erase = 100*time.Millisecond, clearLine
			}
		}
	}()
	return func() {
		close(quit)
		<-finished
	}
}

// Reading words a scan's progress in bytes.
func Reading(done, total int64) string {
	if total == 0 {
		return "Reading skills…"
	}
	return fmt.Sprintf("Reading logs: %d%% of %d MiB", min(100, 100*done/total), total>>20)
}
