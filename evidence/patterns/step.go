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
// unless it is a well-known one, so neither can be taken for a command.
const editStep, mcpStep = "edit ", "mcp "

// tokensOf returns the steps of a call that can be part of a workflow.
func tokensOf(call *evidence.Step) (tokens []token) {
	if call.Action == evidence.ActionMCP && !call.Own() {
		return []token{{name: mcpStep + strings.TrimPrefix(call.Server+"/"+call.Tool, "/"), outcome: call.Outcome}}
	}
	for i, edit := range call.Edits {
		tokens = append(tokens, token{name: editStep + fileKind(edit.Path), part: int32(i), outcome: call.Outcome})
	}
	for i, c := range call.Commands {
		if name := commandStep(c.Name, call.Reads); name != "" {
			tokens = append(tokens, token{name: name, part: int32(i), outcome: outcomeOf(call, c), check: c.Check})
		}
	}
	return tokens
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
func outcomeOf(call *evidence.Step, program evidence.Command) evidence.Outcome {
	if program.Decides || call.Outcome == evidence.Aborted {
		return call.Outcome
	}
	return evidence.Unknown
}

// commandStep is empty for a program that only inspects files or joins other commands. An interpreter means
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
	case "st", "ls", "cat", "head", "tail", "less", "more", "nl", "bat", "tac", "tree", "stat", "file", "wc", "du", "df", "pwd",
		"grep", "egrep", "rg", "ag", "find", "fd", "which", "type", "command", "whoami", "uname", "date", "env", "printenv", "ps", "pgrep",
		"sed", "awk", "cut", "tr", "sort", "uniq", "jq", "yq", "xargs", "tee", "column", "diff", "basename", "dirname", "realpath", "readlink",
		"echo", "printf", "true", "false", "test", "sleep", "wait", "read", "set", "unset", "exit", "source", ".", "popd", "seq",
		"mkdir", "mktemp", "touch", "apply_patch":
		return true
	}
	return false
}

// isRoutineLook holds for what an agent does in any task, to see the state of the checkout.
func isRoutineLook(step string) bool {
	switch step {
	case "git", "git status", "git diff", "git log", "git show", "git branch", "git rev-parse", "git remote", "git ls-files", "git grep":
		return true
	}
	return false
}

// ignores reports whether one of the user's names or globs means a call's tool or server, or the step or its program.
func ignores(names []string, call *evidence.Step, step string) bool {
	if len(names) == 0 {
		return false
	}
	program, _, _ := strings.Cut(step, " ")
	known := []string{call.Tool, step, program}
	if call.Server != "" {
		known = append(known, call.Server, "mcp__"+call.Server+"__"+call.Tool)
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
