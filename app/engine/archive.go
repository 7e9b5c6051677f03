package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"example.com/st/agents/disk"
	"example.com/st/evidence"
	"example.com/st/evidence/archive"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/wording"
	"example.com/st/store"
)

// Export brings the store up to date, and writes its history to a file, whole or not at all.
func (h *History) Export(path string, withRuns bool) (archive.Export, error) {
	path = cmp.Or(realPath(path), path)
	if err := checkReplaceable(path); err != nil {
		return archive.Export{}, err
	}
	draft, err := renameio.NewPendingFile(path, renameio.WithStaticPermissions(0o600), renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return archive.Export{}, cannotWrite(path, err)
	}
	defer func() { _ = draft.Cleanup() }()
	survey, err := h.scanner.Survey(scan.Scope{})
	if err != nil {
		return archive.Export{}, err
	}
	h.runs.archiveAbandonedRuns("")
	var problems []evidence.Problem
	for _, data := range survey.Agents {
		problems = append(problems, data.Problems...)
	}
	if err := h.Store.DrainReports(); err != nil {
		problems = append(problems, unsaved(err))
	}
	export, err := h.Store.Export(draft, store.ExportRequest{WithRuns: withRuns, Steps: func(logs []*evidence.Log) (all []*evidence.StepLog, err error) {
		unread, err := h.scanner.eachStepLog(logs, func(steps *evidence.StepLog) { all = append(all, steps) })
		problems = append(problems, slices.DeleteFunc(unread, isUnsaved)...)
		return all, err
	}})
	if err == nil {
		err = draft.CloseAtomicallyReplace()
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == draft.Name() {
		err = cannotWrite(path, err)
	}
	export.File, export.Problems, export.Outdated = path, append(export.Problems, problems...), slices.ContainsFunc(problems, isUnsaved)
	return export, err
}

func cannotWrite(path string, err error) error {
	return fmt.Errorf("cannot write %s (%s); name another file with -o", path, disk.Problem(path, err).Message)
}

// checkReplaceable lets an export take the place of nothing but an earlier one, or of an empty file.
func checkReplaceable(path string) error {
	file, size, err := openRegular(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return cannotWrite(path, err)
	}
	defer func() { _ = file.Close() }()
	if size > 0 && !store.IsExport(file) {
		return fmt.Errorf("%s exists and is not an export; remove it, or name another file with -o", path)
	}
	return nil
}

// openRegular does not wait for the other end of a pipe.
func openRegular(path string) (file *os.File, size int64, err error) {
	if file, err = os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0); err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// Import merges an export into the store. With forgotten set it also takes what the user has had st forget.
func (h *History) Import(path string, forgotten bool) archive.Import {
	file, size, err := openRegular(path)
	if err != nil {
		return archive.Import{File: path, Error: "it cannot be read: " + disk.Problem(path, err).Message}
	}
	defer func() { _ = file.Close() }()
	result, err := h.Store.Import(store.ImportRequest{File: file, Size: size, Home: h.Env.Home, Forgotten: forgotten})
	if result.File = path; err != nil {
		result.Error = err.Error()
	}
	return result
}

// Origins brings the store up to date, and sums up what it has from each installation.
func (h *History) Origins() ([]*archive.Origin, error) {
	if _, err := h.scanner.Survey(scan.Scope{}); err != nil {
		return nil, err
	}
	origins, err := h.Store.Origins()
	if err == nil {
		origins[0].Home = h.Env.Home
	}
	return origins, err
}

// LocalOrigin is what the user may call this installation.
const LocalOrigin = "local"

// FindOrigin returns the origin on record whose id starts with prefix. For no prefix it stands for all.
func (m *Machine) FindOrigin(prefix string) (scan.Origin, error) {
	if prefix == "" {
		return scan.Origin{}, nil
	}
	origins, err := m.Store.Origins()
	if err != nil {
		return scan.Origin{}, err
	}
	origins = slices.DeleteFunc(origins, func(o *archive.Origin) bool {
		return !strings.HasPrefix(o.Origin, prefix) && (prefix != LocalOrigin || !o.Local)
	})
	switch len(origins) {
	case 0:
		return scan.Origin{}, Usagef("no origin on record starts with %q; `st origins` lists them", prefix)
	case 1:
		return scan.Origin{ID: origins[0].Origin, Local: origins[0].Local}, nil
	}
	return scan.Origin{}, Usagef("%q starts the ids of %s; give more of it", prefix, wording.Count(len(origins), "origin"))
}
