package codex

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/st/agents/logfile"
	"example.com/st/agents/shell"
	"example.com/st/evidence/wording"
)

// scriptTool is code mode's only tool, whose input is JavaScript that calls the others.
const scriptTool = "exec"

// The completed items that stand for a tool's work.
const commandItem, patchItem, mcpItem = "CommandExecution", "FileChange", "McpToolCall"

// call is a tool call that would print skill files. Most also leave a completed
// item, but not in older releases, nor when the sandbox stops the command at once.
type call struct {
	ID    string       `cbor:"1,keyasint"`
	Reads []shell.Read `cbor:"2,keyasint"`
}

// command is a shell command line and where it runs.
type command struct{ text, dir string }

func isShellTool(name string) bool {
	return name == "exec_command" || name == "shell_command" || name == "shell" || name == "container.exec" || name == "local_shell"
}

// toolName is the name of the current call's tool.
func (r *rollout) toolName() string {
	if r.subkind != "function_call" && r.subkind != "custom_tool_call" {
		return strings.TrimSuffix(r.subkind, "_call")
	}
	name := r.str("name")
	if isShellTool(name) || r.subkind == "custom_tool_call" || strings.HasPrefix(name, mcpPrefix) {
		return name
	}
	if namespace := r.str("namespace"); strings.HasPrefix(namespace, mcpPrefix) {
		return strings.TrimSuffix(namespace, "__") + "__" + strings.TrimPrefix(name, "__")
	}
	return name
}

func (r *rollout) call(mayRead bool) {
	turn := &r.Current
	turn.Scripting = false
	if !mayRead && r.idle() && turn.ID != "" {
		return
	}
	tool := r.toolName()
	if tool != scriptTool {
		r.countTool(tool)
	} else {
		turn.Scripting = turn.Span.Active()
	}
	if turn.ID == "" {
		turn.Span.SetOutcome(r.Log, "")
	}
	if r.Visit != nil {
		r.startCall(tool)
	}
	if tool != scriptTool && !isShellTool(tool) || !mayRead {
		return
	}
	commands := r.commands(tool)
	var reads []shell.Read
	for _, c := range commands {
		reads = append(reads, r.skillReads(c)...)
	}
	// A script's exit code may be that of another of its commands.
	if tool == scriptTool && strings.Count(r.payload, "tools.") > 1 {
		for i := range reads {
			reads[i].Sure, reads[i].Maybe = false, true
		}
	}
	if len(reads) > 0 {
		turn.Calls = append(turn.Calls, call{ID: r.keep("call_id"), Reads: reads})
	}
}

// touch notes the files of skills that the current call reads or runs. To read a SKILL.md is a fire.
func (r *rollout) touch() {
	if !logfile.MayTouch(r.payload) {
		return
	}
	if tool := r.toolName(); tool == scriptTool || isShellTool(tool) {
		for _, c := range r.commands(tool) {
			step := r.agent.toolStep(shellTool, c.text, c.dir)
			r.Touch(logfile.WithoutSkillFiles(step), r.time())
		}
	}
}

// idle reports whether nothing is wanted of ordinary work: it is under no skill, and no steps are asked for.
func (r *rollout) idle() bool { return r.Visit == nil && !r.Current.Span.Active() }

func (r *rollout) countTool(tool string) {
	if r.Current.Span.Active() {
		r.Current.Span.Tool(r.Log, r.Current.Response.ID, strings.Clone(tool))
	}
}

// commands returns those that the current call spells out.
func (r *rollout) commands(tool string) []command {
	if tool == scriptTool {
		commands := scriptCommands(r.str("input"))
		for i := range commands {
			commands[i].dir = r.abs(commands[i].dir)
		}
		return commands
	}
	arguments := r.arguments()
	line := arguments.Get("cmd")
	if !line.Exists() {
		line = arguments.Get("command")
	}
	return []command{{commandLine(line), r.abs(cmp.Or(arguments.Get("workdir").Str, arguments.Get("working_directory").Str))}}
}

func (r *rollout) arguments() gjson.Result {
	arguments := r.get("arguments")
	if arguments.Type == gjson.String {
		return gjson.Parse(arguments.Str)
	} else if !arguments.Exists() {
		return r.get("action")
	}
	return arguments
}

