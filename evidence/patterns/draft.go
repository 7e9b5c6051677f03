package patterns

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/st/evidence"
	"example.com/st/evidence/scan"
	"example.com/st/evidence/secret"
)

// The specification's limits.
const longestName, longestDescription = 64, 1024

// Draft is a skill that is not written yet.
type Draft struct {
	Name, Description, Body string
}

// Text is the SKILL.md. It has no key but the two that every agent needs, so it pre-approves no tool.
func (d *Draft) Text() string {
	name := d.Name
	// YAML would take some bare words for a number or a truth value.
	if !strings.Contains(name, "-") || unicode.IsDigit(rune(name[0])) {
		name = strconv.Quote(name)
	}
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\n\n%s\n", name, strconv.Quote(d.Description), strings.TrimSpace(d.Body))
}

// CheckName says why a skill cannot have a name, if it cannot.
func CheckName(name string) error {
	if name != "" && name == slug(name) && len(name) <= longestName {
		return nil
	}
	return fmt.Errorf("%q is no skill's name, which has at most %d lower-case letters, digits and single hyphens; try %q", name, longestName, cmp.Or(clip(slug(name)), "my-workflow"))
}

func clip(name string) string { return strings.TrimRight(name[:min(len(name), longestName)], "-") }

// CheckDescription says why a skill cannot have a description, if it cannot.
func CheckDescription(description string) error {
	if n := utf8.RuneCountInString(strings.TrimSpace(description)); n == 0 || n > longestDescription || !utf8.ValidString(description) {
		return fmt.Errorf("a description needs from 1 to %d characters of text, and this one has %d", longestDescription, n)
	}
	return nil
}

// Draft writes the pattern up as a skill, from samples that have been read.
func (p *Pattern) Draft(samples []*Sample, home string) *Draft {
	request := sharedRequest(samples)
	d := &Draft{Name: p.name(request), Description: p.describe(request)}
	var steps strings.Builder
	for i := range p.Steps {
		fmt.Fprintf(&steps, "%d. %s\n", i+1, strings.ReplaceAll(p.instruction(i, samples, home), "\n", "\n   "))
	}
	var notes []string
	if strings.Contains(strings.ReplaceAll(steps.String(), secret.Placeholder, ""), "<") {
		notes = append(notes, "Fill in each word in angle brackets from the task at hand.")
	}
	if strings.Contains(steps.String(), secret.Placeholder) {
		notes = append(notes, "Take each `"+secret.Placeholder+"` from the environment or ask the user for it, and never write it down.")
	}
	notes = append(notes, p.advice())
	title := strings.ReplaceAll(d.Name, "-", " ")
	d.Body = secret.Redact(fmt.Sprintf("# %s\n\n%s\n%s", strings.ToUpper(title[:1])+title[1:], steps.String(), strings.Join(notes, "\n")))
	return d
}

func (p *Pattern) advice() string {
	switch p.Method {
	case TestFirst:
		return "See the new test fail before you change the code, and pass afterwards."
	case SystematicDebugging:
		return "Reproduce the failure and read the code behind it before you change anything."
	case SafeRefactoring:
		return "The tests must pass both before and after the change."
	default:
		return "If a step fails, fix the cause and repeat it before you go on."
	}
}

func (p *Pattern) instruction(i int, samples []*Sample, home string) string {
	step := p.Steps[i]
	if kind, ok := strings.CutPrefix(step, editStep); ok {
		return editInstruction(kind, i, samples, home)
	}
	if tool, ok := strings.CutPrefix(step, mcpStep); ok {
		var arguments []map[string]string
		for _, s := range samples {
			if found := s.arguments(i, home); found != nil {
				arguments = append(arguments, found)
			}
		}
		text := "Call the MCP tool " + code(tool)
		if server, name, ok := strings.Cut(tool, "/"); ok {
			text = "Call the tool " + code(name) + " of the MCP server " + code(server)
		}
		if with := argumentsTemplate(arguments); with != "" {
			text += " with `" + with + "`"
		}
		return text + "."
	}
	var commands [][]string
	var dirs []string
	for _, s := range samples {
		if words, dir := s.command(i, home); words != nil {
			commands, dirs = append(commands, words), append(dirs, dir)
		}
	}
	lead, line := purpose(samples[0].occurrence.tokens[i].check), step
	if len(commands) > 0 {
		line = template(step, commands)
	}
	if dir := usual(dirs); dir != "" && isStable(count(dirs, dir), len(dirs)) {
		lead += " in " + code(dir)
	}
	return fmt.Sprintf("%s:\n```sh\n%s\n```", lead, line)
}

// purpose starts the sentence before a command.
func purpose(check evidence.Check) string {
	switch check {
	case evidence.CheckTest:
		return "Run the tests"
	case evidence.CheckLint:
		return "Lint"
	case evidence.CheckTypecheck:
		return "Check the types"
	case evidence.CheckBuild:
		return "Build"
	default:
		return "Run"
	}
}

