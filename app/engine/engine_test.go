package engine

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"example.com/st/agents"
	"example.com/st/evidence/runs"
	"example.com/st/store"
)

// newEngine makes an engine with an empty home of its own, and a project in that as its current folder.
func newEngine(t *testing.T) *Engine {
	t.Helper()
	t.Setenv(agents.RunVariable, "")
	t.Setenv(agents.HomeVariable, "")
	home, err := AbsRealPath(t.TempDir())
	check(t, err)
	writeFile(t, filepath.Join(home, "project", ".git", "HEAD"), "ref: refs/heads/main\n")
	return New(agents.Env{Home: home, Getenv: func(string) string { return "" }}, filepath.Join(home, "project"))
}

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// beginRun starts a run of the first agent, which is held until the test ends.
func beginRun(t *testing.T, e *Engine, plan runs.Plan) *store.LiveRun {
	t.Helper()
	live, err := e.Store.Begin("run1")
	check(t, err)
	t.Cleanup(live.Release)
	plan.Run.ID, plan.Run.Agent, plan.Run.Dir, plan.Agents = live.ID, e.Agents[0].Name(), e.Dir, e.AgentNames()[:1]
	check(t, live.SetPlan(&plan))
	return live
}
