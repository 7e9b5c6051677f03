package catalogue

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
	"example.com/st/evidence/team"
)

// TeamFiles is where a team keeps its files: a folder or a git repository.
type TeamFiles interface {
	// List returns the files as they are now.
	List(ctx context.Context) ([]TeamFile, error)
	// Change writes files, and removes those that have no content. It follows List.
	Change(ctx context.Context, files map[string][]byte, day team.Day) error
	// Branch is the one that List read, if there are branches.
	Branch() string
}

// TeamFile is one of them.
type TeamFile struct {
	Name string
	// Path is where its content lies, unless Err says why it is not to be read.
	Path string
	Err  error
	// Stamp changes when the content does.
	Stamp string
}

var (
	errNoFile   = errors.New("it is not a regular file")
	errOversize = fmt.Errorf("it is larger than st's limit of %d MiB", team.MaxFile>>20)
)

// IsFolder reports whether the address is of a plain folder, and not of a repository to push to.
func (r Remote) IsFolder() bool {
	path := string(r)
	return filepath.IsAbs(path) && !strings.HasSuffix(path, ".git") && (!disk.IsDir(filepath.Join(path, "objects")) || !disk.Exists(filepath.Join(path, "HEAD")))
}

// TeamFolder is a folder that something else keeps in sync.
type TeamFolder string

// Branch is empty.
func (TeamFolder) Branch() string { return "" }

// List follows no link.
func (f TeamFolder) List(context.Context) (files []TeamFile, err error) {
	entries, err := reach.ReadDir(string(f))
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), team.FileSuffix) || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		file := TeamFile{Name: entry.Name(), Path: filepath.Join(string(f), entry.Name())}
		switch info, err := entry.Info(); {
		case err != nil:
			file.Err = err
		case !info.Mode().IsRegular():
			file.Err = errNoFile
		case info.Size() > team.MaxFile:
			file.Err = errOversize
		default:
			file.Stamp = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		files = append(files, file)
	}
	return files, err
}

// Change makes the folder if only that is missing.
func (f TeamFolder) Change(_ context.Context, files map[string][]byte, _ team.Day) error {
	if err := os.Mkdir(string(f), 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	var errs []error
	for name, content := range files {
		if path := filepath.Join(string(f), name); content == nil {
			errs = append(errs, os.Remove(path))
		} else {
			errs = append(errs, renameio.WriteFile(path, content, 0o644, renameio.WithTempDir(string(f))))
		}
	}
	return errors.Join(errs...)
}
