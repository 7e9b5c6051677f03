package command

import (
	"path"
	"slices"
	"strings"
)

// CleanName returns what may stay of a command's name that a store of the first format holds,
// which took any lower-case word for a subcommand. It is empty if nothing may.
func CleanName(stored string) string {
	program, operands, _ := strings.Cut(stored, " ")
	return Name(program, strings.Fields(operands))
}

// CleanReads returns those that may stay of the paths that a store of the first format holds for one
// command line, which took code and patterns for paths. Names are the line's commands, and dir is the session's folder.
func CleanReads(stored, names []string, dir string) []string {
	var scripts string
	for _, name := range names {
		program, _, _ := strings.Cut(name, " ")
		scripts += scriptExtensions()[Family(program)]
	}
	return slices.DeleteFunc(slices.Clone(stored), func(file string) bool {
		below := strings.TrimPrefix(file, dir)
		isScript := path.Ext(file) != "" && strings.Contains(scripts+".md ", path.Ext(file)+" ")
		mayBeCode := scripts != "" && (!isScript || strings.ContainsAny(below, " ,()[]"))
		// The last is what became of `s/old/new.txt/`.
		return !IsFile(file, dir) || mayBeCode || strings.Contains(below, "/s/")
	})
}
