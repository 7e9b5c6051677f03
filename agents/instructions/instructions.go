// Package instructions reads the texts that may call for a skill: instruction files, subagents, hooks and other skills.
// A file that cannot be read calls for nothing.
package instructions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents"
	"example.com/st/agents/disk"
	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/agents/skillfile"
	"example.com/st/evidence"
	"example.com/st/evidence/needs"
)

// maxFile is more than any instructions or script, and less than most programs.
const maxFile = 1 << 20

func read(path string) (string, bool) {
	raw, _, err := skillfile.ReadRegular(path, maxFile)
	text := skillfile.Decode(raw)
	return text, err == nil && !strings.Contains(text, "\x00")
}

// reader gathers the texts of one source.
type reader struct {
	agents.InstructionSource
	home  string
	seen  map[string]bool
	texts []needs.Text
}

// Of reads a source. Home is the user's.
func Of(source agents.InstructionSource, home string) []needs.Text {
	r := &reader{InstructionSource: source, home: home, seen: map[string]bool{}}
	for _, file := range filesIn(source.Files) {
		r.instructions(file)
	}
	for _, file := range filesIn(source.Subagents) {
		if text := r.add(file, needs.Text{}); text != nil {
			front := skillfile.New(file, text.Body).Frontmatter()
			text.By = "the subagent " + cmp.Or(front.Text("name"), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
			for _, item := range front.List("skills") {
				text.Preloads = append(text.Preloads, strings.Fields(strings.ReplaceAll(item, ",", " "))...)
			}
		}
	}
	for _, file := range source.Hooks {
		for _, handler := range gjson.Get(file.Text, "hooks.@values|@flatten|#.hooks|@flatten").ForEach {
			r.hook(file.Path, handler)
		}
	}
	return r.texts
}

func filesIn(paths []string) (files []string) {
	for _, path := range paths {
		if !disk.IsDir(path) {
			files = append(files, path)
			continue
		}
		found, _ := logfile.FindFiles(path, func(name string) bool { return slices.Contains([]string{".md", ".toml"}, filepath.Ext(name)) }, func(name string) bool { return name == "node_modules" })
		for _, file := range found {
			files = append(files, file.Key)
		}
	}
	return files
}

// add reads a file once. It returns the new text, or nil.
func (r *reader) add(file string, text needs.Text) *needs.Text {
	if r.seen[file] {
		return nil
	}
	r.seen[file] = true
	body, ok := read(file)
	if !ok {
		return nil
	}
	text.File, text.Body, text.Project, text.Plugin = file, body, r.Project, r.Plugin
	r.texts = append(r.texts, text)
	return &r.texts[len(r.texts)-1]
}

// instructions adds a file with those that it imports as @path.
func (r *reader) instructions(file string) {
	text := r.add(file, needs.Text{By: r.title(file)})
	if text == nil {
		return
	}
	for word := range strings.FieldsSeq(text.Body) {
		if path, ok := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@"); ok && strings.HasSuffix(path, ".md") {
			r.instructions(shell.Abs(path, filepath.Dir(file), r.home))
		}
	}
}

// title is the name of an instruction file, with as much of its path as tells it from others of that name.
func (r *reader) title(file string) string {
	switch name := filepath.Base(file); {
	case name == evidence.SkillFile:
		return filepath.Join(filepath.Base(filepath.Dir(file)), name)
	case filepath.Dir(file) != r.Dir:
		return name
	case r.Plugin != "":
		return "the " + name + " of " + r.Plugin
	default:
		return filepath.Join(r.Subfolder, name)
	}
}

// hook adds a hook's command or prompt, and the scripts that it names. A script that only starts another is given that one's name.
func (r *reader) hook(file string, handler gjson.Result) {
	const by = "a hook"
	command := handler.Get("command").Str
	for _, arg := range handler.Get("args").Array() {
		command += " " + arg.Str
	}
	r.texts = append(r.texts, needs.Text{
		By: by, File: file, Body: command + handler.Get("prompt").Str, Project: r.Project, Plugin: r.Plugin, Script: command != "", Excerpt: true,
	})
	dir := r.Dir
	for word := range strings.FieldsSeq(strings.NewReplacer(`"`, "", "'", "", ";", " ", "${HOME}", "~", "$HOME", "~").Replace(command)) {
		// Any other variable at the start of a path stands for the project or the plugin.
		if _, below, ok := strings.Cut(word, "/"); ok && word[0] == '$' {
			word = filepath.Join(r.Dir, below)
		}
		for _, script := range []string{shell.Abs(word, r.Dir, r.home), shell.Abs(word, dir, r.home)} {
			if r.add(script, needs.Text{By: by, Script: filepath.Ext(script) != ".md" && filepath.Ext(script) != ".txt"}) != nil {
				dir = filepath.Dir(script)
			}
		}
	}
}

// OfSkill reads a skill's file, and the Markdown files of its own that the body points to.
func OfSkill(skill *evidence.Skill) []needs.Text {
	r := &reader{InstructionSource: agents.InstructionSource{Project: skill.Project, Plugin: skill.Plugin}, seen: map[string]bool{}}
	main := r.add(skill.Path, needs.Text{By: skill.Name})
	if main == nil || skill.Folder() == "" {
		return r.texts
	}
	for _, reference := range skillfile.New(skill.Path, main.Body).Document().ParseReferences() {
		if file := filepath.Join(skill.Folder(), reference.Path); filepath.Ext(file) == ".md" && evidence.Within(file, skill.Folder()) {
			r.add(file, needs.Text{By: skill.Name})
		}
	}
	return r.texts
}

// Body is a skill's file without its frontmatter.
func Body(skill *evidence.Skill) string {
	text, _ := read(skill.Path)
	_, body, _ := skillfile.New(skill.Path, text).Split()
	return body
}
