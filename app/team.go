package app

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"example.com/st/app/engine"
	"example.com/st/evidence/team"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type teamCmd struct {
	Show  showTeamCmd  `cmd:"" default:"withargs" help:"Show which of the team's skills anybody uses. This is the default."`
	Push  pushTeamCmd  `cmd:"" help:"Share your counts for this repository's skills."`
	Leave leaveTeamCmd `cmd:"" help:"Remove the counts that this machine pushed."`
}

func (*teamCmd) Help() string {
	return paragraphs(
		"Each person pushes their counts to one place, a shared folder or a git repository. Anybody can then read the totals from there. "+
			"Each command below has its own help, such as st help team push.",
		teamOrExport,
		examples("st team push git@example.com:team/counts.git", "st team git@example.com:team/counts.git"),
	)
}

// destArg names where a team's files are.
type destArg struct {
	Dest string `arg:"" optional:"" help:"A folder or a git URL (default: the one under [team] in your configuration)."`
}

type showTeamCmd struct {
	destArg
	Days     *int          `placeholder:"N" help:"How many days count as recent (default 14)."`
	Now      string        `placeholder:"TIME" help:"Report as of a date or a time, such as 2027-01-31 or 2027-01-31T09:00:00Z."`
	Markdown bool          `help:"Print Markdown."`
	FailOn   []team.Status `placeholder:"STATUS" help:"Exit with 1 if a skill has this status, such as dead: offered to the model, and used by nobody."`
	output
}

func (*showTeamCmd) Help() string {
	return paragraphs(
		"It reads only what the team has pushed, so it also works in CI.",
		examples("st team show ~/Sync/counts --days 30 --markdown --fail-on dead"),
	)
}

func (cmd *showTeamCmd) Run(c *console) error {
	flags := scopeFlags{Days: cmd.Days, Now: cmd.Now}
	if err := flags.AfterApply(); err != nil {
		return err
	} else if cmd.JSON && cmd.Markdown {
		return engine.Usagef("give --json or --markdown, not both")
	}
	for _, status := range cmd.FailOn {
		if !slices.Contains(team.Statuses, status) {
			return engine.Usagef("--fail-on takes one of %v, not %q", team.Statuses, status)
		}
	}
	c.Team.MayAsk = interactive()
	report, err := c.Team.Report(context.Background(), cmd.Dest, flags.scope)
	if err != nil {
		return err
	}
	if cmd.Markdown {
		_, err = io.WriteString(os.Stdout, view.TeamMarkdown(report, c.Env.Home))
	} else {
		err = c.report(cmd.output, report, func(p *style.Page) { view.Team(p, report) })
	}
	if err == nil && len(cmd.FailOn) > 0 && report.PeopleActive == 0 {
		return errors.New("no session in the window is on record, so --fail-on has nothing to judge; have the team run `st team push`")
	}
	return cmp.Or[error](err, failedIf(slices.ContainsFunc(cmd.FailOn, func(status team.Status) bool { return report.Count(status) > 0 })))
}

type pushTeamCmd struct {
	destArg
	As     string   `placeholder:"NAME" help:"Appear under this name, not as a random id. Machines with one name are one person."`
	Plugin []string `placeholder:"NAME" help:"Also share the counts of this plugin's skills, from all your sessions."`
	Full   bool     `help:"Show the file line by line, not summed up."`
	Now    string   `placeholder:"TIME" help:"Leave out what came after a date or a time, such as 2027-01-31."`
	consent
	output
}

func (*pushTeamCmd) Help() string {
	return paragraphs(
		"It shows what would leave this machine, and asks first. A second push replaces the first.",
		examples("st team push ~/Sync/counts --plugin office"),
	)
}

func (cmd *pushTeamCmd) Run(c *console) error {
	flags := scopeFlags{Now: cmd.Now}
	if err := flags.AfterApply(); err != nil {
		return err
	}
	c.Team.MayAsk = interactive()
	change, err := c.Team.PreparePush(context.Background(), cmd.Dest, engine.PushOptions{As: wording.OneLine(cmd.As), Plugins: cmd.Plugin}, flags.scope.Now)
	if err != nil {
		return err
	}
	defer change.Close()
	push := change.Result
	return c.showThenApply(cmd.output, &push.Pushed, push, func(p *style.Page) { view.TeamPush(p, push, cmd.Full) }, func() (bool, error) {
		return cmd.approveThen("Send this to "+push.Dest+"?", change.Apply, "sent "+push.File+" to "+push.Dest)
	})
}

type leaveTeamCmd struct {
	destArg
	consent
	output
}

func (*leaveTeamCmd) Help() string {
	return paragraphs(
		"It also ends the daily push. A git repository keeps the files in its history.",
		examples("st team leave ~/Sync/counts"),
	)
}

func (cmd *leaveTeamCmd) Run(c *console) error {
	c.Team.MayAsk = interactive()
	change, err := c.Team.PrepareLeave(context.Background(), cmd.Dest)
	if err != nil {
		return err
	}
	defer change.Close()
	leave := change.Result
	return c.showThenApply(cmd.output, &leave.Removed, leave, func(p *style.Page) { view.TeamLeave(p, leave) }, func() (bool, error) {
		files := wording.Count(len(leave.Files), "file")
		switch {
		case len(leave.Files) > 0:
			return cmd.approveThen("Remove "+files+"?", change.Apply, "removed "+files+" from "+leave.Dest)
		case cmd.DryRun:
			return false, nil
		}
		return false, change.Apply()
	})
}

// approveThen asks, acts and says what was done.
func (k consent) approveThen(question string, apply func() error, done string) (bool, error) {
	if approved, err := k.approve(question); !approved {
		return false, err
	}
	if err := apply(); err != nil {
		return false, err
	}
	note(done)
	return true, nil
}
