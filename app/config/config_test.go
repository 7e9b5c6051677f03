package config

import (
	"os"
	"reflect"
	"testing"

	"example.com/st/agents"
	"example.com/st/agents/edit"
	"example.com/st/agents/workdir"
	"example.com/st/evidence/patterns"
)

func TestProjectOverridesUserKeyByKey(t *testing.T) {
	env, dir := agents.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}, t.TempDir()
	place := workdir.Place{Dir: dir + "/sub", Worktree: dir}
	want, _ := Load(env, place)
	if err := edit.Apply(
		edit.Create(want.UserFile, "find.catalogues = ['/srv/skills']\n[patterns]\nmin_sessions = 5\nmin_length = 3\nmax_length = 4\nignored_tools = ['Read']\n"),
		edit.Create(dir+"/.st.toml", "[health]\ndays = 30\n[patterns]\nmin_sessions = 2\nlookback_days = 7\nmin_confidence = 1\n"),
	); err != nil {
		t.Fatal(err)
	}
	want.Days, want.Catalogues, want.Patterns = 30, []string{"/srv/skills"}, patterns.Settings{
		MinSessions: 2, MinLength: 3, MaxLength: 4, LookbackDays: 7, MinConfidence: 1, IgnoredTools: []string{"Read"},
	}
	if got, err := Load(env, place); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
}

func TestInjectChoiceIsKeptAndForgotten(t *testing.T) {
	env, place := agents.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}, workdir.Place{Dir: t.TempDir()}
	config, _ := Load(env, place)
	for _, skills := range [][]string{{"a \"b\"", "c"}, {}, nil} {
		change, err := config.PlanInject(skills)
		if err == nil {
			err = edit.Apply(change)
		}
		if got, loadErr := Load(env, place); err != nil || loadErr != nil || !reflect.DeepEqual(got.Inject, skills) {
			t.Errorf("got %#v (%v, %v), want %#v", got.Inject, err, loadErr, skills)
		}
	}
	if _, err := os.Stat(config.ProjectFile); err == nil {
		t.Error("an empty file is left")
	}
}
