// Package probe owns live capture: running an agent under a terminal, watching which
// files are read, and the MCP tools through which a model gives its own account.
package probe

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"golang.org/x/sys/unix"
)

// Child is a program to run as the user would have, while st observes it.
type Child struct {
	// Path is the executable, and Args its arguments, the first being its name.
	Path string
	Args []string
	Env  []string
	// Self is st's own executable, which runs as the session leader of the child's terminal.
	Self string
}

// onTerminal reports whether a child would get a terminal of its own: st has one for
// both input and output, and is not a background job.
func onTerminal() bool { return term.IsTerminal(0) && term.IsTerminal(1) && inForeground() }

func inForeground() bool {
	group, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	// A terminal that is not the controlling one knows no jobs.
	return err != nil || group == syscall.Getpgrp()
}

// getsKeyboardSignals reports whether st is in the foreground of a terminal that it is seen to use,
// so that an interrupt most likely came from a key, and went to the whole job.
func getsKeyboardSignals() bool {
	for fd := range 3 {
		if group, err := unix.IoctlGetInt(fd, unix.TIOCGPGRP); err == nil {
			return group == syscall.Getpgrp()
		}
	}
	return false
}

// signalled plus a signal's number is the status of a process that the signal killed.
const signalled = 128

// Run runs the child to its end, on a terminal of its own if st is on one, and returns its status as a shell would.
func (c *Child) Run() (int, error) {
	if onTerminal() {
		// With no terminal to be had, the child can still share st's.
		if t, err := openTerminal(); err == nil {
			return t.run(c)
		}
	}
	status, _, err := c.RunShared()
	return status, err
}

// RunShared runs the child on st's own streams. It also returns the signal that killed it, if one did.
func (c *Child) RunShared() (status int, killer syscall.Signal, err error) {
	signals := catchSignals()
	defer signal.Stop(signals)
	process, err := c.start(&syscall.SysProcAttr{})
	if err != nil {
		return 0, 0, err
	}
	defer forward(signals, process, func(s os.Signal) bool { return (s == syscall.SIGINT || s == syscall.SIGQUIT) && getsKeyboardSignals() })()
	return wait(process, nil)
}

// Find looks a command up as a shell does.
func Find(argv []string) (Child, error) {
	path, err := exec.LookPath(argv[0])
	if errors.Is(err, exec.ErrDot) {
		err = nil // the user's own PATH has the current folder
	}
	return Child{Path: path, Args: argv, Env: os.Environ()}, err
}

// Setenv sets variables, given as NAME=value, for this child and no copy of it.
func (c *Child) Setenv(pairs ...string) {
	c.Env = slices.Clone(c.Env)
	for _, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		c.Env = append(slices.DeleteFunc(c.Env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), pair)
	}
}

// start gives the child st's own streams. Like a shell, it takes a file that is no program for a script.
func (c *Child) start(sys *syscall.SysProcAttr) (*os.Process, error) {
	attr := &os.ProcAttr{Env: c.Env, Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}, Sys: sys}
	process, err := os.StartProcess(c.Path, c.Args, attr)
	if errors.Is(err, syscall.ENOEXEC) {
		return os.StartProcess("/bin/sh", append([]string{"sh", c.Path}, c.Args[1:]...), attr)
	}
	return process, err
}

// Exec replaces st with the child. It returns only if that fails.
func (c *Child) Exec() error { return syscall.Exec(c.Path, c.Args, c.Env) }

// Output runs the child unseen for a limited time, and returns what it printed.
func (c *Child) Output(ctx context.Context, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(ctx, c.Path, c.Args[1:]...)
	cmd.Env, cmd.WaitDelay = c.Env, time.Second
	output, err := cmd.Output()
	return string(output), err
}

// Detach starts the child in a session of its own, with no streams, and does not wait.
// The files that it is handed are its descriptors from 3 on.
func (c *Child) Detach(handed ...*os.File) error {
	cmd := exec.Command(c.Path, c.Args[1:]...)
	cmd.Env, cmd.ExtraFiles, cmd.SysProcAttr = c.Env, handed, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// StatusNotFound is the status that a shell gives to a command that does not exist.
const StatusNotFound = 127

// StartStatus is the status that a shell gives to a command that it could not start.
func StartStatus(err error) int {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return StatusNotFound
	}
	return 126
}

// catchSignals leaves an ignored signal ignored, so that the child inherits that, as under nohup.
func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 16)
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(s) {
			signal.Notify(signals, s)
		}
	}
	return signals
}

// forward passes signals on, except those that are handled, until stop is called.
func forward(signals <-chan os.Signal, to *os.Process, handled func(os.Signal) bool) (stop func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case s := <-signals:
				if !handled(s) {
					_ = to.Signal(s) // it may have just ended
				}
			case <-done:
				return
			}
		}
	}()
	return func() { close(done) }
}

// wait waits for a process to end. If stopped is given, it is called whenever the process stops.
func wait(process *os.Process, stopped func()) (int, syscall.Signal, error) {
	options := 0
	if stopped != nil {
		options = syscall.WUNTRACED
	}
	for {
		var status syscall.WaitStatus
		switch _, err := syscall.Wait4(process.Pid, &status, options, nil); {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return 0, 0, err
		case status.Exited():
			return status.ExitStatus(), 0, nil
		case status.Signaled():
			return signalled + int(status.Signal()), status.Signal(), nil
		case stopped != nil:
			stopped()
		}
	}
}
