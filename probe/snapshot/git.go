package snapshot

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/st/evidence/runs"
)

const gitTimeout = 10 * time.Second

// checkout is what git says of a worktree, once done is closed.
type checkout struct {
	top   string
	began time.Time
	done  chan struct{}
	// walked is closed, at walkedAt, once git looks at no more files of the worktree.
	walked   chan struct{}
	walkedAt time.Time

	head, branch string
	changes      []runs.GitStatusLine
	// tracked are the Markdown files in the index, sorted.
	tracked []string
	err     error
}

func startGitStatus(top string) *checkout {
	c := &checkout{top: top, began: time.Now(), done: make(chan struct{}), walked: make(chan struct{})}
	go func() {
		defer close(c.done)
		var status, tracked string
		if top != "" {
			status, c.err = c.git("", "status", "--porcelain=v2", "--branch", "-z", "--untracked-files=all", "--no-renames", "--no-ahead-behind")
		}
		c.walkedAt = time.Now()
		close(c.walked)
		if top == "" || c.err != nil {
			return
		}
		c.readStatus(status)
		tracked, c.err = c.git("", "ls-files", "-z", "--", ":(icase)*.md")
		c.tracked = strings.Split(tracked, "\x00")
		slices.Sort(c.tracked)
	}()
	return c
}

// git runs a command that takes no lock, writes nothing and starts no file monitor.
func (c *checkout) git(stdin string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Env, cmd.Stdin = c.top, append(os.Environ(), "GIT_OPTIONAL_LOCKS=0"), strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		err = errors.New(first)
	}
	return string(out), err
}

func (c *checkout) readStatus(status string) {
	for record := range strings.SplitSeq(status, "\x00") {
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
			if oid, ok := strings.CutPrefix(rest, "branch.oid "); ok && oid != "(initial)" {
				c.head = oid
			} else if name, ok := strings.CutPrefix(rest, "branch.head "); ok {
				c.branch = name
			}
		case "?":
			c.changes = append(c.changes, runs.GitStatusLine{Path: rest, Status: "??"})
		case "1", "u":
			// The path is the last field: the eighth, or the tenth of an unmerged file.
			count := 8
			if kind == "u" {
				count = 10
			}
			fields := strings.SplitN(rest, " ", count)
			c.changes = append(c.changes, runs.GitStatusLine{Path: fields[len(fields)-1], Status: fields[0]})
		}
	}
}

// committed returns each file's content at the head; empty for one that is new there.
func (c *checkout) committed(paths []string) []string {
	texts := make([]string, len(paths))
	if c.head == "" || len(paths) == 0 {
		return texts
	}
	var query strings.Builder
	for _, path := range paths {
		query.WriteString(c.head + ":" + strings.ReplaceAll(path, "\n", "") + "\n")
	}
	out, _ := c.git(query.String(), "cat-file", "--batch=%(objectsize)") // every line then shows as uncommitted
	for i := range texts {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		if size, err := strconv.Atoi(header); err == nil && size < len(out) {
			texts[i], out = out[:size], out[size+1:]
		}
	}
	return texts
}
