package app

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents"
	"example.com/st/agents/parallel"
	"example.com/st/agents/standalone"
	"example.com/st/app/engine"
	"example.com/st/evidence/lint"
	"example.com/st/evidence/wording"
	"example.com/st/tui/style"
	"example.com/st/tui/view"
)

type lintCmd struct {
	Paths     []string `arg:"" optional:"" name:"path" help:"Skill files, or folders to search (default: the current folder)."`
	Agent     []string `placeholder:"NAME" help:"Only this agent's loader (default: all, installed or not)."`
	Format    string   `enum:"text,github,json" default:"text" placeholder:"FORMAT" help:"Print as: ${enum}."`
	Strict    bool     `help:"Fail on warnings too."`
	Ignore    []string `placeholder:"RULE" help:"Leave out a rule or a cause, by the name in brackets."`
	MaxTokens int      `placeholder:"N" help:"Fail if an agent's listing of all these skills takes more tokens."`
	output
}

func (*lintCmd) Help() string {
	return "It checks the Agent Skills specification, and what each agent's loader does with the file. No agent need be installed. " +
		"It fails on an error, and when it finds no skill.\n\nExample:\n\n  st lint --strict --format github skills"
}

func (cmd *lintCmd) Run(c *console) error {
	paths := []string{c.Dir}
	if len(cmd.Paths) > 0 {
		paths = slices.Clone(cmd.Paths)
	}
	for i, path := range paths {
		if filepath.IsAbs(path) {
			paths[i] = filepath.Clean(path)
		} else {
			paths[i] = filepath.Join(c.Dir, path)
		}
	}
	lint, err := cmd.check(c, paths)
	if err != nil {
		return err
	}
	if err := cmd.show(c, lint); err != nil {
		return err
	}
	if len(lint.Files) == 0 {
		return fmt.Errorf("no SKILL.md is in or below %s; name the folder that holds your skills", strings.Join(paths, ", "))
	}
	if !lint.Passed {
		return exitStatus(statusFailed)
	}
	return nil
}

// check lints the skills at some absolute paths, and prints nothing.
func (cmd *lintCmd) check(c *console, paths []string) (*lint.Report, error) {
	readers, err := c.PickAgents(cmd.Agent)
	if err != nil {
		return nil, err
	}
	rules, err := cmd.rules(c, readers)
	if err != nil {
		return nil, err
	}
	files, err := standalone.SkillsAt(paths)
	if err != nil {
		return nil, err
	}
	lintFiles := make([]lint.File, len(files))
	parallel.For(len(files), func(i int) {
		file := &lintFiles[i]
		file.Path = files[i].Path
		file.Document, file.Loaded, file.Obstacle = standalone.Load(files[i], readers)
		rules.Check(file)
	})
	return rules.Report(lintFiles), nil
}

func (cmd *lintCmd) rules(c *console, readers []agents.Agent) (*lint.Rules, error) {
	if cmd.MaxTokens < 0 {
		return nil, engine.Usagef("--max-tokens must not be negative")
	}
	for _, name := range cmd.Ignore {
		if known := lint.RuleNames(); !slices.Contains(known, name) {
			return nil, engine.Usagef("%w", wording.UnknownName("rule", name, known, "the rules are "+strings.Join(known, ", ")))
		}
	}
	return &lint.Rules{
		Readers: lintReaders(readers), Keys: c.FrontmatterKeys(), Strict: cmd.Strict, Ignore: cmd.Ignore, MaxTokens: cmd.MaxTokens,
	}, nil
}

func lintReaders(picked []agents.Agent) (readers []lint.Agent) {
	for _, agent := range picked {
		readers = append(readers, lint.Agent{Agent: agent.Name(), Title: agent.Title(), Traits: agents.TraitsOf(agent)})
	}
	return readers
}

func (cmd *lintCmd) show(c *console, lint *lint.Report) error {
	if cmd.Format == "github" && !cmd.JSON {
		// GitHub places a note by its path from the top of the checkout.
		_, err := io.WriteString(os.Stdout, view.Annotations(lint, c.Here().Worktree, c.Dir))
		return err
	}
	return c.report(output{JSON: cmd.JSON || cmd.Format == "json"}, lint, func(p *style.Page) { view.Lint(p, lint, c.Dir) })
}
