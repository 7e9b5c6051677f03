// Package snapshot records what a run's agent was working from: the state of the
// checkout, and the content of the Markdown files that instruct it.
package snapshot

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
	"example.com/st/evidence/secret"
)

// The bounds of one snapshot.
const (
	maxFileBytes  = 200 << 10
	maxTotalBytes = 8 << 20
	// maxSecretBytes is how much more of a file is held until it is masked, so that no credential is cut in two.
	maxSecretBytes = 16 << 10
	maxFiles       = 5000
	maxChanges     = 2000
	// maxEntries bounds the search of one skill's folder for references.
	maxEntries = 500
	// gitShortWait is how long the agent's start may wait for git. Where the probe would see
	// git's reads it waits for up to gitLongWait, if the index is small enough for git to be quick.
	gitShortWait, gitLongWait = 15 * time.Millisecond, time.Second
	smallIndex                = 512 << 10
)

// Taker takes one snapshot.
type Taker struct {
	snapshot runs.Snapshot
	contents map[string]string
	// standing has the paths, within any folder, of the files that agents read as standing instructions.
	standing []string
	read     func(path string) (string, error)
	// targets has each kept file's path with links resolved, which is the one that git knows.
	targets map[string]string
	total   int
	omitted int
	git     *checkout
}

// Begin starts asking git about the checkout at top, which is empty outside git.
// Standing names the agents' instruction files, and read returns a regular file's text.
func Begin(top string, standing []string, read func(path string) (string, error)) *Taker {
	return &Taker{
		snapshot: runs.Snapshot{Top: top}, contents: map[string]string{}, targets: map[string]string{},
		standing: standing, read: read, git: startGitStatus(top),
	}
}

// Read keeps the instruction files in dirs and the skills' Markdown files. Call it before a probe
// watches them, or the reads would be taken for the agent's.
func (t *Taker) Read(dirs []string, skills []*evidence.Skill) {
	for _, dir := range dirs {
		for _, name := range t.standing {
			t.keep(filepath.Join(dir, name), "")
		}
	}
	for _, skill := range skills {
		t.keep(skill.Path, skill.RealPath)
	}
	for _, skill := range skills {
		if skill.Folder() != "" {
			t.keepReferences(skill.Folder(), filepath.Dir(skill.RealPath))
		}
	}
	wait := gitShortWait
	index, err := os.Stat(filepath.Join(t.snapshot.Top, ".git", "index"))
	quick := err != nil || index.Size() < smallIndex
	inCheckout := func(s *evidence.Skill) bool { return evidence.Within(s.RealPath, t.snapshot.Top) }
	if quick && slices.ContainsFunc(skills, inCheckout) {
		wait = gitLongWait
	}
	select {
	case <-t.git.walked:
	case <-time.After(time.Until(t.git.began.Add(wait))):
	}
}

// DropGitReads takes git's own reads out of a probe's events. While git goes through the
// checkout, a folder listed there tells nothing, and a read may be git's.
func (t *Taker) DropGitReads(events []runs.Event) []runs.Event {
	until := time.Now()
	select {
	case <-t.git.walked:
		until = t.git.walkedAt
	default:
	}
	for i := range events {
		events[i].Shared = events[i].Shared || !events[i].Time.After(until) && evidence.Within(events[i].File, t.snapshot.Top)
	}
	return slices.DeleteFunc(events, func(e runs.Event) bool { return e.Shared && e.Kind == runs.EventFolder && !e.Time.After(until) })
}

func (t *Taker) keepReferences(folder, target string) {
	entries := 0
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		entries++
		switch {
		case err != nil || entries > maxEntries:
			return fs.SkipAll
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case entry.Type().IsRegular():
			t.keep(filepath.Join(folder, path), filepath.Join(target, path))
		case !entry.IsDir():
			t.keep(filepath.Join(folder, path), "")
		}
		return nil
	})
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

func (t *Taker) keep(path, target string) {
	if !isMarkdown(path) || t.targets[path] != "" {
		return
	}
	if target == "" {
		target, _ = filepath.EvalSymlinks(path)
	}
	// A link with a Markdown name must not bring another kind of file into the store.
	if !isMarkdown(target) {
		return
	}
	if t.total >= maxTotalBytes || len(t.snapshot.Files) >= maxFiles {
		t.omitted++
		return
	}
	text, err := t.read(path)
	if err != nil {
		return // then the agent cannot read it either
	}
	t.targets[path] = target
	t.snapshot.Files = append(t.snapshot.Files, runs.InstructionFile{
		Path: path, State: runs.Unversioned, Hash: t.store(text), Cut: len(text) > maxFileBytes,
	})
}

// store keeps the start of a text under the hash of the whole, with LF line ends as git may have changed them.
func (t *Taker) store(text string) string {
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
	hash := runs.ContentHash(text)
	if _, known := t.contents[hash]; !known {
		t.contents[hash] = strings.Clone(text[:min(len(text), maxFileBytes+maxSecretBytes)])
		t.total += len(t.contents[hash])
	}
	return hash
}

// Finish waits for git, and returns the snapshot with the contents that it names, masked. It reads no skill file.
func (t *Taker) Finish() (*runs.Snapshot, map[string]string) {
	<-t.git.done
	s, git := &t.snapshot, t.git
	if git.err != nil {
		s.Notices = append(s.Notices, fmt.Sprintf("git failed, so what was uncommitted is unknown: %s.", secret.Mask(git.err.Error())))
	} else if s.Top != "" {
		s.Head, s.Branch, s.Changes = git.head, secret.Mask(git.branch), git.changes[:min(maxChanges, len(git.changes))]
		if len(git.changes) > maxChanges {
			s.Notices = append(s.Notices, fmt.Sprintf("Only %d of %d changed files are listed.", maxChanges, len(git.changes)))
		}
		t.addGitStates()
		for i := range s.Changes {
			s.Changes[i].Path = secret.Mask(s.Changes[i].Path)
		}
	}
	if t.omitted > 0 {
		s.Notices = append(s.Notices, fmt.Sprintf("%d instruction files were not kept: a snapshot holds %d files or %d MiB.", t.omitted, maxFiles, maxTotalBytes>>20))
	}
	slices.SortFunc(s.Files, func(a, b runs.InstructionFile) int { return strings.Compare(a.Path, b.Path) })
	for hash, text := range t.contents {
		text = secret.Mask(text)
		t.contents[hash] = text[:min(len(text), maxFileBytes)]
	}
	return s, t.contents
}

func (t *Taker) addGitStates() {
	s := &t.snapshot
	changed := map[string]bool{}
	paths := slices.Clone(t.git.tracked)
	for _, change := range t.git.changes {
		changed[change.Path], paths = true, append(paths, change.Path)
	}
	for _, path := range paths {
		if slices.Contains(t.standing, filepath.Base(path)) && !strings.Contains(path, "skills/") {
			t.keep(filepath.Join(s.Top, path), "")
		}
	}
	var modified []*runs.InstructionFile
	var names []string
	for i := range s.Files {
		file := &s.Files[i]
		name, inside := strings.CutPrefix(t.targets[file.Path], s.Top+"/")
		_, tracked := slices.BinarySearch(t.git.tracked, name)
		switch {
		case !inside:
		case !tracked:
			file.State = runs.Untracked
		case changed[name]:
			file.State, modified, names = runs.Modified, append(modified, file), append(names, name)
		default:
			file.State = runs.Committed
		}
	}
	for i, text := range t.git.committed(names) {
		modified[i].Base = t.store(text)
	}
}
