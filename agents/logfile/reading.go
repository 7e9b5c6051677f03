// Package logfile has what all agents share in reading logs: finding the files, going on from a
// cursor, and crediting messages to skills.
package logfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/zstd"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// Reading is one pass over one log.
type Reading struct {
	Source
	// Log has the facts so far, and takes the new ones.
	Log      *evidence.Log
	Listings *Listings
	// Visit, if set, gets every step, and the reader may then skip no line.
	// A step's strings are its own and may be kept.
	Visit func(evidence.Step)
	// VisitHook, if set, gets each text that a hook put into the context. It may not keep the string.
	VisitHook func(text string)
	// VisitFailure, if set, gets the error of each load that the user typed, which has no step, with the id of its use.
	VisitFailure func(id, text string)
	// ValidateAll asks that even lines which cannot hold a fact be checked for damage.
	ValidateAll bool
	// Progress, if set, is told of bytes as they are read.
	Progress func(bytes int64)
	// Turn is, after a Run with Visit set, how the last turn ended; empty while it is open.
	Turn evidence.Outcome
	// Skip is how many bytes a first Follow leaves out, for a caller that wants only the end of a log.
	Skip int64
	// Threads are, after a Read, the subagents that have new records in this log's file: see AddThread.
	Threads []*Reading

	parser *jsonl.Parser
	// earlier is set by Restart.
	earlier *earlierReading
	// binaryTail is set when the file ends in something that will never be a line of JSON.
	binaryTail bool
}

var errImported = errors.New("the log lies on another machine")

var parsers = sync.Pool{New: func() any { return new(jsonl.Parser) }}

// Read has the agent read the log, and completes the cursor and the project.
func (r *Reading) Read(agent Adapter, projects *workdir.ProjectResolver) error {
	log := r.Log
	log.Agent, log.Key = agent.Name(), r.Key
	if evidence.OriginOf(r.Key) != "" {
		return errImported
	} else if log.Cursor.Parser > agent.Parser() {
		return r.extend(agent, projects)
	} else if old := log.Cursor; old.Scrubbed {
		r.Restart()
	} else if old.Parser != agent.Parser() && old.Parser != 0 {
		r.Restart()
		// A better parser overrules the old one on what the file still holds.
		r.earlier.overruled = old.Size <= r.Size && (old.Offset == 0 || checksumMatches(r.Key, old))
	}
	r.parser, _ = parsers.Get().(*jsonl.Parser)
	defer parsers.Put(r.parser)
	if err := agent.Read(r); err != nil {
		return err
	}
	r.complete(agent, projects)
	return r.readThreads(agent, projects)
}

// complete judges what the agent has read, and gives the log its project and its cursor.
func (r *Reading) complete(agent Adapter, projects *workdir.ProjectResolver) {
	log := r.Log
	r.Turn, log.Turn = log.Turn, ""
	r.judgeFormat()
	if (log.Project == "" || log.Unplaced) && log.Dir != "" {
		projects.Place(log)
		// A linked worktree that is gone can no longer say which project it belonged to.
		if r.earlier != nil && r.earlier.Dir == log.Dir && !r.earlier.Unplaced {
			log.Project, log.ProjectID, log.InGit, log.Unplaced = r.earlier.Project, cmp.Or(r.earlier.ProjectID, log.ProjectID), r.earlier.InGit, false
		}
	}
	if log.InGit && log.ProjectID == "" && projects.Covers(log.Project) {
		log.ProjectID = projects.ID(log.Project)
	}
	if r.earlier != nil {
		r.keepEarlier()
	}
	log.Cursor.Size, log.Cursor.Modified, log.Cursor.Parser = r.Size, r.Modified, agent.Parser()
}

// extend leaves the facts of a newer parser as they are, and adds the uses that came after its reading.
func (r *Reading) extend(agent Adapter, projects *workdir.ProjectResolver) error {
	own := *r
	own.Log = &evidence.Log{}
	if err := own.Read(agent, projects); err != nil {
		return err
	}
	for _, use := range own.Log.Uses {
		if use.Time.After(r.Log.Written()) {
			r.Log.Uses = append(r.Log.Uses, use)
		}
	}
	return nil
}

