package evidence

import (
	"errors"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMessagesPack(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	message := rapid.Custom(func(t *rapid.T) Message {
		count := func() int64 { return rapid.Int64().Draw(t, "count") }
		return Message{MessageID(count()), Tokens{
			Input: count(), Output: count(), CacheRead: count(), CacheWrite: count(), CostUSD: rapid.Float64().Draw(t, "cost"),
		}}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := Messages(rapid.SliceOf(message).Draw(t, "messages"))
		packed, _ := want.MarshalBinary()
		var got Messages
		if err := got.UnmarshalBinary(packed); err != nil || !slices.Equal(got, want) {
			t.Fatalf("unpacked %v, %v", got, err)
		}
		if cut := rapid.IntRange(0, len(packed)-1).Draw(t, "cut"); got.UnmarshalBinary(packed[:cut]) == nil {
			t.Fatalf("%d of %d bytes unpack without an error", cut, len(packed))
		}
	})
}
