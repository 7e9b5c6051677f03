package logfile

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// Reply notes a reply of the model that has a known shape, before its message is counted.
// One with no usable time counts as unrecognized.
func (r *Reading) Reply(at time.Time) {
	if at.IsZero() {
		r.Unrecognized("")
		return
	}
	r.CatchUp(at)
	records := &r.Log.Format
	records.Replied, records.Unrecognized, records.Last = true, 0, evidence.Later(records.Last, at)
}

// SkipReply is Reply for a line that the reader would rather not parse. It reports false,
// and notes nothing, unless the timestamp is sound and the record before was understood.
func (r *Reading) SkipReply(timestamp string) bool {
	at := jsonl.ParseTime(timestamp)
	if at.IsZero() || !r.Log.Format.Replied || r.Log.Format.Unrecognized > 0 {
		return false
	}
	r.Reply(at)
	return true
}

// skillWords are what a record about loading a skill is likely to hold, whatever its format.
var skillWords = []string{`"Skill"`, `"skill"`, `"activate_skill"`, "<skill>", "<command-message>", "/" + evidence.SkillFile}

// Unrecognized notes a record that is neither conversation in a known shape nor known bookkeeping.
func (r *Reading) Unrecognized(line string) {
	records := &r.Log.Format
	records.Unrecognized++
	if slices.ContainsFunc(skillWords, func(word string) bool { return strings.Contains(line, word) }) {
		records.SkillNamed, records.Unrecognized = true, max(records.Unrecognized, evidence.MaxUnrecognized)
	}
	r.date(jsonl.ParseTime(gjson.Get(line, "timestamp").Str))
}

// MissCall notes a tool call or a result that lacks what says whether it was a fire.
func (r *Reading) MissCall() { r.Log.Format.CallMissed = true }

// BadLine counts a line that is not JSON.
func (r *Reading) BadLine() {
	r.Log.BadLines++
	r.Unrecognized("")
}

// date notes when an unrecognized record was written. Where it does not say, the file's date has to do.
func (r *Reading) date(at time.Time) {
	if at.IsZero() {
		at = time.Unix(0, r.Modified).UTC()
	}
	r.Log.Format.Last = evidence.Later(r.Log.Format.Last, at)
}

// checkTail looks at what follows a file's last whole line. A line that is still being written starts as an object does.
func (r *Reading) checkTail(file io.ReaderAt) {
	if r.Log.Cursor.Offset >= r.Size {
		return
	}
	var start [16]byte
	n, _ := file.ReadAt(start[:], r.Log.Cursor.Offset) // a file that has shrunk is read again at the next scan
	if tail := strings.TrimLeft(string(start[:n]), " \t\r\uFEFF\x00"); tail != "" && tail[0] != '{' {
		r.binaryTail = true
	}
}

// judgeFormat says at the end of a reading whether the log was understood.
func (r *Reading) judgeFormat() {
	log := r.Log
	log.Cursor.NotUnderstood = log.Cursor.NotUnderstood && !log.Understood || r.binaryTail || log.MayHideFires()
	if !log.Cursor.NotUnderstood {
		return
	}
	if r.binaryTail || log.Format.Last.IsZero() {
		r.date(time.Time{})
	}
	if log.Started.IsZero() {
		log.Started = log.Format.Last
	}
}

// otherFormats are the endings that a log would have if its agent compressed it or stored it in another way.
var otherFormats = []string{".gz", ".zst", ".zstd", ".xz", ".bz2", ".br", ".lz4", ".zip", ".enc", ".bin", ".pb", ".cbor", ".msgpack", ".ndjson", ".db", ".sqlite"}

// InOtherFormat reports whether a file among an agent's logs looks like a log in a format that st does not read.
// Such a file is listed all the same, so that it counts as not understood.
func InOtherFormat(name string) bool { return slices.Contains(otherFormats, filepath.Ext(name)) }