func editInstruction(kind string, i int, samples []*Sample, home string) string {
	var files []string
	for _, s := range samples {
		files = append(files, s.edited(i, home))
	}
	if file := usual(files); isStable(count(files, file), len(files)) {
		return "Edit " + code(file) + "."
	}
	if start, end := sharedEnds(byFrequency(files)); strings.Contains(start, "/") {
		return "Create or edit " + code(start+"<name>"+end) + "."
	}
	return "Edit the " + code(kind) + " files that the task needs."
}

// code puts a log's text in a code span.
func code(text string) string { return "`" + printable(text) + "`" }

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !plain(string(r)) {
			return -1
		}
		return r
	}, text)
}

// requestWords is how many words of a prompt are looked at.
const requestWords = 14

// sharedRequest returns the words with which most of the samples' prompts start, or none.
// Only words that recur can get into a skill, so no one prompt is given away.
func sharedRequest(samples []*Sample) (request []string) {
	var prompts [][]string
	for _, s := range samples {
		line, _, _ := strings.Cut(strings.TrimSpace(s.prompt), "\n")
		var words []string
		for _, word := range secret.RedactWords(strings.Fields(secret.Redact(line[:min(len(line), 1000)]))) {
			if word = strings.ToLower(strings.TrimRight(word, ".,:;!?")); isName(word) && !strings.ContainsFunc(word, unicode.IsDigit) && word != "please" {
				words = append(words, word)
			}
		}
		if len(words) > 0 {
			prompts = append(prompts, words[:min(len(words), requestWords)])
		}
	}
	if len(prompts) < 2 {
		return nil
	}
	for _, word := range typical(prompts) {
		if n := holdingWord(prompts, word); n > 1 && 5*n >= 3*len(prompts) {
			request = append(request, word)
		}
	}
	for len(request) > 0 && isFiller(request[len(request)-1]) {
		request = request[:len(request)-1]
	}
	if len(slices.DeleteFunc(slices.Clone(request), isFiller)) < 2 {
		return nil
	}
	return request
}

func isFiller(word string) bool {
	return slices.Contains(strings.Fields("a an the to of for in on at and or then it this that is are be can could you i we my our me us with do now lets ok yes go ahead run"), word)
}

// name takes the request's words, or else the last word of each command.
func (p *Pattern) name(request []string) string {
	const most = 4
	words := slices.DeleteFunc(slices.Clone(request), isFiller)
	if slug(strings.Join(words, " ")) == "" {
		commands := p.commands()
		if doing := slices.DeleteFunc(slices.Clone(commands), isRoutineLook); len(doing) > 1 {
			commands = doing
		}
		words = nil
		for i, command := range commands {
			parts := strings.Fields(command)
			if i == 0 {
				words = append(words, parts[0])
			}
			words = append(words, parts[len(parts)-1])
		}
	}
	// The specification reserves these two.
	words = slices.DeleteFunc(distinct(words), func(w string) bool { return strings.Contains(w, "claude") || strings.Contains(w, "anthropic") })
	return cmp.Or(clip(slug(strings.Join(words[:min(most, len(words))], " "))), "workflow-"+p.ID)
}

// distinct keeps the first of each word.
func distinct(words []string) (kept []string) {
	for _, word := range words {
		if !slices.Contains(kept, word) {
			kept = append(kept, word)
		}
	}
	return kept
}

func (p *Pattern) describe(request []string) string {
	commands := p.commands()
	whenToUse := "a task calls for " + commands[0]
	if last := commands[len(commands)-1]; len(commands) > 1 {
		whenToUse += " and then " + last
	}
	// The intent only narrows this. As a trigger of its own it would fire the skill for any such work.
	if work := p.Intent.Work(); work != "" {
		whenToUse += ", as part of " + work
	}
	if len(request) > 0 {
		whenToUse = fmt.Sprintf("the user asks for something like '%s', or wants to run %s", strings.Join(request, " "), commands[0])
	}
	steps := strings.Join(p.Steps[:min(10, len(p.Steps))], ", then ")
	text := []rune(printable(fmt.Sprintf("Goes through the usual steps: %.600s. Use when %s.", steps, whenToUse)))
	return secret.Redact(strings.NewReplacer("<", "", ">", "").Replace(string(text[:min(len(text), longestDescription)])))
}

// Destination is where the pattern's skill belongs: with the agent that took the steps most, of
// those given, and in the one project that has them all, if one does.
func (p *Pattern) Destination(allData []*scan.AgentData) (data *scan.AgentData, project string) {
	if len(p.Projects) == 1 {
		project = p.Projects[0]
	}
	for _, agent := range p.Agents {
		if i := slices.IndexFunc(allData, func(a *scan.AgentData) bool { return a.Agent == agent }); i >= 0 {
			return allData[i], project
		}
	}
	return nil, project
}
