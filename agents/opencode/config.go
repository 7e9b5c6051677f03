package opencode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/discover"
	"example.com/st/agents/disk"
	"example.com/st/agents/edit"
	"example.com/st/agents/layers"
	"example.com/st/agents/logfile"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
)

// contentVariable holds settings that overrule the user's files.
const contentVariable = "OPENCODE_CONFIG_CONTENT"

// The names of the layers that a project and the user can edit.
const projectLayer, userLayer = "project", "user"

// configuration reads OpenCode's settings, and notes in an inventory the files that it cannot use.
type configuration struct {
	*Agent
	inventory *evidence.Inventory
	files     discover.JSONFiles
	// commandsIn has the files of the commands in each folder, by name.
	commandsIn map[string]map[string]string
}

func (a *Agent) configuration() *configuration {
	c := &configuration{Agent: a, inventory: &evidence.Inventory{}, commandsIn: map[string]map[string]string{}}
	c.files = discover.JSONFiles{
		Inventory: c.inventory, Format: edit.JSONCCommas, Invalid: func(err error) error { return fmt.Errorf("it is not valid JSON: %w", err) },
		Keys: []string{"skills", "permission", "tools", "command", "commands", "agent", "default_agent"},
	}
	return c
}

// upward lists the folders in which a session looks for a project's files: up to the top of its checkout, or outside git to the root.
func upward(place workdir.Place) []string {
	if place.Worktree == "" {
		place.Worktree = "/"
	}
	return place.Ancestors()
}

// ownDir is a folder with settings, skills and commands. Dir is the project's folder that holds it, if any.
type ownDir struct{ path, dir string }

// ownDirs lists them for a session, the weakest first. A folder further up overrules a nearer one.
func (a *Agent) ownDirs(place workdir.Place) []ownDir {
	dirs := []ownDir{{path: a.config}}
	for _, dir := range a.projectDirs(place) {
		if !disk.SamePath(dir, a.env.Home) {
			dirs = append(dirs, ownDir{filepath.Join(dir, ownFolder), dir})
		}
	}
	dirs = append(dirs, ownDir{path: filepath.Join(a.env.Home, ownFolder)})
	if a.env.Getenv("OPENCODE_CONFIG_DIR") != "" {
		dirs = append(dirs, ownDir{path: a.env.Path("OPENCODE_CONFIG_DIR")})
	}
	return dirs
}

const noProjectFlag = "OPENCODE_DISABLE_PROJECT_CONFIG"

func (a *Agent) projectDirs(place workdir.Place) []string {
	if place.Dir == "" || a.flag(noProjectFlag) {
		return nil
	}
	return upward(place)
}

// userFiles are the user's own settings, the strongest first.
func (a *Agent) userFiles() []string {
	return agents.Paths(a.config, "opencode.jsonc", "opencode.json", "config.json")
}

