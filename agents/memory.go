package agents

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// Rememberer is an agent that keeps notes in files from one session to the next.
type Rememberer interface {
	// MemorySpots says where they would be, for sessions in the given places. It runs in every scan.
	MemorySpots(places []Place) []MemorySpot
	// Remembers returns the test for its memory files, which any agent's session may change.
	Remembers() evidence.MemoryTest
}

// MemorySpot is a memory file, or a folder of them. It need not exist.
type MemorySpot struct {
	Path string
	// Root is the workspace or project that it belongs to; empty for every project.
	Root string
	// Watch is a folder above, if all spots below that are listed too.
	Watch string
}

// Files adds the Markdown files at the spot to found.
func (s MemorySpot) Files(found map[string]evidence.MemoryFile) {
	if !isMarkdown(s.Path) {
		files, _ := FindFiles(s.Path, isMarkdown, func(name string) bool { return name[0] == '.' }) // what cannot be listed shows no change
		for _, file := range files {
			found[file.Key] = evidence.MemoryFile{Root: s.Root, Size: file.Size, Modified: file.Modified}
		}
	} else if info, err := reach.Stat(s.Path); err == nil && info.Mode().IsRegular() {
		found[s.Path] = evidence.MemoryFile{Root: s.Root, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	}
}

func isMarkdown(name string) bool { return strings.HasSuffix(name, ".md") }

// LineHashes reads a memory file as the hashes of its lines, which is all that st keeps of one.
func LineHashes(path string) ([]uint32, error) {
	raw, _, err := skillfile.ReadRegular(path, skillfile.MaxSize)
	var hashes []uint32
	for line := range bareLines(skillfile.Decode(raw)) {
		hashes = append(hashes, uint32(xxhash.Sum64String(line)))
	}
	return hashes, err
}
