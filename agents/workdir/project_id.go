package workdir

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/st/agents/disk"
	"example.com/st/agents/reach"
)

// ID returns the identity that the project at a path shares with its clones: its remote, or
// else its root commit. It is empty for a project that only its path identifies, or that is gone.
func (a *ProjectResolver) ID(project string) string {
	if !filepath.IsAbs(project) {
		return ""
	}
	find, _ := a.ids.LoadOrStore(project, sync.OnceValue(func() string { return a.findID(project, 0) }))
	return find.(func() string)() //nolint:forcetypeassert // only this function stores there
}

// maxClones bounds a chain of local clones, which may be a loop.
const maxClones = 4

func (a *ProjectResolver) findID(project string, depth int) string {
	gitDir := gitDirOf(project)
	config := filepath.Join(gitDir, "config")
	info, err := reach.Stat(config)
	if gitDir == "" || err != nil {
		return ""
	}
	// git writes its configuration anew for every change, and when it makes a repository.
	stamp := fmt.Sprint(config, info.Size(), info.ModTime().UnixNano())
	if text, _ := disk.ReadFile(config); strings.Contains(strings.ToLower(text), "[remote") {
		remote := a.memo("remote"+stamp, func() string {
			return RemoteID(chooseRemote(askGit("config", "--file", config, "--null", "--get-regexp", `^remote\..*\.url$`)), project)
		})
		if remote != "" && !filepath.IsAbs(remote) {
			return remote
		}
		// A clone of a folder on this machine is what that is.
		if remote != "" && depth < maxClones {
			if id := a.findID(remote, depth+1); id != "" {
				return id
			}
		}
	}
	if !hasCommits(gitDir) {
		return ""
	}
	return a.memo("root"+stamp, func() string {
		roots := strings.Fields(askGit("--git-dir", gitDir, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"))
		return cmp.Or(roots...)
	})
}

func (a *ProjectResolver) memo(key string, work func() string) string {
	if a.Memo == nil {
		return work()
	}
	return a.Memo(key, work)
}

// gitDirOf returns git's folder for a checkout or a bare repository, or "".
func gitDirOf(project string) string {
	dotGit := filepath.Join(project, ".git")
	if disk.IsDir(dotGit) {
		return dotGit
	} else if linked := linkedGitDir(project); linked != "" {
		return linked
	} else if disk.IsDir(filepath.Join(project, "objects")) && disk.Exists(filepath.Join(project, "HEAD")) {
		return project
	}
	return ""
}

// hasCommits saves asking git, at every scan, about a repository that is still empty.
func hasCommits(gitDir string) bool {
	branches, _ := reach.ReadDir(filepath.Join(gitDir, "refs", "heads")) // the other two tell as well
	return len(branches) > 0 || disk.Exists(filepath.Join(gitDir, "packed-refs")) || disk.Exists(filepath.Join(gitDir, "reftable"))
}

// askGit returns what git prints, or nothing if it fails.
func askGit(args ...string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, "git", args...)
	git.Dir, git.WaitDelay = "/", time.Second
	git.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1")
	out, err := git.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

// chooseRemote picks origin, or else the first, from git's list of keys and values.
func chooseRemote(list string) (first string) {
	for pair := range strings.SplitSeq(list, "\x00") {
		key, address, _ := strings.Cut(pair, "\n")
		if key == "remote.origin.url" {
			return address
		}
		first = cmp.Or(first, address)
	}
	return first
}

// RemoteID spells a remote as host/path, whichever protocol reaches it, and without credentials.
// A folder on this machine is given as an absolute path; dir is where a relative one starts.
func RemoteID(address, dir string) string {
	var host, path string
	before, after, colon := strings.Cut(address, ":")
	switch {
	case address == "":
		return ""
	case strings.HasPrefix(after, "//"):
		parsed, err := url.Parse(address)
		if err != nil {
			return ""
		} else if parsed.Scheme == "file" {
			return filepath.Clean(parsed.Path)
		}
		host, path = parsed.Hostname(), parsed.Path
	case strings.HasPrefix(after, ":"):
		return "" // what follows a helper's name can be any text
	case colon && !strings.Contains(before, "/"):
		host, path = before[strings.LastIndexByte(before, '@')+1:], after
	case filepath.IsAbs(address):
		return filepath.Clean(address)
	default:
		return filepath.Join(dir, address)
	}
	if host == "" || strings.Contains(path, "@") {
		return ""
	}
	// The large hosts take a repository's name in any case.
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
}
