package claude

import (
	"bufio"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/reach"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/wording"
)

const startEvent = "SessionStart"

// startCommands are the commands that the plugin runs when a session starts, and the labels that transcripts show in their place.
func (p *plugin) startCommands() (commands []string) {
	for _, l := range p.hooks {
		for _, handler := range gjson.Get(l.Text, "hooks."+startEvent+".#.hooks|@flatten").ForEach {
			commands = append(commands, cmp.Or(handler.Get("statusMessage").Str, handler.Get("command").Str))
		}
	}
	return commands
}

// subagentFiles are the files that define the plugin's subagents. Those that its manifest names replace the usual folder.
func (p *plugin) subagentFiles() (files []string) {
	for _, value := range p.manifest.fields["agents"].Array() {
		files = append(files, filepath.Join(p.dir, value.Str))
	}
	if len(files) > 0 {
		return files
	}
	found, _ := logfile.FindFiles(filepath.Join(p.dir, "agents"), func(name string) bool { return strings.HasSuffix(name, ".md") }, nil)
	return logfile.Keys(found)
}

// predictExtras works out the plugin's subagents' entries from their files.
func (p *plugin) predictExtras() evidence.PluginExtras {
	extras := evidence.PluginExtras{StartHook: len(p.startCommands()) > 0}
	for _, path := range p.subagentFiles() {
		if file, err := skillfile.Read(path); err == nil {
			front := file.Frontmatter()
			extras.Subagents++
			extras.SubagentTokens += tokens(fmt.Sprintf("- %s:%s: %s (Tools: %s)\n",
				p.name, cmp.Or(front.Text("name"), file.Stem()), wording.OneLine(front.Text("description")), cmp.Or(front.Text("tools"), "All tools")))
		}
	}
	return extras
}

// addExtras notes the plugins, and what they put into a session besides their entries in the listing, as the newest session got it.
func (d *discovery) addExtras(plugins []*plugin) {
	d.inventory.Extras = map[string]evidence.PluginExtras{}
	var start []gjson.Result
	for _, p := range plugins {
		if p.added {
			d.inventory.AddedPlugin = p.key
		} else if p.dir != "" {
			d.inventory.Plugins = append(d.inventory.Plugins, evidence.Plugin{
				Key: p.key, Name: p.name, Dir: p.dir, Project: p.root.Project, Obstacles: p.obstacles, DependsOn: p.dependsOn(plugins),
			})
		}
		commands := p.startCommands()
		switch {
		case !p.loads() || len(commands) == 0 && !p.manifest.has("agents") && !disk.IsDir(filepath.Join(p.dir, "agents")):
		case p.added:
			d.inventory.Extras[p.key] = p.predictExtras()
		default:
			if start == nil {
				start = startOf(d.search.Log)
			}
			shared := func(command string) bool {
				return slices.ContainsFunc(plugins, func(other *plugin) bool {
					return other != p && other.loads() && slices.Contains(other.startCommands(), command)
				})
			}
			d.inventory.Extras[p.key] = p.recordedExtras(start, slices.DeleteFunc(commands, shared))
		}
	}
}

// recordedExtras finds the plugin's part of a session's first attachments. A transcript names a hook only by its command,
// so commands must be the plugin's alone.
func (p *plugin) recordedExtras(start []gjson.Result, commands []string) evidence.PluginExtras {
	extras := evidence.PluginExtras{StartHook: len(p.startCommands()) > 0}
	for _, attachment := range start {
		for _, line := range attachment.Get("addedLines").Array() {
			if attachment.Get("type").Str == "agent_listing_delta" && strings.HasPrefix(line.Str, "- "+p.name+":") && !strings.HasPrefix(line.Str, "- "+p.name+": ") {
				extras.Subagents, extras.SubagentTokens = extras.Subagents+1, extras.SubagentTokens+tokens(line.Str+"\n")
			}
		}
		if attachment.Get("type").Str == "hook_success" && attachment.Get("hookEvent").Str == startEvent && slices.Contains(commands, attachment.Get("command").Str) {
			text := cmp.Or(attachment.Get("content").Str, gjson.Get(attachment.Get("stdout").Str, "hookSpecificOutput.additionalContext").Str)
			extras.HookSeen, extras.HookTokens = true, extras.HookTokens+tokens(shownOf(text))
		}
	}
	return extras
}

// shownOf is as much of a hook's text as the model gets: a long one is saved to a file, and only its start is shown.
func shownOf(text string) string {
	const longest, preview = 10_000, 2_200
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:preview])
	}
	return text
}

// startOf returns the attachments before a transcript's first reply. It is empty, and not nil, for one that is gone.
func startOf(path string) []gjson.Result {
	const longestLine, mostLines = 1 << 20, 200
	attachments := []gjson.Result{}
	file, err := reach.Open(path)
	if err != nil {
		return attachments
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, longestLine)
	for n := 0; n < mostLines && lines.Scan(); n++ {
		switch gjson.GetBytes(lines.Bytes(), "type").Str {
		case "assistant":
			return attachments
		case "attachment":
			attachments = append(attachments, gjson.GetBytes(lines.Bytes(), "attachment"))
		}
	}
	return attachments
}
