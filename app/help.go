package app

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"example.com/st/app/engine"
	"example.com/st/evidence/wording"
)

// firstGroup has the commands that a newcomer needs. `st --help` lists no others.
const firstGroup = "start"

const overview = `Usage: st [<command>] [flags]

See which skills your coding agent used, what they cost, and why one never
fires. A skill fires when the agent loads it, by itself or because you asked.

With no command, st opens its interactive view.
`

type helpCmd struct {
	Topic []string `arg:"" optional:"" help:"A command, or all to list every command."`
}

func (*helpCmd) Help() string { return examples("st help all", "st help scan", "st help team push") }

func (cmd *helpCmd) Run(ctx *kong.Context) error {
	if len(cmd.Topic) == 0 || slices.Equal(cmd.Topic, []string{"all"}) {
		return printOverview(ctx, len(cmd.Topic) > 0)
	}
	// The words are looked up and not parsed with --help, which `st run` would pass on to an agent.
	command, err := namedCommand(ctx.Model.Node, cmd.Topic)
	if err != nil {
		return engine.Usagef("%w", err)
	}
	return (&kong.Context{Kong: ctx.Kong, Path: []*kong.Path{{Command: command}}}).PrintUsage(false)
}

// namedCommand follows some words down the tree of commands, and ignores the arguments after the last.
func namedCommand(node *kong.Node, words []string) (*kong.Node, error) {
	if len(words) == 0 || len(node.Children) == 0 {
		return node, nil
	}
	for _, child := range node.Children {
		if child.Name == words[0] {
			return namedCommand(child, words[1:])
		}
	}
	return nil, wording.UnknownName("command", words[0], commandNames(node), "`st help "+cmp.Or(node.Path(), "all")+"` lists them")
}

// helpTopics are the words that can follow `st help` and those given.
func helpTopics(root *kong.Node, given []string) []string {
	if len(given) == 0 {
		return append(commandNames(root), "all")
	}
	command, err := namedCommand(root, given)
	if err != nil {
		return nil
	}
	return commandNames(command)
}

func listedCommands(parent *kong.Node) []*kong.Node {
	return slices.DeleteFunc(slices.Clone(parent.Children), func(child *kong.Node) bool { return child.Hidden })
}

func commandNames(parent *kong.Node) (names []string) {
	for _, command := range listedCommands(parent) {
		names = append(names, command.Name)
	}
	return names
}

// printHelp answers --help.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	command := ctx.Selected()
	if command == nil {
		return printOverview(ctx, false)
	}
	// kong would list a command's subcommands under the title of its group, and st's --version among its flags.
	command.Group = nil
	for _, child := range command.Children {
		child.Group = nil
	}
	ctx.Model.Flags = nil
	return kong.DefaultHelpPrinter(options, ctx)
}

// printOverview lists the commands of the first group, or all of them.
func printOverview(ctx *kong.Context, all bool) error {
	commands := listedCommands(ctx.Model.Node)
	var text strings.Builder
	text.WriteString(overview)
	group, more := "", 0
	for _, command := range commands {
		if !all && command.Group.Key != firstGroup {
			more++
			continue
		}
		if command.Group.Key != group {
			group = command.Group.Key
			fmt.Fprintf(&text, "\n%s\n", command.Group.Title)
		}
		fmt.Fprintf(&text, "  %-12s%s\n", command.Name, command.Help)
	}
	text.WriteString("\n")
	if more > 0 {
		fmt.Fprintf(&text, "st help all        List all %d commands.\n", len(commands))
	}
	text.WriteString("st help COMMAND    Show a command's flags and examples.\nst --version       Print st's version.\n")
	_, err := io.WriteString(ctx.Stdout, text.String())
	return err
}

// flagHelp puts spaces in a flag's list of values, so that it can be wrapped.
func flagHelp(value *kong.Value) string {
	return strings.Replace(value.Help, value.Enum, strings.Join(value.EnumSlice(), ", "), 1)
}

// usageHint names the help for a command line that did not parse.
func usageHint(err error) string {
	if failed, ok := errors.AsType[*kong.ParseError](err); ok && failed.Context != nil && failed.Context.Selected() != nil {
		return fmt.Sprintf("Run `st help %s` for usage", failed.Context.Selected().Path())
	}
	return "Run `st help all` for the list of commands"
}
