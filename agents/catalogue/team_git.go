package catalogue

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"example.com/st/evidence/team"
)

// teamBranch takes the files in a repository that holds something else.
const teamBranch = "st-team"

// TeamRepository is a git repository of team files, with a shallow clone. Only one process may use that at a time.
type TeamRepository struct {
	remote Remote
	repo   repository
	// blobs is a folder with the content of each file, under the name of its object.
	blobs string
	// tip is empty while the branch does not exist.
	branch, tip string
}

// NewTeamRepository keeps its clone in dir. If silent is set, git asks nothing.
func NewTeamRepository(remote Remote, dir string, silent bool) *TeamRepository {
	return &TeamRepository{remote: remote, repo: repository{dir: filepath.Join(dir, "clone.git"), silent: silent}, blobs: filepath.Join(dir, "files")}
}

// Branch is the one that holds the files.
func (t *TeamRepository) Branch() string { return t.branch }

// fetch finds the branch: st's own if there is one, the default one if that has team files or the
// repository is empty, and else st's own, so that nothing is ever committed among a project's code.
func (t *TeamRepository) fetch(ctx context.Context) error {
	heads, err := t.repo.heads(ctx, t.remote)
	t.branch, t.tip = teamBranch, ""
	switch {
	case err != nil:
		return err
	case len(heads.branches) == 0:
		return t.startEmpty(ctx)
	case heads.has(teamBranch):
	case heads.main == "":
		_, err := t.repo.git(ctx, "", "init", "--quiet", "--bare")
		return err
	default:
		t.branch = heads.main
	}
	if err := t.repo.update(ctx, t.remote, t.branch); err != nil {
		return err
	}
	names, err := t.repo.git(ctx, "", "ls-tree", "-z", "--name-only", "HEAD")
	if err != nil {
		return err
	}
	if t.branch != teamBranch && !slices.ContainsFunc(strings.Split(names, "\x00"), team.IsFileName) {
		t.branch = teamBranch
		return nil
	}
	t.tip, err = t.repo.word(ctx, "rev-parse", "HEAD")
	return err
}

// startEmpty learns the default branch of an empty repository, which only a clone tells.
func (t *TeamRepository) startEmpty(ctx context.Context) (err error) {
	if err = os.RemoveAll(t.repo.dir); err == nil {
		err = t.repo.clone(ctx, t.remote, "")
	}
	if err == nil {
		t.branch, err = t.repo.word(ctx, "symbolic-ref", "--short", "HEAD")
	}
	return err
}

// List reads git's objects, so no link in the repository is ever followed.
func (t *TeamRepository) List(ctx context.Context) (files []TeamFile, err error) {
	if err := t.fetch(ctx); err != nil || t.tip == "" {
		return nil, err
	}
	tree, err := t.repo.git(ctx, "", "ls-tree", "-z", "--long", t.tip)
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for record := range strings.SplitSeq(tree, "\x00") {
		about, name, _ := strings.Cut(record, "\t")
		if !strings.HasSuffix(name, team.FileSuffix) {
			continue
		}
		fields := strings.Fields(about) // mode, type, object, size
		file := TeamFile{Name: name, Path: filepath.Join(t.blobs, fields[2]), Stamp: fields[2]}
		if size, _ := strconv.Atoi(fields[3]); !strings.HasPrefix(about, "100") {
			file.Err = errNoFile
		} else if size > team.MaxFile {
			file.Err = errOversize
		} else {
			sizes[fields[2]] = size
		}
		files = append(files, file)
	}
	return files, t.unpack(ctx, sizes)
}

// unpack makes the folder of blobs hold just the given objects.
func (t *TeamRepository) unpack(ctx context.Context, sizes map[string]int) error {
	if err := os.MkdirAll(t.blobs, 0o700); err != nil {
		return err
	}
	have, err := os.ReadDir(t.blobs)
	for _, entry := range have {
		size, wanted := sizes[entry.Name()]
		if info, statErr := entry.Info(); statErr == nil && wanted && info.Size() == int64(size) {
			delete(sizes, entry.Name())
		} else {
			err = errors.Join(err, os.Remove(filepath.Join(t.blobs, entry.Name())))
		}
	}
	const batchSize = 8 << 20
	var batch []string
	total, left := 0, len(sizes)
	for object, size := range sizes {
		if batch, total, left = append(batch, object), total+size, left-1; err == nil && (total >= batchSize || left == 0) {
			err, batch, total = t.unpackBatch(ctx, batch), nil, 0
		}
	}
	return err
}

func (t *TeamRepository) unpackBatch(ctx context.Context, objects []string) error {
	texts, err := t.repo.contents(ctx, objects)
	for i, text := range texts {
		err = errors.Join(err, renameio.WriteFile(filepath.Join(t.blobs, objects[i]), []byte(text), 0o600))
	}
	return err
}

// Change commits and pushes, without force. Whoever loses a race commits again on top of the winner.
func (t *TeamRepository) Change(ctx context.Context, files map[string][]byte, day team.Day) error {
	const attempts = 30
	for attempt := 1; ; attempt++ {
		err, tip := t.push(ctx, files, day), t.tip
		if err == nil || ctx.Err() != nil || attempt == attempts {
			return err
		}
		time.Sleep(50*time.Millisecond + rand.N(time.Duration(attempt)*100*time.Millisecond))
		// A winner may not have finished at the first look.
		if t.fetch(ctx) != nil || t.tip == tip && attempt > 2 {
			return err
		}
	}
}

// push makes a commit that says nothing of who made it, or at what time of day.
func (t *TeamRepository) push(ctx context.Context, files map[string][]byte, day team.Day) error {
	const message = "Update the team's counts\n"
	var stream strings.Builder
	fmt.Fprintf(&stream, "reset %s\ncommit %[1]s\ncommitter st <st@invalid> %d +0000\ndata %d\n%s", draftRef, day.Time().Unix(), len(message), message)
	if t.tip != "" {
		stream.WriteString("from " + t.tip + "\n")
	}
	for name, content := range files {
		if content == nil {
			fmt.Fprintf(&stream, "D %s\n", quotePath(name))
		} else {
			fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", quotePath(name), len(content), content)
		}
	}
	if _, err := t.repo.git(ctx, stream.String(), "fast-import", "--quiet", "--force"); err != nil {
		return err
	}
	if changed, err := t.repo.word(ctx, "diff-tree", "--root", "--no-commit-id", "--name-only", draftRef); err != nil || changed == "" {
		return err
	}
	_, err := t.repo.git(ctx, "", "push", "--quiet", "--no-signed", "--no-follow-tags", "--", string(t.remote), draftRef+":refs/heads/"+t.branch)
	return err
}
