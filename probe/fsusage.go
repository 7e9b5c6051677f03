package probe

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"example.com/st/evidence/runs"
)

// fileOpen is a line of fs_usage that shows a file opened for reading.
type fileOpen struct {
	// clock is the local time of day.
	clock         time.Duration
	path, process string
}

// The columns are time, call, descriptor, flags, path, seconds taken, W if the call waited,
// and the process with its thread's number. Path and process may hold spaces. A failed
// call has an error number where the descriptor would be.
var openLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\d\d):(\d\d):([\d.]+)\s+open(?:at)?(?:_nocancel)?\s+F=\d+\s+(?:\(([A-Za-z_]+)\)\s+)?(?:\[-?\d+\]/)?(.+?)\s+\d+\.\d{6}(?: W)?\s+(.+)\.\d+\s*$`)
})

func parseFileOpen(line string) (fileOpen, bool) {
	if !strings.Contains(line, "open") {
		return fileOpen{}, false
	}
	m := openLine().FindStringSubmatch(line)
	if m == nil || strings.Contains(m[4], "W") {
		return fileOpen{}, false
	}
	clock, err := time.ParseDuration(m[1] + "h" + m[2] + "m" + m[3] + "s")
	return fileOpen{clock: clock, path: m[5], process: m[6]}, err == nil
}

// fsUsageParser turns lines of fs_usage into reads below the roots.
type fsUsageParser struct {
	dir string
	// known has every watched folder and file by its lower-cased path, real or as shown.
	known map[string]runs.Event
}

func newFSUsageParser(tree *tree, w *Watch) *fsUsageParser {
	o := &fsUsageParser{dir: w.Dir, known: map[string]runs.Event{}}
	add := func(target, shown string, kind runs.EventKind) {
		event := runs.Event{Kind: kind, File: shown}
		o.known[strings.ToLower(target)], o.known[strings.ToLower(shown)] = event, event
	}
	for _, target := range tree.grow(w.Roots...) {
		shown := tree.shown[target]
		entries, err := os.ReadDir(target)
		if err != nil {
			add(target, shown, runs.EventRead)
			continue
		}
		add(target, shown, runs.EventFolder)
		for _, entry := range entries {
			if entry.Type().IsRegular() {
				add(filepath.Join(target, entry.Name()), filepath.Join(shown, entry.Name()), runs.EventRead)
			}
		}
	}
	return o
}

func (o *fsUsageParser) read(line string, now time.Time) (runs.Event, bool) {
	open, ok := parseFileOpen(line)
	if !ok || open.process == "git" || open.process == "st" || strings.HasPrefix(open.process, "md") {
		return runs.Event{}, false // Spotlight's are mds and mdworker
	}
	at, relative := strings.TrimPrefix(open.path, "/System/Volumes/Data"), !filepath.IsAbs(open.path)
	if relative {
		at = filepath.Join(o.dir, at)
	}
	event, ok := o.known[strings.ToLower(filepath.Clean(at))]
	// The line does not say which folder a path is relative to, so the file may be another project's.
	event.Shared = relative
	// Lines arrive in blocks, so only their own times tell a sweep from separate reads.
	event.Time = time.Date(now.Year(), now.Month(), now.Day(), 0, 0, int(open.clock/time.Second), int(open.clock%time.Second), now.Location())
	if event.Time.Sub(now) > time.Hour {
		event.Time = event.Time.AddDate(0, 0, -1)
	}
	return event, ok
}

func (w *Watch) fsUsage(tree *tree, reads *throttle) (func(), error) {
	program, err := exec.LookPath(FSUsage)
	if err != nil {
		return nil, errors.New("fs_usage is not here; it comes with macOS")
	}
	cmd := exec.Command(program, "-w", "-f", "filesys")
	if os.Geteuid() != 0 {
		if exec.Command("sudo", "-n", "true").Run() != nil {
			return nil, errors.New("fs_usage needs root; run `sudo -v` first")
		}
		cmd = exec.Command("sudo", append([]string{"-n", "--"}, cmd.Args...)...)
	}
	files := newFSUsageParser(tree, w)
	// Ctrl-C is the agent's, and must not end the probe.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting fs_usage: %w", err)
	}
	stopping, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if event, ok := files.read(lines.Text(), time.Now()); ok {
				reads.add(event)
			}
		}
		select {
		case <-stopping:
		default:
			reads.gap("fs_usage ended early, so the probe missed reads. Only one can run at a time.")
		}
		_ = cmd.Wait()
	}()
	return func() {
		time.Sleep(flushDelay) // it samples the kernel's buffer now and then
		close(stopping)
		_ = cmd.Process.Signal(syscall.SIGTERM)
		select {
		case <-done:
		case <-time.After(time.Second):
			_ = output.Close() // its next write ends it
		}
	}, nil
}
