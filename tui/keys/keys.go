// Package keys has every key binding of the TUI. The line of hints, the help and the menu of actions are made from them.
package keys

import (
	"cmp"
	"strconv"

	"charm.land/bubbles/v2/key"
)

// Binding is some keys, with a word for the line of hints. One with no such word is not hinted at.
type Binding struct {
	key.Binding
	// About says what it does, in the help and the menu.
	About string
	Kind  Kind
}

// Kind is the heading of the help that a binding stands under.
type Kind string

// The kinds. The menu leaves out the keys that only move.
const (
	Local  Kind = "Here"
	Global Kind = "Everywhere"
	Moving Kind = "Moving"
)

// bind shows the binding as its label, or else as its first key.
func (k Kind) bind(label, hint, about string, keys ...string) Binding {
	return Binding{key.NewBinding(key.WithKeys(keys...), key.WithHelp(cmp.Or(label, keys[0]), hint)), about, k}
}

func local(name, hint, about string) Binding { return Local.bind("", hint, about, name) }

// Moving about.
var (
	Up          = Moving.bind("↑ k", "", "Up, as the mouse wheel does", "up", "k")
	Down        = Moving.bind("↓ j", "", "Down", "down", "j")
	PageUp      = Moving.bind("pgup ctrl+b", "", "A page up", "pgup", "ctrl+b")
	PageDown    = Moving.bind("pgdown ctrl+f", "", "A page down", "pgdown", "ctrl+f")
	HalfUp      = Moving.bind("", "", "Half a page up", "ctrl+u")
	HalfDown    = Moving.bind("", "", "Half a page down", "ctrl+d")
	First       = Moving.bind("g home", "", "To the start", "g", "home")
	Last        = Moving.bind("G end", "", "To the end, where a run in progress is followed", "G", "end")
	PreviewUp   = Moving.bind("", "", "Scroll the preview up", "K")
	PreviewDown = Moving.bind("", "", "Scroll the preview down", "J")
	NextPane    = Moving.bind("→ l ]", "pane", "Next pane", "right", "l", "]")
	PrevPane    = Moving.bind("← h [", "", "Previous pane", "left", "h", "[")
	Next        = Moving.bind("", "", "Next pane, and after the last the next view", "tab")
	Prev        = Moving.bind("", "", "Previous pane, or view", "shift+tab")
	Back        = Moving.bind("", "back", "Go back", "esc", "backspace", "left", "h")
)

// View goes to the view with this number.
func View(number int, title string) Binding {
	return Global.bind("", "", "Go to "+title, strconv.Itoa(number))
}

// Everywhere.
var (
	Menu      = Global.bind("", "actions", "Search the actions of this view", ":")
	Help      = Global.bind("", "help", "Explain this view and its keys", "?")
	Quit      = Global.bind("q ctrl+c", "quit", "Quit", "q")
	Interrupt = Global.bind("", "", "Quit", "ctrl+c")
	Suspend   = Global.bind("", "", "Suspend st", "ctrl+z")
	Agent     = Global.bind("", "", "Pick an agent", "a")
	Project   = Global.bind("", "", "Pick a project", "p")
	Window    = Global.bind("", "", "Pick the window of days", "w")
	Undo      = Global.bind("", "", "Undo the last change, after a preview", "u")
	Live      = Global.bind("", "", "Follow the run in progress", "L")
	Refresh   = Global.bind("", "", "Read everything again", "r")
	CloseHelp = Local.bind("esc ?", "close", "Close the help", "esc", "?", "q")
)

// Lists and pages.
var (
	Filter      = local("/", "filter", "Filter the rows; !word leaves out those with the word")
	ClearFilter = local("esc", "clear filter", "Clear the filter")
	Sort        = local("s", "sort", "Pick the column to sort by")
	Reverse     = local("S", "", "Reverse the order")
	Mark        = local("space", "mark", "Mark or unmark the row")
	MarkRange   = local("v", "", "Mark a range: move, then press it again")
	MarkAll     = Local.bind("* ctrl+a", "all", "Mark all that the filter shows, or unmark them", "*", "ctrl+a")
	Unmark      = local("esc", "unmark", "Clear the marks")
	Copy        = local("y", "", "Copy the row's path, id or fix, or the page")
)

// Typing, and pickers.
var (
	Done     = Local.bind("", "done", "Keep the text", "enter", "tab")
	Clear    = local("esc", "clear", "Clear the text")
	Choose   = local("enter", "choose", "Take the selected choice")
	Save     = local("enter", "save", "Take the text")
	Cancel   = local("esc", "cancel", "Close, and change nothing")
	Dismiss  = local("q", "", "Close, and change nothing")
	RowAbove = Moving.bind("", "", "Up", "up", "ctrl+p")
	RowBelow = Moving.bind("", "", "Down", "down", "ctrl+n")
)

// Skills and advice.
var (
	OpenSkill = local("enter", "open", "Open the skill")
	Why       = local("i", "why", "Open the skill")
	Read      = local("R", "read", "Read the skill's file")
	Edit      = local("e", "edit", "Edit the skill in $VISUAL or $EDITOR")
	NextSkill = local("n", "next", "Step to the next skill of the list")
	PrevSkill = local("N", "", "Step to the previous skill of the list")
	Status    = local("f", "status", "Pick the status to show")
	Bundled   = local("b", "bundled", "Show or hide the agent's bundled skills")
	Off       = local("o", "off", "Switch the marked skills off, after a preview")
	On        = local("O", "on again", "Switch the marked skills on, after a preview")
	Prune     = local("P", "prune", "Prune all that is safely unused, after a preview")
	Evidence  = local("enter", "evidence", "Show the evidence and the diff")
	AllRows   = local("enter", "all rows", "Show every row")
	Apply     = local("A", "apply", "Apply the prescriptions, after a preview")
	Confirm   = local("enter", "go ahead", "Make the change")
	Prompt    = Local.bind("", "type a prompt", "Type a prompt to rank the skills for", "enter", "/")
	Session   = local("enter", "session", "Open the session")
	ToSession = local("t", "session", "Open the session")
)

// Runs and activity.
var (
	OpenRun  = local("enter", "open", "Open the run")
	Compare  = local("c", "compare", "Compare two or three marked runs")
	Note     = local("n", "note", "Write the run's note")
	Export   = local("x", "export", "Export the run as Markdown or JSON")
	Delete   = local("d", "delete", "Delete the run, or the marked ones, after a preview")
	Events   = local("enter", "its events", "Show the row's events on the timeline")
	Details  = local("enter", "details", "Show all that is kept of the event")
	AsSeen   = local("enter", "as the run saw it", "Read the file as the run saw it")
	Fold     = local("enter", "fold", "Fold or unfold")
	Timeline = local("t", "timeline", "Open the session's matrix and timeline")
	JobRuns  = local("enter", "runs", "List the job's runs")
)

// Patterns.
var (
	Accept      = local("enter", "preview and accept", "Draft the pattern's skill, and accept it")
	Occurrences = local("i", "occurrences", "List where the pattern occurs")
	Reject      = local("x", "reject", "Reject the pattern")
	UndoPattern = local("u", "undo", "Take back that the pattern was accepted or rejected")
)

// The checklist of `st off` and `st on`.
var (
	Tick     = Local.bind("", "tick", "Tick or untick the row", "space", "x")
	TickAll  = local("a", "all", "Tick all that the filter shows")
	TickNone = local("n", "none", "Untick all that the filter shows")
	GoOn     = local("enter", "go on", "Go on with the ticked rows")
	Leave    = Local.bind("", "cancel", "Change nothing", "q", "esc")
)
