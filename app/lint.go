package app

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/app/engine"
	"example.com/st/evidence/lint"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type lintCmd struct {
	Paths     []string `arg:"" optional:"" name:"path" help:"Skill files, or folders to search (default: the current folder)."`
	Agent     []string `placeholder:"NAME" help:"The agents to check for (default: those that read skills from the file's folder)."`
	Format    string   `enum:"text,github,sarif,json" default:"text" placeholder:"FORMAT" help:"Print as: ${enum}."`
	All       bool     `help:"Show notes too, not only errors and warnings."`
	Since     string   `placeholder:"REF" help:"Report only what is new since this git commit or branch."`
	Strict    bool     `help:"Fail on warnings too."`
	Ignore    []string `placeholder:"RULE" help:"Skip a rule, by the name that a finding shows in brackets."`
	MaxTokens int      `placeholder:"N" help:"Fail if these skills' names and descriptions cost an agent more than N tokens."`
	output
}

func (*lintCmd) Help() string {
	return paragraphs(
		"It checks each file against the Agent Skills specification, and against the rules by which each agent loads skills. No agent need "+
			"be installed. It exits with 1 if it finds an error, or finds no skill.",
		whyOrLint,
		examples("st lint", "st lint --strict --format github skills"),
	)
}

func (cmd *lintCmd) Run(c *console) error {
	if cmd.MaxTokens < 0 {
		return engine.Usagef("--max-tokens must not be negative")
	}
	paths := []string{c.Dir}
	if len(cmd.Paths) > 0 {
		paths = slices.Clone(cmd.Paths)
	}
	for i, path := range paths {
		if paths[i] = filepath.Clean(path); !filepath.IsAbs(path) {
			paths[i] = filepath.Join(c.Dir, path)
		}
	}
	report, err := c.Skills.Lint(paths, cmd.Agent, lint.Rules{Strict: cmd.Strict, Ignore: cmd.Ignore, MaxTokens: cmd.MaxTokens, Since: cmd.Since})
	if err != nil {
		return err
	}
	// Code hosts place a finding by its path from the top of the checkout.
	switch top := cmp.Or(c.Here().Worktree, c.Dir); {
	case cmd.Format == "github" && !cmd.JSON:
		_, err = io.WriteString(os.Stdout, view.Annotations(report, top, cmd.All))
	case cmd.Format == "sarif" && !cmd.JSON:
		err = c.report(output{JSON: true}, view.SARIF(report, top, cmd.All), nil)
	default:
		err = c.report(output{JSON: cmd.JSON || cmd.Format == "json"}, report, func(p *style.Page) { view.Lint(p, report, c.Dir, cmd.All) })
	}
	if err == nil && len(report.Files) == 0 {
		err = fmt.Errorf("no SKILL.md is in or below %s; name the folder that holds your skills", strings.Join(paths, ", "))
	}
	return cmp.Or[error](err, failedIf(!report.Passed))
}
