package app

import (
	"errors"
	"io"
	"os"

	"example.com/st/agents/shell"
	"example.com/st/app/engine"
	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type runsCmd struct {
	listFlags `kong:"set='limit=30',set='rows=newest N runs'"`
}

func (*runsCmd) Help() string {
	return paragraphs(
		"These are the runs that st run and st watch recorded: all of them, unless --days is given. st show opens one.",
		examples("st runs --project ."),
	)
}

func (cmd *runsCmd) Run(c *console) error {
	runs, err := c.Runs.In(cmd.scope)
	if err != nil {
		return err
	}
	result := struct {
		Runs []*evidence.Run `json:"runs"`
	}{runs}
	return c.report(cmd.output, result, func(p *style.Page) { view.RunList(p, runs, cmd.Limit, c.Agents[0].Name()) })
}

type rmCmd struct {
	IDs []string `arg:"" name:"run" help:"The runs' ids, or their first letters."`
}

func (*rmCmd) Help() string {
	return paragraphs(
		"The skills that fired in them still count in st scan, as the agent's own log shows them too.",
		examples("st rm k3x"),
	)
}

func (cmd *rmCmd) Run(c *console) error {
	ids, err := c.Runs.Remove(cmd.IDs)
	if err != nil {
		return err
	}
	for _, id := range ids {
		notef("removed run %s", id)
	}
	return nil
}

type showCmd struct {
	ID       string `arg:"" optional:"" name:"run" help:"The id of a run or a session, or its first letters (default: the latest run)."`
	Markdown bool   `xor:"form" help:"Print Markdown, to share."`
	File     string `placeholder:"PATH" help:"Print a skill or instruction file as it was during the run, with uncommitted lines marked."`
	Full     bool   `help:"Leave nothing out: every event and file, and in Markdown the note and the model's own words."`
	JSON     bool   `xor:"form" help:"Print JSON."`
}

func (*showCmd) Help() string {
	return paragraphs(
		"The matrix has a row for each skill file. PROBE (the file was read) and LOG (the agent's log shows it) are what st observed. "+
			"DECLARED and REFLECTED are what the model said.",
		showOrSession,
		examples("st show", "st show k3x --markdown > run.md"),
	)
}

func (cmd *showCmd) Run(c *console) error {
	recording, err := c.Runs.Recording(cmd.ID)
	if err != nil {
		return err
	}
	if cmd.File != "" {
		return c.showFile(recording, cmd.File, output{JSON: cmd.JSON})
	}
	if cmd.Markdown {
		_, err := io.WriteString(os.Stdout, view.RunMarkdown(recording, c.Env.Home, cmd.Full))
		return err
	}
	return c.report(output{JSON: cmd.JSON}, recording, func(p *style.Page) { view.Recording(p, recording, cmd.Full) })
}

func (c *console) showFile(recording *runs.Recording, path string, o output) error {
	if recording.Snapshot == nil {
		return errors.New("no instruction file was kept with this one; only `st run` and `st watch` keep them")
	}
	file, err := recording.Snapshot.Find(shell.Abs(path, c.Dir, c.Env.Home), path)
	if err != nil {
		return err
	}
	seen, err := c.Runs.AnnotatedFile(file)
	if err != nil {
		return err
	}
	return c.report(o, seen, func(p *style.Page) { view.AnnotatedFile(p, seen) })
}

type compareCmd struct {
	IDs     []string `arg:"" optional:"" name:"run" help:"The runs' ids, or their first letters. A single run is compared with the latest."`
	Project string   `placeholder:"DIR" help:"The project whose runs are taken when none is named."`
	output
}

func (*compareCmd) Help() string {
	return paragraphs(
		"With no run named, it compares this project's latest run in each --mode of st run. That shows whether the agent still uses a skill "+
			"when the model is not asked about skills.",
		examples("st compare k3x 7qa"),
	)
}

// mostCompared is how many runs have a letter.
const mostCompared = 26

func (cmd *compareCmd) Run(c *console) error {
	ids := cmd.IDs
	switch len(ids) {
	case 0:
		dir, err := folderFlag("--project", cmd.Project)
		if err != nil {
			return err
		}
		if ids, err = c.Runs.LatestByMode(scan.Scope{Project: dir}); err != nil {
			return err
		}
		if len(ids) < 2 {
			return errors.New("this project has runs in fewer than two modes; make another with `st run --mode MODE`, or name the runs to compare")
		}
	case 1:
		ids = append(ids, "")
	}
	if len(ids) > mostCompared {
		return engine.Usagef("at most %d runs can be compared", mostCompared)
	}
	comparison, err := c.Runs.Compare(ids)
	if err != nil {
		return err
	}
	return c.report(cmd.output, comparison, func(p *style.Page) { view.Comparison(p, comparison) })
}
