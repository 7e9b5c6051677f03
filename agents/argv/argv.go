// Package argv parses an agent's command line, given which of its flags take values.
//
// A set of flags or words is written as one string, with white space between them.
package argv

import (
	"slices"
	"strings"
)

// Syntax says which flags take values. One of its sets may be Others. A flag in no set takes none.
type Syntax struct {
	// Bare flags take no value, and Value flags the next argument, whatever it is.
	Bare, Value string
	// Optional flags take the next argument unless it is a flag, and List flags all up to the next flag.
	Optional, List string
}

// Others stands for all flags that the other sets lack.
const Others = "*"

// Line is a command line. Its zero value is one with no arguments.
type Line struct {
	// Words belong to no flag: subcommands, then a session or a prompt.
	Words []string
	Flags []Flag
	// AfterFirstWord is the index of the argument after the first word.
	AfterFirstWord int
}

// Flag is one occurrence of a flag. End is the index of the argument after it and its values.
type Flag struct {
	Name   string
	Values []string
	End    int
}

// Parse reads arguments up to a "--". Short flags may be run together, as in -pc or -mMODEL.
func (s Syntax) Parse(args []string) (line Line) {
	isFlag := func(arg string) bool { return len(arg) > 1 && arg[0] == '-' }
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if !isFlag(args[i]) {
			if line.Words = append(line.Words, args[i]); len(line.Words) == 1 {
				line.AfterFirstWord = i + 1
			}
			continue
		}
		name, value, joined := strings.Cut(args[i], "=")
		if rest := args[i][1:]; rest[0] != '-' {
			for ; len(rest) > 1 && rest[1] != '=' && !s.in("-"+rest[:1], s.Value, s.Optional, s.List); rest = rest[1:] {
				line.Flags = append(line.Flags, Flag{Name: "-" + rest[:1], End: i + 1})
			}
			name, value, joined = "-"+rest[:1], strings.TrimPrefix(rest[1:], "="), len(rest) > 1
		}
		var values []string
		if joined {
			values = []string{value}
		}
		for ; !joined && i+1 < len(args); i++ {
			first, plain := values == nil, !isFlag(args[i+1])
			if takes := first && s.in(name, s.Value) || first && plain && s.in(name, s.Optional) || plain && s.in(name, s.List); !takes {
				break
			}
			values = append(values, args[i+1])
		}
		line.Flags = append(line.Flags, Flag{name, values, i + 1})
	}
	return line
}

func (s Syntax) in(flag string, sets ...string) bool {
	return slices.ContainsFunc(sets, func(set string) bool {
		return among(flag, set) || set == Others && !among(flag, s.Bare+" "+s.Value+" "+s.Optional+" "+s.List)
	})
}

// Has reports whether any of a set of flags was given.
func (l Line) Has(flags string) bool {
	return slices.ContainsFunc(l.Flags, func(f Flag) bool { return among(f.Name, flags) })
}

// Values returns all that a set of flags was given, in order.
func (l Line) Values(flags string) (values []string) {
	for _, f := range l.Flags {
		if among(f.Name, flags) {
			values = append(values, f.Values...)
		}
	}
	return values
}

// Last returns the last value of a set of flags, or nothing.
func (l Line) Last(flags string) string {
	values := append([]string{""}, l.Values(flags)...)
	return values[len(values)-1]
}

// Repeat returns the given flags of a set as arguments for another launch, with each value joined on.
func (l Line) Repeat(flags string) (args []string) {
	for _, f := range l.Flags {
		if !among(f.Name, flags) {
			continue
		}
		if f.Values == nil {
			args = append(args, f.Name)
		}
		for _, value := range f.Values {
			args = append(args, f.Name+"="+value)
		}
	}
	return args
}

// Is reports whether the word at a position is one of a set.
func (l Line) Is(position int, words string) bool {
	return position < len(l.Words) && among(l.Words[position], words)
}

func among(word, words string) bool { return slices.Contains(strings.Fields(words), word) }
