package probe

import (
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// LeadCommand is the hidden first argument with which st starts itself as a Lead.
const LeadCommand = "lead-terminal"

// Lead is the session leader of the child's terminal, as a shell would be, and returns the child's status.
// Its arguments are the child's path and then its own.
//
// A child that led the session itself would be in an orphaned process group, for which
// the kernel discards Ctrl-Z. So the leader runs it as a foreground job, and stops when it does.
func Lead(args []string) int {
	if len(args) < 2 {
		return 2
	}
	signals := catchSignals()
	child := &Child{Path: args[0], Args: args[1:], Env: os.Environ()}
	process, err := child.start(&syscall.SysProcAttr{Foreground: true})
	if err != nil {
		fmt.Fprintf(os.Stderr, "st: %q\n", err)
		return StartStatus(err)
	}
	defer forward(signals, process, func(s os.Signal) bool {
		// When the terminal is lost, the whole job gets the signal.
		return s == syscall.SIGHUP && syscall.Kill(-process.Pid, syscall.SIGHUP) == nil
	})()
	status, _, err := wait(process, func() {
		stopUntilContinued(os.Getpid(), syscall.SIGSTOP)
		_ = syscall.Kill(-process.Pid, syscall.SIGCONT)
	})
	if err != nil {
		return 1
	}
	// When a leader ends, the foreground job is hung up on. What the child left running should not be.
	signal.Ignore(syscall.SIGTTOU)
	_ = unix.IoctlSetPointerInt(0, unix.TIOCSPGRP, syscall.Getpgrp())
	return status
}
