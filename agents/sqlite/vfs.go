package sqlite

import (
	"os"
	"strings"
	"sync"
	"syscall"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/vfs"

	"example.com/st/agents/disk"
)

// readOnlyVFS names a file system for SQLite that cannot write, delete or lock.
var readOnlyVFS = sync.OnceValue(func() string {
	const name = "st-read-only"
	vfs.Register(name, readOnlyFS{})
	return name
})

type readOnlyFS struct{}

func (readOnlyFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	file, err := os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, flags, sqlite3.CANTOPEN
	}
	return readOnlyFile{file}, flags, nil
}

func (readOnlyFS) Delete(string, bool) error { return sqlite3.IOERR_DELETE }

// Access hides a rollback journal, which SQLite would try to play back.
func (readOnlyFS) Access(name string, _ vfs.AccessFlag) (bool, error) {
	return !strings.HasSuffix(name, "-journal") && disk.Exists(name), nil
}

func (readOnlyFS) FullPathname(name string) (string, error) { return name, nil }

// readOnlyFile fails every write, as its descriptor is open for reading only.
type readOnlyFile struct{ *os.File }

func (f readOnlyFile) Size() (int64, error) {
	info, err := f.Stat()
	return stampOf(info, err).size, err
}

func (readOnlyFile) Sync(vfs.SyncFlag) error                         { return sqlite3.IOERR_FSYNC }
func (readOnlyFile) Lock(vfs.LockLevel) error                        { return nil }
func (readOnlyFile) Unlock(vfs.LockLevel) error                      { return nil }
func (readOnlyFile) CheckReservedLock() (bool, error)                { return false, nil }
func (readOnlyFile) SectorSize() int                                 { return 0 }
func (readOnlyFile) DeviceCharacteristics() vfs.DeviceCharacteristic { return 0 }
