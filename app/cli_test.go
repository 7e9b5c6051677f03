package app

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	parser, err := kong.New(&cli{}, cliOptions("")...)
	if err != nil {
		t.Fatal(err)
	}
	commands := slices.Clone(parser.Model.Children)
	for _, group := range parser.Model.Children {
		commands = append(commands, group.Children...)
	}
	for _, command := range commands {
		shown := false
		for _, args := range examplesIn(t, command.Detail) {
			// A parser remembers the flags of its last line, which may exclude those of the next.
			parsed, err := kong.Must(&cli{}, cliOptions("")...).Parse(withDefaultCommand(args))
			if err != nil {
				t.Errorf("the help of %s has the example %q: %v", command.Path(), args, err)
			} else if parsed.Selected().Path() == command.Path() || parsed.Selected().Parent.Path() == command.Path() {
				shown = true
			}
		}
		if !shown && !command.Hidden {
			t.Errorf("the help of %s has no example of it", command.Path())
		}
	}
}

// examplesIn returns the arguments of each call of st in a help's indented lines.
func examplesIn(t *testing.T, help string) (calls [][]string) {
	t.Helper()
	for line := range strings.Lines(help) {
		if !strings.HasPrefix(line, "  ") {
			continue
		}
		script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
		if err != nil {
			t.Fatalf("the example %q is no shell command: %v", line, err)
		}
		syntax.Walk(script, func(node syntax.Node) bool {
			call, ok := node.(*syntax.CallExpr)
			if !ok {
				return true
			}
			at := slices.IndexFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == "st" })
			if at < 0 {
				return true
			}
			var args []string
			for _, word := range call.Args[at+1:] {
				arg, err := expand.Literal(nil, word)
				if err != nil {
					t.Fatalf("the example %q: %v", line, err)
				}
				args = append(args, arg)
			}
			calls = append(calls, args)
			return true
		})
	}
	return calls
}

func TestEveryCommandBuildsOnItsOwn(t *testing.T) {
	for field := range reflect.TypeFor[cli]().Fields() {
		name := strings.ToLower(field.Name)
		if _, err := kong.New(grammar([]string{name}), cliOptions(name)...); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
