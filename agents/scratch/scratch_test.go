package scratch

import (
	"context"
	"os"
	"testing"
	"time"
)

func TestNothingIsLeftByWorkThatGoesOn(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Cleanup(func() { cleared = time.Time{} })
	started, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- With("work-", func(ctx context.Context, dir string) error {
			close(started)
			<-ctx.Done()
			return os.MkdirAll(dir, 0o700)
		})
	}()
	<-started
	RemoveAll()
	if _, err := Make("late-"); err == nil {
		t.Error("a folder was made after the last was removed")
	}
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