// abs resolves a path or a file URI against the session's folder.
func (r *rollout) abs(dir string) string {
	if escaped, ok := strings.CutPrefix(dir, "file://"); ok {
		unescaped, _ := url.PathUnescape(escaped)
		dir = cmp.Or(unescaped, escaped)
	}
	return shell.Abs(dir, r.Dir, r.agent.env.Home)
}

// commandLine gives the text of a command that is a string, a shell with a script, or a list of words.
func commandLine(value gjson.Result) string {
	if !value.IsArray() {
		return value.Str
	}
	var words []string
	for _, word := range value.ForEach {
		words = append(words, word.Str)
	}
	if len(words) == 3 && shell.IsShell(words[0]) && (words[1] == "-lc" || words[1] == "-c") {
		return words[2]
	}
	return wording.ShellCommand(words...)
}

func (r *rollout) output() {
	turn := &r.Current
	if turn.Scripting && r.subkind == "custom_tool_call_output" {
		turn.Scripting = false
		r.countTool(scriptTool)
	}
	if len(turn.Calls) == 0 && r.Visit == nil {
		return
	}
	id := r.tree().Str("call_id")
	i := slices.IndexFunc(turn.Calls, func(c call) bool { return c.ID == id })
	if i < 0 && r.Visit == nil {
		return
	}
	output := r.tree().Get("output")
	res := readResult(cmp.Or(output.Text(), output.Str("content")))
	if i >= 0 {
		r.countReads(turn.Calls[i].Reads, res, "", id)
		turn.Calls = slices.Delete(turn.Calls, i, i+1)
	}
	r.finishCall(id, res)
}

// completed reads an item_completed event.
func (r *rollout) completed() {
	if r.idle() && !mayReadSkill(r.payload, "") {
		return
	}
	// Cutting the item out of the line would mean going through all of a command's output.
	_, item, found := strings.Cut(r.payload, `,"item":{"type":"`)
	if found {
		item = r.payload[len(r.payload)-len(item)-len(`{"type":"`):]
	} else {
		item = r.get("item").Raw
	}
	switch kind := gjson.Get(item, "type").Str; kind {
	case commandItem, patchItem, mcpItem:
		r.ended(kind, item, "id")
	case "UserMessage":
		r.visitPrompt("item.content")
	case "SubAgentActivity":
		r.noteChild(gjson.Get(item, "id").Str, gjson.Get(item, "agent_thread_id").Str)
	}
}

// ended reads what Codex itself says of a tool's work: an item, or an older release's event.
func (r *rollout) ended(kind, item, idKey string) {
	id := gjson.Get(item, idKey).Str
	// A direct call was counted when it was made; one inside a script has only this.
	if strings.HasPrefix(id, scriptTool+"-") {
		r.Current.Scripting = false
		r.countTool(itemTool(kind, item))
	}
	if kind != commandItem {
		r.visitItem(kind, item, id, result{})
		return
	}
	line, dir := gjson.Get(item, "command"), gjson.Get(item, "cwd").Str
	mayRead := mayReadSkill(line.Raw, dir)
	if !mayRead && r.Visit == nil {
		return
	}
	// The user's own !command is not the model's, and typing into a command does not start it again.
	if source := gjson.Get(item, "source").Str; source == "user_shell" || source == "unified_exec_interaction" {
		return
	}
	var reads []shell.Read
	if mayRead {
		reads = r.skillReads(command{commandLine(line), r.abs(dir)})
		if len(reads) == 0 && r.Visit == nil {
			return
		}
	}
	if len(reads) > 0 {
		r.followTurn()
	}
	payload := r.tree()
	turnID := payload.Str("turn_id")
	if inner := payload.Get("item"); inner.Exists() {
		payload = inner
	}
	res := result{output: payload.Str("aggregated_output"), exit: payload.OptionalInt("exit_code")}
	r.countReads(reads, res, turnID, id)
	// The call's output could add nothing about these.
	for i := range r.Current.Calls {
		pending := &r.Current.Calls[i]
		pending.Reads = slices.DeleteFunc(pending.Reads, func(p shell.Read) bool {
			return slices.ContainsFunc(reads, func(read shell.Read) bool { return read.Path == p.Path })
		})
	}
	r.Current.Calls = slices.DeleteFunc(r.Current.Calls, func(c call) bool { return len(c.Reads) == 0 })
	r.visitItem(kind, item, id, res)
}
