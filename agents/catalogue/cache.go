package catalogue

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/fxamacker/cbor/v2"
	"github.com/google/renameio/v2"

	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/parallel"
	"example.com/st/evidence/sharing"
)

// Cache is a folder with a shallow clone of each catalogue, and beside it the skills that were read from it.
type Cache string

func (c Cache) folder(remote Remote) string {
	return filepath.Join(string(c), fmt.Sprintf("%.8x", sha256.Sum256([]byte(remote))))
}

const indexFile = "skills.cbor"

// Read returns a catalogue as it was last fetched, without starting git. One that never was has no time.
func (c Cache) Read(remote Remote) *sharing.Catalogue {
	catalogue := &sharing.Catalogue{URL: remote.String(), Source: remote.Source()}
	var skills []sharing.Entry
	// An index that is damaged counts as none, and so is fetched anew.
	if raw, modified, err := skillfile.ReadRegular(filepath.Join(c.folder(remote), indexFile), 4*maxText); err == nil && cbor.Unmarshal([]byte(raw), &skills) == nil {
		catalogue.Skills, catalogue.Fetched = skills, modified
	}
	return catalogue
}

// Fetch brings a catalogue up to date. If that fails, Read still gives what it gave before.
func (c Cache) Fetch(ctx context.Context, remote Remote) error {
	folder := c.folder(remote)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return err
	}
	repo := repository{dir: filepath.Join(folder, "clone.git"), silent: true}
	heads, err := repo.heads(ctx, remote)
	if err != nil {
		return err
	}
	var skills []sharing.Entry
	if heads.main != "" {
		if err := repo.update(ctx, remote, heads.main); err != nil {
			return err
		}
		if skills, err = repo.skills(ctx); err != nil {
			return err
		}
	}
	raw, err := cbor.Marshal(skills)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(folder, indexFile), raw, 0o600)
}

// update moves HEAD to the remote's branch. The remote has just answered, so a fetch
// that fails means a clone that is missing or damaged.
func (r repository) update(ctx context.Context, remote Remote, branch string) error {
	_, err := r.git(ctx, "", "fetch", "--quiet", "--no-tags", "--depth=1", "--", string(remote), "refs/heads/"+branch)
	if err == nil {
		_, err = r.git(ctx, "", "update-ref", "HEAD", "FETCH_HEAD")
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	if err := os.RemoveAll(r.dir); err != nil {
		return err
	}
	return r.clone(ctx, remote, branch)
}

// maxText bounds the SKILL.md files of one catalogue together.
const maxText = 256 << 20

// skills reads every SKILL.md from git's objects, so no link in the repository is ever followed.
func (r repository) skills(ctx context.Context) ([]sharing.Entry, error) {
	tree, err := r.git(ctx, "", "ls-tree", "-r", "-z", "--long", "HEAD")
	if err != nil {
		return nil, err
	}
	var paths, objects []string
	total := 0
	for record := range strings.SplitSeq(tree, "\x00") {
		about, file, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // mode, type, object, size
		if path.Base(file) != evidence.SkillFile || !strings.HasPrefix(about, "100") || strings.Contains("/"+file, "/node_modules/") {
			continue
		}
		if size, _ := strconv.Atoi(fields[3]); size <= skillfile.MaxSize {
			paths, objects, total = append(paths, file), append(objects, fields[2]), total+size
		}
	}
	if total > maxText {
		return nil, fmt.Errorf("its skills are larger than st's limit of %d MiB", maxText>>20)
	}
	texts, err := r.contents(ctx, objects)
	if err != nil {
		return nil, err
	}
	entries := make([]sharing.Entry, len(paths))
	parallel.For(len(paths), func(i int) { entries[i] = entry(paths[i], texts[i]) })
	return installable(entries), nil
}

func entry(file, raw string) sharing.Entry {
	skill := skillfile.New(file, raw)
	front := skill.Frontmatter()
	_, body, _ := skill.Split()
	valid := func(text string) string { return strings.ToValidUTF8(strings.TrimSpace(text), "\uFFFD") } // as CBOR demands
	return sharing.Entry{Name: valid(front.Text("name")), Description: valid(front.Text("description")), Body: valid(body), Path: valid(file), Version: skill.Version}
}

// installable keeps what the installer takes: skills with a name and a description, and one of
// each name. Repositories often hold a copy for each agent.
func installable(entries []sharing.Entry) []sharing.Entry {
	entries = slices.DeleteFunc(entries, func(e sharing.Entry) bool {
		// It would read the last two as a flag and as "all".
		return e.Name == "" || e.Description == "" || e.Name[0] == '-' || e.Name == "*"
	})
	slices.SortStableFunc(entries, func(a, b sharing.Entry) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
	})
	return slices.CompactFunc(entries, func(a, b sharing.Entry) bool { return a.Name == b.Name })
}
