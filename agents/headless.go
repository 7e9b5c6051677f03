package agents

// HeadlessAgent is an agent that st can run headless, on the user's own account. Such a run
// cannot change the user's files, leaves no session, and starts no hook or MCP server
// but those that a policy imposes.
type HeadlessAgent interface {
	Agent
	// Headless says how to start the agent, which gets its prompt on standard input.
	// The answer serves any number of launches, also at once.
	Headless(task *HeadlessTask) (Invocation, error)
	// ReadOutput takes in one line of what a launch prints.
	ReadOutput(line string, output *HeadlessOutput)
}

// HeadlessTask is what an agent is started headless for.
type HeadlessTask struct {
	// TriggerTest gives the model its skills and the means to read the project. Without it
	// the model is only asked a question, and gets neither.
	TriggerTest bool
	// Dir is where the agent starts. For a question it is Scratch.
	Dir string
	// Trusted is set if st has made Dir, and put nothing but skills in it.
	Trusted bool
	// Scratch is a private folder, which is removed afterwards.
	Scratch string
	// Model is empty for the user's default.
	Model string
	// Output returns what the agent's program prints for arguments that call no model.
	Output func(args ...string) (string, error)
}

// Invocation is the arguments of a launch, and the NAME=value pairs that it adds.
type Invocation struct {
	Args, Env []string
	// Notice says what a policy keeps running in it, if anything.
	Notice string
}

// HeadlessOutput is what a headless launch has said so far.
type HeadlessOutput struct {
	// Dir is where the agent works.
	Dir string
	// Answer is the model's last words.
	Answer string
	// Loaded are the skills that the model has loaded, and Calls counts its tool calls that have ended.
	Loaded []LoadedSkill
	Calls  int
	// Pending has the skills that were called for and have not loaded yet, by the call's id.
	Pending map[string]string
	// OwnCalls has the arguments of the last call to each of st's own tools.
	OwnCalls map[string]string
	// Ended is set when the turn is over, and Failure when it ended badly.
	Ended   bool
	Failure string
}

// FinishCall notes how a call came out. It does nothing unless the call is pending.
func (h *HeadlessOutput) FinishCall(call string, loaded bool) {
	if name, pending := h.Pending[call]; pending && loaded {
		h.Loaded = append(h.Loaded, LoadedSkill{Name: name})
	}
	delete(h.Pending, call)
}

// NoteOwnCall notes a call to a tool of st's server.
func (h *HeadlessOutput) NoteOwnCall(tool, arguments string) {
	if h.OwnCalls == nil {
		h.OwnCalls = map[string]string{}
	}
	h.OwnCalls[tool] = arguments
}

// LoadedSkill names a skill as a headless agent does. Either field may be empty.
type LoadedSkill struct {
	Name, Path string
}
