package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/jsonl"
	"example.com/st/agents/skillfile"
)

// manifest is what Codex makes of a plugin.json.
type manifest struct {
	// path is empty if the folder has none, and name if the file gives none that Codex can read.
	path, name string
	// roots are the folders of skills that it names.
	roots []string
	// portable is set for a manifest in the Agent Plugins format, whose skills lie directly in skills.
	portable bool
	// fault is a clause that says why Codex refuses the plugin.
	fault string
}

const portableSchemas, portableSchema = "https://agent-plugins.org/schemas/", portableSchemas + "1.0.0/plugin.schema.json"

// readManifest reads the manifest of an installed plugin. One at its top counts only if it has the portable schema.
func readManifest(dir string) manifest {
	client, path := readClientManifest(dir), filepath.Join(dir, "plugin.json")
	text, _, _ := skillfile.ReadRegular(path, disk.MaxFileBytes) // most plugins have none
	fields := gjson.Parse(text)
	schema := fields.Get(`\$schema`).Str
	if !jsonl.Valid(text) || !strings.HasPrefix(schema, portableSchemas) {
		if client.path == "" {
			client.path = filepath.Join(dir, ".codex-plugin", "plugin.json")
			client.fault = "it has no plugin.json in .codex-plugin, .claude-plugin or .cursor-plugin, and none with the Agent Plugins $schema at its top"
		}
		return client
	}
	m := manifest{path: path, name: fields.Get("name").Str, portable: true}
	m.fault = cmp.Or(wrongType(fields, isText, "text", "version description homepage repository license author.name author.email author.url"),
		wrongType(fields, gjson.Result.IsObject, "an object", "author"), wrongType(fields, isTexts, "a list of texts", "keywords"))
	switch valid, _ := regexp.MatchString(`^[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?$`, m.name); {
	case schema != portableSchema:
		m.fault = "the $schema of its manifest is not " + portableSchema
	case !valid || strings.Contains(m.name, "--") || strings.Contains(m.name, ".."):
		m.fault = "its manifest lacks a name of lower-case letters, digits, and single dots or dashes"
	case client.fault != "" && filepath.Base(filepath.Dir(client.path)) == ".codex-plugin":
		m.path, m.fault = client.path, client.fault // Codex lays that file over the portable one
	}
	return m
}

// readClientManifest reads the first manifest that a folder has for Codex, Claude Code or Cursor.
func readClientManifest(dir string) manifest {
	for _, folder := range []string{".codex-plugin", ".claude-plugin", ".cursor-plugin"} {
		path := filepath.Join(dir, folder, "plugin.json")
		if text, _, err := skillfile.ReadRegular(path, disk.MaxFileBytes); err == nil {
			m := parseClientManifest(dir, text)
			m.path = path
			return m
		}
	}
	return manifest{}
}

func parseClientManifest(dir, text string) (m manifest) {
	if _, err := edit.JSON.Standard(text); err != nil {
		return manifest{fault: fmt.Sprintf("its manifest is not valid JSON (%s)", err)}
	}
	fields := gjson.Parse(text)
	if m.fault = wrongType(fields, isText, "text", "name"); m.fault != "" {
		return m
	}
	if m.name = fields.Get("name").Str; strings.TrimSpace(m.name) == "" {
		m.name = filepath.Base(dir)
	}
	orNull := func(is func(gjson.Result) bool) func(gjson.Result) bool {
		return func(value gjson.Result) bool { return value.Type == gjson.Null || is(value) }
	}
	m.fault = cmp.Or(wrongType(fields, orNull(isText), "text", "version description apps interface.displayName interface.shortDescription interface.category"),
		wrongType(fields, orNull(gjson.Result.IsObject), "an object", "interface"),
		wrongType(fields, isTexts, "a list of texts", "keywords interface.capabilities interface.screenshots"))
	// Codex passes over a value of another type, and a path that does not lead from ./ into the plugin.
	if paths := fields.Get("skills"); isText(paths) || isTexts(paths) {
		for _, path := range paths.Array() {
			if rest, ok := strings.CutPrefix(path.Str, "./"); ok && rest != "" && !slices.Contains(strings.Split(rest, "/"), "..") {
				m.roots = append(m.roots, filepath.Join(dir, rest))
			}
		}
	}
	slices.Sort(m.roots)
	return m
}

// wrongType words the fault of the first of some keys, separated by spaces, that has a value of another type.
func wrongType(fields gjson.Result, is func(gjson.Result) bool, wanted, keys string) string {
	for key := range strings.FieldsSeq(keys) {
		if value := fields.Get(key); value.Exists() && !is(value) {
			return fmt.Sprintf("%s in its manifest is not %s", key, wanted)
		}
	}
	return ""
}

func isText(value gjson.Result) bool { return value.Type == gjson.String }

func isTexts(value gjson.Result) bool {
	return value.IsArray() && !slices.ContainsFunc(value.Array(), func(item gjson.Result) bool { return !isText(item) })
}