// Steps reads a whole log for its steps, and returns its facts as well.
func Steps(agent Adapter, source Source, listings *Listings, visit func(evidence.Step)) (*evidence.Log, error) {
	reading := &Reading{Source: source, Log: &evidence.Log{}, Listings: listings, Visit: visit}
	return reading.Log, reading.Read(agent, &workdir.ProjectResolver{})
}

// Follow gives each whole line past the cursor to line. The reader's state, a pointer
// to a struct with cbor tags, is restored first and saved afterwards.
//
// A line's memory is reused: see jsonl.Node.Keep.
func (r *Reading) Follow(state any, line func(string)) error { return r.FollowFile(r.Key, state, line) }

// FollowFile is Follow for a log whose key is not its path.
func (r *Reading) FollowFile(path string, state any, line func(string)) error {
	file, err := open(path, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	cursor := &r.Log.Cursor
	if cursor.Offset > 0 && checksum(file, cursor.Offset) != cursor.Checksum {
		r.Restart()
	}
	cursor.Offset = max(cursor.Offset, r.Skip)
	if err := r.Restore(state); err != nil {
		return err
	}
	// The section ends at the size that the cursor will record; what came since waits.
	read, err := r.lines(io.NewSectionReader(file, cursor.Offset, max(0, r.Size-cursor.Offset)), r.Progress, line)
	if err != nil {
		return err
	}
	cursor.Offset += read
	cursor.Checksum = checksum(file, cursor.Offset)
	r.checkTail(file)
	return r.Save(state)
}

const zstdMagic = "\x28\xb5\x2f\xfd"

// maxWindow bounds the memory that a compressed log may ask for.
const maxWindow = 128 << 20

// ReadArchive gives line each line of a log that no longer grows, from its start. The log may be compressed with zstd.
func (r *Reading) ReadArchive(archive io.Reader, compressed bool, line func(string)) error {
	buffered := bufio.NewReader(archive)
	archive = buffered
	if start, _ := buffered.Peek(len(zstdMagic)); compressed || string(start) == zstdMagic {
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return err
		}
		defer decoder.Close()
		archive = decoder
	}
	if r.Log.Cursor.Parser != 0 {
		r.Restart()
	}
	_, err := r.lines(archive, nil, line)
	r.Advance(r.Size)
	if err != nil && !r.Log.Understood {
		return fmt.Errorf("it cannot be decompressed: %w", err)
	} else if err != nil {
		r.Log.BadLines++ // what came before the damage stands
	}
	return nil
}

// Advance reports that so many more bytes of the source have been read.
func (r *Reading) Advance(bytes int64) {
	if r.Progress != nil {
		r.Progress(bytes)
	}
}

// lines gives each whole line of a stream to line, counting the damaged ones
// instead, and returns the bytes that it used. A log with any line is NotUnderstood
// unless the reader marks it Understood.
func (r *Reading) lines(stream io.Reader, progress func(int64), line func(string)) (int64, error) {
	return jsonl.Scan(stream, progress, func(text string, err error) {
		r.Log.Cursor.NotUnderstood = true
		if err != nil || !jsonl.Plausible(text) || r.ValidateAll && !jsonl.Valid(text) {
			r.BadLine()
			return
		}
		line(text)
		r.Markers(text)
	})
}

// Parse parses a line that may yield a fact, and counts it as damaged if it is not JSON.
// The node and its strings last until the next line.
func (r *Reading) Parse(line string) (jsonl.Node, bool) {
	node, ok := r.parser.Parse(line)
	if !ok {
		r.BadLine()
	}
	return node, ok
}

// MessageID hashes an agent's id for a model message.
func MessageID(id string) evidence.MessageID {
	if id == "" {
		return 0
	}
	return evidence.MessageID(xxhash.Sum64String(id))
}

// Adapter is the part of an agent that reads its logs.
type Adapter interface {
	Name() string
	Read(reading *Reading) error
	Parser() int
}
