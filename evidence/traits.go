package evidence

// Traits are the fixed facts about an agent that the rest of st needs beyond its inventory.
type Traits struct {
	// Tested is the newest version against which st's rules were tested.
	Tested string
	// NeverRun is set if st's rules for it come from its documentation alone, so that none of them is certain.
	NeverRun bool
	// InfersFires is set if its logs show only that the model asked to read a skill's file, and may miss
	// a fire. They can show that a skill is used, but never that it is not, nor that it misfires.
	InfersFires bool
	// ListSkills is the agent's own command that shows its skills, and ListPlugins any that says why a plugin does not load.
	ListSkills, ListPlugins string
	// Keys are the frontmatter keys that it acts on, besides the specification's.
	Keys []string
	// Folders are the hidden folders of a project in which it looks for skills, and Depth how many folders down.
	Folders []string
	Depth   int
	// LintOnlyWith has the files and folders of a project that are this agent's alone, such as ".name/skills". If there
	// are any, lint checks for the agent only where one of them exists, or when the user names it.
	LintOnlyWith []string
	// InstructionFiles are the files that it reads as standing instructions, and Manifests those that
	// make a folder one of its plugins. Both are paths within a folder.
	InstructionFiles, Manifests []string
	// SessionVariable holds the id of the session or thread in the commands that it runs. An
	// agent that gives no id may have a ShellVariable, which is set in them.
	SessionVariable, ShellVariable string
	// Omits is set if it leaves skills off a listing that is over budget, and
	// Snapshots if a session keeps the listing that it started with.
	Omits, Snapshots bool
	// HidesManual is set if it answers the model's call of a manual-only skill as it does that of an unknown one.
	HidesManual bool
	// WholePlugins is set if a plugin's skills can be switched off only all together.
	WholePlugins bool
	// Relists is the first version known to send the listing again after compaction, and
	// LosesListing the last known not to. Both are empty if compaction does not touch the listing.
	Relists, LosesListing string
	// RelistCommand is what the user types to have the listing sent again.
	RelistCommand string
	// Compaction keeps KeepsEach characters of a loaded skill and KeepsAll of all of them, newest
	// first. With DropsBodies it keeps none.
	KeepsEach, KeepsAll int
	DropsBodies         bool

	BuiltIns BuiltIns
	Syntax   BodySyntax
}

// PromptHook says whether an agent runs a hook on every prompt, which can remind the model of its skills.
type PromptHook struct {
	// Event is the agent's name for it.
	Event  string `json:"event"`
	Exists bool   `json:"exists"`
	// File has the hook, or is where it would go.
	File string `json:"file"`
}
