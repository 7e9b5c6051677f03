package logfile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"example.com/st/agents/disk"
	"example.com/st/agents/parallel"
	"example.com/st/agents/reach"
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

// Unchanged reports whether the facts read up to a cursor still cover the source, by this parser or a newer one.
func (s Source) Unchanged(cursor evidence.Cursor, parser int) bool {
	return cursor.Size == s.Size && cursor.Modified == s.Modified && cursor.Parser >= parser
}

// Pending is about how many bytes a parser has to read of the source, which has changed since a cursor.
func (s Source) Pending(cursor evidence.Cursor, parser int) int64 {
	if cursor.Parser == parser && cursor.Size < s.Size {
		return s.Size - cursor.Size
	}
	return s.Size
}

// Keys lists the sources' keys.
func Keys(sources []Source) []string {
	keys := make([]string, len(sources))
	for i := range sources {
		keys[i] = sources[i].Key
	}
	return keys
}

// maxDepth is further down than any agent keeps a log.
const maxDepth = 8

// FindFiles lists the regular files below root whose names fit. It does not enter
// folders for which skip, if given, returns true. A missing root is empty.
func FindFiles(root string, fits, skip func(name string) bool) (sources []Source, problems []evidence.Problem) {
	type listing struct {
		dirs     []string
		links    []string
		sources  []Source
		problems []evidence.Problem
	}
	list := func(dir string) (l listing) {
		entries, err := statAll(dir)
		if err != nil && !skillfile.Absent(err) {
			l.problems = append(l.problems, disk.Problem(dir, err))
		}
		for _, info := range entries {
			name := info.Name()
			path := dir + string(filepath.Separator) + name
			linked := info.Mode()&os.ModeSymlink != 0
			if linked {
				if info, err = reach.Stat(path); err != nil {
					if errors.Is(err, reach.ErrNoAnswer) {
						l.problems = append(l.problems, disk.Problem(path, err))
					}
					continue
				}
			}
			if info.Mode().IsRegular() && fits(name) {
				l.sources = append(l.sources, Source{path, info.Size(), info.ModTime().UnixNano()})
			}
			switch {
			case !info.IsDir() || skip != nil && skip(name):
			case linked:
				l.links = append(l.links, path)
			default:
				l.dirs = append(l.dirs, path)
			}
		}
		return l
	}
	level, entered := []string{root}, map[string]bool{}
	for depth := 0; len(level) > 0 && depth < maxDepth; depth++ {
		listings := make([]listing, len(level))
		parallel.For(len(level), func(i int) { listings[i] = list(level[i]) })
		level = nil
		for _, l := range listings {
			level, sources, problems = append(level, l.dirs...), append(sources, l.sources...), append(problems, l.problems...)
			for _, link := range l.links {
				// A link to a folder that holds it is a loop.
				target, _ := reach.EvalSymlinks(link)
				holder, _ := reach.EvalSymlinks(filepath.Dir(link))
				if !entered[target] && !evidence.Within(holder, target) {
					entered[target], level = true, append(level, link)
				}
			}
		}
	}
	return slices.Clip(sources), problems
}

// statAll describes a folder's entries, by name. Asking through the open folder saves
// the system a walk down the whole path for each.
func statAll(dir string) ([]os.FileInfo, error) {
	if err := reach.Check(dir); err != nil {
		return nil, err
	}
	folder, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	entries, err := folder.Readdir(-1)
	slices.SortFunc(entries, func(a, b os.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// SourceOf is a log on record, as far as its facts reach.
func SourceOf(log *evidence.Log) Source {
	return Source{Key: log.Key, Size: log.Cursor.Size, Modified: log.Cursor.Modified}
}
