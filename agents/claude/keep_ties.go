package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/agents/disk"
	"example.com/st/agents/skillfile"
	"example.com/st/agents/workdir"
	"example.com/st/evidence"
	"example.com/st/evidence/needs"
	"example.com/st/evidence/switching"
)

// tieSearch looks through a skill's files for what goes with its plugin.
type tieSearch struct {
	*pluginCopy
	// siblings has the plugin's other skills, by their full and their bare names.
	siblings map[string]*evidence.Skill
	ties     []switching.Tie
}

// Ties implements agents.PluginSwitcher.
func (a *Agent) Ties(skill *evidence.Skill, inventory *evidence.Inventory, here workdir.Place) []switching.Tie {
	s := &tieSearch{pluginCopy: a.copyOf(skill, here), siblings: map[string]*evidence.Skill{}}
	copied := false
	for i := range inventory.Skills {
		other := &inventory.Skills[i]
		copied = copied || evidence.Within(other.Path, s.to) && slices.Contains(other.FormerKeys, skill.Key())
		if other.Plugin == skill.Plugin && other.Name != skill.Name {
			s.siblings[other.Name], s.siblings[evidence.BareName(other.Name)] = other, other
		}
	}
	files, err := s.files()
	if err != nil {
		return []switching.Tie{{Why: err.Error()}}
	}
	if why := a.whyNotUnder(evidence.BareName(skill.Name), s.to, inventory, here); why != "" && !copied {
		return []switching.Tie{{Why: why}}
	}
	for _, file := range files {
		if hasText(file) {
			s.read(s.from+strings.TrimPrefix(file.Path, s.to), file.Raw)
		}
	}
	return s.ties
}

// add notes what a line of a file does, unless the like is known already.
func (s *tieSearch) add(file string, line int, does string, tie switching.Tie) {
	if !slices.ContainsFunc(s.ties, func(known switching.Tie) bool { return known.Skill == tie.Skill && known.Aside == tie.Aside }) {
		tie.Why = fmt.Sprintf("%s:%d %s", s.inPlugin(file), line, does)
		s.ties = append(s.ties, tie)
	}
}

func (s *tieSearch) inPlugin(path string) string { return strings.TrimPrefix(path, s.root+"/") }

func (s *tieSearch) hasSubagent(name string) bool {
	return name != "" && disk.Exists(filepath.Join(s.root, "agents", name+".md"))
}

func (s *tieSearch) read(file, text string) {
	if agent := skillfile.New(file, text).Frontmatter().Text("agent"); s.hasSubagent(agent) {
		s.add(file, 1, "needs the plugin's subagent "+agent, switching.Tie{})
	}
	for _, mention := range needs.Mentions(text, filepath.Ext(file) != ".md", func(name string) bool { return s.siblings[name] != nil }) {
		name, does := s.siblings[mention.Name].Name, "calls for "
		if mention.Aside {
			does = "points to "
		}
		s.add(file, mention.Line, does+name, switching.Tie{Skill: name, Aside: mention.Aside})
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		s.readLine(file, number, line)
	}
}

func (s *tieSearch) readLine(file string, number int, line string) {
	for _, marker := range []string{"CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PLUGIN_OPTION_", "${user_config.", "mcp__plugin_" + strings.TrimSuffix(s.prefix, ":") + "_"} {
		if strings.Contains(line, marker) {
			s.add(file, number, "needs "+marker+", which only the plugin has", switching.Tie{})
		}
	}
	if strings.Contains(line, s.prefix) {
		for _, name := range s.qualified.FindAllString(line, -1) {
			if agent, ok := strings.CutPrefix(name, s.prefix); ok && name != s.Name && s.hasSubagent(agent) {
				s.add(file, number, "needs the plugin's subagent "+name, switching.Tie{})
			}
		}
	}
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n`\"'()[]<>,;=*#:", r) }) {
		if !strings.HasSuffix(word, "/..") {
			word = strings.TrimRight(word, ".") // a sentence ends here
		}
		switch path, sibling := s.outside(filepath.Dir(file), word); {
		case sibling != nil:
			s.add(file, number, "needs the plugin's "+s.inPlugin(path), switching.Tie{Skill: sibling.Name})
		case path == s.root:
			s.add(file, number, "has a path to the plugin's top folder", switching.Tie{})
		case path != "":
			s.add(file, number, "needs the plugin's "+s.inPlugin(path), switching.Tie{})
		}
	}
}

// outside returns the file or folder of the plugin that a word in a folder of the skill leads to, if the copy will
// lack it. It also returns the skill whose copy would put it there, if there is one.
func (s *tieSearch) outside(dir, word string) (string, *evidence.Skill) {
	if !strings.Contains(word, "/") {
		return "", nil
	}
	// A variable stands for the skill's or the script's folder, and so does a command whose end comes before a slash.
	if first, rest, _ := strings.Cut(word, "/"); strings.Contains(first, "$") || first == "" && strings.HasPrefix(rest, "../") || strings.HasPrefix(first, "{") {
		word = rest
	}
	if strings.HasPrefix(word, "/") {
		return "", nil
	}
	for _, start := range []string{dir, s.Folder(), s.root} {
		path := filepath.Join(start, word)
		// From the plugin's top, only a file in a folder is a sure sign: a project has such folders too, and its own README.md or .gitignore.
		if start == "" || !evidence.Within(path, s.root) || !disk.Exists(path) || start == s.root && (disk.IsDir(path) || filepath.Dir(path) == s.root) {
			continue
		}
		if evidence.Within(path, s.from) || !strings.Contains(word, "..") && disk.IsDir(path) {
			return "", nil
		}
		for name, sibling := range s.siblings {
			if start != s.root && sibling.Folder() == filepath.Join(filepath.Dir(s.from), name) && evidence.Within(path, sibling.Folder()) {
				return path, sibling
			}
		}
		return path, nil
	}
	return "", nil
}
