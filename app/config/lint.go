package config

import (
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"example.com/st/evidence"
)

// Lint is the table [lint].
type Lint struct {
	// Agents are those that the skills are for, and Ignore has names of rules or causes.
	Agents, Ignore []string

	exclude []*regexp.Regexp
}

// setExclude reads patterns as git does: one with a slash before its end starts at the file's folder, and any other is a name at any depth.
func (l *Lint) setExclude(value any) string {
	var globs []string
	want := names(&globs)(value)
	l.exclude = nil
	for _, glob := range globs {
		if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		text, err := pattern.Regexp(strings.TrimPrefix(filepath.Clean(glob), "/"), pattern.Filenames|pattern.EntireString|pattern.GlobLeadingDot)
		compiled, invalid := regexp.Compile(text)
		if want != "" || err != nil || invalid != nil {
			return `a list of paths or patterns, such as ["vendor", "tests/**/fixtures"]`
		}
		l.exclude = append(l.exclude, compiled)
	}
	return want
}

// Excludes reports whether [lint] leaves out an absolute path, or a folder that holds it.
func (c Config) Excludes(path string) bool {
	for top := filepath.Dir(c.ProjectFile); path != top && evidence.Within(path, top); path = filepath.Dir(path) {
		for _, glob := range c.Lint.exclude {
			if glob.MatchString(strings.TrimPrefix(path[len(top):], "/")) {
				return true
			}
		}
	}
	return false
}
