package app

import (
	"errors"
	"io"
	"os"

	"example.com/st/agents/shell"
	"example.com/st/evidence/runs"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type showCmd struct {
	ID       string `arg:"" optional:"" name:"run" help:"The start of a run's id, or of any logged session's (default: the latest run)."`
	Markdown bool   `xor:"form" help:"Print Markdown, to share."`
	File     string `placeholder:"PATH" help:"Print an instruction file as the run saw it, with uncommitted lines marked."`
	Full     bool   `help:"Leave nothing out: every event and file, and in Markdown the note and the model's own words."`
	JSON     bool   `xor:"form" help:"Print JSON."`
}

func (*showCmd) Help() string { return "Examples:\n\n  st show\n  st show k3x --markdown > run.md" }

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
	seen, err := c.annotatedFile(file)
	if err != nil {
		return err
	}
	return c.report(o, seen, func(p *style.Page) { view.AnnotatedFile(p, seen) })
}

func (c *console) annotatedFile(file *runs.InstructionFile) (seen *runs.AnnotatedFile, err error) {
	contents, err := c.Store.Contents(*file)
	return file.Annotate(contents), err
}
