package inject

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence/activity"
)

// anyFile is a skill as people save them, with fences that may not close and examples of the block.
func anyFile(t *rapid.T) string {
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"text", "naïve", "\n", "\n\n", "\r\n", "\n```\n", "\n~~~~ sh\n", " ", "`<!-- st:stats:start -->`",
	})).Draw(t, "pieces")
	head := rapid.SampledFrom([]string{
		"", "```\n" + skillfile.OwnerST.Wrap("example\n") + "\n```\n", skillfile.OwnerClawTrace.Wrap("| 1 |\n") + "\n",
	}).Draw(t, "head")
	text := "---\ndescription: d\n---\n" + head + strings.Join(pieces, "")
	if rapid.Bool().Draw(t, "crlf") {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", "\r\n")
	}
	switch rapid.IntRange(0, 2).Draw(t, "encoding") {
	case 1:
		text = "\uFEFF" + text
	case 2:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	}
	return text
}

func TestBlockIsIdempotentVersionlessAndRemovable(t *testing.T) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "SKILL.md")
	now := time.Date(2027, 1, 2, 3, 4, 0, 0, time.UTC)
	rapid.Check(t, func(t *rapid.T) {
		save := func(plan Plan, err error) Plan {
			if err == nil {
				err = os.WriteFile(path, []byte(plan.After), 0o600)
			}
			if err != nil {
				t.Fatal(err)
			}
			return plan
		}
		write := func(runs int, at time.Time) Plan {
			block, _ := Block("greet", activity.Totals{Executions: runs}, at)
			return save(Write(path, block))
		}
		var original Plan
		original.After = anyFile(t)
		save(original, nil)
		first := write(1, now)
		if !write(1, now.Add(time.Hour)).Empty() {
			t.Fatal("the same figures changed the file")
		}
		second := skillfile.New(path, write(2, now).After)
		if strings.Count(second.Text, "Runs today") != 1 || !strings.Contains(second.Text, "Runs today: 2") || strings.Contains(second.Text, "clawtrace") {
			t.Fatalf("after an update: %q", second.Text)
		}
		if second.Version != skillfile.New(path, original.After).Version {
			t.Fatalf("the version changed: %q", second.Text)
		}
		if got := save(Remove(path, first.Displaced)).After; got != original.After {
			t.Fatalf("got %q, want %q", got, original.After)
		}
	})
}

func TestNameStaysOneWord(t *testing.T) {
	if block, _ := Block("it's; rm", activity.Totals{}, time.Now()); !strings.Contains(block, `--skill 'it'\''s; rm' `) {
		t.Errorf("got %s", block)
	}
	for _, name := range []string{"a\nb", "!`id`", "$ARGUMENTS", "--help"} {
		if _, err := Block(name, activity.Totals{}, time.Now()); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
