package patterns

import (
	"errors"
	"fmt"
	"strings"

	"example.com/st/evidence/secret"
)

// PolishQuestion asks a model to improve the wording.
func (d *Draft) PolishQuestion() string {
	return "Below is an agent skill that was drafted from commands that a user repeats. Improve its wording. " +
		"Make the description say what the skill does and then, from \"Use when\", what a user would ask for, in at most 400 characters and with no angle brackets. " +
		"Say in a few words what each step is for. Keep the name, and keep every command exactly as it is, in its code block and in its place. " +
		"Add no command and no frontmatter key. Answer with the whole SKILL.md and nothing else.\n\n" + d.Text()
}

// Polish takes a model's description and body, unless that loses a command or adds something that runs by itself.
func (d *Draft) Polish(description, body string) error {
	if err := CheckDescription(description); err != nil {
		return err
	}
	_, rest, fenced := strings.Cut(d.Body, "```sh\n")
	for fenced {
		line, _, _ := strings.Cut(rest, "\n")
		if line = strings.TrimSpace(line); !strings.Contains(body, line) {
			return fmt.Errorf("it left out the command %q", line)
		}
		_, rest, fenced = strings.Cut(rest, "```sh\n")
	}
	if strings.Contains(body, "!`") || strings.Contains(body, "```!") {
		return errors.New("it added a command that would run whenever the skill loads")
	}
	d.Description, d.Body = secret.Redact(description), secret.Redact(body)
	return nil
}

// FileIn returns the skill's file in an answer to PolishQuestion. Models like to put it in a code block.
func FileIn(answer string) string {
	answer = strings.TrimSpace(answer)
	start := strings.Index(answer, "---\n")
	if start <= 0 {
		return answer
	}
	lead, file := answer[:start], answer[start:]
	if strings.Contains(lead, "```") {
		return strings.TrimRight(file[:max(0, strings.LastIndex(file, "```"))], "`")
	}
	return file
}
