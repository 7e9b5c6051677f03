package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/st/evidence/command"
)

// Example is a command as a document shows it, where variables have no values yet.
type Example struct {
	// Line counts from 0.
	Line int
	// Words are without their quotes, with each plain variable as written. Written keeps the quotes.
	Words, Written []string
	// Script is the word that names the file which is run, if any. Direct is set if no interpreter is given it.
	Script string
	Direct bool
}

// Examples reads the commands of a piece of a document. Where that is no valid shell,
// as with <placeholders>, it reads what it can of each line.
func Examples(text string) []Example {
	found, valid := examples(text, 0)
	if !valid {
		for number, line := range strings.Split(text, "\n") {
			start, _, _ := strings.Cut(strings.TrimSuffix(line, `\`), " <")
			some, _ := examples(start, number)
			found = append(found, some...)
		}
	}
	return found
}

func examples(text string, firstLine int) (found []Example, valid bool) {
	parser, _ := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(text), "")
	parsers.Put(parser)
	if err != nil {
		return nil, false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			e := Example{Line: firstLine + int(call.Pos().Line()) - 1, Written: written(call, nil)}
			for _, word := range call.Args {
				e.Words = append(e.Words, unquoted(word.Parts))
			}
			e.findScript()
			found = append(found, e)
		}
		return true
	})
	return found, true
}

func (e *Example) findScript() {
	args := unwrap(e.Words)
	if program := path.Base(args[0]); command.IsInterpreter(program) || among(program, "source .") {
		a := interpreterOptions(program).leading(args[1:])
		if a.doubtful || a.has("-c -m") || len(a.operands) == 0 {
			return
		}
		args = a.operands
	}
	if strings.Contains(args[0], "/") {
		wrappers := e.Words[:len(e.Words)-len(args)]
		e.Script = args[0]
		e.Direct = !slices.ContainsFunc(wrappers, func(word string) bool {
			return !among(word, "env sudo exec nohup nice time timeout") && !strings.Contains(word, "=") && strings.Trim(word, digits) != ""
		})
	}
}

func unquoted(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value)
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquoted(part.Parts))
		default:
			_ = syntax.NewPrinter().Print(&text, part) // a Builder does not fail
		}
	}
	return text.String()
}
