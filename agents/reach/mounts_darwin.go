package reach

import (
	"strings"

	"golang.org/x/sys/unix"
)

// networkMounts asks with MNT_NOWAIT, which the kernel answers from memory.
func networkMounts() (mounts []*mount) {
	n, _ := unix.Getfsstat(nil, unix.MNT_NOWAIT) // after an error no mount is known
	all := make([]unix.Statfs_t, max(n, 0))
	n, _ = unix.Getfsstat(all, unix.MNT_NOWAIT)
	for _, m := range all[:min(max(n, 0), len(all))] {
		if kind := unix.ByteSliceToString(m.Fstypename[:]); m.Flags&unix.MNT_LOCAL == 0 || strings.Contains(kind, "fuse") {
			mounts = append(mounts, &mount{dir: unix.ByteSliceToString(m.Mntonname[:]), onDemand: kind == "autofs"})
		}
	}
	return mounts
}
