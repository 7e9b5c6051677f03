package sharing

import (
	"strings"
	"unicode"

	"example.com/st/evidence/finding"
	"example.com/st/evidence/secret"
)

// File is one file of a skill, as it would be sent.
type File struct {
	// Path is relative to the skill's folder.
	Path string `json:"path"`
	Size int    `json:"bytes"`
	// Content is the bytes that are checked, and then sent. That of a link is its target.
	Content    string `json:"-"`
	Link       bool   `json:"link,omitzero"`
	Executable bool   `json:"executable,omitzero"`
	// Status is what the commit does to it.
	Status FileStatus `json:"change,omitzero"`
}

// Binary reports whether the file is no text, so that what it holds may be compressed and escape the search.
func (f *File) Binary() bool { return strings.Contains(f.Content, "\x00") }

// FileStatus is what a commit does to a file.
type FileStatus string

// The changes.
const (
	Added     FileStatus = "added"
	Changed   FileStatus = "changed"
	Removed   FileStatus = "removed"
	Unchanged FileStatus = "unchanged"
)

// Objection is a reason not to publish. It never quotes what was found.
type Objection struct {
	File string `json:"file"`
	Line int    `json:"line,omitzero"`
	// What follows the file's name in a sentence.
	What string `json:"what"`
}

// Publication is a skill on its way to a repository.
type Publication struct {
	Skill  string `json:"skill"`
	Folder string `json:"folder"`
	URL    string `json:"url"`
	Branch string `json:"branch"`
	// Base is the branch that the commit follows: Branch itself if that exists, and none in an empty repository.
	Base   string `json:"base"`
	Author string `json:"author"`
	Files  []File `json:"files"`
	// LeftOut are the files and folders that git ignores, or that belong to no skill.
	LeftOut []string `json:"left_out"`
	// Stripped is set if the statistics that `st inject` keeps were taken out of SKILL.md.
	Stripped   bool              `json:"statistics_left_out"`
	Findings   []finding.Finding `json:"findings"`
	Objections []Objection       `json:"objections"`
	Install    string            `json:"install"`
	Pushed     bool              `json:"pushed"`
	Commit     string            `json:"commit"`
}

// Changes counts the files that the commit adds, changes or removes.
func (p *Publication) Changes() (n int) {
	for i := range p.Files {
		if p.Files[i].Status != Unchanged {
			n++
		}
	}
	return n
}

// Leaks lists the credentials and home paths in a file's name and in its text.
func Leaks(path, text, home string) (leaks []Objection) {
	shown := secret.Redact(path)
	if shown != path {
		leaks = append(leaks, Objection{File: shown, What: "has a credential in its name"})
	}
	homeSeen := false
	for _, hit := range secret.Find(text) {
		leaks = append(leaks, Objection{File: shown, Line: hit.Line, What: "holds " + string(hit.Kind)})
		homeSeen = homeSeen || hit.Kind == secret.HomePath
	}
	// The user's own home counts whatever it is called.
	if at := indexPath(text, home); at >= 0 && !homeSeen {
		leaks = append(leaks, Objection{File: shown, Line: 1 + strings.Count(text[:at], "\n"), What: "holds " + string(secret.HomePath)})
	}
	return leaks
}

// indexPath finds where a text names dir or a path below it, and not a longer name that has the same letters.
func indexPath(text, dir string) int {
	inName := func(c byte) bool {
		return unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)) || c == '_' || c == '-'
	}
	for from := 0; len(dir) > 1; {
		i := strings.Index(text[from:], dir)
		if i < 0 {
			break
		}
		start := from + i
		from = start + len(dir)
		if (start == 0 || !inName(text[start-1]) && text[start-1] != '.') && (from == len(text) || !inName(text[from])) {
			return start
		}
	}
	return -1
}
