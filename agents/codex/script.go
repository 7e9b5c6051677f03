package codex

import (
	"strconv"
	"strings"
)

// scriptCommands returns the commands that a code-mode script spells out in full. A
// computed one is left out, and whether any of them ran is for the output to show.
func scriptCommands(script string) (commands []command) {
	for _, tool := range []string{"exec_command(", "shell_command("} {
		for _, arguments := range strings.Split(script, tool)[1:] {
			fields := stringFields(arguments)
			if text := fields["cmd"] + fields["command"]; text != "" {
				commands = append(commands, command{text, fields["workdir"]})
			}
		}
	}
	return commands
}

// stringFields reads a JavaScript object literal as far as it is flat, for its values that are plain strings.
func stringFields(source string) map[string]string {
	fields := map[string]string{}
	rest, more := strings.CutPrefix(strings.TrimSpace(source), "{")
	for more {
		key, value, _ := strings.Cut(rest, ":")
		text, after, isString := cutLiteral(strings.TrimSpace(value))
		end := strings.IndexAny(after, ",}")
		if end < 0 {
			break
		}
		if isString && strings.TrimSpace(after[:end]) == "" {
			fields[strings.Trim(key, "\"' \t\r\n")] = text
		}
		rest, more = after[end+1:], after[end] == ','
	}
	return fields
}

// cutLiteral takes a string literal off the start of source. A template that computes is none.
func cutLiteral(source string) (text, rest string, ok bool) {
	if source == "" || strings.IndexByte("\"'`", source[0]) < 0 {
		return "", source, false
	}
	var unquoted strings.Builder
	quote, plain := source[0], true
	for rest = source[1:]; rest != "" && rest[0] != quote; {
		plain = plain && (quote != '`' || !strings.HasPrefix(rest, "${"))
		char, _, tail, err := strconv.UnquoteChar(rest, 0)
		// Go knows fewer escapes than JavaScript, in which any other character stands for itself.
		if err != nil {
			if len(rest) < 2 {
				return "", "", false
			}
			char, tail = rune(rest[1]), rest[2:]
		}
		unquoted.WriteRune(char)
		rest = tail
	}
	return unquoted.String(), strings.TrimPrefix(rest, source[:1]), plain && rest != ""
}
