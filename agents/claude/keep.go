package claude

import (
	"cmp"
	"errors"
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
)

// pluginCopy is one skill that is to be copied out of its plugin.
type pluginCopy struct {
	*evidence.Skill
	// root is the plugin's folder, from is the skill's folder or its only file, and to is the same of the copy. Prefix ends in a colon.
	root, from, to, prefix string
	// qualified matches a name with that prefix.
	qualified *regexp.Regexp
}

// copyOf places the copy where the plugin holds: with the user's skills, or with this project's.
func (a *Agent) copyOf(skill *evidence.Skill, here workdir.Place) *pluginCopy {
	name, base := evidence.BareName(skill.Name), a.home
	if b := a.readSwitch(skill, here); skill.Project != "" || len(b.stack) > 0 && b.stack[len(b.stack)-1].Project != "" {
		base = filepath.Join(cmp.Or(skill.Project, here.Worktree, here.Project), ".claude")
	}
	c := &pluginCopy{Skill: skill, root: pluginFolder(skill.Path), from: skill.Folder(), to: filepath.Join(base, "skills", name), prefix: strings.TrimSuffix(skill.Name, name)}
	if c.qualified = regexp.MustCompile(`[\w-]*` + regexp.QuoteMeta(c.prefix) + `[\w-]+`); c.from == "" {
		c.from, c.to = skill.Path, filepath.Join(base, "commands", name+".md")
	}
	return c
}

// CopyOut implements agents.PluginSwitcher. The kept skills lose their prefix, also where a text calls for one of them.
func (a *Agent) CopyOut(editor *edit.Editor, skill *evidence.Skill, kept []*evidence.Skill, inventory *evidence.Inventory, here workdir.Place) error {
	if former := editor.Notes.CopyOf(skill.Key()); former != "" && disk.Exists(former) {
		return nil
	}
	c := a.copyOf(skill, here)
	files, err := c.files()
	if why := a.whyNotUnder(evidence.BareName(skill.Name), c.to, inventory, here); why != "" {
		err = errors.New(why)
	}
	if err != nil {
		return fmt.Errorf("%s cannot be copied out of its plugin: %w", skill.Name, err)
	}
	for i, file := range files {
		if hasText(file) {
			files[i].Raw = c.qualified.ReplaceAllStringFunc(file.Raw, func(name string) string {
				if slices.ContainsFunc(kept, func(k *evidence.Skill) bool { return k.Name == name }) {
					return evidence.BareName(name)
				}
				return name
			})
		}
	}
	editor.AddCopy(skill.Key(), skill.Name, c.to, files)
	return nil
}

func hasText(file edit.File) bool { return !strings.Contains(file.Raw, "\x00") }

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

// files reads what is to be copied. Each has the path of its copy.
func (c *pluginCopy) files() (files []edit.File, err error) {
	const mostFiles, mostBytes = 1000, 64 << 20
	switch {
	case filepath.Ext(c.Path) != ".md" || strings.Count(c.Name, ":") != 1:
		return nil, errors.New("it is no skill or plain command")
	case c.from == c.root:
		return nil, errors.New("its folder is the whole plugin")
	}
	from, room := skillfile.RealPath(c.from), int64(mostBytes)
	err = filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		below := strings.TrimPrefix(path, from)
		if !evidence.Within(skillfile.RealPath(path), from) {
			return fmt.Errorf("%s is a link that leaves its folder", c.from+below)
		}
		raw, _, err := skillfile.ReadRegular(path, room)
		info, statErr := os.Stat(path)
		if err = cmp.Or(err, statErr); err != nil {
			return err
		}
		if room -= int64(len(raw)); len(files) == mostFiles {
			return fmt.Errorf("it has more than %d files", mostFiles)
		}
		files = append(files, edit.File{Path: c.to + below, Raw: raw, Mode: info.Mode().Perm() | 0o600})
		return nil
	})
	return files, err
}