// settings returns the layers of a session in a place, or for the zero place those that hold everywhere.
func (c *configuration) settings(place workdir.Place) (stack layers.Stack) {
	push := func(l layers.Layer, paths ...string) {
		for _, l.Path = range paths {
			stack = append(stack, c.files.Read(l))
		}
	}
	in := func(dir string) []string { return agents.Paths(dir, "opencode.json", "opencode.jsonc") }
	user, project := layers.Layer{Name: userLayer}, layers.Layer{Name: projectLayer, Project: place.Project}
	push(user, append([]string{filepath.Join(c.config, "config.json")}, in(c.config)...)...)
	if c.env.Getenv("OPENCODE_CONFIG") != "" {
		push(user, c.env.Path("OPENCODE_CONFIG"))
	}
	for _, dir := range slices.Backward(c.projectDirs(place)) {
		push(project, in(dir)...)
	}
	for _, own := range c.ownDirs(place)[1:] {
		if own.dir != "" {
			push(project, in(own.path)...)
		} else {
			push(user, in(own.path)...)
		}
	}
	if text, err := edit.JSONCCommas.Standard(c.env.Getenv(contentVariable)); err == nil {
		stack = append(stack, &layers.Layer{Name: contentVariable, Text: text})
	}
	managed := "/etc/opencode"
	if runtime.GOOS == "darwin" {
		managed = "/Library/Application Support/opencode"
	}
	push(layers.Layer{Name: "managed", Managed: true}, in(managed)...)
	if text, err := edit.JSON.Standard(c.env.Getenv("OPENCODE_PERMISSION")); err == nil {
		stack = append(stack, &layers.Layer{Name: "OPENCODE_PERMISSION", Text: `{"permission":` + text + "}"})
	}
	slices.Reverse(stack)
	return stack
}

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{(env|file):[^}]+\}`) })

// refusal is the obstacle of every skill if a file of the stack keeps OpenCode from starting, or else nil.
func (c *configuration) refusal(stack layers.Stack) *evidence.Obstacle {
	for _, l := range stack {
		fault := c.files.Faults[l.Path]
		if fault == nil {
			continue
		}
		// A placeholder outside quotes may make the file valid once it is filled in.
		if _, err := edit.JSONCCommas.Standard(placeholder().ReplaceAllString(discover.ReadSettings(&evidence.Inventory{Planned: c.inventory.Planned}, l.Path), "0")); err != nil {
			o := discover.NoStart(c.Title(), l.Path, fault)
			o.Project = l.Project
			return &o
		}
	}
	return nil
}

// skillPaths returns the further roots that the settings name, and whether they name addresses too.
func (c *configuration) skillPaths(stack layers.Stack) (paths []layers.Setting, downloads bool) {
	downloads = len(stack.Get("skills.urls").Array()) > 0
	for _, l := range stack {
		list := gjson.Get(l.Text, "skills")
		if !list.IsArray() {
			list = list.Get("paths")
		}
		for _, item := range list.Array() {
			item.Str = placeholder().ReplaceAllStringFunc(item.Str, func(p string) string { return c.env.Getenv(strings.TrimPrefix(p[1:len(p)-1], "env:")) })
			if strings.HasPrefix(item.Str, "http://") || strings.HasPrefix(item.Str, "https://") {
				downloads = true
			} else if item.Str != "" {
				paths = append(paths, layers.Setting{Result: item, Layer: l})
			}
		}
		if list.Exists() {
			break
		}
	}
	return paths, downloads
}

// command returns where a command of a name is defined, and whether one is. It takes that name from a skill for the user.
func (c *configuration) command(place workdir.Place, stack layers.Stack, name string) (file string, found bool) {
	if by := stack.Get("command." + gjson.Escape(name)); by.Layer != nil {
		return cmp.Or(by.Layer.Path, by.Layer.Name), true
	}
	for _, own := range c.ownDirs(place) {
		if c.commandsIn[own.path] == nil {
			c.commandsIn[own.path] = c.readCommands(own.path)
		}
		if file := c.commandsIn[own.path][name]; file != "" {
			return file, true
		}
	}
	return "", name == "init" || name == "review"
}

func (c *configuration) readCommands(own string) map[string]string {
	commands := map[string]string{}
	for _, dir := range agents.Paths(own, "command", "commands") {
		files, _ := logfile.FindFiles(dir, func(name string) bool { return strings.HasSuffix(name, ".md") }, nil) // OpenCode cannot read those either
		for _, found := range files {
			if file, err := skillfile.Read(found.Key); err == nil {
				if front, _, _ := parse(file); front.Fault == nil {
					commands[cmp.Or(front.Text("name"), strings.TrimSuffix(found.Key[len(dir)+1:], ".md"))] = found.Key
					discover.NoteSettings(c.inventory, found.Key, file.Modified)
				}
			}
		}
	}
	return commands
}

// settingsIn returns the layers of a session that starts in dir.
func (a *Agent) settingsIn(dir string) layers.Stack {
	return a.configuration().settings(new(workdir.ProjectResolver).Locate(dir))
}
