//go:build shared

package rank_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence/rank"
	"example.com/st/fixtures/samples"
)

func readSkills(t *testing.T, archive string) (docs []rank.Document) {
	t.Helper()
	unzipped, err := gzip.NewReader(strings.NewReader(readFile(t, samples.Path(t, archive))))
	if err != nil {
		t.Fatal(err)
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			slices.SortStableFunc(docs, func(a, b rank.Document) int { return strings.Compare(a.Name, b.Name) })
			return docs
		}
		raw, readErr := io.ReadAll(files)
		if err := errors.Join(err, readErr); err != nil {
			t.Fatal(err)
		}
		if path.Base(header.Name) == "SKILL.md" && !strings.Contains(header.Name, "_history") {
			file := skillfile.New(header.Name, string(raw))
			_, body, _ := file.Split()
			docs = append(docs, rank.Document{Name: file.Stem(), Description: file.Frontmatter().Text("description"), Body: body})
		}
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

type figures struct{ should, first, fits, plausible, shouldNot, flagged, flaggedPlausible int }

// measure ranks all the skills for each prompt. The skills with prompts are dealt, in the order
// of their names, into the half that the ranker's constants were chosen on and the half held out.
func measure(t *testing.T, docs []rank.Document) (halves [2]figures) {
	t.Helper()
	var cases []gjson.Result
	labelled := map[string]bool{}
	for line := range strings.Lines(readFile(t, samples.Path(t, "triggers", "prompts.jsonl"))) {
		cases, labelled[gjson.Get(line, "skill").Str] = append(cases, gjson.Parse(line)), true
	}
	names, index := slices.Sorted(maps.Keys(labelled)), rank.New(docs)
	add := func(n *int, met bool) {
		if met {
			*n++
		}
	}
	for _, c := range cases {
		f, best := &halves[slices.Index(names, c.Get("skill").Str)%2], index.Best(c.Get("prompt").Str, nil)
		first := best.Score > 0 && docs[best.Doc].Name == c.Get("skill").Str
		if c.Get("should_trigger").Bool() {
			f.should++
			add(&f.first, first)
			add(&f.fits, first && best.Fits)
			add(&f.plausible, first && best.Plausible)
		} else {
			f.shouldNot++
			add(&f.flagged, first && best.Fits)
			add(&f.flaggedPlausible, first && best.Plausible)
		}
	}
	t.Logf("tuning   %+v", halves[0])
	t.Logf("held out %+v", halves[1])
	return halves
}

func TestLabelledPrompts(t *testing.T) {
	docs := readSkills(t, "triggers/skills.tar.gz")
	for _, f := range measure(t, docs) {
		if f.should == 0 || 100*f.first < 80*f.should || 100*f.flagged > 6*f.shouldNot {
			t.Errorf("want 80%% first and at most 6%% flagged: %+v", f)
		}
	}
	t.Log("with names and descriptions only:")
	for i := range docs {
		docs[i].Body = ""
	}
	for _, f := range measure(t, docs) {
		if 100*f.first < 66*f.should {
			t.Errorf("want 66%% first: %+v", f)
		}
	}
}

func TestEverydayPrompts(t *testing.T) {
	prompts := slices.DeleteFunc(strings.Split(strings.TrimSpace(readFile(t, "testdata/everyday.txt")), "\n"), func(line string) bool { return line[0] == '#' })
	for _, archive := range []string{"triggers/skills.tar.gz", "skills/public-skills.tar.gz"} {
		docs := readSkills(t, archive)
		index := rank.New(docs)
		flagged := slices.DeleteFunc(slices.Clone(prompts), func(prompt string) bool { return !index.Best(prompt, nil).Fits })
		// A long prompt meets more words by chance.
		long := 0
		for i := range prompts {
			if index.Best(strings.Join(slices.Concat(prompts, prompts)[i:i+10], ". "), nil).Fits {
				long++
			}
		}
		t.Logf("%d skills: of %d, %d flagged when ten are run together, and alone %d: %q", len(docs), len(prompts), long, len(flagged), flagged)
		if 100*max(long, len(flagged)) > 6*len(prompts) {
			t.Error("want at most 6%")
		}
	}
}
