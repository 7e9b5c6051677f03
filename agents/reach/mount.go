package reach

import (
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// answerTimeout is how long a mount has to answer.
	answerTimeout = time.Second
	// retryAfter is how long one that did not is left alone.
	retryAfter = time.Minute
)

// mount is a file system that another machine or program serves.
type mount struct {
	dir string
	// onDemand is set for an automounter's folder, where a look would mount something.
	onDemand bool
	// skipped is set once a path in it was refused.
	skipped atomic.Bool

	mu     sync.Mutex
	tester *tester
	// failed is when it did not answer, or zero.
	failed time.Time
}

// answers reports whether the mount answers for a path in it.
func (m *mount) answers(path string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.failed.IsZero() {
		return false
	}
	if m.tester == nil {
		var err error
		if m.tester, err = startTester(); err != nil {
			return true // without a shell the mount cannot be tested, and is taken to work
		}
	}
	if !m.tester.test(path) {
		m.tester, m.failed = nil, time.Now()
	}
	return m.failed.IsZero()
}

// retry gives a mount that failed some time ago another chance.
func (m *mount) retry() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.failed) > retryAfter {
		m.failed = time.Time{}
		m.skipped.Store(false)
	}
}

// tester is a shell that touches paths in st's place. A thread of st's own would not do:
// once a FUSE server has taken its request, not even the end of the process frees it.
type tester struct {
	shell *exec.Cmd
	paths io.Writer
	// done has a value for each path that the shell has touched.
	done chan struct{}
}

// testScript looks up a new name below each path, which no cache can answer. It ends with st, which holds its input.
const testScript = `while IFS= read -r path; do test -h "$path" || test -e "$path/.st-$$"; echo; done`

func startTester() (*tester, error) {
	shell := exec.Command("/bin/sh", "-c", testScript)
	shell.Dir, shell.Env = "/", []string{}
	paths, inErr := shell.StdinPipe()
	replies, outErr := shell.StdoutPipe()
	if err := errors.Join(inErr, outErr, shell.Start()); err != nil {
		return nil, err
	}
	t := &tester{shell: shell, paths: paths, done: make(chan struct{}, 1)}
	go func() {
		defer close(t.done)
		for newline := make([]byte, 1); ; t.done <- struct{}{} {
			if _, err := replies.Read(newline); err != nil {
				_ = shell.Wait() // it was killed
				return
			}
		}
	}()
	return t, nil
}

// test reports whether the shell came back from a path in time, and ends it if not.
func (t *tester) test(path string) bool {
	path, _, _ = strings.Cut(path, "\n")
	_, _ = io.WriteString(t.paths, path+"\n") // a shell that has ended closes done
	select {
	case <-t.done:
		return true
	case <-time.After(answerTimeout):
		_ = t.shell.Process.Kill()
		return false
	}
}
