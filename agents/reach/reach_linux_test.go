package reach

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestParseMounts(t *testing.T) {
	var got []string
	for _, m := range parseMounts(`/dev/sda1 / ext4 rw 0 0
systemd-1 /proc/sys/fs/binfmt_misc autofs rw 0 0
/dev/sdb1 /media/disk fuseblk rw 0 0
nas:/a /mnt/my\040share nfs4 rw 0 0
me@host: /mnt/ssh fuse.sshfs rw 0 0
`) {
		got = append(got, m.dir)
	}
	if want := []string{"/mnt/my share", "/mnt/ssh"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCheckFollowsLinksIntoADeadMount(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	for _, dir := range []string{"dead/a", "live/a", "deadline"} {
		err = errors.Join(err, os.MkdirAll(filepath.Join(top, dir), 0o700))
	}
	for link, target := range map[string]string{"absolute": top + "/dead/a", "relative": "absolute", "live/out": "../dead", "loop": "loop", "sound": "live"} {
		err = errors.Join(err, os.Symlink(target, filepath.Join(top, link)))
	}
	if err != nil {
		t.Fatal(err)
	}
	current.Store(&mountTable{mounts: []*mount{{dir: top + "/dead", failed: time.Now()}, {dir: top + "/live"}, {dir: "/unasked", failed: time.Now()}}})
	t.Cleanup(func() { current.Store(nil) })
	for path, dead := range map[string]bool{
		"dead": true, "dead/a/b": true, "absolute/b": true, "relative": true, "sound/out/a": true,
		".": false, "deadline": false, "live/a": false, "sound/gone/b": false, "loop": false, "live/two\nlines": false,
	} {
		if got := errors.Is(Check(top+"/"+path), ErrNoAnswer); got != dead {
			t.Errorf("%q is refused: %t, want %t", path, got, dead)
		}
	}
	if got, want := Glob(top+"/*/a"), []string{top + "/live/a", top + "/sound/a"}; !slices.Equal(got, want) {
		t.Errorf("the pattern matches %q, want %q", got, want)
	}
	if got := Skipped(); len(got) != 1 || got[0].Path != top+"/dead" {
		t.Errorf("skipped %v, want the one mount that was asked about", got)
	}
}
