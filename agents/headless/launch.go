package headless

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"example.com/st/agents"
	"example.com/st/evidence/wording"
)

const (
	// grace is how long a stopped agent has to put its own files in order.
	grace = 3 * time.Second
	// maxEvent is the longest line that a headless agent may print.
	maxEvent = 64 << 20
)

// launch runs the program until it exits, ctx ends, or onLine returns true for a line of its
// output. When it returns, the program and all that it started are gone.
func (r *Runner) launch(ctx context.Context, args []string, input string, onLine func(line string) bool) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, r.program, args...)
	cmd.Dir, cmd.Stdin = r.task.Dir, strings.NewReader(input)
	cmd.Env = append(append(cmd.Environ(), agents.RunVariable+"="), r.invocation.Env...)
	complaints := &tail{}
	cmd.Stderr = complaints
	// A session of its own keeps it off the terminal, and lets one signal reach launcher and agent alike.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	cmd.WaitDelay = grace
	output, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }()
	cmd.Stdout = feed
	err = cmd.Start()
	_ = feed.Close()
	if err != nil {
		return err
	}
	exited := make(chan error, 1)
	go func() {
		err := cmd.Wait()
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		// A process that left the group may still hold the pipe.
		_ = output.SetReadDeadline(time.Now().Add(grace))
		exited <- err
	}()
	lines, enough := bufio.NewScanner(output), false
	lines.Buffer(nil, maxEvent)
	for lines.Scan() {
		if !enough && onLine(lines.Text()) {
			enough = true
			stop()
		}
	}
	if lines.Err() != nil {
		stop()
	}
	switch err := <-exited; {
	case enough || err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case len(complaints.text) > 0:
		return fmt.Errorf("%w: %s", err, complaints.lastError())
	default:
		return err
	}
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const kept = 8 << 10
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

// lastError is the last line that speaks of an error, or else the last: usage and stack traces follow the cause.
func (t *tail) lastError() string {
	last, cause := "", ""
	for line := range strings.Lines(strings.TrimSpace(string(t.text))) {
		last = line
		if strings.Contains(strings.ToLower(line), "error") && !strings.HasPrefix(line, " ") {
			cause = line
		}
	}
	return brief(cmp.Or(cause, last))
}

func brief(message string) string { return wording.Shorten(wording.OneLine(message), 300) }
