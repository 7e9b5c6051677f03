package skilldoc

import (
	"slices"
	"strings"
)

// CodeKind is the way in which a body holds what may be shell code.
type CodeKind int

// The kinds, by how surely the code is meant to be run.
const (
	// Quoted is text in backticks, or a block that names no language.
	Quoted CodeKind = iota
	// Told is text in backticks after the word "run".
	Told
	// Shell is a block of shell code.
	Shell
	// Inline is a !`command`, or a block whose language is "!". Some agents run it as they load the skill.
	Inline
)

// Code is a piece of the body that may be shell code.
type Code struct {
	Kind CodeKind
	Text string
	Line int
}

// Command is one call of a program in the body.
type Command struct {
	Kind    CodeKind
	Program string
	// Start is an inline command as written, up to the first word that is not the same every time.
	Start string
}

// Run is how a body has a file run.
type Run int

// The ways.
const (
	NotRun Run = iota
	// Interpreted is a file that is given to a program, and Direct one that stands in a program's place.
	Interpreted
	Direct
)

// File is one place where the body names a file that may come with the skill.
type File struct {
	// Root is the variable or placeholder that the path starts with, as written, and Path is the rest.
	Root, Path string
	Kind       CodeKind
	Line       int
	Run        Run
	// Found is the absolute path of the file, if it exists. Above is set if it was
	// found only from a folder above the skill's, such as its plugin's.
	Found string
	Above bool
	// Executable is set if it has a run bit. Shebang is its first line if that starts with #!, with any carriage return.
	Executable bool
	Shebang    string
}

// Interpreter is the program that the file's #! line asks for: a path, or a name to look up.
func (f *File) Interpreter() string {
	for i, word := range strings.Fields(strings.TrimPrefix(f.Shebang, "#!")) {
		if (i > 0 || !strings.HasSuffix(word, "/env")) && word[0] != '-' && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}

// Code lists what may be shell code in the body.
func (d *Document) Code() (found []Code) {
	var block []string
	var start bodyLine
	endBlock := func() {
		if len(block) > 0 {
			found = append(found, Code{blockKinds[start.Language], strings.Join(block, ""), start.Number})
		}
		block = block[:0]
	}
	for line := range d.lines {
		if !line.Fenced || line.Number != start.Number+len(block) {
			endBlock()
			start = line
		}
		if !line.Fenced {
			found = appendSpans(found, line)
		} else if _, known := blockKinds[line.Language]; known {
			block = append(block, strings.TrimPrefix(strings.TrimLeft(line.Text, " \t"), "$ "))
		}
	}
	endBlock()
	return found
}

var blockKinds = map[string]CodeKind{"": Quoted, "sh": Shell, "bash": Shell, "zsh": Shell, "shell": Shell, "console": Shell, "!": Inline}

// appendSpans adds the text in a line's backticks. Double backticks only show how code is written.
func appendSpans(found []Code, line bodyLine) []Code {
	for rest := line.Text; ; {
		before, after, _ := strings.Cut(rest, "`")
		if shown, double := strings.CutPrefix(after, "`"); double {
			_, rest, _ = strings.Cut(shown, "``")
			continue
		}
		text, next, closed := strings.Cut(after, "`")
		if !closed {
			return found
		}
		code, said := Code{Quoted, text, line.Number}, strings.TrimRight(before, ": ")
		word := said[strings.LastIndexAny(said, " \t(")+1:]
		switch {
		case strings.HasSuffix(before, " !"), before == "!" && rest == line.Text:
			code.Kind = Inline
		case strings.EqualFold(word, "run"), strings.EqualFold(word, "execute"):
			code.Kind = Told
		}
		found, rest = append(found, code), next
	}
}

// RunsCommands reports whether the body has the model run anything, beyond quoting what may be a command.
func (d *Document) RunsCommands() bool {
	return slices.ContainsFunc(d.Commands, func(c Command) bool { return c.Kind != Quoted }) ||
		slices.ContainsFunc(d.Files, func(f File) bool { return f.Run != NotRun || f.Shebang != "" })
}
