package probe

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// Handshake starts an MCP server as an agent would, and reports whether it offers
// anything that would cost context: a tool or instructions.
func Handshake(ctx context.Context, server *exec.Cmd) (offers bool, err error) {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "st-doctor"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return false, err
	}
	defer func() { _ = session.Close() }()
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return false, err
	}
	return len(list.Tools) > 0 || session.InitializeResult().Instructions != "", nil
}

// TryRead makes a skill in an empty folder, watches it with the default back end, reads it, and fails unless the probe saw that.
func TryRead(scratch string) error {
	file := filepath.Join(scratch, "skills", evidence.SkillFile)
	if err := errors.Join(os.Mkdir(filepath.Dir(file), 0o700), os.WriteFile(file, []byte("Read me.\n"), 0o600)); err != nil {
		return err
	}
	seen := false
	watch := &Watch{Roots: []string{filepath.Dir(file)}, Skip: func(string) bool { return false }, Scratch: scratch, Report: func(events ...runs.Event) {
		for _, event := range events {
			seen = seen || event.Kind == runs.EventRead && event.File == file
		}
	}}
	stop, err := watch.Start(Default)
	if err != nil {
		return err
	}
	_, err = os.ReadFile(file)
	stop()
	if err == nil && !seen {
		err = errors.New("a test file was read, and the probe did not see it")
	}
	return err
}

// Needs counts the inotify watches that the roots take, and says how many a user may have. Limit is 0 if unknown.
func (w *Watch) Needs() (watches, limit int) {
	text, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, _ = strconv.Atoi(strings.TrimSpace(string(text)))
	return len(newTree(w.Skip, func(string) {}).grow(w.Roots...)), limit
}
