// Package catalogue owns git repositories of skills: the copies that `st find` searches, the commit
// that `st publish` sends, and the place of a team's files. All traffic goes through the user's own git.
package catalogue

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"example.com/st/agents/shell"
	"example.com/st/evidence/secret"
	"example.com/st/evidence/sharing"
	"example.com/st/evidence/wording"
)

// Remote is where a repository is, as git takes it. It may hold a password, which String leaves out.
type Remote string

// Locate reads an address as a person writes it. A path is made absolute, from dir.
func Locate(address, dir, home string) Remote {
	// This is git's own rule: a colon before the first slash makes a URL or a host.
	if first, _, _ := strings.Cut(address, "/"); strings.Contains(first, ":") {
		return Remote(address)
	}
	return Remote(shell.Abs(address, dir, home))
}

// String is the address as it may be shown.
func (r Remote) String() string {
	// Git takes passwords that url.Parse rejects. On the web a token may stand as the user's name.
	scheme, rest, _ := strings.Cut(string(r), "://")
	authority, _, _ := strings.Cut(rest, "/")
	if at := strings.LastIndex(authority, "@"); at >= 0 && (strings.HasPrefix(scheme, "http") || strings.Contains(authority[:at], ":")) {
		return secret.Mask(scheme + "://" + rest[at+1:])
	}
	return secret.Mask(string(r))
}

// Source is the address as the `skills` installer takes it. To that a bare path is a
// working tree, and most web addresses are a repository only if they end in .git.
func (r Remote) Source() string {
	address := r.String()
	switch {
	case filepath.IsAbs(address):
		return (&url.URL{Scheme: "file", Path: address}).String()
	case strings.HasPrefix(address, "http") && !strings.Contains(address, "/_git/"):
		return strings.TrimSuffix(strings.TrimSuffix(address, "/"), ".git") + ".git"
	}
	return address
}

// Install is the command that installs a skill from a branch. The installer takes a branch
// only after some kinds of address.
func (r Remote) Install(branch, name string) string {
	source := r.Source()
	if strings.HasPrefix(source, "git@") || strings.HasPrefix(source, "http") || strings.HasPrefix(source, "ssh:") && strings.HasSuffix(source, ".git") {
		return sharing.InstallLine(source+"#"+url.QueryEscape(branch), name)
	}
	clone := "./clone-" + strings.ReplaceAll(branch, "/", "-")
	return wording.ShellCommand("git", "clone", "--branch="+branch, "--", r.String(), clone) + " && " + sharing.InstallLine(clone, name)
}

// repository is a bare repository of st's own.
type repository struct {
	dir string
	// silent keeps git from asking for a password.
	silent bool
}

// git runs one command in the repository.
func (r repository) git(ctx context.Context, stdin string, args ...string) (string, error) {
	env := []string{"GIT_DIR=" + r.dir}
	if r.silent {
		env = append(env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never")
	}
	return runGit(ctx, filepath.Dir(r.dir), env, stdin, args)
}

// runGit runs one command in dir, with further variables. Those by which a hook's git names its own repository are dropped.
func runGit(ctx context.Context, dir string, env []string, stdin string, args []string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE"}, name)
	})
	cmd.Env = append(cmd.Env, env...)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = dir, strings.NewReader(stdin), time.Second
	// On this signal git removes its locks.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	out, err := cmd.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not on PATH; install it")
	case err != nil && ctx.Err() != nil:
		return "", context.Cause(ctx)
	case exited && len(exit.Stderr) > 0:
		return "", fmt.Errorf("git says: %s", secret.Mask(wording.OneLine(string(exit.Stderr))))
	}
	return string(out), err
}

// word runs a command that prints one line.
func (r repository) word(ctx context.Context, args ...string) (string, error) {
	out, err := r.git(ctx, "", args...)
	return strings.TrimSpace(out), err
}

// contents reads objects. A clone that lacks one is removed.
func (r repository) contents(ctx context.Context, objects []string) ([]string, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	out, err := r.git(ctx, strings.Join(objects, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(objects))
	for i := range texts {
		header, rest, _ := strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size >= len(rest) {
			return nil, errors.Join(errors.New("its clone was damaged; try again"), os.RemoveAll(r.dir))
		}
		texts[i], out = rest[:size], rest[size+1:]
	}
	return texts, nil
}

// quotePath writes a path for fast-import.
func quotePath(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(path) + `"`
}

// heads is what a remote has: its branches, and the one that a clone would start on, if any.
type heads struct {
	branches []string
	main     string
}

func (r repository) heads(ctx context.Context, remote Remote) (heads, error) {
	out, err := r.git(ctx, "", "ls-remote", "--symref", "--", string(remote), "HEAD", "refs/heads/*")
	var h heads
	usual := []string{"main", "master"}
	for line := range strings.Lines(out) {
		value, ref, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if target, symbolic := strings.CutPrefix(value, "ref: refs/heads/"); symbolic && ref == "HEAD" {
			usual = slices.Insert(usual, 0, target)
		} else if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok && !symbolic {
			h.branches = append(h.branches, branch)
		}
	}
	// A bare repository's HEAD may name a branch that nobody ever pushed.
	if i := slices.IndexFunc(usual, h.has); i >= 0 {
		h.main = usual[i]
	}
	return h, err
}

func (h heads) has(branch string) bool { return slices.Contains(h.branches, branch) }

// clone takes the newest commit of a branch, or with none of the default one, and checks out no file. Git writes the address into
// the clone's settings with any password, so it is taken out again.
func (r repository) clone(ctx context.Context, remote Remote, branch string) error {
	args := []string{"-c", "clone.defaultRemoteName=origin", "-c", "init.defaultBranch=main", "clone", "--quiet", "--bare", "--no-local", "--no-tags", "--depth=1"}
	if branch != "" {
		args = append(args, "--branch="+branch)
	}
	_, err := r.git(ctx, "", append(args, "--", string(remote), r.dir)...)
	if err == nil {
		_, err = r.git(context.WithoutCancel(ctx), "", "config", "--remove-section", "remote.origin")
	}
	return err
}
