// Package completion owns tab completion: a script for each shell, which asks st what
// can come next, and the answer. The scripts treat every candidate as text.
package completion

import (
	"embed"
	"slices"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"
)

//go:embed st.bash st.zsh st.fish
var scripts embed.FS

// Script returns the script for bash, zsh or fish.
func Script(shell string) ([]byte, error) { return scripts.ReadFile("st." + shell) }

// Values gives the values of flags and arguments, by their name. Where commands differ in
// what a flag means, its name follows the command's, as in "share --to".
type Values map[string]func() []string

// Candidates returns what the last of the words, which may be empty, could become.
func Candidates(parser *kong.Kong, values Values, words []string) ([]string, error) {
	command, err := kongplete.Command(parser)
	if err != nil || len(words) == 0 {
		return nil, err
	}
	values.attach(parser.Model.Node, &command)
	done, last, head := slices.Clone(words[:len(words)-1]), words[len(words)-1], ""
	if flag, value, ok := strings.Cut(last, "="); ok && strings.HasPrefix(flag, "--") {
		done, last, head = append(done, flag), value, flag+"="
	}
	args := complete.Args{All: append(slices.Clone(done), last), Completed: done, Last: last}
	if len(done) > 0 {
		args.LastCompleted = done[len(done)-1]
	}
	var candidates []string
	for _, candidate := range command.Predict(args) {
		if candidate != "" && strings.HasPrefix(candidate, last) && !strings.ContainsFunc(candidate, unicode.IsControl) {
			candidates = append(candidates, head+candidate)
		}
	}
	slices.Sort(candidates)
	return slices.Compact(candidates), nil
}

// attach goes by names, so that a new command needs no tag to have its skills completed.
func (v Values) attach(node *kong.Node, command *complete.Command) {
	predictor := func(name string) complete.PredictFunc {
		return func(complete.Args) []string { return v[name]() }
	}
	for _, flag := range node.Flags {
		for _, name := range []string{flag.Name, node.Name + " --" + flag.Name} {
			if v[name] != nil && !flag.Hidden && !flag.IsBool() {
				command.GlobalFlags["--"+flag.Name] = predictor(name)
			}
		}
	}
	if len(node.Positional) > 0 && v[node.Positional[0].Name] != nil {
		command.Args = predictor(node.Positional[0].Name)
	}
	for _, child := range node.Children {
		if sub, ok := command.Sub[child.Name]; ok {
			v.attach(child, &sub)
			command.Sub[child.Name] = sub
		}
	}
}
