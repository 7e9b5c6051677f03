package agents

import (
	"os"
	"path/filepath"
	"slices"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// Source is a log that exists now.
type Source struct {
	// Key is the Log's: for a file, its path.
	Key string
	// Size and Modified (Unix nanoseconds) change whenever the log does.
	Size, Modified int64
}

// Unchanged reports whether a log's facts still cover the source.
func (s Source) Unchanged(log *evidence.Log, parser int) bool {
	return log != nil && log.Cursor.Size == s.Size && log.Cursor.Modified == s.Modified && log.Cursor.Parser == parser
}

// maxDepth ends a walk that symbolic links have led into a loop.
const maxDepth = 8

// FindFiles lists the regular files below root whose names fit. It does not enter
// folders for which skip, if given, returns true. A missing root is empty.
func FindFiles(root string, fits, skip func(name string) bool) (sources []Source, problems []evidence.Problem) {
	type listing struct {
		dirs     []string
		sources  []Source
		problems []evidence.Problem
	}
	list := func(dir string) (l listing) {
		entries, err := os.ReadDir(dir)
		if err != nil && !skillfile.Absent(err) {
			l.problems = append(l.problems, Problem(dir, err))
		}
		for _, entry := range entries {
			name, isDir := entry.Name(), entry.IsDir()
			path := dir + string(filepath.Separator) + name
			if !isDir && (fits(name) || entry.Type()&os.ModeSymlink != 0) {
				info, err := os.Stat(path)
				if isDir = err == nil && info.IsDir(); err == nil && info.Mode().IsRegular() && fits(name) {
					l.sources = append(l.sources, Source{path, info.Size(), info.ModTime().UnixNano()})
				}
			}
			if isDir && (skip == nil || !skip(name)) {
				l.dirs = append(l.dirs, path)
			}
		}
		return l
	}
	level := []string{root}
	for depth := 0; len(level) > 0 && depth < maxDepth; depth++ {
		listings := make([]listing, len(level))
		Parallel(len(level), func(i int) { listings[i] = list(level[i]) })
		level = nil
		for _, l := range listings {
			level, sources, problems = append(level, l.dirs...), append(sources, l.sources...), append(problems, l.problems...)
		}
	}
	return slices.Clip(sources), problems
}
