// Package shell works out what a command line does without running it: which
// programs it starts, and which files it prints or runs.
package shell

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"example.com/st/evidence"
	"example.com/st/evidence/command"
)

// Line is what a command line does.
type Line struct {
	Commands []evidence.Command
	Reads    []Read
}

// Read is a file that a command prints or runs.
type Read struct {
	// Path is absolute if the folder that the line ran in was. It may hold a glob.
	Path string
	// Executed is set for a script.
	Executed bool
	// Sure is set when a zero exit status of the whole line proves that the read succeeded.
	Sure bool
	// Maybe is set when the line can succeed without having tried the read.
	Maybe bool
}

// maxNesting bounds `sh -c` inside `sh -c`.
const maxNesting = 4

// Parse reads a command line that ran in dir. A line that is not valid shell does nothing.
func Parse(text, dir, home string) Line {
	w := &walker{dir: dir, vars: map[string][]string{"HOME": {home}}}
	w.script(text, true)
	return w.line
}

// Describe makes a step that of a command line, which ran in the step's folder.
func Describe(step *evidence.Step, text, home string) {
	line := Parse(text, step.Dir, home)
	step.Action, step.Text, step.Parsed = evidence.ActionShell, text, line.Commands
	for _, read := range line.Reads {
		step.Operands = append(step.Operands, read.Path)
	}
}

// Abs resolves a path as an agent's file tools do: from the home for ~, else from dir.
func Abs(file, dir, home string) string {
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		return path.Join(home, rest)
	}
	if path.IsAbs(file) {
		return path.Clean(file)
	}
	return path.Join(dir, file)
}

type walker struct {
	dir string
	// vars has each variable's possible values: a loop variable has several.
	vars    map[string][]string
	nesting int
	// muted is set while output goes somewhere other than to the model.
	muted bool
	// optional is set inside what a condition may skip.
	optional bool
	// indirect is set inside a script whose text came partly from variables.
	indirect bool
	line     Line
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func (w *walker) script(text string, decides bool) {
	parser, _ := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	parsers.Put(parser)
	if err != nil || w.nesting > maxNesting {
		return
	}
	w.nesting++
	w.statements(file.Stmts, decides)
	w.nesting--
}

func (w *walker) statements(statements []*syntax.Stmt, decides bool) {
	for i, statement := range statements {
		w.statement(statement, decides && i == len(statements)-1)
	}
}

func (w *walker) statement(statement *syntax.Stmt, decides bool) {
	decides = decides && !statement.Negated && !statement.Background
	defer func(muted, optional bool) { w.muted, w.optional = muted, optional }(w.muted, w.optional)
	var input []string
	for _, redirect := range statement.Redirs {
		stdout := redirect.N == nil || redirect.N.Value == "1"
		switch {
		case redirect.Op == syntax.RdrIn:
			input = w.expand(redirect.Word)
		case stdout && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut || redirect.Op == syntax.RdrAll || redirect.Op == syntax.AppAll):
			w.muted = true
		}
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		w.call(command, statement.Redirs, input, decides)
	case *syntax.BinaryCmd:
		w.binary(command, decides)
	case *syntax.Block:
		w.statements(command.Stmts, decides)
	case *syntax.Subshell:
		dir := w.dir
		w.statements(command.Stmts, decides)
		w.dir = dir
	case *syntax.IfClause:
		for clause := command; clause != nil; clause = clause.Else {
			w.statements(clause.Cond, false)
			w.optional = true
			w.statements(clause.Then, false)
		}
	case *syntax.WhileClause:
		w.optional = true
		w.statements(command.Do, false)
	case *syntax.ForClause:
		if loop, ok := command.Loop.(*syntax.WordIter); ok {
			w.vars[loop.Name.Value] = w.expand(loop.Items...)
		}
		w.statements(command.Do, false)
	case *syntax.DeclClause:
		w.assign(command.Args)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			w.statement(command.Stmt, decides)
		}
	}
}

