package app

import (
	"errors"
	"fmt"
	"path/filepath"

	"example.com/st/app/engine"
	"example.com/st/evidence/archive"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type exportCmd struct {
	Output string `short:"o" required:"" placeholder:"FILE" help:"The file to write. It replaces an earlier export."`
	Runs   bool   `help:"Also export the traced runs, with their snapshots of instruction files."`
	output
}

func (*exportCmd) Help() string {
	return paragraphs(
		"The file holds your stored history, paths included, and no prompt, command argument or output. Read it in on the other machine "+
			"with st import.",
		teamOrExport,
		examples("st export -o ~/Sync/laptop.st"),
	)
}

func (cmd *exportCmd) Run(c *console) error {
	if cmd.Output == "-" || cmd.Output == "" {
		return engine.Usagef("-o needs the name of a file, as an export is not written to a stream")
	}
	path, err := filepath.Abs(cmd.Output)
	if err != nil {
		return err
	}
	export, err := c.History.Export(path, cmd.Runs)
	if err != nil {
		return err
	}
	if err := c.report(cmd.output, export, func(p *style.Page) { view.Export(p, export) }); err != nil || !export.Outdated {
		return err
	}
	return errors.New("the export lacks the newest history, which could not be saved; make the store writable, and export again")
}

type importCmd struct {
	Files     []string `arg:"" name:"file" help:"Files that st export wrote."`
	Forgotten bool     `help:"Also import history that you removed here with st forget."`
	output
}

func (*importCmd) Help() string {
	return paragraphs(
		"It is safe to import a file twice, or on the machine that wrote it: nothing is counted again.",
		examples("st import ~/Sync/*.st"),
	)
}

func (cmd *importCmd) Run(c *console) error {
	var result struct {
		Files []archive.Import `json:"files"`
	}
	var refused []string
	for _, path := range cmd.Files {
		imported := c.History.Import(path, cmd.Forgotten)
		if result.Files = append(result.Files, imported); imported.Error != "" {
			refused = append(refused, path)
			notef("%s: %s", path, imported.Error)
		}
	}
	if err := c.report(cmd.output, result, func(p *style.Page) { view.Imports(p, result.Files) }); err != nil || len(refused) == 0 {
		return err
	}
	return fmt.Errorf("could not import %s", wording.Some(refused, 3))
}

type originsCmd struct{ output }

func (*originsCmd) Help() string {
	return paragraphs(
		"An origin is one installation of st: this one, or one whose history you imported. Give the start of its id to --origin, in a "+
			"report or in st forget.",
		examples("st origins"),
	)
}

func (cmd *originsCmd) Run(c *console) error {
	origins, err := c.History.Origins()
	if err != nil {
		return err
	}
	result := struct {
		Origins []*archive.Origin `json:"origins"`
	}{origins}
	return c.report(cmd.output, result, func(p *style.Page) { view.Origins(p, origins) })
}
