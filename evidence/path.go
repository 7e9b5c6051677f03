package evidence

import (
	"slices"
	"strings"
)

// WithinAny reports whether path is or lies below one of dirs.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// Within reports whether path is dir or lies below it. Both must be clean.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && dir != "" && (rest == "" || rest[0] == '/' || dir == "/")
}

// Split is path.Split for a clean path, and leaves out the slash between the parts. The folder
// of what lies at the top is empty. Unlike path.Dir it does not clean the path again.
func Split(path string) (dir, name string) {
	i := strings.LastIndexByte(path, '/')
	return path[:max(i, 0)], path[i+1:]
}
