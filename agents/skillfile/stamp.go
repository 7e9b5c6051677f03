package skillfile

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"example.com/st/agents/reach"
)

// Stamp tells whether a file has changed without reading it. No program can set the time of
// the last status change, so an edit that restores size and modification time changes it too.
type Stamp struct {
	_                       struct{} `cbor:",toarray"`
	Size, Modified, Changed int64
	Inode                   uint64
	// Linked is set if the path is a symbolic link. The other fields are then the target's.
	Linked, Folder bool
}

// StampOf returns the stamp of a file. For a link that leads nowhere it is the link's own.
func StampOf(path string) (Stamp, error) {
	var stat unix.Stat_t
	err := unix.Lstat(path, &stat)
	for errors.Is(err, unix.EINTR) {
		err = unix.Lstat(path, &stat)
	}
	stamp := Stamp{Linked: stat.Mode&unix.S_IFMT == unix.S_IFLNK, Folder: stat.Mode&unix.S_IFMT == unix.S_IFDIR}
	if target := stat; stamp.Linked && reach.Check(path) == nil && unix.Stat(path, &target) == nil {
		stat = target
	}
	stamp.Size, stamp.Modified, stamp.Changed, stamp.Inode = stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), stat.Ino
	return stamp, err
}

// SettledBy reports whether any change after a moment would alter the stamp. A file system's
// clock ticks every few milliseconds, or every two seconds, and changes within one tick look alike.
func (s Stamp) SettledBy(moment time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick += 2 * time.Second
	}
	return max(s.Modified, s.Changed) < moment.Add(-tick).UnixNano()
}
