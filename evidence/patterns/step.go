// Package patterns owns the search for workflows that recur across sessions, what
// becomes of each one, and the skill that is drafted from it.
package patterns

import (
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/command"
)

// The starts of the steps that are no command. A program's name never has a space
// unless it is a well-known one, so they cannot be mistaken.
const editStep, mcpStep = "edit ", "mcp "

// self is the name of st's program and of its MCP server.
const self = "st"

// Own reports whether a call is one of st's own tools.
func Own(f *evidence.Step) bool { return f.Server == self || f.Server == "plugin_st_st" }

// eachStep visits the meaningful steps of a call, each with its place among the call's programs or edits.
func eachStep(f *evidence.Step, visit func(step string, part int, outcome evidence.Outcome)) {
	if f.Action == evidence.ActionMCP {
		if !Own(f) {
			visit(mcpStep+strings.TrimPrefix(f.Server+"/"+f.Tool, "/"), 0, f.Outcome)
		}
		return
	}
	for i, edit := range f.Edits {
		visit(editStep+fileKind(edit.Path), i, f.Outcome)
	}
	for i, program := range f.Commands {
		if step := commandStep(program.Name, f.Reads); step != "" {
			visit(step, i, outcomeOf(f, program))
		}
	}
}

// CleanStep returns what may stay of a step that a store of the first format holds in a Record.
func CleanStep(stored string) string {
	program, script, _ := strings.Cut(stored, " ")
	switch {
	case strings.HasPrefix(stored, editStep), strings.HasPrefix(stored, mcpStep):
		return stored
	case scriptExtensions(program) != nil && len(command.CleanReads([]string{"/" + script}, []string{program}, "")) > 0:
		return stored
	}
	return command.CleanName(stored)
}

// outcomeOf is unknown where the line's status says nothing of the program, as before a pipe.
func outcomeOf(f *evidence.Step, program evidence.Command) evidence.Outcome {
	if program.Decides || f.Outcome == evidence.Aborted {
		return f.Outcome
	}
	return evidence.Unknown
}

// commandStep is empty for a program that only looks or glues. An interpreter means
// nothing without the script that it runs.
func commandStep(program string, files []string) string {
	if isPlumbing(program) {
		return ""
	}
	extensions := scriptExtensions(program)
	if extensions == nil {
		return program
	}
	for _, file := range files {
		if slices.Contains(extensions, path.Ext(file)) {
			return program + " " + path.Base(file)
		}
	}
	return ""
}

func scriptExtensions(program string) []string {
	switch command.Family(program) {
	case "python":
		return []string{".py"}
	case "node", "tsx":
		return []string{".js", ".mjs", ".cjs", ".ts"}
	case "sh", "bash", "zsh":
		return []string{".sh"}
	case "ruby":
		return []string{".rb"}
	case "perl":
		return []string{".pl"}
	}
	return nil
}

func isPlumbing(program string) bool {
	switch program {
	case self, "ls", "cat", "head", "tail", "less", "more", "nl", "bat", "tac", "tree", "stat", "file", "wc", "du", "df", "pwd",
		"grep", "egrep", "rg", "ag", "find", "fd", "which", "type", "command", "whoami", "uname", "date", "env", "printenv", "ps", "pgrep",
		"sed", "awk", "cut", "tr", "sort", "uniq", "jq", "yq", "xargs", "tee", "column", "diff", "basename", "dirname", "realpath", "readlink",
		"echo", "printf", "true", "false", "test", "sleep", "wait", "read", "set", "unset", "exit", "source", ".", "popd", "seq",
		"mkdir", "mktemp", "touch", "apply_patch":
		return true
	}
	return false
}

// isRoutineLook holds for what an agent does by reflex, to see where it stands.
func isRoutineLook(step string) bool {
	switch step {
	case "git", "git status", "git diff", "git log", "git show", "git branch", "git rev-parse", "git remote", "git ls-files", "git grep":
		return true
	}
	return false
}

// fileKind is a glob for the files that play the same part as this one.
func fileKind(file string) string {
	file = strings.ReplaceAll(file, `\`, "/")
	base, extension := path.Base(file), path.Ext(file)
	stem := strings.TrimSuffix(base, extension)
	switch base {
	case "package.json", "go.mod", "Cargo.toml", "pyproject.toml", "requirements.txt", "README.md", "CHANGELOG.md",
		"CLAUDE.md", "AGENTS.md", "GEMINI.md", evidence.SkillFile:
		return base
	}
	for _, mark := range []string{"_test", ".test", "_spec", ".spec", "Test"} {
		if strings.HasSuffix(stem, mark) {
			return "*" + mark + extension
		}
	}
	switch {
	case extension == "" || stem == "":
		return base
	case strings.HasPrefix(stem, "test_"):
		return "test_*" + extension
	case strings.Contains(file, "/.github/workflows/"):
		return "workflows/*" + extension
	}
	return "*" + extension
}

func isTestFile(file string) bool {
	kind := strings.ToLower(fileKind(file))
	return strings.Contains(kind, "test") || strings.Contains(kind, "spec") || strings.Contains(file, "/tests/") || strings.Contains(file, "/__tests__/")
}

func isProse(file string) bool {
	return slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, path.Ext(file))
}

// ignores reports whether one of the user's names or globs means a call's tool or server, or the step or its program.
func ignores(names []string, f *evidence.Step, step string) bool {
	program, _, _ := strings.Cut(step, " ")
	known := []string{f.Tool, step, program}
	if f.Server != "" {
		known = append(known, f.Server, "mcp__"+f.Server+"__"+f.Tool)
	}
	for _, name := range names {
		for _, text := range known {
			if matched, _ := path.Match(name, text); matched || strings.EqualFold(name, text) {
				return true
			}
		}
	}
	return false
}
