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
	// Loaded has what each of the Readers makes of it.
	Loaded []evidence.Skill

	findings []finding.Finding
}

// Rules says which agents a lint is for, and how strict it is.
type Rules struct {
	Readers []Agent
	// Keys are the frontmatter keys that any agent acts on, among the readers or not.
	Keys []string
	// Known are all agents, among the readers or not.
	Known []Agent
	// Strict lets warnings fail. Ignore has names of rules or causes.
	Strict bool
	Ignore []string
	// MaxTokens, unless 0, bounds each agent's listing of all the files.
	MaxTokens int
	// Plugins says, by reader and folder, whether each plugin among the files loads. Manifests are the faults of those.
	Plugins   map[string]map[string]bool
	Manifests []finding.Finding
}

// The rules that other rules refer to.
const (
	LongDescription      = "long-description"
	CommentInDescription = "comment-in-description"
	MisspeltKey          = "misspelt-key"
	TriggerKey           = "trigger-key"
	ExtraKey             = "extra-key"
	NameMismatch         = "name-mismatch"
	TriggersInBodyRule   = "triggers-in-body"
)

// RuleNames lists what Rules.Ignore may hold.
func RuleNames() []string {
	return []string{
		"bad-description", "bad-field", "bad-frontmatter", "bad-name", "bad-plugin", "body-lost", "bom", "broken-link", CommentInDescription, "cut-short",
		"crlf-shebang", "foreign-syntax", "missing-script", "name-clash", "not-executable", "script-fails",
		"duplicate-key", ExtraKey, "gated", "ignored-key", "invalid-yaml", "long-body", LongDescription, "long-name", "manual-only", MisspeltKey,
		"name-collision", NameMismatch, "no-description", "no-frontmatter", "no-name", "over-budget", "shadowed", "text-before-frontmatter",
		TriggerKey, TriggersInBodyRule, "turned-off", "unclosed-frontmatter", "unknown-key", "unreadable", "utf-16", "wrong-folder", "wrong-layout",
	}
}

// Check applies the rules that need only one file, and then lets go of its text, so that
// memory does not grow with the size of all files. It is safe for concurrent use.
func (r *Rules) Check(file *File) {
	var faults []finding.Finding
	if file.Obstacle != nil {
		f := finding.FromObstacle(*file.Obstacle)
		f.Line, f.Column = 1, 1
		faults = append(faults, f)
	}
	var objections [][]finding.Finding
	if d := file.Document; d != nil {
		faults = append(faults, CheckSpec(d, r.Keys)...)
		faults, objections = r.loaderFindings(file, faults)
		if field := d.Field("description"); field != nil && d.Field("when_to_use") == nil {
			faults = append(faults, TriggersInBody(d, field.Text)...)
		}
		faults = slices.Concat(faults, r.ignoredKey(d), BrokenLinks(d), longBody(d), r.working(file))
		d.Raw, d.Text, d.Body, d.References, d.Commands, d.Files = "", "", "", nil, nil, nil
	}
	for i, fault := range faults {
		group := []finding.Finding{fault}
		if i < len(objections) {
			group = append(group, objections[i]...)
		}
		for _, f := range group {
			file.findings = append(file.findings, f.Of(&evidence.Skill{Agent: f.Agent, Name: file.name(), Path: file.Path}))
		}
	}
}

func (f *File) name() string {
	if f.Document != nil {
		if field := f.Document.Field("name"); field != nil && field.Text != "" {
			return field.Text
		}
	}
	return filepath.Base(filepath.Dir(f.Path))
}

