package claude

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhichSettingsAreDropped(t *testing.T) {
	for text, want := range map[string]string{
		`{"unknown": [1], "theme": 5, "env": {"A": 1}, "attribution": false}`: "",
		`{"permissions": {"allow": [1, "Bash("], "defaultMode": "manual"}}`:   "",
		`{"hooks": {"Stop": [{"command": "x"}], "PreToolUse": null}}`:         "",
		`{"model": 5, "model": "opus"}`:                                       "",
		`{"model": "opus", "model": 5}`:                                       "model must be text",
		"{\n\"verbose\": true,\n}":                                            "not valid JSON (line 2",
		`{"disableWorkflows": null}`:                                          "",
		`{"verbose": null}`:                                                   "verbose must be true or false",
		`[]`:                                                                  "does not hold an object",
		"\n{\"permissions\": {\n\"allow\": \"Bash\"}}":                        "line 3: permissions.allow must be a list",
		`{"skillOverrides": {"a.b": false}}`:                                  `skillOverrides.a.b must be "on" or`,
		`{"enabledPlugins": {"a@b": "true"}}`:                                 "enabledPlugins.a@b must be true or false",
		`{"cleanupPeriodDays": 0}`:                                            "cleanupPeriodDays must be a whole number above 0",
		`{"statusLine": {"command": "x"}}`:                                    "statusLine must be an object with type and command",
		`{"hooks": {"PreToolUse": [{"command": "x"}]}}`:                       "hooks.PreToolUse must be",
	} {
		if err := checkSettings(text); (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
