package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands for text that only running the line would give.
const unknown = "\x00"

// maxFields bounds what braces and loops may multiply a word into.
const maxFields = 256

// expand gives the fields of words as far as the line itself determines them. It
// touches no file, so globs stay. A word with a loop variable gives a field per value.
func (w *walker) expand(words ...*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		if lit := word.Lit(); lit != "" && !strings.ContainsAny(lit, `\{~`) {
			fields = append(fields, lit)
			continue
		}
		for pick, picks := 0, 1; pick < picks; pick++ {
			config := &expand.Config{Env: expand.FuncEnviron(func(name string) string {
				values := w.vars[name]
				switch {
				case name == "IFS":
					return " \t\n"
				case name == "PWD":
					return w.dir
				case len(values) == 0:
					return unknown
				}
				picks = min(max(picks, len(values)), maxFields)
				return values[pick%len(values)]
			})}
			fields = append(fields, expandWord(config, word)...)
		}
	}
	return fields
}

func expandWord(config *expand.Config, word *syntax.Word) []string {
	// Only plain variables are followed; anything that computes could also be made to fail or to take long.
	computed := false
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst, *syntax.ArithmExp, *syntax.ExtGlob:
			computed = true
		case *syntax.ParamExp:
			computed = computed || node.Param == nil || node.Index != nil || node.Slice != nil || node.Repl != nil || node.Excl || node.Exp != nil
		}
		return !computed
	})
	if computed {
		return []string{unknown}
	}
	var fields []string
	for field, err := range expand.FieldsSeq(config, word) {
		if err != nil || len(fields) == maxFields {
			return []string{unknown}
		}
		fields = append(fields, field)
	}
	return slices.Clip(fields)
}