func (w *walker) binary(command *syntax.BinaryCmd, decides bool) {
	if command.Op == syntax.AndStmt || command.Op == syntax.OrStmt {
		decides = decides && command.Op == syntax.AndStmt
		w.statement(command.X, decides)
		w.optional = w.optional || !decides
		w.statement(command.Y, decides)
		return
	}
	// In `cat F | wc -l` the model never sees the file.
	muted := w.muted
	w.muted = muted || !w.passesText(command.Y)
	w.statement(command.X, false)
	w.muted = muted
	w.statement(command.Y, decides)
}

func (w *walker) passesText(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return false
	}
	for _, redirect := range statement.Redirs {
		if redirect.N == nil && (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) {
			return false
		}
	}
	program := path.Base(call.Args[0].Lit())
	_, prints := printerOptions(program)
	return prints || program == "tee" || program == "tr" || program == "fold"
}

func (w *walker) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		if assignment.Name != nil && assignment.Value != nil {
			w.vars[assignment.Name.Value] = w.expand(assignment.Value)
		}
	}
}

func (w *walker) call(call *syntax.CallExpr, redirects []*syntax.Redirect, input []string, decides bool) {
	if len(call.Args) == 0 {
		w.assign(call.Assigns)
		return
	}
	args := unwrap(w.expand(call.Args...))
	if len(args) == 0 {
		return
	}
	program := path.Base(args[0])
	if program == "cd" || program == "pushd" {
		w.dir = w.abs(append(options{}.anywhere(args[1:]).operands, "~/")[0])
		return
	}
	if text, ok := inlineScript(args); ok {
		dir, indirect := w.dir, w.indirect
		spelled, _ := inlineScript(withoutVariables(call))
		w.indirect = indirect || spelled != text
		// The parser skips the byte that marks unknown text, and would take the next word for the program.
		w.script(strings.ReplaceAll(text, unknown, "${0}"), decides)
		w.dir, w.indirect = dir, indirect
		return
	}
	// A variable's value is private, so a program that is not well known must be spelled out.
	if name := commandName(args); name != "" && (command.WellKnown(name) || !w.indirect && name == commandName(withoutVariables(call))) {
		ran := evidence.Command{Name: name, Check: checkOf(args), Args: written(call, redirects), Decides: decides}
		if !strings.Contains(w.dir, unknown) {
			ran.Dir = w.dir
		}
		w.line.Commands = append(w.line.Commands, ran)
	}
	if script := scriptOf(args); script != "" {
		w.read(Read{Path: script, Executed: true, Sure: decides})
	}
	if files, prints := printed(program, args[1:]); prints && !w.muted {
		for _, file := range append(files, input...) {
			w.read(Read{Path: file, Sure: decides})
		}
	}
}

// withoutVariables returns the command that a call starts, with every variable's value unknown.
func withoutVariables(call *syntax.CallExpr) []string {
	return unwrap((&walker{dir: unknown}).expand(call.Args...))
}

func (w *walker) read(read Read) {
	if read.Path = w.abs(read.Path); !strings.Contains(read.Path, unknown) {
		read.Maybe = w.optional
		w.line.Reads = append(w.line.Reads, read)
	}
}

func (w *walker) abs(file string) string {
	return Abs(file, w.dir, append(w.vars["HOME"], unknown)[0])
}

var printers = sync.Pool{New: func() any { return syntax.NewPrinter() }}

// written returns a call's words as they stand in the line, quotes included.
func written(call *syntax.CallExpr, redirects []*syntax.Redirect) []string {
	printer, _ := printers.Get().(*syntax.Printer)
	defer printers.Put(printer)
	printed := func(node syntax.Node) string {
		var text strings.Builder
		_ = printer.Print(&text, node) // a Builder does not fail
		return text.String()
	}
	spelled := func(word *syntax.Word) string {
		if lit := word.Lit(); lit != "" {
			return lit
		}
		return printed(word)
	}
	words := make([]string, 0, len(call.Assigns)+len(call.Args))
	for _, assignment := range call.Assigns {
		words = append(words, printed(assignment))
	}
	for _, word := range call.Args {
		words = append(words, spelled(word))
	}
	for _, r := range redirects {
		if r.N == nil && (r.Op == syntax.RdrIn || r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && r.Word.Lit() != "/dev/null" {
			words = append(words, r.Op.String(), spelled(r.Word))
		}
	}
	return words
}
