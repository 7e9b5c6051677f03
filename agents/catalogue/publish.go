package catalogue

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/scratch"
	"example.com/st/evidence/sharing"
)

// Draft takes a publication through its steps: Pack, Stage and Push. It works in a
// repository of its own, so no checkout of the user's is touched.
type Draft struct {
	publication *sharing.Publication
	remote      Remote
	scratch     string
	repo        repository
	// parent is empty in an empty repository.
	parent, tree string
}

// NewDraft starts on a publication that has its skill, its folder and perhaps a branch. Close it afterwards.
func NewDraft(publication *sharing.Publication, remote Remote) (*Draft, error) {
	publication.URL = remote.String()
	dir, err := scratch.Make("st-publish-")
	return &Draft{publication: publication, remote: remote, scratch: dir, repo: repository{dir: filepath.Join(dir, "clone.git")}}, err
}

// Close removes the draft's files.
func (d *Draft) Close() { scratch.Remove(d.scratch) }

// Stage reads the remote, and works out the branch and what the commit would change. It sends nothing.
func (d *Draft) Stage(ctx context.Context) error {
	p := d.publication
	named := p.Branch != ""
	if !named {
		p.Branch = branchFor(p)
	}
	if _, err := d.repo.git(ctx, "", "check-ref-format", "refs/heads/"+p.Branch); err != nil || p.Branch[0] == '-' || p.Branch == "HEAD" {
		return fmt.Errorf("git takes no branch named %q; give another with --branch", p.Branch)
	}
	heads, err := d.repo.heads(ctx, d.remote)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", d.remote, err)
	}
	p.Base = heads.main
	if heads.has(p.Branch) {
		p.Base = p.Branch
	}
	if err := d.start(ctx); err != nil {
		return err
	}
	if err := d.writeTree(ctx); err != nil {
		return err
	}
	if err := d.compare(ctx); err != nil {
		return err
	}
	if !named && p.Base == p.Branch && p.Changes() > 0 {
		return fmt.Errorf("the branch %s exists, and has been changed since it was published; name a branch with --branch", p.Branch)
	}
	if p.Changes() == 0 {
		p.Branch = p.Base
	}
	p.Install = d.remote.Install(p.Branch, p.Skill)
	if p.Branch == heads.main {
		p.Install = sharing.InstallLine(d.remote.Source(), p.Skill)
	}
	author, err := d.repo.word(ctx, "var", "GIT_AUTHOR_IDENT")
	if err != nil {
		return errors.New("git does not know who you are; set user.name and user.email with `git config --global`")
	}
	p.Author = author[:strings.LastIndex(author, ">")+1]
	return nil
}

// branchFor names a branch after the content, so that each version gets a new one and publishing twice does no harm.
func branchFor(p *sharing.Publication) string {
	sum := sha256.New()
	for _, file := range p.Files {
		_, _ = fmt.Fprintf(sum, "%s %q %d\n%s", mode(file), file.Path, file.Size, file.Content) // a hash takes anything
	}
	return fmt.Sprintf("skill-%s-%.4x", p.Skill, sum.Sum(nil))
}

func mode(file sharing.File) string {
	switch {
	case file.Link:
		return "120000"
	case file.Executable:
		return "100755"
	}
	return "100644"
}

func (d *Draft) folder() string { return "skills/" + d.publication.Skill }

func (d *Draft) start(ctx context.Context) (err error) {
	if d.publication.Base == "" {
		_, err = d.repo.git(ctx, "", "init", "--quiet", "--bare")
	} else if err = d.repo.clone(ctx, d.remote, d.publication.Base); err == nil {
		d.parent, err = d.repo.word(ctx, "rev-parse", "HEAD")
	}
	return err
}

// draftRef names the commit that holds the staged tree.
const draftRef = "refs/st/draft"

// writeTree puts the very bytes that were checked in the skill's place, past any filter or ignore rule of the repository.
func (d *Draft) writeTree(ctx context.Context) error {
	var stream strings.Builder
	stream.WriteString("commit " + draftRef + "\ncommitter st <> 0 +0000\ndata 0\n")
	if d.parent != "" {
		stream.WriteString("from " + d.parent + "\n")
	}
	fmt.Fprintf(&stream, "D %s\n", quotePath(d.folder()))
	for _, file := range d.publication.Files {
		fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", mode(file), quotePath(d.folder()+"/"+file.Path), file.Size, file.Content)
	}
	_, err := d.repo.git(ctx, stream.String(), "-c", "core.ignoreCase=false", "fast-import", "--quiet")
	if err == nil {
		d.tree, err = d.repo.word(ctx, "rev-parse", draftRef+"^{tree}")
	}
	return err
}

// compare marks each file with what the commit does to it, and adds those that it removes.
func (d *Draft) compare(ctx context.Context) error {
	p := d.publication
	out, err := d.repo.git(ctx, "", "diff-tree", "-r", "-z", "--root", "--no-commit-id", "--no-renames", "--name-status", draftRef)
	if err != nil {
		return err
	}
	for i := range p.Files {
		p.Files[i].Status = sharing.Unchanged
	}
	for fields := strings.Split(out, "\x00"); len(fields) > 1; fields = fields[2:] {
		path, inside := strings.CutPrefix(fields[1], d.folder()+"/")
		i := slices.IndexFunc(p.Files, func(f sharing.File) bool { return f.Path == path })
		switch {
		case !inside:
			return fmt.Errorf("%s is a file, a link or a submodule in %s, and st replaces none; publish to another repository", fields[1], d.remote)
		case i < 0:
			p.Files = append(p.Files, sharing.File{Path: path, Status: sharing.Removed})
		case fields[0] == "A":
			p.Files[i].Status = sharing.Added
		default:
			p.Files[i].Status = sharing.Changed
		}
	}
	return nil
}

// Push commits what was staged, as the user, and pushes it without force.
func (d *Draft) Push(ctx context.Context) error {
	p, verb := d.publication, "Add"
	if slices.ContainsFunc(p.Files, func(f sharing.File) bool { return f.Status != sharing.Added }) {
		verb = "Update"
	}
	args := []string{"commit-tree", "-m", fmt.Sprintf("%s the %s skill", verb, p.Skill)}
	if d.parent != "" {
		args = append(args, "-p", d.parent)
	}
	// Unlike commit, commit-tree does not read this setting itself.
	if sign, _ := d.repo.word(ctx, "config", "--type=bool", "commit.gpgSign"); sign == "true" {
		args = append(args, "--gpg-sign")
	}
	commit, err := d.repo.word(ctx, append(args, d.tree)...)
	if err != nil {
		return err
	}
	if _, err := d.repo.git(ctx, "", "push", "--quiet", "--", string(d.remote), commit+":refs/heads/"+p.Branch); err != nil {
		return fmt.Errorf("nothing was published: %w", err)
	}
	p.Commit = commit
	return nil
}
