package reach

import (
	"os"
	"slices"
	"strings"
)

func networkMounts() []*mount {
	text, _ := os.ReadFile("/proc/self/mounts") // without it no mount is known
	return parseMounts(string(text))
}

// networkTypes are the file systems that another machine or program serves. FUSE adds a dot and the server's name.
var networkTypes = []string{
	"fuse", "nfs", "nfs4", "cifs", "smb3", "smbfs", "9p", "afs", "ceph", "coda", "lustre", "gpfs", "beegfs", "orangefs", "pvfs2", "panfs", "wekafs",
	"virtiofs", "vboxsf", "prl_fs", "drvfs", "autofs",
}

func parseMounts(text string) (mounts []*mount) {
	for line := range strings.Lines(text) {
		fields := strings.Split(line, " ")
		if len(fields) < 3 {
			continue
		}
		// systemd has an automounter in /proc on every machine.
		if kind, _, _ := strings.Cut(fields[2], "."); slices.Contains(networkTypes, kind) && !strings.HasPrefix(fields[1], "/proc/") {
			dir := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`).Replace(fields[1])
			mounts = append(mounts, &mount{dir: dir, onDemand: kind == "autofs"})
		}
	}
	return mounts
}
