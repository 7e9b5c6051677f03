package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"example.com/st/agents/chars"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
)

// untrusted is why the CLI does not trust a folder. It then loads neither the folder's
// skills and settings nor anyone's hooks and MCP servers.
type untrusted struct {
	// why is a clause, and fix a sentence.
	why, fix string
	file     string
	line     int
	// undecided is set when no rule covers the folder, so that a flag may have trusted single sessions.
	undecided bool
}

// untrusted returns nil if a session that starts in dir is trusted.
func (c *configuration) untrusted(dir string) *untrusted {
	const trustVar, restrictVar = "GEMINI_CLI_TRUST_WORKSPACE", "GEMINI_RESTRICTED_MODE"
	switch {
	case c.env.Getenv(restrictVar) == "true":
		return &untrusted{why: restrictVar + " is true", fix: "Unset " + restrictVar + "."}
	case c.env.Getenv(trustVar) == "false":
		return &untrusted{why: trustVar + " is false", fix: "Unset " + trustVar + "."}
	case c.env.Getenv(trustVar) == "true", isFalse(c.settings("").Get("security.folderTrust.enabled")):
		return nil
	}
	path := c.trustPath()
	c.usesTrustFile = true
	text, target := c.files.Text(path), skillfile.RealPath(dir)
	var rule, level gjson.Result
	for key, value := range gjson.Parse(text).ForEach {
		covered := filepath.Clean(key.Str)
		if value.Str == "TRUST_PARENT" {
			covered = filepath.Dir(covered)
		}
		if len(key.Str) > len(rule.Str) && evidence.Within(target, c.resolve(covered)) {
			rule, level = key, value
		}
	}
	fix := fmt.Sprintf("Start Gemini CLI in %s and trust the folder when it asks, or with /permissions trust.", dir)
	switch level.Str {
	case "TRUST_FOLDER", "TRUST_PARENT":
		return nil
	case "DO_NOT_TRUST":
		return &untrusted{why: rule.Str + " is marked DO_NOT_TRUST", fix: fix, file: path, line: chars.LineAt(text, level.Index)}
	}
	return &untrusted{why: "no rule in trustedFolders.json covers " + dir, fix: fix, file: path, undecided: true}
}

func (c *configuration) trustPath() string {
	return cmp.Or(c.env.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(c.home, "trustedFolders.json"))
}

// resolve follows links once for each of the paths that every folder is checked against.
func (c *configuration) resolve(path string) string {
	if c.targets[path] == "" {
		c.targets[path] = skillfile.RealPath(path)
	}
	return c.targets[path]
}

func (d *untrusted) obstacle() evidence.Obstacle {
	return evidence.Obstacle{
		Cause: evidence.Gated, Effect: evidence.Disabled, File: d.file, Line: d.line, Fix: d.fix,
		Evidence: fmt.Sprintf("Gemini CLI loads a folder's skills only if it trusts the folder, and %s.", d.why),
	}
}
