package app

import (
	"cmp"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/probe"
)

type execCmd struct {
	reportFlags
	Command []string `arg:"" passthrough:"partial" help:"The command and its arguments, after --."`
}

func (*execCmd) Help() string {
	return paragraphs(
		"The command's input, output and exit status are unchanged. Whatever it reports with st record or st exec is shown beneath it.",
		recordOrExec,
		examples("st exec --skill release-notes -- ./scripts/collect.sh v1.2"),
	)
}

// Run takes no console, because the command must run even where st cannot record it.
func (cmd *execCmd) Run() error {
	argv := afterDashes(cmd.Command)
	if len(argv) == 0 || cmd.Skill == "" && cmd.Cron == "" {
		return engine.Usagef("name a --skill or a --cron job, and a command: st exec --skill NAME -- COMMAND")
	}
	c, err := openConsole()
	if err != nil {
		notef("this run is not recorded: %v", err)
		status, _ := runThrough(argv)
		return status
	}
	report, err := cmd.report(c)
	report.Status, report.Started, report.Process = evidence.Running, report.Time, os.Getpid()
	if err = cmp.Or(err, report.Validate()); err != nil {
		return engine.Usagef("%w", err)
	}
	_ = c.Store.SpoolReport(report) // the closing report says it all again, and says if it cannot

	started := time.Now()
	status, reason := runThrough(argv, engine.ParentVariable+"="+report.ID)
	report.Time, report.DurationMS = evidence.UnixMillisOf(time.Now()), new(time.Since(started).Milliseconds())
	report.Status, report.Text, report.Process = evidence.Success, reason, 0
	if status != 0 {
		report.Status = evidence.Failed
	}
	if err := c.keepReport(report); err != nil {
		notef("this run is not recorded: %v", err)
	}
	return status
}

// runThrough runs a command as if st were not there, but for the variables given. It returns
// the status that a shell would give, and for a failure the reason, which never holds an argument.
func runThrough(argv []string, env ...string) (exitStatus, string) {
	var status int
	var killer syscall.Signal
	child, err := probe.Find(argv)
	if err == nil {
		child.Setenv(env...)
		status, killer, err = child.RunShared()
	}
	switch {
	case err != nil:
		reason := "the command could not be run"
		if status = probe.StartStatus(err); status == probe.StatusNotFound {
			reason = "the command was not found"
		}
		notef("%s: %v", reason, err)
		return exitStatus(status), reason
	case killer != 0:
		return exitStatus(status), "killed by " + unix.SignalName(killer)
	case status != 0:
		return exitStatus(status), exitStatus(status).Error()
	}
	return 0, ""
}

// afterDashes drops the -- that the parser leaves at the start of a command to run.
func afterDashes(argv []string) []string {
	if argv[0] == "--" {
		return argv[1:]
	}
	return argv
}
