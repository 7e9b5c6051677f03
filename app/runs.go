package app

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"example.com/st/evidence"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type runsCmd struct {
	Limit int `default:"30" placeholder:"N" help:"Print the newest N runs, or all for 0 (default ${default}). JSON has all."`
	scope
	output
}

func (*runsCmd) Help() string {
	return "It covers all runs, unless --days is given.\n\nExample:\n\n  st runs --project ."
}

func (cmd *runsCmd) Run(c *console) error {
	window, windowErr := c.window(cmd.scope)
	place, placeErr := c.place(cmd.scope)
	if err := errors.Join(windowErr, placeErr); err != nil {
		return err
	}
	runs, err := c.runs("")
	if err != nil {
		return err
	}
	// A wrapped command is an agent here too.
	for _, name := range cmd.Agent {
		if _, err := c.agent(name); err != nil && !slices.ContainsFunc(runs, func(run *evidence.Run) bool { return run.Agent == name }) {
			return err
		}
	}
	runs = slices.DeleteFunc(runs, func(run *evidence.Run) bool {
		return len(cmd.Agent) > 0 && !slices.Contains(cmd.Agent, run.Agent) || cmd.Project != "" && run.Project != place.Project ||
			!window.Knows(run.Started) || cmd.Days != nil && !window.Holds(run.Started)
	})
	result := struct {
		Runs []*evidence.Run `json:"runs"`
	}{runs}
	return c.report(cmd.output, result, func(p *style.Page) { view.RunList(p, runs, cmd.Limit) })
}

type showCmd struct {
	ID       string `arg:"" optional:"" name:"run" help:"The start of a run's id, or of any logged session's (default: the latest run)."`
	Markdown bool   `xor:"form" help:"Print Markdown, to share."`
	File     string `placeholder:"PATH" help:"Print an instruction file as the run saw it, with uncommitted lines marked."`
	Full     bool   `help:"Leave nothing out: every event and file, and in Markdown the note and the model's own words."`
	JSON     bool   `xor:"form" help:"Print JSON."`
}

func (*showCmd) Help() string { return "Examples:\n\n  st show\n  st show k3x --markdown > run.md" }

func (cmd *showCmd) Run(c *console) error {
	recording, err := c.recordingOf(cmd.ID)
	if err != nil {
		return err
	}
	if cmd.File != "" {
		return c.showFile(recording, cmd.File, output{JSON: cmd.JSON})
	}
	if cmd.Markdown {
		_, err := io.WriteString(os.Stdout, view.RunMarkdown(recording, c.env.Home, cmd.Full))
		return err
	}
	return c.report(output{JSON: cmd.JSON}, recording, func(p *style.Page) { view.Recording(p, recording, cmd.Full) })
}

// recordingOf returns the run that the user means, or else the logged session.
func (c *console) recordingOf(prefix string) (*evidence.Recording, error) {
	run, err := c.findRun(prefix)
	if err == nil {
		return c.recording(run.ID)
	} else if prefix == "" || !errors.Is(err, errNoRun) {
		return nil, err
	}
	recording, err := c.sessionRecording(prefix)
	if recording == nil && err == nil {
		err = fmt.Errorf("no run or logged session has an id that starts with %q; `st runs` and `st history` list them", prefix)
	}
	return recording, err
}

type rmCmd struct {
	IDs []string `arg:"" name:"run" help:"The start of each run's id."`
}

func (*rmCmd) Help() string {
	return "The fires in the agent's own log still count.\n\nExample:\n\n  st rm k3x"
}

func (cmd *rmCmd) Run(c *console) error {
	var ids []string
	for _, prefix := range cmd.IDs {
		if prefix == "" {
			return usagef("give the id of the run to remove; `st runs` lists them")
		}
		run, err := c.findRun(prefix)
		if err != nil {
			return err
		} else if run.Result == evidence.VerdictRunning {
			return fmt.Errorf("run %s is still in progress; end it first", run.ID)
		}
		ids = append(ids, run.ID)
	}
	if err := c.store.RemoveRuns(ids); err != nil {
		return err
	}
	for _, id := range ids {
		notef("removed run %s", id)
	}
	return nil
}
