package codex

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/jsonl"
	"example.com/st/agents/shell"
	"example.com/st/evidence"
)

// result is how a tool call ended. Its strings may share a line's memory.
type result struct {
	output string
	// exit is nil when the log gives no code.
	exit *int
	// session names a command that still runs.
	session string
	// outcome is the log's own word, where it has one.
	outcome evidence.Outcome
}

// readResult reads a call's output, in which each release has wrapped a command's in its own way.
func readResult(text string) (res result) {
	if strings.HasPrefix(text, `{"`) {
		if code := gjson.Get(text, "metadata.exit_code"); code.Exists() {
			return result{output: gjson.Get(text, "output").Str, exit: new(int(code.Int()))}
		}
	}
	head, body, headed := strings.Cut(text, "\nOutput:")
	if !headed || len(head) > maxHead {
		return result{output: text, outcome: outcomeOfText(text)}
	}
	res.output = strings.TrimLeft(body, "\n")
	for line := range strings.Lines(head) {
		at := strings.LastIndexByte(line, ' ') + 1
		switch number := strings.TrimSpace(line[at:]); line[:at] {
		case "Process exited with code ", "Exit code: ":
			if code, err := strconv.Atoi(number); err == nil {
				res.exit = &code
			}
		case "Process running with session ID ":
			res.session = number
		}
	}
	if strings.HasPrefix(head, "Script ") {
		res.unwrapScript(head)
	}
	return res
}

// maxHead is more than the lines that Codex puts before a command's output.
const maxHead = 300

// outcomeOfText knows the messages that Codex gives in place of a result.
func outcomeOfText(text string) evidence.Outcome {
	head := jsonl.Head(text, 80)
	hasAny := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(head, mark) })
	}
	switch {
	case hasAny("aborted by user", "rejected by user"), head == "aborted":
		return evidence.Aborted
	case hasAny("apply_patch verification failed", "exec_command failed", "write_stdin failed", "failed in sandbox",
		"failed to parse function arguments", "unsupported call", "patch rejected", "execution error"):
		return evidence.Failed
	}
	return ""
}

// unwrapScript reads what a code-mode script printed: often its commands' results, as JSON.
func (res *result) unwrapScript(head string) {
	if strings.HasPrefix(head, "Script failed") {
		res.outcome = evidence.Failed
	}
	var output strings.Builder
	commands := 0
	for line := range strings.Lines(res.output) {
		if printed := gjson.Get(line, "output"); line[0] == '{' && printed.Type == gjson.String {
			commands++
			if code := gjson.Get(line, "exit_code"); code.Type == gjson.Number {
				res.exit = new(int(code.Int()))
			}
			res.session, line = gjson.Get(line, "session_id").String(), printed.Str+"\n"
		}
		output.WriteString(line)
	}
	res.output = output.String()
	if commands > 1 {
		res.exit = nil
	}
}

// proves reports whether the model got the file of the named skill. An exit code covers
// the whole line, so beyond the plain case the output decides.
func (res result) proves(read shell.Read, name string, exists, alone bool) bool {
	succeeded := res.exit != nil && *res.exit == 0
	folder := path.Base(path.Dir(read.Path))
	switch {
	case succeeded && read.Sure:
		return true
	case res.hasErrorFor(read.Path):
		return false
	case res.showsField("name", name), res.showsField("name", folder), alone && !read.Maybe && res.showsField("description", ""):
		return true
	}
	return succeeded && exists && !read.Maybe && strings.TrimSpace(res.output) != ""
}

// hasErrorFor finds an error such as "cat: a/SKILL.md: No such file or directory" about the file.
func (res result) hasErrorFor(file string) bool {
	for line := range strings.Lines(res.output) {
		before, reason, found := strings.Cut(line, evidence.SkillFile)
		if !found || !strings.Contains(reason, "No such file") && !strings.Contains(reason, "denied") && !strings.Contains(reason, "not permitted") {
			continue
		}
		operand := path.Clean(before[strings.LastIndexAny(before, " '\"")+1:] + evidence.SkillFile)
		if strings.HasSuffix("/"+file, "/"+strings.TrimLeft(operand, "/")) {
			return true
		}
	}
	return false
}

// showsField finds a line of frontmatter, perhaps numbered or still in JSON. An empty value matches any.
func (res result) showsField(key, value string) bool {
	if !strings.Contains(res.output, "---") {
		return false
	}
	for line := range strings.Lines(strings.ReplaceAll(res.output, `\n`, "\n")) {
		shown, ok := strings.CutPrefix(strings.TrimLeft(line, "0123456789: \t"), key+":")
		if ok && (value == "" || strings.Trim(shown, "\\\"' \t\r\n") == value) {
			return true
		}
	}
	return false
}

// verdict is the outcome of a step with this result.
func (res result) verdict() evidence.Outcome {
	switch {
	case res.outcome != "":
		return res.outcome
	case res.session != "":
		return evidence.Unknown
	case res.exit != nil && *res.exit != 0:
		return evidence.Failed
	}
	return evidence.Success
}
