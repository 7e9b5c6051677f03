package evidence

import (
	"cmp"
	"path"
	"strings"
)

// originSize is the length of an origin: the random id of an installation of st.
const originSize = 16

// IsOrigin reports whether a text has the form of an origin.
func IsOrigin(text string) bool {
	return len(text) == originSize && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// OriginOf returns the origin of an imported path, key or id, and nothing for one of this machine.
//
// What is imported is written ORIGIN:/path. It thus never equals a path of this machine, nor lies within one.
func OriginOf(name string) string {
	if len(name) > originSize && name[originSize] == ':' && IsOrigin(name[:originSize]) {
		return name[:originSize]
	}
	return ""
}

// Imported reports whether the log was read on another machine.
func (l *Log) Imported() bool { return OriginOf(l.Home) != "" }

// Imported reports whether the run was traced on another machine.
func (r *Run) Imported() bool { return OriginOf(r.Dir) != "" }

// Transfer rewrites the names in one origin's facts: as they are imported, or back again as they are exported.
type Transfer struct {
	Origin    string
	Importing bool
}

// Name rewrites a key or an id.
func (t Transfer) Name(name string) string {
	if t.Importing {
		return t.Origin + ":" + name
	}
	return strings.TrimPrefix(name, t.Origin+":")
}

// Paths rewrites those of the paths that are set.
func (t Transfer) Paths(paths ...*string) {
	for _, p := range paths {
		if *p != "" {
			*p = t.Folder(*p)
		}
	}
}

// Folder rewrites a path that an imported fact must have, as its origin is told by it.
func (t Transfer) Folder(dir string) string {
	if t.Importing {
		dir = path.Clean("/" + dir) // so that it cannot lead out of a folder that it is moved into
	}
	return t.Name(dir)
}

// Log rewrites a log, and drops all that only a reader of its file needs.
func (t Transfer) Log(l *Log) {
	l.Origin, l.Key, l.Home, l.Dir, l.Unplaced = t.Origin, t.Name(l.Key), t.Folder(l.Home), t.Folder(l.Dir), false
	l.Cursor.Offset, l.Cursor.Checksum, l.Cursor.State = 0, 0, nil
	t.Paths(&l.Profile, &l.Project)
	for i := range l.Roots {
		t.Paths(&l.Roots[i])
	}
	for _, uses := range [][]Use{l.Uses, l.LostUses, l.Indirect} {
		for i := range uses {
			t.Paths(&uses[i].Path)
		}
	}
	for i := range l.Reports {
		t.Report(&l.Reports[i])
	}
}

// Steps rewrites a log's steps.
func (t Transfer) Steps(steps []Step) {
	for _, step := range steps {
		for i := range step.Reads {
			t.Paths(&step.Reads[i])
		}
		for i := range step.Edits {
			t.Paths(&step.Edits[i].Path)
		}
	}
}

// Report rewrites a self-report. The id of a process means nothing on another machine.
func (t Transfer) Report(r *SelfReport) {
	r.Dir, r.Process = t.Folder(cmp.Or(r.Dir, r.Project)), 0
	t.Paths(&r.Project)
}
