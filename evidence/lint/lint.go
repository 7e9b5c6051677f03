// Package lint judges a skill's file on its own: by the Agent Skills specification, and by what each
// agent's loader makes of it. It needs no log and no installed agent.
package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// Agent is an agent whose loader a file is put through.
type Agent struct {
	Agent, Title string
	Traits       evidence.Traits
}

// File is one file to lint.
type File struct {
	Path string
	// Document is nil if the file cannot be read, and Obstacle then says why. Obstacle may
	// also say why no agent finds it.
	Document *skilldoc.Document
	Obstacle *evidence.Obstacle
	// DeadLink is set if it, or its folder, is a link that leads nowhere.
	DeadLink bool
	// Readers are the agents that get it, and Loaded has what each makes of it.
	Readers []Reader
	Loaded  []evidence.Skill

	// command is its name, if it is a command.
	command string
	// faults has each fault, followed by what agents make of it.
	faults [][]finding.Finding
}

// Rules says which agents a lint is for, and how strict it is.
type Rules struct {
	// Readers are the agents to check for. Named is set if the user chose them, so that every plugin's skills are meant for them.
	Readers []Agent
	Named   bool
	// Paths are those that were searched. Elsewhere has the files judged as if they lay in a plain folder.
	Paths     []string
	Elsewhere bool
	// Since names a commit whose findings are left out.
	Since string
	// Keys are the frontmatter keys that any agent acts on, among the readers or not.
	Keys []string
	// Known are all agents, among the readers or not.
	Known []Agent
	// Strict lets warnings fail. Ignore has names of rules or causes.
	Strict bool
	Ignore []string
	// MaxTokens, unless 0, bounds each agent's listing of all the files.
	MaxTokens int
	// Plugins are those of all agents that may hold the files. Manifests are their faults.
	Plugins   []evidence.PluginFolder
	Manifests []finding.Finding
}

// The rules that other rules refer to.
const (
	LongDescription      = "long-description"
	CommentInDescription = "comment-in-description"
	MisspeltKey          = "misspelt-key"
	TriggerKey           = "trigger-key"
	ExtraKey             = "extra-key"
	IgnoredKey           = "ignored-key"
	NameMismatch         = "name-mismatch"
	TriggersInBodyRule   = "triggers-in-body"
)

// RuleNames lists what Rules.Ignore may hold.
func RuleNames() []string {
	return []string{
		"bad-description", "bad-field", "bad-frontmatter", "bad-name", "bad-plugin", "body-lost", "bom", "broken-link", CommentInDescription, "cut-short",
		"crlf-shebang", "foreign-syntax", "missing-script", "name-clash", "not-executable", "script-fails",
		"duplicate-key", ExtraKey, "gated", IgnoredKey, "invalid-yaml", "long-body", LongDescription, "long-name", "manual-only", MisspeltKey,
		"name-collision", NameMismatch, "no-description", "no-frontmatter", "no-name", "over-budget", "shadowed", "text-before-frontmatter",
		TriggerKey, TriggersInBodyRule, "turned-off", "unclosed-frontmatter", "unknown-key", "unreadable", "utf-16", "wrong-folder", "wrong-layout",
	}
}

// Check applies the rules that need only one file, and then lets go of its text, so that
// memory does not grow with the size of all files. It is safe for concurrent use.
func (r *Rules) Check(file *File) {
	file.command = r.CommandName(file.Path)
	if file.Obstacle != nil {
		f := finding.FromObstacle(*file.Obstacle)
		f.Line, f.Column = 1, 1
		file.add(f)
	}
	if d := file.Document; d != nil {
		file.add(CheckSpec(d, r.Keys)...)
		file.addObjections()
		if file.command == "" {
			if field := d.Field("description"); field != nil && d.Field("when_to_use") == nil {
				file.add(TriggersInBody(d, field.Text)...)
			}
			file.add(slices.Concat(CheckManualKey(d, file.Readers), BrokenLinks(d), longBody(d))...)
		}
		file.add(r.working(file)...)
		d.Raw, d.Text, d.Body, d.References, d.Commands, d.Files = "", "", "", nil, nil, nil
	}
	for _, fault := range file.faults {
		r.moveToTarget(file, fault)
		for i, f := range fault {
			fault[i] = f.Of(&evidence.Skill{Agent: f.Agent, Name: file.name(), Path: file.Path})
		}
	}
}

func (f *File) add(faults ...finding.Finding) {
	for _, fault := range faults {
		f.faults = append(f.faults, []finding.Finding{fault})
	}
}

func (f *File) name() string {
	if f.command != "" {
		return f.command
	}
	if f.Document != nil {
		if field := f.Document.Field("name"); field != nil && field.Text != "" {
			return field.Text
		}
	}
	return filepath.Base(filepath.Dir(f.Path))
}