// loaderFindings sets what each loader does beside the fault that it reacts to. An objection
// that no fault explains joins the faults.
func (r *Rules) loaderFindings(file *File, faults []finding.Finding) ([]finding.Finding, [][]finding.Finding) {
	objections := make([][]finding.Finding, len(faults))
	var others []finding.Finding
	for i, reader := range r.Readers {
		obstacles := file.Loaded[i].Obstacles
		if o := reader.tooDeep(file.Path); o != nil {
			obstacles = append(slices.Clip(obstacles), *o)
		}
		for _, o := range obstacles {
			f := finding.FromObstacle(o)
			f.Agent, f.File, f.Line, f.Column = reader.Agent, cmp.Or(f.File, file.Path), max(f.Line, 1), max(f.Column, 1)
			if j := FaultBehind(faults, f); j >= 0 && (finding.StageOf(o.Cause) == finding.Parsed || o.Cause == evidence.CutShort) {
				f.Repeated = true
				objections[j] = append(objections[j], Locate(f, faults[j]))
			} else {
				others = append(others, f)
			}
		}
	}
	for j := range faults {
		var accepting []string
		for i, reader := range r.Readers {
			if !file.Loaded[i].Has(evidence.Rejected) && !slices.ContainsFunc(objections[j], func(f finding.Finding) bool {
				return f.Agent == reader.Agent && finding.StageOf(f.Cause) == finding.Parsed
			}) {
				accepting = append(accepting, reader.Title)
			}
		}
		if fault := &faults[j]; len(accepting) > 0 && (fault.Severity == finding.Error || len(objections[j]) > 0) && finding.StageOf(fault.Cause) == finding.Parsed {
			fault.Evidence += fmt.Sprintf(" It still loads in %s.", wording.List(accepting))
		}
		for _, f := range objections[j] {
			if f.Severity.Rank() < faults[j].Severity.Rank() {
				faults[j].Severity = f.Severity
			}
		}
	}
	return append(faults, others...), objections
}

// folder returns the agent's skills folder that holds the file, or "".
func (a Agent) folder(path string) string {
	if !strings.Contains(path, "/.") {
		return ""
	}
	for _, kind := range a.Traits.Folders {
		if at := strings.LastIndex(path, "/"+kind+"/"); at >= 0 {
			return path[:at+len("/"+kind)]
		}
	}
	return ""
}

func (a Agent) tooDeep(path string) *evidence.Obstacle {
	root := a.folder(path)
	// A plugin may lie in a skills folder, with a skills folder of its own.
	if below := strings.TrimPrefix(path, root); root != "" && strings.Count(below, "/")-1 > a.Traits.Depth && !strings.Contains(below, "/skills/") {
		return &evidence.Obstacle{
			Cause: evidence.WrongLayout, Effect: evidence.Rejected,
			Evidence: fmt.Sprintf("It lies %d folders below %s, deeper than %s looks.", strings.Count(below, "/")-1, root, a.Title),
			Fix:      fmt.Sprintf("Move its folder directly under %s.", root),
		}
	}
	return nil
}

// reads reports whether the agent would get the file. One in no agent's own folder is meant for all.
func (r *Rules) reads(reader Agent, path string) bool {
	return reader.folder(path) != "" || !slices.ContainsFunc(r.Readers, func(other Agent) bool { return other.folder(path) != "" })
}

// ignoredKey warns an author who counts on a key to keep the model away that some agents pass over it.
func (r *Rules) ignoredKey(d *skilldoc.Document) []finding.Finding {
	field := d.Field("disable-model-invocation")
	if field == nil || field.Text != "true" {
		return nil
	}
	var ignoring []string
	for _, reader := range r.Readers {
		if !slices.Contains(reader.Traits.Keys, field.Key) && r.reads(reader, d.Path) {
			ignoring = append(ignoring, reader.Title)
		}
	}
	if len(ignoring) == 0 {
		return nil
	}
	return []finding.Finding{{
		Cause: evidence.ManualOnly, Rule: "ignored-key", Severity: finding.Info, Certain: true, File: d.Path, Line: field.Line, Column: 1,
		Evidence: fmt.Sprintf("`%s` means nothing to %s.", field.Key, wording.List(ignoring)),
		Fix:      "If the model must not pick the skill there either, use that agent's own switch.",
	}}
}
