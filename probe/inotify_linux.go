package probe

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/rjeczalik/notify"
	"golang.org/x/sys/unix"

	"example.com/st/evidence/runs"
)

// Default is the back end that needs no privileges.
const Default = Inotify

// An open without a read is no evidence: an agent may open every Markdown file to see whether it changed.
const watched = notify.InAccess | notify.InCreate | notify.InMovedTo

// inotify watches each folder by itself, as notify's own recursion follows no links.
func (w *Watch) inotify(tree *tree, reads *throttle) (func(), error) {
	// notify drops what does not fit.
	events := make(chan notify.EventInfo, 4*stormReads)
	// The fence is a file that st reads last. Once that read is reported, all earlier ones have been.
	fence := filepath.Join(w.Scratch, "fence")
	if err := os.WriteFile(fence, []byte{0}, 0o600); err != nil {
		return nil, err
	}
	fence, err := filepath.EvalSymlinks(fence)
	if err != nil {
		return nil, err
	}
	if err := watchAll(append(tree.grow(w.Roots...), fence), events); err != nil {
		// The agent needs watches of its own.
		notify.Stop(events)
		return nil, err
	}
	fenced, quit, done := make(chan struct{}, 1), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case event := <-events:
				if event.Path() != fence {
					handleEvent(event, tree, reads, events)
				} else if len(fenced) == 0 {
					fenced <- struct{}{}
				}
			case <-quit:
				for range len(events) {
					handleEvent(<-events, tree, reads, events)
				}
				return
			}
		}
	}()
	return func() {
		// notify hands each event to a goroutine of its own, so the fence overtakes any whose
		// thread a busy machine holds up. On one thread, they all get a turn between two fences.
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		for range 2 {
			if !awaitFence(fence, fenced) {
				reads.gap("The probe fell behind, and may have missed the last reads.")
				break
			}
		}
		close(quit)
		<-done
		go notify.Stop(events)
	}, nil
}

// awaitFence reads the fence and waits for that to be seen. A full queue drops the read, so it is repeated.
func awaitFence(fence string, fenced <-chan struct{}) bool {
	for range 10 {
		if _, err := os.ReadFile(fence); err != nil {
			return false
		}
		select {
		case <-fenced:
			runtime.Gosched()
			return true
		case <-time.After(500 * time.Millisecond):
		}
	}
	return false
}

func watchAll(paths []string, events chan notify.EventInfo) error {
	for _, path := range paths {
		switch err := notify.Watch(path, events, watched); {
		case errors.Is(err, syscall.ENOSPC):
			return errors.New("the inotify watches are used up; raise fs.inotify.max_user_watches with sysctl")
		case errors.Is(err, syscall.EMFILE):
			return errors.New("the inotify instances are used up; raise fs.inotify.max_user_instances with sysctl")
		case err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, os.ErrPermission):
			return fmt.Errorf("watching %s: %w", path, err)
		}
	}
	return nil
}

func handleEvent(event notify.EventInfo, tree *tree, reads *throttle, events chan notify.EventInfo) {
	shown, ok := tree.show(event.Path())
	raw, _ := event.Sys().(*unix.InotifyEvent)
	folder := raw != nil && raw.Mask&unix.IN_ISDIR != 0
	switch {
	case !ok || tree.skip(filepath.Base(shown)):
	case event.Event() == notify.InAccess && folder:
		reads.add(runs.Event{Time: time.Now(), Kind: runs.EventFolder, File: shown})
	case event.Event() == notify.InAccess:
		reads.add(runs.Event{Time: time.Now(), Kind: runs.EventRead, File: shown})
	default:
		if info, err := os.Lstat(event.Path()); err != nil || info.Mode().IsRegular() {
			return
		}
		// A folder that was removed and made again needs a new watch.
		delete(tree.shown, event.Path())
		if err := watchAll(tree.grow(shown), events); err != nil {
			reads.gap(fmt.Sprintf("The probe does not see a new folder: %v.", err))
		}
	}
}
