package engine

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/st/agents"
	"example.com/st/agents/scratch"
	"example.com/st/evidence/wording"
)

// version asks an agent's program for its version, and is empty if it does not tell.
// Agents set up their folders even for that, so the program gets a home of its own.
func (d *Doctor) version(agent agents.Agent, program string) string {
	var answer []byte
	err := scratch.With("st-version-", func(ctx context.Context, home string) (err error) {
		answer, err = d.askVersion(ctx, agent, program, home)
		return err
	})
	if err != nil {
		return ""
	}
	return wording.VersionIn(string(answer))
}

func (d *Doctor) askVersion(ctx context.Context, agent agents.Agent, program, home string) ([]byte, error) {
	// A version manager's shim looks for the real program in the home, so all but the agent's own files is linked.
	// The cache is linked entry by entry, as a program that has never run may unpack itself there.
	cache := filepath.Join(home, ".cache")
	_ = os.Mkdir(cache, 0o700) // at worst the version stays unknown
	for to, from := range map[string]string{cache: d.Env.Path("XDG_CACHE_HOME", ".cache"), home: d.Env.Home} {
		entries, _ := os.ReadDir(from)
		for _, entry := range entries {
			if path := filepath.Join(from, entry.Name()); !strings.HasPrefix(entry.Name(), "."+agent.Name()) && path != agent.Home() {
				_ = os.Symlink(path, filepath.Join(to, entry.Name())) // as above
			}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, programTimeout)
	defer cancel()
	ask := exec.CommandContext(ctx, program, "--version")
	// This drops the variable that moves the agent's folder, which names it or its parent.
	ask.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool {
		_, value, _ := strings.Cut(pair, "=")
		return slices.Contains([]string{agent.Home(), filepath.Dir(agent.Home())}, filepath.Clean(value))
	}), "HOME="+home, "XDG_CACHE_HOME="+cache)
	// The program may be a launcher, whose child must stop with it.
	ask.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	ask.Cancel, ask.WaitDelay = func() error { return syscall.Kill(-ask.Process.Pid, syscall.SIGKILL) }, time.Second
	return ask.Output()
}
