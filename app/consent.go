package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"example.com/st/agents/edit"
	"example.com/st/app/engine"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

// consent is the flags of every command that changes the user's files.
type consent struct {
	Yes    bool `short:"y" help:"Do not ask first."`
	DryRun bool `help:"Show what would change, and change nothing."`
}

// approve reports whether to go ahead with what was just shown. It asks on a terminal,
// and fails elsewhere unless a flag has answered.
func (k consent) approve(question string) (bool, error) {
	switch {
	case k.DryRun:
		notef("this was a dry run; nothing was changed")
		return false, nil
	case k.Yes:
		return true, nil
	case !interactive():
		return false, errors.New("nothing was changed, because there is no terminal to ask on; add --yes to go ahead")
	case ask(question):
		return true, nil
	}
	notef("nothing was changed")
	return false, nil
}

// ask puts a question to the user at the terminal. Anything but yes is no.
func ask(question string) bool {
	fmt.Fprintf(os.Stderr, "%s [y/N] ", style.Line(question))
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	if err != nil {
		fmt.Fprintln(os.Stderr)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// change previews a plan, gets consent, applies it and says what it wrote. It reports whether
// it wrote anything.
func (c *console) change(k consent, question string, plan *engine.SettingsPlan, draw func(*style.Page)) (bool, error) {
	if err := c.print(os.Stdout, draw); err != nil || len(edit.Pending(plan.Changes)) == 0 {
		return false, err
	}
	if plan.NoStore != nil {
		notef("former values can be neither noted nor put back: %v", plan.NoStore)
	}
	if approved, err := k.approve(question); !approved {
		return false, err
	}
	if err := c.Settings.Apply(plan); err != nil {
		return false, err
	}
	c.sayWritten(plan.Changes)
	return true, nil
}

// preview draws each change: the settings that it touches, or else its diff.
func preview(p *style.Page, changes []edit.FileChange) {
	for _, change := range wholeCopies(changes) {
		lines := change.Summary
		if len(lines) == 0 && !change.Empty() {
			lines = strings.Split(strings.TrimSuffix(change.Diff(), "\n"), "\n")
		}
		view.FileChange(p, change.Path, change.Creates, change.Removes, lines)
	}
}

func (c *console) sayWritten(changes []edit.FileChange) {
	for _, change := range wholeCopies(edit.Pending(changes)) {
		if change.Removes {
			notef("removed %s", c.shortPath(change.Path))
		} else {
			notef("wrote %s", c.shortPath(change.Path))
		}
	}
}

// confirmed asks a question that Ctrl-C answers with no.
func confirmed(ctx context.Context, question string) bool {
	answer := make(chan bool, 1)
	go func() { answer <- ask(question) }()
	select {
	case yes := <-answer:
		return yes
	case <-ctx.Done():
		return false
	}
}

// showThenApply shows a plan and then acts on it. JSON comes last, so that it can say whether that was done.
func (c *console) showThenApply(o output, applied *bool, result any, draw func(*style.Page), act func() (bool, error)) (err error) {
	switch {
	case !o.JSON:
		err = c.print(os.Stdout, draw)
	case interactive():
		err = c.print(os.Stderr, draw)
	}
	if err != nil {
		return err
	}
	*applied, err = act()
	if o.JSON {
		err = errors.Join(err, c.report(o, result, nil))
	}
	return err
}
