package claude

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/needs"
)

// pluginCopy is one skill that is being copied out of its plugin.
type pluginCopy struct {
	*evidence.Skill
	// root is the plugin's folder, from is the skill's folder or its only file, and prefix ends in a colon.
	root, from, prefix string
	// kept are the skills that are copied too, this one among them. Left has the plugin's others, by their names.
	kept []*evidence.Skill
	left map[string]*evidence.Skill
}

// CopyOut implements agents.PluginSwitcher. The copy holds where the plugin did: for the user, or in this project.
func (a *Agent) CopyOut(editor *edit.Editor, skill *evidence.Skill, kept []*evidence.Skill, inventory *evidence.Inventory, here workdir.Place) error {
	name, base := evidence.BareName(skill.Name), a.home
	if former := editor.Notes.CopyOf(skill.Key()); former != "" && disk.Exists(former) {
		return nil
	}
	if b := a.switchLayers(editor, skill, here); skill.Project != "" || len(b.stack) > 0 && b.stack[len(b.stack)-1].Project != "" {
		base = filepath.Join(cmp.Or(skill.Project, here.Worktree, here.Project), ".claude")
	}
	c := &pluginCopy{Skill: skill, root: pluginFolder(skill.Path), from: skill.Folder(), prefix: strings.TrimSuffix(skill.Name, name), kept: kept, left: map[string]*evidence.Skill{}}
	to := filepath.Join(base, "skills", name)
	if c.from == "" {
		c.from, to = skill.Path, filepath.Join(base, "commands", name+".md")
	}
	for i := range inventory.Skills {
		if other := &inventory.Skills[i]; other.Plugin == skill.Plugin && !slices.ContainsFunc(kept, func(k *evidence.Skill) bool { return k.Name == other.Name }) {
			c.left[other.Name], c.left[evidence.BareName(other.Name)] = other, other
		}
	}
	if why := cmp.Or(c.whyNotAlone(), a.whyNotUnder(name, to, inventory, here)); why != "" {
		return fmt.Errorf("%s cannot be copied out of its plugin: %s. Leave it out of --keep, or keep the whole plugin", skill.Name, why)
	}
	files, err := c.files(to)
	if err != nil {
		return fmt.Errorf("%s cannot be copied out of its plugin: %w", skill.Name, err)
	}
	editor.AddCopy(skill.Key(), skill.Name, to, files)
	return nil
}

func (c *pluginCopy) whyNotAlone() string {
	switch {
	case filepath.Ext(c.Path) != ".md" || strings.Count(c.Name, ":") != 1:
		return "it is no skill or plain command"
	case c.from == c.root:
		return "its folder is the whole plugin"
	}
	return ""
}

// whyNotUnder says why a copy would not load under a name, or would displace something.
func (a *Agent) whyNotUnder(name, to string, inventory *evidence.Inventory, here workdir.Place) string {
	_, absent := os.Lstat(to)
	switches, own := switchesIn(a.layersAt(here)), builtIns()
	switch {
	case absent == nil:
		return to + " exists already"
	case slices.Contains(slices.Concat(inventory.Bundled, own.Skills, own.Commands), name):
		return "Claude Code has a skill or command of its own named " + name
	case slices.ContainsFunc(inventory.Skills, func(s evidence.Skill) bool { return s.Name == name && !s.Has(evidence.Rejected) }):
		return "you have another skill named " + name
	case switches.pluginsOnly.Layer != nil:
		return pluginsOnlyKey + " lets no skill of your own load"
	case switches.overrides[name].Layer != nil && switches.overrides[name].Str != "on":
		return fmt.Sprintf("skillOverrides in %s restricts the name %s", switches.overrides[name].Layer.Path, name)
	}
	return ""
}

