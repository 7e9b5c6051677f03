package store

import (
	"fmt"
	"testing"
	"time"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

func BenchmarkRuns(b *testing.B) {
	s := &Store{Dir: b.TempDir()}
	long := &runs.Recording{Run: evidence.Run{ID: "long", Agent: "claude", Mode: evidence.ModeFull, Started: time.Now(), Ended: time.Now(), Skills: []string{"notes"}}}
	for i := range 100_000 {
		long.Timeline = append(long.Timeline, runs.Event{Time: time.Now(), Source: runs.FromLog, Kind: runs.EventTool, ID: fmt.Sprint("toolu_", i), Tool: "Read", File: "/home/ana/shop/main.go"})
	}
	err := s.update(func(tx *transaction) {
		for i := range 5000 {
			runHeaders.put(tx, fmt.Sprint(i), &long.Run)
		}
	})
	if err != nil || s.KeepRun(long) != nil {
		b.Fatal(err)
	}
	b.Run("list-5000", func(b *testing.B) {
		for b.Loop() {
			if all, err := s.Runs(""); len(all) != 5001 {
				b.Fatal(err)
			}
		}
	})
	b.Run("open-100000-events", func(b *testing.B) {
		for b.Loop() {
			if recording, err := s.Recording("long"); recording == nil {
				b.Fatal(err)
			}
		}
	})
}
