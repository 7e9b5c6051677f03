package catalogue

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// Export writes the files of a commit of the checkout at top to the same path below scratch. It changes nothing in the repository.
func Export(ctx context.Context, top, commit, scratch string) error {
	git := func(args ...string) (string, error) {
		env := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, ".index"), "GIT_LFS_SKIP_SMUDGE=1"}
		settings := []string{"-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"}
		return runGit(ctx, top, env, "", append(settings, args...))
	}
	tree, err := git("rev-parse", "--verify", "--end-of-options", commit+"^{tree}")
	if err != nil {
		return fmt.Errorf("cannot find the commit %q (%w); a shallow clone has to fetch it first", commit, err)
	}
	if _, err = git("read-tree", strings.TrimSpace(tree)); err == nil {
		_, err = git("checkout-index", "--all", "--prefix="+filepath.Join(scratch, top)+"/")
	}
	return err
}
