package probe

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
	"github.com/muesli/cancelreader"
)

// terminal relays between the user's terminal and the child's.
type terminal struct {
	master, slave *os.File
	cooked        *term.State

	// mu guards input and over. Input is set while the user's terminal is raw and its keys are relayed.
	mu    sync.Mutex
	input cancelreader.CancelReader
	over  bool

	// relayed changes before and after each write, so it is odd during one.
	relayed atomic.Int64

	// writing guards muted and modes.
	writing sync.Mutex
	muted   bool
	modes   screenModes
}

// openTerminal makes a terminal with the modes and the size of the user's.
func openTerminal() (*terminal, error) {
	cooked, err := term.GetState(0)
	if err != nil {
		return nil, err
	}
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	t := &terminal{master: master, slave: slave, cooked: cooked}
	if err := errors.Join(term.SetState(slave.Fd(), cooked), syscall.SetNonblock(int(master.Fd()), false)); err != nil {
		return nil, errors.Join(err, master.Close(), slave.Close())
	}
	t.resize()
	return t, nil
}

func (t *terminal) resize() { _ = pty.InheritSize(os.Stdout, t.master) }

func (t *terminal) run(c *Child) (int, error) {
	signals := catchSignals()
	defer signal.Stop(signals)
	defer func() { _ = t.master.Close() }()
	signal.Notify(signals, syscall.SIGWINCH, syscall.SIGCONT)
	stderr := os.Stderr
	if term.IsTerminal(2) {
		stderr = t.slave
	}
	t.makeRaw()
	defer t.end()
	leader, err := os.StartProcess(c.Self, append([]string{c.Self, LeadCommand, c.Path}, c.Args...), &os.ProcAttr{
		Env: c.Env, Files: []*os.File{t.slave, t.slave, stderr}, Sys: &syscall.SysProcAttr{Setsid: true, Setctty: true},
	})
	_ = t.slave.Close()
	if err != nil {
		return 0, err
	}
	defer forward(signals, leader, func(s os.Signal) bool {
		switch s {
		case syscall.SIGWINCH:
			t.resize()
		case syscall.SIGCONT:
			t.makeRaw() // st itself may have been stopped, and the shell has then reset the terminal
		default:
			return false
		}
		return true
	})()
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		t.relayOutput()
	}()
	status, _, err := wait(leader, func() {
		t.drain(closed)
		t.restore()
		stopUntilContinued(0, syscall.SIGTSTP)
		t.makeRaw()
		_ = leader.Signal(syscall.SIGCONT)
	})
	t.drain(closed)
	t.writing.Lock()
	defer t.writing.Unlock()
	t.muted = true
	if status > signalled {
		_, _ = os.Stdout.WriteString(t.modes.undo())
	}
	return status, err
}

// makeRaw makes the user's terminal raw and relays its keys: at once, or after `bg` when st is in the foreground again.
func (t *terminal) makeRaw() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.over {
		return
	}
	if !inForeground() {
		// A shell's fg sends no signal to a job that is running.
		time.AfterFunc(50*time.Millisecond, t.makeRaw)
		return
	}
	t.resize()
	_, _ = term.MakeRaw(0)
	if t.input != nil {
		return
	}
	// A plain read could not be called off, and would take the first key meant for whatever comes next.
	input, err := cancelreader.NewReader(os.Stdin)
	if err != nil {
		_ = term.SetState(0, t.cooked)
		return
	}
	t.input = input
	go func() {
		_, _ = io.Copy(struct{ io.Writer }{t.master}, input)
		_ = input.Close()
	}()
}

// restore hands the user's terminal back as it was.
func (t *terminal) restore() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.input != nil {
		t.input.Cancel()
		t.input = nil
		_ = term.SetState(0, t.cooked)
	}
}

func (t *terminal) end() {
	t.mu.Lock()
	t.over = true
	t.mu.Unlock()
	t.restore()
}

// relayOutput goes on reading when the user's terminal is gone, so that the child is never held up.
func (t *terminal) relayOutput() {
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.master.Read(buffer)
		if err != nil || !t.write(buffer[:n]) {
			return
		}
	}
}

func (t *terminal) write(output []byte) bool {
	t.writing.Lock()
	defer t.writing.Unlock()
	if !t.muted {
		t.relayed.Add(1)
		t.modes.observe(output)
		_, _ = os.Stdout.Write(output)
		t.relayed.Add(1)
	}
	return !t.muted
}

// drain waits for the child's last output. Its terminal stays open if it is only stopped,
// or left a process behind, which may never fall silent.
func (t *terminal) drain(closed <-chan struct{}) {
	const silence, writes = 40 * time.Millisecond, 256
	for start, before := t.relayed.Load(), int64(-1); ; {
		now := t.relayed.Load()
		if now == before && now%2 == 0 || now-start > 2*writes {
			return
		}
		before = now
		select {
		case <-closed:
			return
		case <-time.After(silence):
		}
	}
}

// stopUntilContinued sends a stop signal to st, or for 0 to its whole job. The stop
// takes effect a moment later, or never if no shell could continue the job.
func stopUntilContinued(pid int, stop syscall.Signal) {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	_ = syscall.Kill(pid, stop)
	select {
	case <-continued:
	case <-time.After(200 * time.Millisecond):
	}
}
