// Package skillfile reads SKILL.md files and finds them on disk. It says what is
// there; what an agent makes of it is that agent's business.
package skillfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/st/agents/reach"
	"example.com/st/evidence"
)

// MaxSize is the largest skill file that is read.
const MaxSize = 16 << 20

// File is a skill's main file.
type File struct {
	Path, RealPath string
	Modified       time.Time
	// Raw is the bytes on disk. Text is the same as UTF-8, with no byte order mark and with LF line ends.
	Raw, Text string
	// Version is a hash of Text, without any block of statistics.
	Version string

	parsed *sync.Map
}

// New makes a File of content that was, or would be, at path.
func New(path, raw string) *File {
	text := strings.ReplaceAll(Decode(raw), "\r\n", "\n")
	return &File{
		Path: path, RealPath: path, Raw: raw, Text: text,
		Version: fmt.Sprintf("%016x", xxhash.Sum64String(withoutBlocks(text)))[:12], parsed: &sync.Map{},
	}
}

// Read reads the file at path.
func Read(path string) (*File, error) { return read(Found{Path: path}) }

func read(found Found) (*File, error) {
	raw, modified, err := ReadRegular(found.Path, MaxSize)
	if err != nil {
		return nil, err
	}
	file := New(found.Path, raw)
	file.Modified, file.RealPath = modified, found.RealPath
	if file.RealPath == "" {
		file.RealPath = RealPath(found.Path)
	}
	return file, nil
}

// RealPath follows symbolic links. A path that leads nowhere stays as it is.
func RealPath(path string) string {
	resolved, _ := reach.EvalSymlinks(path)
	return cmp.Or(resolved, path)
}

// BOM reports whether the file starts with a UTF-8 byte order mark.
func (f *File) BOM() bool { return strings.HasPrefix(f.Raw, "\uFEFF") }

// UTF16 reports whether the file starts with a UTF-16 byte order mark.
func (f *File) UTF16() bool { return IsUTF16(f.Raw) }

// IsUTF16 reports whether bytes start with a UTF-16 byte order mark.
func IsUTF16(raw string) bool {
	return strings.HasPrefix(raw, "\xff\xfe") || strings.HasPrefix(raw, "\xfe\xff")
}

// Stem is the name that the file's place gives it: a SKILL.md's folder, or another file's own.
func (f *File) Stem() string {
	name := filepath.Base(f.Path)
	if strings.EqualFold(name, evidence.SkillFile) {
		return filepath.Base(filepath.Dir(f.Path))
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Skill starts an agent's view of the file with what every agent would say.
func (f *File) Skill(agent string) evidence.Skill {
	return evidence.Skill{Agent: agent, Name: f.Stem(), Path: f.Path, RealPath: f.RealPath, Version: f.Version, Modified: f.Modified}
}

// Decode turns bytes into UTF-8 text, by their byte order mark if they have one.
func Decode(raw string) string {
	if !IsUTF16(raw) && !strings.HasPrefix(raw, "\uFEFF") {
		return raw
	}
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), raw)
	return text
}

// ReadRegular reads a file of at most limit bytes. It refuses a pipe or a device, which would block.
func ReadRegular(path string, limit int64) (string, time.Time, error) {
	if err := reach.Check(path); err != nil {
		return "", time.Time{}, err
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", time.Time{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", time.Time{}, err
	case !info.Mode().IsRegular():
		return "", time.Time{}, &fs.PathError{Op: "read", Path: path, Err: errors.New("it is not a regular file")}
	case info.Size() > limit:
		return "", time.Time{}, &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("it is larger than st's limit of %d MiB", limit>>20)}
	}
	content := make([]byte, info.Size())
	n, err := io.ReadFull(file, content)
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = nil // it shrank while being read
	}
	return unsafe.String(unsafe.SliceData(content), n), info.ModTime(), err
}

// Absent reports whether an error says only that a path does not exist.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Cache reads each file once, however many agents ask. Its zero value is ready, and safe for concurrent use.
type Cache struct {
	// Dir is where parsed skills are kept between commands; empty for nowhere. Began is a time before the first read.
	Dir   string
	Began time.Time

	mu    sync.Mutex
	files map[string]func() (*File, error)
}

// Read returns a found file.
func (s *Cache) Read(found Found) (*File, error) {
	key := cmp.Or(found.RealPath, found.Path)
	s.mu.Lock()
	get := s.files[key]
	if get == nil {
		if s.files == nil {
			s.files = map[string]func() (*File, error){}
		}
		get = sync.OnceValues(func() (*File, error) { return read(found) })
		s.files[key] = get
	}
	s.mu.Unlock()
	file, err := get()
	if err == nil && file.Path != found.Path {
		linked := *file
		linked.Path = found.Path
		return &linked, nil
	}
	return file, err
}
