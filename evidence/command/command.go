// Package command owns the rule for what may be kept of a command line: a program's name, subcommands
// from a fixed list, and paths that are shaped like a file's. Any other word may be private.
package command

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"example.com/st/evidence/secret"
)

// Name joins a program with those of its first operands that are well-known subcommands, as in
// "git commit". It is empty if the program's name is not shaped like one.
func Name(program string, operands []string) string {
	if !isProgram(program) {
		return ""
	}
	name := program
	for _, word := range operands[:min(len(operands), Depth(program, operands))] {
		if !IsSubcommand(word) {
			break
		}
		name += " " + word
	}
	return name
}

// Depth is how many of a program's operands are subcommands.
func Depth(program string, operands []string) int {
	switch {
	case twoLevelPrograms()[program]:
		return 2
	case !oneLevelPrograms()[program]:
		return 0
	case len(operands) > 1 && (operands[0] == "compose" || operands[0] == "mod" ||
		operands[0] == "run" && slices.Contains([]string{"npm", "pnpm", "yarn", "bun", "mise"}, program)):
		return 2
	}
	return 1
}

// WellKnown reports whether the program of a Name is on one of this package's lists.
func WellKnown(name string) bool {
	program, _, _ := strings.Cut(name, " ")
	return twoLevelPrograms()[program] || oneLevelPrograms()[program] || plainPrograms()[program] || IsInterpreter(program)
}

// IsInterpreter reports whether a program runs the code or the script that it is given.
func IsInterpreter(program string) bool { return scriptExtensions()[Family(program)] != "" }

// Family is a program's name without its version: "python" for python3.12.
func Family(program string) string {
	if family := strings.TrimRight(program, "0123456789."); family != "" {
		return family
	}
	return program
}

// NotFound reports whether a line's output says that the word in a program's place was no program.
// It may then be anything, such as a pasted password.
func NotFound(name, output string) bool {
	return !WellKnown(name) && (strings.Contains(output, name+": command not found") ||
		strings.Contains(output, "command not found: "+name) || strings.Contains(output, name+": not found"))
}

func isProgram(word string) bool {
	const longest, longestWithDigits = 48, 19
	if word == "" || len(word) > longest || word[0] == '-' || !madeOf(word, "-_.+") {
		return false
	}
	mayBeKey := len(word) > longestWithDigits && madeOf(word, "") && strings.ContainsFunc(word, unicode.IsDigit)
	return word == "." || strings.ContainsFunc(word, unicode.IsLetter) && !mayBeKey && !secret.Holds(word)
}

// IsSubcommand holds for a listed word, and for several of them joined, as in db:migrate and test-e2e.
func IsSubcommand(word string) bool {
	parts := strings.FieldsFunc(word, func(r rune) bool { return r == ':' || r == '-' || r == '_' })
	return len(parts) > 0 && len(word) <= 32 && !slices.ContainsFunc(parts, func(part string) bool { return !subcommandWords()[part] })
}

// madeOf reports whether a word has nothing but letters, digits and the given marks.
func madeOf(word, marks string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune(marks, r)
	})
}

// IsPath reports whether a word has only the characters of an ordinary path, and none that a pattern, a URL or code needs.
func IsPath(word string) bool {
	const longest = 1024
	return word != "" && len(word) <= longest && madeOf(word, "/._-+@~ ,()[]") && !secret.Holds(word)
}

// IsFile reports whether a path that a command printed or ran is recognisably a file's: by
// its extension, by a well-known name, or by lying where skills and scripts are kept. Dir is the
// folder that the command ran in, which is known to be one whatever its name.
func IsFile(file, dir string) bool {
	const longestExtension = 10
	name, extension := path.Base(file), strings.TrimPrefix(path.Ext(file), ".")
	named := extension != "" && len(extension) <= longestExtension && madeOf(extension, "") && strings.ContainsFunc(extension, unicode.IsLetter)
	placed := strings.Contains(file, "/skills/") || slices.Contains([]string{"bin", "script", "scripts"}, path.Base(path.Dir(file)))
	return IsPath(strings.TrimPrefix(file, dir+"/")) && (named || placed || fileNames()[name])
}
