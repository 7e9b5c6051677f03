package catalogue

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Tracked picks, from files of a checkout, those that belong to the repository, each with when it was last committed.
// One that has been edited since has no time. Where nothing is tracked yet, all belong that are not ignored.
func Tracked(ctx context.Context, checkout string, files []string) (map[string]time.Time, error) {
	git := func(args ...string) ([]string, error) {
		out, err := runGit(ctx, checkout, []string{"GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_LAZY_FETCH=1"}, "", args)
		return strings.FieldsFunc(out, func(r rune) bool { return r == 0 }), err
	}
	paths := append([]string{"--"}, files...)
	names, err := git("ls-files", "-z")
	if err == nil && len(names) == 0 {
		names, err = git(append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, paths...)...)
	}
	tracked, wanted := map[string]time.Time{}, map[string]bool{}
	for _, file := range files {
		wanted[file] = true
	}
	for _, name := range names {
		if file := filepath.Join(checkout, name); wanted[file] {
			tracked[file] = time.Time{}
		}
	}
	// Both fail before the first commit, when no file has a time.
	edited, _ := git(append([]string{"diff-index", "-z", "--name-only", "-G.", "HEAD"}, paths...)...)
	log, _ := git(append([]string{"log", "-z", "--no-renames", "--no-show-signature", "--format=/%ct", "--name-only"}, paths...)...)
	var committed time.Time
	for _, item := range log {
		name := strings.TrimPrefix(item, "\n")
		if stamp, ok := strings.CutPrefix(name, "/"); ok {
			seconds, _ := strconv.ParseInt(stamp, 10, 64)
			committed = time.Unix(seconds, 0)
		} else if known, ok := tracked[filepath.Join(checkout, name)]; ok && known.IsZero() && !slices.Contains(edited, name) {
			tracked[filepath.Join(checkout, name)] = committed
		}
	}
	return tracked, err
}
