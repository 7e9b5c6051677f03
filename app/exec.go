package app

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"example.com/st/evidence"
)

type execCmd struct {
	reportFlags
	Command []string `arg:"" passthrough:"partial" help:"The command and its arguments, after --."`
}

func (*execCmd) Help() string {
	return "The command keeps its streams and its exit status. Reports made inside it become its children.\n\n" +
		"Example:\n\n  st exec --skill release-notes -- ./scripts/collect.sh v1.2"
}

// Run takes no console, because the command must run even where st cannot record it.
func (cmd *execCmd) Run() error {
	argv := cmd.Command
	if argv[0] == "--" {
		argv = argv[1:]
	}
	if len(argv) == 0 || cmd.Skill == "" && cmd.Cron == "" {
		return usagef("name a --skill or a --cron job, and a command: st exec --skill NAME -- COMMAND")
	}
	child := exec.Command(argv[0], argv[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	c, err := openConsole()
	if err != nil {
		notef("this run is not recorded: %v", err)
		status, _ := runThrough(child)
		return status
	}
	report, err := cmd.report(c)
	report.Status, report.Started = evidence.Running, report.Time
	if err = cmp.Or(err, report.Check()); err != nil {
		return usageError{err}
	}
	_ = c.store.SpoolReport(report) // the closing report says it all again, and says if it cannot
	child.Env = append(os.Environ(), parentVariable+"="+report.ID)

	started := time.Now()
	status, reason := runThrough(child)
	report.Time, report.DurationMS = evidence.InstantOf(time.Now()), new(time.Since(started).Milliseconds())
	if report.Status, report.Text = evidence.Success, reason; status != 0 {
		report.Status = evidence.Failed
	}
	if err := c.keepReport(report); err != nil {
		notef("this run is not recorded: %v", err)
	}
	return status
}

// The statuses by which a shell says that a command did not run, or died of a signal.
const (
	statusNotRunnable exitStatus = 126
	statusNotFound    exitStatus = 127
	statusSignalled   exitStatus = 128
)

// runThrough runs a command as if st were not there. It returns the status that a shell
// would give, and for a failure the reason, which never holds an argument.
func runThrough(child *exec.Cmd) (status exitStatus, reason string) {
	signals := make(chan os.Signal, 8)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2} {
		// A signal that nohup had ignored must stay so for the child.
		if !signal.Ignored(sig) {
			signal.Notify(signals, sig)
		}
	}
	if errors.Is(child.Err, exec.ErrDot) {
		child.Err = nil // the user's own PATH has the current folder
	}
	err := child.Start()
	if errors.Is(err, syscall.ENOEXEC) {
		// A shell runs a script that has no #! line, so people have them.
		script := exec.Command("/bin/sh", append([]string{child.Path}, child.Args[1:]...)...)
		script.Stdin, script.Stdout, script.Stderr, script.Env = child.Stdin, child.Stdout, child.Stderr, child.Env
		child, err = script, script.Start()
	}
	if err != nil {
		status, reason = statusNotRunnable, "the command could not be run"
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			status, reason = statusNotFound, "the command was not found"
		}
		notef("%s: %v", reason, err)
		return status, reason
	}
	go func() {
		for sig := range signals {
			// The terminal sends these two to the child itself.
			if sig != syscall.SIGINT && sig != syscall.SIGQUIT || !inForeground() {
				_ = child.Process.Signal(sig)
			}
		}
	}()
	_ = child.Wait() // the state says it all
	if wait, ok := child.ProcessState.Sys().(syscall.WaitStatus); ok && wait.Signaled() {
		return statusSignalled + exitStatus(wait.Signal()), "killed by " + unix.SignalName(wait.Signal())
	}
	if status = exitStatus(child.ProcessState.ExitCode()); status != 0 {
		reason = fmt.Sprintf("exit status %d", int(status))
	}
	return status, reason
}

func inForeground() bool {
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer func() { _ = terminal.Close() }()
	group, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && group == unix.Getpgrp()
}