// files reads what is to be copied. The kept skills lose their prefix, also where the text calls for one of them.
func (c *pluginCopy) files(to string) (files []edit.File, err error) {
	const mostFiles, mostBytes = 1000, 64 << 20
	from, room := skillfile.RealPath(c.from), int64(mostBytes)
	qualified := regexp.MustCompile(`[\w-]*` + regexp.QuoteMeta(c.prefix) + `[\w-]+`)
	err = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		below := strings.TrimPrefix(path, from)
		if !evidence.Within(skillfile.RealPath(path), from) {
			return fmt.Errorf("%s is a link that leaves its folder; keep the whole plugin", c.from+below)
		}
		raw, _, err := skillfile.ReadRegular(path, room)
		info, statErr := os.Stat(path)
		if err = cmp.Or(err, statErr); err != nil {
			return err
		}
		if room -= int64(len(raw)); len(files) == mostFiles {
			return fmt.Errorf("it has more than %d files; keep the whole plugin", mostFiles)
		}
		if !strings.Contains(raw, "\x00") {
			if err := c.check(c.from+below, raw, qualified); err != nil {
				return err
			}
			raw = qualified.ReplaceAllStringFunc(raw, func(name string) string {
				if c.keeps(name) {
					return evidence.BareName(name)
				}
				return name
			})
		}
		files = append(files, edit.File{Path: to + below, Raw: raw, Mode: info.Mode().Perm() | 0o600})
		return nil
	})
	return files, err
}

func (c *pluginCopy) keeps(name string) bool {
	return slices.ContainsFunc(c.kept, func(kept *evidence.Skill) bool { return kept.Name == name })
}

// check fails if a file of the skill relies on something that goes with the plugin.
func (c *pluginCopy) check(file, text string, qualified *regexp.Regexp) error {
	refuse := func(what string) error {
		return fmt.Errorf("%s needs %s. Leave it out of --keep, or keep the whole plugin", strings.TrimPrefix(file, c.root+"/"), what)
	}
	for _, marker := range []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_OPTION_", "${user_config.", "mcp__plugin_" + strings.TrimSuffix(c.prefix, ":") + "_"} {
		if strings.Contains(text, marker) {
			return refuse(marker + ", which only the plugin has")
		}
	}
	for _, name := range qualified.FindAllString(text, -1) {
		if agent, ok := strings.CutPrefix(name, c.prefix); ok && !c.keeps(name) && disk.Exists(filepath.Join(c.root, "agents", agent+".md")) {
			return refuse("the plugin's subagent " + name)
		}
	}
	if agent := skillfile.New(file, text).Frontmatter().Text("agent"); agent != "" && disk.Exists(filepath.Join(c.root, "agents", agent+".md")) {
		return refuse("the plugin's subagent " + agent)
	}
	if called := needs.Mentions(text, filepath.Ext(file) != ".md", func(name string) bool { return c.left[name] != nil }); len(called) > 0 {
		other := c.left[called[0].Name].Name
		return fmt.Errorf("%s:%d calls for %s. Add %s to --keep, or keep the whole plugin", strings.TrimPrefix(file, c.root+"/"), called[0].Line, other, evidence.BareName(other))
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n`\"'()[]<>,;=*#:", r) }) {
		if path := c.outside(filepath.Dir(file), strings.TrimRight(word, ".")); path != "" {
			return refuse("the plugin's " + strings.TrimPrefix(path, c.root+"/"))
		}
	}
	return nil
}

// outside returns the file or folder of the plugin that a word in a folder of the skill leads to, unless the copy will have it there too.
func (c *pluginCopy) outside(dir, word string) string {
	if !strings.Contains(word, "/") {
		return ""
	}
	// A variable stands for the skill's or the script's folder, and so does a command whose end comes before a slash.
	if first, rest, _ := strings.Cut(word, "/"); strings.Contains(first, "$") || first == "" && strings.HasPrefix(rest, "../") || strings.HasPrefix(first, "{") {
		word = rest
	}
	if strings.HasPrefix(word, "/") {
		return ""
	}
	for _, start := range []string{dir, c.Folder(), c.root} {
		path := filepath.Join(start, word)
		// From the plugin's top, only a file is a sure sign: a project has folders of the same names.
		if start == "" || !evidence.Within(path, c.root) || !disk.Exists(path) || start == c.root && disk.IsDir(path) {
			continue
		}
		beside := func(kept *evidence.Skill) bool {
			return kept.Folder() == filepath.Join(filepath.Dir(c.from), evidence.BareName(kept.Name)) && evidence.Within(path, kept.Folder())
		}
		if evidence.Within(path, c.from) || start != c.root && slices.ContainsFunc(c.kept, beside) || !strings.Contains(word, "..") && disk.IsDir(path) {
			return ""
		}
		return path
	}
	return ""
}
