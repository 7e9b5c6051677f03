package memoryfile

import (
	"strings"

	"github.com/cespare/xxhash/v2"

	"example.com/st/agents"
	"example.com/st/agents/linediff"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence/memory"
)

// addFiles adds the Markdown files at the location to found.
func addFiles(s agents.MemoryLocation, found map[string]memory.File) {
	if !isMarkdown(s.Path) {
		files, _ := logfile.FindFiles(s.Path, isMarkdown, func(name string) bool { return name[0] == '.' }) // what cannot be listed shows no change
		for _, file := range files {
			found[file.Key] = memory.File{Root: s.Root, Size: file.Size, Modified: file.Modified}
		}
	} else if info, err := reach.Stat(s.Path); err == nil && info.Mode().IsRegular() {
		found[s.Path] = memory.File{Root: s.Root, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	}
}

func isMarkdown(name string) bool { return strings.HasSuffix(name, ".md") }

// LineHashes reads a memory file as the hashes of its lines, which is all that st keeps of one.
func LineHashes(path string) ([]uint32, error) {
	raw, _, err := skillfile.ReadRegular(path, skillfile.MaxSize)
	var hashes []uint32
	for line := range linediff.Lines(skillfile.Decode(raw)) {
		hashes = append(hashes, uint32(xxhash.Sum64String(line)))
	}
	return hashes, err
}