// addObjections sets what each loader does beside the fault that it reacts to. An objection
// that no fault explains becomes a fault.
func (f *File) addObjections() {
	var faults, others []finding.Finding
	for _, fault := range f.faults {
		faults = append(faults, fault[0])
	}
	for i, reader := range f.Readers {
		obstacles := f.Loaded[i].Obstacles
		if o := reader.tooDeep(f.Path); o != nil {
			obstacles = append(slices.Clip(obstacles), *o)
		}
		for _, o := range obstacles {
			objection := finding.FromObstacle(o)
			objection.Agent, objection.File, objection.Line, objection.Column = reader.Agent.Agent, cmp.Or(o.File, f.Path), max(o.Line, 1), max(o.Column, 1)
			if reader.Traits.NeverRun {
				objection.Severity = finding.Info // a guess fails no check
			}
			if j := FaultBehind(faults, objection); j >= 0 && (finding.StageOf(o.Cause) == finding.Parsed || o.Cause == evidence.CutShort) {
				objection.Repeated = true
				f.faults[j] = append(f.faults[j], Locate(objection, faults[j]))
			} else if o.Effect != evidence.Conditional || reader.Plugin == nil { // a plugin's skills and commands are always listed
				others = append(others, objection)
			}
		}
	}
	f.faults = slices.DeleteFunc(f.faults, func(fault []finding.Finding) bool {
		// The specification is for skills, so of other files only what a loader objects to or loses is a fault.
		return (f.command != "" || f.linksToOtherKind()) && len(fault) == 1 && finding.StageOf(fault[0].Cause) == finding.Parsed &&
			fault[0].Rule != MisspeltKey && fault[0].Rule != CommentInDescription
	})
	for _, fault := range f.faults {
		if finding.StageOf(fault[0].Cause) == finding.Parsed {
			f.weigh(&fault[0], fault[1:])
		}
	}
	f.add(others...)
}

// weigh gives a fault of the frontmatter the severity that it has for the file's readers.
func (f *File) weigh(fault *finding.Finding, objections []finding.Finding) {
	var accepting []string
	var tested []Reader
	oneName := true
	for i, reader := range f.Readers {
		if reader.Traits.NeverRun {
			continue
		}
		tested = append(tested, reader)
		oneName = oneName && f.Loaded[i].Name == f.Loaded[0].Name
		if !f.Loaded[i].Has(evidence.Rejected) && !slices.ContainsFunc(objections, func(o finding.Finding) bool {
			return o.Agent == reader.Agent.Agent && finding.StageOf(o.Cause) == finding.Parsed
		}) {
			accepting = append(accepting, reader.Title)
		}
	}
	if len(accepting) > 0 && (fault.Severity == finding.Error || len(objections) > 0) {
		fault.Evidence += fmt.Sprintf(" It still loads in %s.", wording.List(accepting))
	}
	// Where its place says who gets the file, only they can make the check fail.
	if len(accepting) == len(tested) && slices.ContainsFunc(tested, Reader.certain) {
		if oneName && (fault.Rule == NameMismatch || fault.Rule == "no-name") {
			fault.Severity = finding.Info
		} else if fault.Severity == finding.Error {
			fault.Severity = finding.Warning
		}
	}
	for _, o := range objections {
		if o.Severity.Rank() < fault.Severity.Rank() {
			fault.Severity = o.Severity
		}
	}
}

func (r Reader) tooDeep(path string) *evidence.Obstacle {
	// A plugin may lie in a skills folder, with a skills folder of its own.
	if depth := strings.Count(path[len(r.Folder):], "/") - 1; r.Folder != "" && depth > r.Traits.Depth && !r.InPlugin {
		return &evidence.Obstacle{
			Cause: evidence.WrongLayout, Effect: evidence.Rejected,
			Evidence: fmt.Sprintf("It lies %d folders below %s, deeper than %s looks.", depth, r.Folder, r.Title),
			Fix:      fmt.Sprintf("Move its folder directly under %s.", r.Folder),
		}
	}
	return nil
}

// CheckManualKey warns an author who counts on a key to keep the model away that some agents pass over it.
func CheckManualKey(d *skilldoc.Document, readers []Reader) []finding.Finding {
	field := d.Field("disable-model-invocation")
	if field == nil || field.Text != "true" {
		return nil
	}
	var ignoring []string
	for _, reader := range readers {
		if !slices.Contains(reader.Traits.Keys, field.Key) {
			ignoring = append(ignoring, reader.Title)
		}
	}
	if len(ignoring) == 0 {
		return nil
	}
	return []finding.Finding{{
		Cause: evidence.ManualOnly, Rule: IgnoredKey, Severity: finding.Info, Certain: true, File: d.Path, Line: field.Line, Column: 1,
		Evidence: fmt.Sprintf("`%s` means nothing to %s.", field.Key, wording.List(ignoring)),
		Fix:      "If the model must not pick the skill there either, use that agent's own switch.",
	}}
}
