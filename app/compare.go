package app

import (
	"errors"
	"slices"

	"example.com/st/app/engine"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/runs/compare"
	"example.com/st/evidence/scan"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type compareCmd struct {
	IDs     []string `arg:"" optional:"" name:"run" help:"The start of each run's id. One alone is set beside the latest run."`
	Project string   `placeholder:"DIR" help:"The project whose runs are taken when none is named."`
	output
}

func (*compareCmd) Help() string {
	return "With no run named it takes this project's latest in each mode, which shows whether the agent still uses a skill when it is not asked about it.\n\n" +
		"Example:\n\n  st compare k3x 7qa"
}

// mostCompared is how many runs have a letter.
const mostCompared = 26

func (cmd *compareCmd) Run(c *console) error {
	ids := cmd.IDs
	switch len(ids) {
	case 0:
		dir, placeErr := folderFlag("--project", cmd.Project)
		runs, err := c.Runs.List("")
		if err := errors.Join(placeErr, err); err != nil {
			return err
		}
		for _, run := range compare.LatestByMode(runs, c.Place(scan.Scope{Project: dir}).Project) {
			ids = append(ids, run.ID)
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
	comparison, err := c.compare(ids)
	if err != nil {
		return err
	}
	return c.report(cmd.output, comparison, func(p *style.Page) { view.Comparison(p, comparison) })
}

func (c *console) compare(prefixes []string) (comparison *compare.Comparison, err error) {
	var recordings []*runs.Recording
	for _, prefix := range prefixes {
		recording, err := c.Runs.Recording(prefix)
		if err != nil {
			return nil, err
		} else if slices.ContainsFunc(recordings, func(r *runs.Recording) bool { return r.ID == recording.ID }) {
			return nil, engine.Usagef("that is run %s twice; name two different runs", recording.ID)
		}
		recordings = append(recordings, recording)
	}
	contents, err := c.Store.Contents(compare.Files(recordings)...)
	return compare.Runs(recordings, contents), err
}
