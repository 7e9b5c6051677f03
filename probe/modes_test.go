package probe

import (
	"slices"
	"strings"
	"testing"
)

func TestScreenModesAreFollowedAcrossAnyCut(t *testing.T) {
	text := strings.Repeat("why? ", 20)
	output := []byte("\x1b[?1049h" + text + "\x1b[?1000;1006h\x1b[?25l" + text + "\x1b[?1000l\x1b[?7h\x1b[?2026$p[?1004h")
	for size := 1; size <= len(output); size++ {
		modes := &screenModes{}
		for piece := range slices.Chunk(output, size) {
			modes.observe(piece)
		}
		if got := modes.undo(); got != "\x1b[?25h\x1b[?1006l\x1b[?1049l" {
			t.Fatalf("in pieces of %d: %q", size, got)
		}
	}
}
