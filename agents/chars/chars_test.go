package chars

import "testing"

func TestCount(t *testing.T) {
	for text, want := range map[string]int{"": 0, "abc": 3, "sixteen letters.": 16, "1234567é89012345": 16, "12345678😀→": 11, "\xff1234567\xc3": 9} {
		if got := Count(text); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
