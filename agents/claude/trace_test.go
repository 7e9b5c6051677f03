package claude

import (
	"strings"
	"testing"
)

func TestWhichArgumentsPassThrough(t *testing.T) {
	for args, want := range map[string]bool{
		"": false, "update": true, "mcp list": true, "--verbose plugin list": true, "-p hi --help": true, "--bg hi": true,
		"-p update": false, "-pc update": false, "--model doctor": false, "--resume stop": false, "--add-dir logs mcp": false,
		"--append-system-prompt --help": false, "-- --help": false,
	} {
		if got := (&Agent{}).StartsNoSession(strings.Fields(args)); got != want {
			t.Errorf("%q passes: %v", args, got)
		}
	}
}

func TestProjectFolder(t *testing.T) {
	if got := projectFolder("/a b/é😀.x"); got != "-a-b-----x" {
		t.Error(got)
	}
}
