package discover

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/scan"
)

// countingLoader describes a skill by its frontmatter and a setting, and counts the files that it is given.
type countingLoader struct {
	setting string
	loads   atomic.Int32
}

func (*countingLoader) Name() string               { return "test" }
func (*countingLoader) Title() string              { return "Test" }
func (l *countingLoader) LoadInputs(string) string { return l.setting }

func (*countingLoader) LoadFolders(path string) []string { return []string{filepath.Dir(path)} }

func (l *countingLoader) Load(file *skillfile.File) evidence.Skill {
	l.loads.Add(1)
	skill := file.Skill(l.Name())
	skill.Description = cmp.Or(file.Frontmatter().Text("description"), file.Text) + l.setting
	return skill
}

// cacheHome has one skill, a.
type cacheHome struct {
	*testing.T
	root, cache string
	loader      countingLoader
	began       time.Time
	projectOnly bool
}

func newCacheHome(t *testing.T, text string) *cacheHome {
	h := &cacheHome{T: t, root: t.TempDir(), cache: filepath.Join(t.TempDir(), "memo"), began: time.Now().Add(time.Hour)}
	h.must(os.Mkdir(filepath.Dir(h.skill()), 0o700), os.WriteFile(h.skill(), []byte(text), 0o600))
	return h
}

func (h *cacheHome) skill() string { return filepath.Join(h.root, "a", evidence.SkillFile) }
func (h *cacheHome) file() string  { return filepath.Join(h.cache, "skills-test") }

func (h *cacheHome) must(errs ...error) {
	h.Helper()
	if err := errors.Join(errs...); err != nil {
		h.Fatal(err)
	}
}

func (h *cacheHome) saved() string {
	raw, _ := os.ReadFile(h.file())
	return string(raw)
}

// scan returns the descriptions, and how many files were parsed for them.
func (h *cacheHome) scan() (descriptions string, loads int32) {
	search := NewSearch(h.root, &scan.AgentData{}, &skillfile.Cache{Dir: h.cache, Began: h.began}, &workdir.ProjectResolver{})
	search.ProjectOnly = h.projectOnly
	found := search.Run("test", func(s *Search) (inventory evidence.Inventory) {
		s.Collect(&inventory, &h.loader, evidence.Root{Path: h.root}, skillfile.Layout{Depth: 1})
		return inventory
	})
	for _, skill := range found.Skills {
		descriptions += skill.Description
	}
	return descriptions, h.loader.loads.Swap(0)
}

const firstText, secondText = "---\ndescription: first\n---\nBODY\n", "---\ndescription: other\n---\nBODY\n"

// editUnnoticed changes the skill, and keeps its size, inode and modification time.
func (h *cacheHome) editUnnoticed() {
	before, err := skillfile.StampOf(h.skill())
	h.must(err)
	for now := before; now.Changed == before.Changed; now, _ = skillfile.StampOf(h.skill()) {
		h.must(os.WriteFile(h.skill(), []byte(secondText), 0o600), os.Chtimes(h.skill(), time.Time{}, time.Unix(0, before.Modified)))
	}
}

func TestCacheIsNeverStale(t *testing.T) {
	tests := map[string]struct {
		change func(h *cacheHome)
		want   string
		loads  int32
	}{
		"nothing changed":            {func(*cacheHome) {}, "first", 0},
		"an edit of the same size":   {(*cacheHome).editUnnoticed, "other", 1},
		"a setting":                  {func(h *cacheHome) { h.loader.setting = "!" }, "first!", 1},
		"the cache is cut short":     {func(h *cacheHome) { h.must(os.Truncate(h.file(), 5)) }, "first", 1},
		"the cache cannot be stored": {func(h *cacheHome) { h.must(os.RemoveAll(h.cache), os.WriteFile(h.cache, nil, 0o400)) }, "first", 1},
		"a name in a folder": {func(h *cacheHome) {
			dir := filepath.Dir(h.skill())
			h.must(os.WriteFile(filepath.Join(dir, "new"), nil, 0o600), os.Chtimes(dir, time.Time{}, time.Unix(1, 0)))
		}, "first", 1},
		"a byte of the cache flips": {func(h *cacheHome) {
			h.must(os.WriteFile(h.file(), []byte(strings.Replace(h.saved(), "first", "firsu", 1)), 0o600))
		}, "first", 1},
		"another build": {func(h *cacheHome) {
			own := buildID
			buildID = func() string { return "other" }
			h.Cleanup(func() { buildID = own })
		}, "first", 1},
		"the target of a link": {func(h *cacheHome) {
			target := filepath.Join(h.TempDir(), "real.md")
			h.must(os.Rename(h.skill(), target), os.Symlink(target, h.skill()))
			h.scan()
			h.editUnnoticed()
		}, "other", 1},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			h := newCacheHome(t, firstText)
			h.scan()
			test.change(h)
			if got, loads := h.scan(); got != test.want || loads != test.loads {
				t.Errorf("got %q after %d loads, want %q after %d", got, loads, test.want, test.loads)
			}
		})
	}
}

func TestFileAsNewAsTheCacheIsReadAgain(t *testing.T) {
	began := time.Now()
	h := newCacheHome(t, firstText)
	h.began = began
	h.scan()
	if _, loads := h.scan(); loads != 1 {
		t.Errorf("%d loads", loads)
	}
}

func TestCacheHoldsNoBodyAndNoCredential(t *testing.T) {
	const token = "ghp_" + "Zr8kQ2mVx71LpT0aWc4NbY6sDe9HuJ3fGi5o"
	for text, hidden := range map[string]string{firstText: "BODY", "BODY\n": "BODY", "---\ndescription: Use " + token + "\n---\n": token} {
		h := newCacheHome(t, text)
		h.scan()
		if got, _ := h.scan(); strings.Contains(h.saved(), hidden) || strings.Contains(got, token) {
			t.Errorf("%q: described as %q, and saved as %q", text, got, h.saved())
		}
	}
}

func TestFullSearchDropsFilesThatAreGone(t *testing.T) {
	h := newCacheHome(t, firstText)
	h.scan()
	if info, err := os.Stat(h.file()); err != nil || info.Mode() != 0o600 {
		t.Fatal(info, err)
	}
	h.must(os.Remove(h.skill()))
	for _, projectOnly := range []bool{true, false} {
		h.projectOnly = projectOnly
		if got, _ := h.scan(); got != "" || strings.Contains(h.saved(), "first") != projectOnly {
			t.Errorf("project only %t: got %q, and saved %q", projectOnly, got, h.saved())
		}
	}
}
