package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"example.com/st/agents"
	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
)

// Parser implements agents.Agent.
func (*Agent) Parser() int { return 1 }

const compressed = ".zst"

// maxWindow bounds the memory that a compressed rollout may ask for.
const maxWindow = 128 << 20

// Logs implements agents.Agent.
func (a *Agent) Logs() ([]agents.Source, []evidence.Problem) {
	return findRollouts(a.sessionsDir(), filepath.Join(a.home, "archived_sessions"))
}

func (a *Agent) sessionsDir() string { return filepath.Join(a.home, "sessions") }

func findRollouts(dirs ...string) (sources []agents.Source, problems []evidence.Problem) {
	isRollout := func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, compressed), ".jsonl") }
	for _, dir := range dirs {
		found, failed := agents.FindFiles(dir, isRollout, nil)
		sources, problems = append(sources, found...), append(problems, failed...)
	}
	// Codex goes on in the plain twin of a compressed rollout.
	return slices.DeleteFunc(sources, func(s agents.Source) bool {
		plain, packed := strings.CutSuffix(s.Key, compressed)
		return packed && agents.Exists(plain)
	}), problems
}

// Read implements agents.Agent.
func (a *Agent) Read(reading *agents.Reading) error {
	r := &rollout{Reading: reading, agent: a, parser: jsonl.NewParser()}
	defer r.parser.Release()
	defer r.flushSteps()
	if strings.HasSuffix(reading.Key, compressed) {
		return r.unpack()
	}
	return reading.Follow(&r.state, r.line)
}

// unpack reads a compressed rollout, which never grows, from its start.
func (r *rollout) unpack() error {
	file, err := os.Open(r.Key)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	stream, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return err
	}
	defer stream.Close()
	if r.Log.Cursor.Parser != 0 {
		r.Restart()
	}
	// Progress is measured in bytes on disk.
	if progress := r.Progress; progress != nil {
		r.Progress = nil
		defer progress(r.Size)
	}
	if _, err = r.Lines(stream, r.line); err != nil && !r.Log.Understood {
		return fmt.Errorf("it cannot be decompressed: %w", err)
	} else if err != nil {
		r.Log.BadLines++ // what came before the damage stands
	}
	return nil
}
