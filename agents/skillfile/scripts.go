package skillfile

import (
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/st/agents/reach"
	"example.com/st/agents/shell"
	"example.com/st/evidence/skilldoc"
)

// These bound the work that one file can cause: the bytes of code that are parsed, in all and in one piece, and the files that are looked for.
const mostCode, longestCode, mostFiles = 256 << 10, 16 << 10, 500

// rootedPath matches a path that starts with a variable or a placeholder.
var rootedPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\$?\{\w+\}|\$\w+)/([\pL\pN_./-]*[\pL\pN_])`)
})

// findCommands fills in the document's commands, and the files that they and its text name.
func (s fileSearch) findCommands() {
	d := s.d
	d.Commands, d.Files = nil, nil
	left := mostCode
	for _, code := range d.Code() {
		if len(code.Text) > min(left, longestCode) || s.ownOnly && !mayUseOwnFile(code) {
			continue
		}
		if code.Kind == skilldoc.Quoted && !strings.Contains(code.Text, "/") {
			// It names no file, and most such text is no command, so its first word will do.
			if program, _, more := strings.Cut(code.Text, " "); more {
				d.Commands = append(d.Commands, skilldoc.Command{Program: program})
			}
			continue
		}
		left -= len(code.Text)
		for _, e := range shell.Examples(code.Text) {
			command := skilldoc.Command{Kind: code.Kind, Program: filepath.Base(e.Words[0])}
			if code.Kind == skilldoc.Inline {
				command.Start = fixedStart(e.Written)
			}
			d.Commands = append(d.Commands, command)
			for _, word := range e.Words {
				file := skilldoc.File{Kind: code.Kind, Line: code.Line + e.Line}
				switch {
				case word != e.Script:
				case !e.Direct:
					file.Run = skilldoc.Interpreted
				// A quoted path is only a name, unless it has options or starts as a command does.
				case code.Kind != skilldoc.Quoted, strings.HasPrefix(word, "./") && len(e.Words) > 1, len(e.Words) > 1 && strings.HasPrefix(e.Words[1], "--"):
					file.Run = skilldoc.Direct
				}
				if !s.ownOnly || file.Run != skilldoc.NotRun || mayBeRooted(word) {
					s.addFile(file, word)
				}
			}
		}
	}
	for number, line := range d.Prose() {
		if mayBeRooted(line) && len(d.Files) < mostFiles {
			for _, path := range rootedPath().FindAllString(line, -1) {
				s.addFile(skilldoc.File{Line: number}, path)
			}
		}
	}
}

// mayBeRooted spares most text the search for a rootedPath.
func mayBeRooted(text string) bool {
	return strings.Contains(text, "}/") || strings.Contains(text, "$") && strings.Contains(text, "/")
}

// mayUseOwnFile is false for code that cannot run a file, name one through a variable, or set a file's mode.
func mayUseOwnFile(code skilldoc.Code) bool {
	if code.Kind == skilldoc.Quoted && !strings.ContainsAny(code.Text, " \t") {
		return mayBeRooted(code.Text)
	}
	return strings.Contains(code.Text, "/") || strings.Contains(code.Text, "chmod")
}

// fixedStart joins the first words of a command that are always the same, and that a list of rules can hold.
func fixedStart(words []string) string {
	if end := slices.IndexFunc(words, func(word string) bool {
		return strings.ContainsAny(rootedPath().ReplaceAllString(word, ""), "$`,()*\n")
	}); end >= 0 {
		words = words[:end]
	}
	return strings.Join(words, " ")
}

// addFile adds the file that a word names. One that is not there is kept only if its path starts with a variable, or it may be a script of the skill.
func (s fileSearch) addFile(file skilldoc.File, word string) {
	d := s.d
	if !strings.Contains(word, "/") || len(d.Files) == mostFiles {
		return
	}
	file.Path = strings.TrimPrefix(word, "./")
	if mayBeRooted(word) {
		if parts := rootedPath().FindStringSubmatch(word); parts != nil && parts[0] == word {
			file.Root, file.Path = parts[1], parts[2]
		}
	}
	for _, dir := range s.dirs {
		if file.Found == "" {
			locate(&file, dir)
		}
	}
	if file.Found != "" || file.Root != "" || file.Run != skilldoc.NotRun && s.isOwnScript(file.Path) {
		d.Files = append(d.Files, file)
	}
}

// locate looks for a file from a skill's folder.
func locate(file *skilldoc.File, dir string) {
	// A path may spell out where the skill is installed.
	_, below, spelled := strings.Cut(file.Path, "skills/"+filepath.Base(dir)+"/")
	if !spelled {
		below = file.Path
	}
	inspect(file, dir+"/"+below)
	// A variable may stand for the folder of the skill's plugin.
	const highest = 4
	for up := 0; file.Found == "" && file.Root != "" && up < highest; up++ {
		dir = filepath.Dir(dir)
		inspect(file, dir+"/"+file.Path)
		file.Above = file.Found != ""
	}
}

// isOwnScript reports whether a relative path leads into a scripts folder that the skill has.
func (s fileSearch) isOwnScript(path string) bool {
	if !strings.HasPrefix(path, "scripts/") || strings.ContainsAny(path, "$*<{[") {
		return false
	}
	return slices.ContainsFunc(s.dirs, func(dir string) bool {
		_, err := reach.Stat(dir + "/scripts")
		return err == nil
	})
}

// inspect notes what is at a path, if anything is.
func inspect(file *skilldoc.File, path string) {
	info, err := reach.Stat(path)
	if err != nil {
		return
	}
	if file.Found, file.Executable = path, info.Mode()&0o111 != 0; !info.Mode().IsRegular() {
		return
	}
	if opened, err := reach.Open(path); err == nil {
		defer func() { _ = opened.Close() }()
		const longestShebang = 256
		start, _ := io.ReadAll(io.LimitReader(opened, longestShebang)) // what cannot be read shows no #! line
		if line, _, _ := strings.Cut(string(start), "\n"); strings.HasPrefix(line, "#!") {
			file.Shebang = line
		}
	}
}
