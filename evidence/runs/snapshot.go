package runs

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"example.com/st/evidence"
)

// Snapshot is the state of a run's project and instruction files as the agent started.
type Snapshot struct {
	// Top is the top of the checkout, and is empty outside git. Head is empty before the first commit.
	Top    string `cbor:"1,keyasint,omitempty" json:"top"`
	Head   string `cbor:"2,keyasint,omitempty" json:"head"`
	Branch string `cbor:"3,keyasint,omitempty" json:"branch"`
	// Changes are the checkout's uncommitted files, of which only path and status are kept.
	Changes []GitStatusLine   `cbor:"4,keyasint,omitempty" json:"changes"`
	Files   []InstructionFile `cbor:"5,keyasint,omitempty" json:"files"`
	// Notices say what the snapshot lacks.
	Notices []string `cbor:"6,keyasint,omitempty" json:"notices"`
}

// GitStatusLine is one line of git's status.
type GitStatusLine struct {
	Path string `cbor:"1,keyasint" json:"path"`
	// Status is git's two letters, for the index and the worktree.
	Status string `cbor:"2,keyasint" json:"status"`
}

// GitState is how a file stands with git.
type GitState string

// The git states.
const (
	Committed GitState = "committed"
	Modified  GitState = "modified"
	Untracked GitState = "untracked"
	// Unversioned is a file outside the checkout, or one of which git said nothing.
	Unversioned GitState = "outside-git"
)

// InstructionFile is a Markdown file that instructs an agent. Its content is stored once, by hash.
type InstructionFile struct {
	Path  string   `cbor:"1,keyasint" json:"path"`
	State GitState `cbor:"2,keyasint" json:"state"`
	Hash  string   `cbor:"3,keyasint" json:"hash"`
	// Base is the hash of a modified file's content at Head.
	Base string `cbor:"4,keyasint,omitempty" json:"-"`
	// Cut is set when only the start of the file was kept.
	Cut bool `cbor:"5,keyasint,omitempty" json:"cut,omitzero"`
}

// Contents are the texts of instruction files, by hash.
type Contents map[string]string

// ContentHash is the key of a text in Contents.
func ContentHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// Find returns the file that a person means by an absolute path, or by the end of one.
func (s *Snapshot) Find(abs, typed string) (*InstructionFile, error) {
	var matches []string
	for _, file := range s.Files {
		if file.Path == abs || file.Path == abs+"/"+evidence.SkillFile {
			matches = []string{file.Path}
			break
		}
		if strings.HasSuffix(file.Path, "/"+typed) || strings.HasSuffix(file.Path, "/"+typed+"/"+evidence.SkillFile) {
			matches = append(matches, file.Path)
		}
	}
	switch len(matches) {
	case 0:
		return nil, fmt.Errorf("the run kept no file %q; it keeps only Markdown instruction files, which `st show --json` lists", typed)
	case 1:
		return &s.Files[slices.IndexFunc(s.Files, func(f InstructionFile) bool { return f.Path == matches[0] })], nil
	}
	return nil, fmt.Errorf("%q matches %d files; give more of the path, as in %s", typed, len(matches), matches[0])
}

// AnnotatedFile is a file as a run saw it.
type AnnotatedFile struct {
	InstructionFile
	Content string          `json:"content"`
	Lines   []AnnotatedLine `json:"lines"`
}

// AnnotatedLine is a line of an AnnotatedFile, or one that an uncommitted change had removed.
type AnnotatedLine struct {
	// Number is 0 for a removed line.
	Number      int    `json:"number"`
	Text        string `json:"text"`
	Uncommitted bool   `json:"uncommitted"`
}

// Annotate marks the file's uncommitted lines.
func (f *InstructionFile) Annotate(contents Contents) *AnnotatedFile {
	seen := &AnnotatedFile{InstructionFile: *f, Content: contents[f.Hash]}
	base := seen.Content
	if f.State == Modified || f.State == Untracked {
		base = contents[f.Base]
	}
	number := 0
	add := func(text string, kind udiff.OpKind) {
		line := AnnotatedLine{Text: strings.TrimSuffix(text, "\n"), Uncommitted: kind != udiff.Equal}
		if kind != udiff.Delete {
			number++
			line.Number = number
		}
		seen.Lines = append(seen.Lines, line)
	}
	// With the whole file as context there is one hunk, or none if nothing differs.
	diff, _ := udiff.ToUnifiedDiff("", "", base, udiff.Strings(base, seen.Content), len(base)+1) // the edits are its own
	if len(diff.Hunks) == 0 {
		for line := range strings.Lines(seen.Content) {
			add(line, udiff.Equal)
		}
		return seen
	}
	for _, line := range diff.Hunks[0].Lines {
		add(line.Content, line.Kind)
	}
	return seen
}
