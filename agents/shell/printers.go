package shell

import (
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// printerOptions reports whether a program prints the files that it is given, and what options it has.
func printerOptions(program string) (known options, prints bool) {
	switch program {
	case "cat":
		return options{flags: "AbeEnstTuv", longFlags: "--number --number-nonblank --show-all --squeeze-blank"}, true
	case "less", "more":
		return options{flags: "FNRSXr"}, true
	case "tac":
		return options{flags: "br", valued: "s"}, true
	case "head", "tail":
		return options{flags: digits + "fFqv", valued: "nc", longFlags: "--quiet --verbose --follow", longValued: "--lines --bytes"}, true
	case "nl":
		return options{flags: "p", valued: "bwsvni"}, true
	case "bat", "batcat":
		return options{flags: "pPnA", valued: "rl", longFlags: "--plain --number --no-pager", longValued: "--line-range --language --style --paging --color"}, true
	case "sed":
		return options{flags: "nErsuz", valued: "ef", longFlags: "--quiet --silent --regexp-extended", longValued: "--expression --file"}, true
	case "awk":
		return options{valued: "vFf"}, true
	}
	return options{}, false
}

// printed returns the files that a command prints.
func printed(program string, args []string) (files []string, prints bool) {
	known, prints := printerOptions(program)
	if !prints {
		return nil, false
	}
	a := known.anywhere(args)
	files = a.operands
	if program == "sed" || program == "awk" {
		if a.has("-i -I --in-place") {
			return nil, false
		}
		if len(files) > 0 && !a.has("-e -f --expression --file") {
			files = files[1:] // the first operand is the program text
		}
	}
	return slices.DeleteFunc(files, func(word string) bool {
		// A skill's file is known by its name, so a fire does not depend on st knowing each option.
		// With +, less takes a command; with =, awk takes a variable.
		return a.doubtful && path.Base(word) != evidence.SkillFile || word == "-" || strings.HasPrefix(word, "+") ||
			program == "awk" && strings.Contains(strings.Split(word, "/")[0], "=")
	}), true
}
