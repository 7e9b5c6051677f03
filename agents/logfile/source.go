package logfile

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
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
	level, entered := []string{root}, map[string]bool{}
	for depth := 0; len(level) > 0 && depth < maxDepth; depth++ {
		listings := make([]folderListing, len(level))
		parallel.For(len(level), func(i int) { listings[i] = listFolder(level[i], fits, skip) })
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

// folderListing is what one folder holds. Its links are those that lead to folders.
type folderListing struct {
	dirs, links []string
	sources     []Source
	problems    []evidence.Problem
}

// listFolder asks the system about logs and links only, and through the open folder, which saves a walk down the whole path for each.
func listFolder(dir string, fits, skip func(name string) bool) (l folderListing) {
	note := func(path string, err error) {
		if err != nil && !skillfile.Absent(err) {
			l.problems = append(l.problems, disk.Problem(path, err))
		}
	}
	folder, err := open(dir, unix.O_DIRECTORY)
	if err != nil {
		note(dir, err)
		return l
	}
	defer func() { _ = folder.Close() }()
	entries, err := folder.ReadDir(-1)
	note(dir, err)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for _, entry := range entries {
		name, kind := entry.Name(), entry.Type()
		path, dirs := dir+string(filepath.Separator)+name, &l.dirs
		if kind == os.ModeSymlink {
			target, err := reach.Stat(path)
			if errors.Is(err, reach.ErrNoAnswer) {
				note(path, err)
			} else if err == nil {
				kind, dirs = target.Mode().Type(), &l.links
			}
		}
		if kind.IsDir() && (skip == nil || !skip(name)) {
			*dirs = append(*dirs, path)
		} else if kind.IsRegular() && fits(name) {
			var info unix.Stat_t
			if err = unix.Fstatat(int(folder.Fd()), name, &info, 0); err == nil {
				l.sources = append(l.sources, Source{path, info.Size, info.Mtim.Nano()})
			}
			note(path, err)
		}
	}
	return l
}

// open opens a log or a folder without waiting, even if it has become a pipe.
// With O_NONBLOCK given, Go saves four system calls on setting it and taking it off again.
func open(path string, flags int) (*os.File, error) {
	if err := reach.Check(path); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|flags, 0)
}

// SourceOf is a log on record, as far as its facts reach.
func SourceOf(log *evidence.Log) Source {
	return Source{Key: log.Key, Size: log.Cursor.Size, Modified: log.Cursor.Modified}
}
