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
