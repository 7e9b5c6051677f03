package shell

import (
	"slices"
	"strings"
)

// among reports whether word is one of a space-separated list.
func among(word, list string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}

// options lists the options of a program that st knows. After any other, a word may be that
// option's value, so nothing can be said of it.
type options struct {
	// flags and valued are the letters of the short options without and with a value.
	flags, valued string
	// longFlags and longValued are the others, in full and separated by spaces.
	longFlags, longValued string
}

// arguments is a program's arguments, sorted.
type arguments struct {
	// given has the options, with each short one apart.
	given    []string
	operands []string
	// doubtful is set if an option was unknown.
	doubtful bool
}

func (a *arguments) has(list string) bool {
	return slices.ContainsFunc(a.given, func(option string) bool { return among(option, list) })
}

// leading reads the options before the first operand, as wrappers and interpreters do.
func (o options) leading(args []string) arguments { return o.parse(args, false) }

// anywhere reads options among the operands too.
func (o options) anywhere(args []string) arguments { return o.parse(args, true) }

func (o options) parse(args []string, mixed bool) (a arguments) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		name, _, attached := strings.Cut(arg, "=")
		switch {
		case arg == "--":
			a.operands = append(a.operands, args[i+1:]...)
			return a
		case len(arg) < 2 || arg[0] != '-':
			if !mixed {
				a.operands = args[i:]
				return a
			}
			a.operands = append(a.operands, arg)
		case among(name, o.longValued) && !attached:
			a.given = append(a.given, name)
			i++
		case arg[1] == '-' || among(name, o.longFlags):
			a.given = append(a.given, name)
			a.doubtful = a.doubtful || !among(name, o.longFlags) && !among(name, o.longValued)
		case o.short(arg[1:], &a):
			i++
		}
	}
	return a
}

// short reads a cluster such as -euo, and reports whether the next word is its value.
func (o options) short(letters string, a *arguments) bool {
	for i, letter := range letters {
		a.given = append(a.given, "-"+string(letter))
		if strings.ContainsRune(o.valued, letter) {
			return i == len(letters)-1
		}
		a.doubtful = a.doubtful || !strings.ContainsRune(o.flags, letter)
	}
	return false
}

const digits = "0123456789"
