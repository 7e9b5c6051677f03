package openclaw

import (
	"html"
	"path/filepath"
	"strings"

	"example.com/st/agents/chars"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

const entryStart, entryEnd = "  <skill>\n", "  </skill>"

// entry is a skill's block in the listing. Without a description it has no such line.
func (a *Agent) entry(name, description, path string) string {
	line := func(tag, text string) string {
		if text == "" {
			return ""
		}
		return "    <" + tag + ">" + chars.EscapeXML(text) + "</" + tag + ">\n"
	}
	if a.env.Home != "/" && evidence.Within(path, a.env.Home) {
		path = "~" + path[len(a.env.Home):]
	}
	return entryStart + line("name", name) + line("description", description) + line("location", path) + entryEnd
}

// setEntry predicts the entry, whose location has its links resolved.
func (a *Agent) setEntry(skill *evidence.Skill, description string) {
	skill.Entry = a.entry(skill.Name, description, skill.RealPath)
	skill.EntryTokens = tokens(skill.Entry)
}

// parseListing splits the skills part of a prompt, as a session's snapshot records it.
func (a *Agent) parseListing(prompt string) evidence.Listing {
	listing := evidence.Listing{Chars: chars.Count(prompt)}
	for _, block := range strings.Split(prompt, entryStart)[1:] {
		block, _, _ = strings.Cut(block, entryEnd)
		field := func(tag string) string { return strings.Clone(html.UnescapeString(logfile.Tagged(block, tag))) }
		text := entryStart + block + entryEnd
		entry := evidence.Entry{Name: field("name"), Description: field("description"), Chars: chars.Count(text), Tokens: tokens(text)}
		if location := field("location"); location != "" {
			entry.Path = shell.Abs(location, "/", a.env.Home)
			entry.Bundled = packageOf(entry.Path) != ""
		}
		listing.Entries = append(listing.Entries, entry)
	}
	return listing
}

// packageOf returns the installation of OpenClaw that ships a skill file, if one does.
// It need not exist any more.
func packageOf(file string) string {
	root := filepath.Dir(filepath.Dir(file))
	if name := filepath.Base(root); name != "skills" && name != "custodian-skills" {
		return ""
	}
	dir := filepath.Dir(root)
	// The container image has it in /app, and a checkout anywhere.
	if strings.HasSuffix(dir, "/node_modules/openclaw") || dir == "/app" || disk.Exists(filepath.Join(dir, "openclaw.mjs")) {
		return dir
	}
	return ""
}
