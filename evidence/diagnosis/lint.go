package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/skilldoc"
	"example.com/st/evidence/wording"
)

// LintAgent is an agent whose loader a file is put through.
type LintAgent struct {
	Agent, Title string
	Traits       evidence.Traits
}

// LintFile is one file to lint.
type LintFile struct {
	Path string
	// Document is nil if the file cannot be read, and Obstacle then says why. Obstacle may
	// also say why no agent finds it.
	Document *skilldoc.Document
	Obstacle *evidence.Obstacle
	// Loaded has what each of the Readers makes of it.
	Loaded []evidence.Skill
}

// LintRules is how strict a lint is.
type LintRules struct {
	Readers []LintAgent
	// Keys are the frontmatter keys that any agent acts on, among the readers or not.
	Keys []string
	// Strict lets warnings fail. Ignore has names of rules or causes.
	Strict bool
	Ignore []string
	// MaxTokens, unless 0, bounds each agent's listing of all the files.
	MaxTokens int
}

// RuleNames lists what LintRules.Ignore may hold.
func RuleNames() []string {
	return []string{
		"bad-description", "bad-field", "bad-frontmatter", "bad-name", "body-lost", "bom", "broken-link", commentInDescription, "cut-short",
		"duplicate-key", extraKey, "gated", "ignored-key", "invalid-yaml", "long-body", longDescription, "long-name", "manual-only", misspeltKey,
		"name-collision", "name-mismatch", "no-description", "no-frontmatter", "no-name", "over-budget", "shadowed", "text-before-frontmatter",
		triggerKey, "triggers-in-body", "turned-off", "unclosed-frontmatter", "unknown-key", "unreadable", "utf-16", "wrong-layout",
	}
}

// Lint is the verdict on a set of files.
type Lint struct {
	// Findings are in the order of files and lines. What agents make of a fault follows it.
	Findings []Finding `json:"findings"`
	Files    []Linted  `json:"files"`
	// Tokens is each agent's listing of all the files.
	Tokens   map[string]int `json:"listing_tokens"`
	Errors   int            `json:"errors"`
	Warnings int            `json:"warnings"`
	Passed   bool           `json:"passed"`
}

// Linted says which agents' loaders take a file.
type Linted struct {
	Path     string   `json:"path"`
	Skill    string   `json:"skill"`
	LoadedBy []string `json:"loaded_by"`
}

// Check applies the rules that need only one file, and then lets go of its text, so that
// memory does not grow with the size of all files. It is safe for concurrent use.
func (r *LintRules) Check(file *LintFile) []Finding {
	defer file.release()
	var faults []Finding
	if file.Obstacle != nil {
		f := fromObstacle(*file.Obstacle)
		f.Line, f.Column = 1, 1
		faults = append(faults, f)
	}
	var objections [][]Finding
	if d := file.Document; d != nil {
		faults = append(faults, checkSpec(d, newKnownKeys(r.Keys))...)
		faults, objections = r.loaderFindings(file, faults)
		if field := d.Field("description"); field != nil {
			faults = append(faults, triggersInBody(d, field.Text+textOf(d, "when_to_use"))...)
		}
		faults = slices.Concat(faults, r.ignoredKey(d), brokenLinks(d), longBody(d))
	}
	skill := &evidence.Skill{Name: file.name(), Path: file.Path}
	var findings []Finding
	for i, fault := range faults {
		group := []Finding{fault}
		if i < len(objections) {
			group = append(group, objections[i]...)
		}
		for _, f := range group {
			agent := f.Agent
			f = f.of(skill)
			f.Agent = agent
			findings = append(findings, f)
		}
	}
	return findings
}

func (s *LintFile) release() {
	if d := s.Document; d != nil {
		d.Raw, d.Text, d.Body, d.References = "", "", "", nil
	}
}

func textOf(d *skilldoc.Document, key string) string {
	if field := d.Field(key); field != nil {
		return " " + key + " " + field.Text
	}
	return ""
}

func (s *LintFile) name() string {
	if s.Document != nil {
		if field := s.Document.Field("name"); field != nil && field.Text != "" {
			return field.Text
		}
	}
	return filepath.Base(filepath.Dir(s.Path))
}

// loaderFindings sets what each loader does beside the fault that it reacts to. An objection
// that no fault explains joins the faults.
func (r *LintRules) loaderFindings(file *LintFile, faults []Finding) ([]Finding, [][]Finding) {
	objections := make([][]Finding, len(faults))
	var others []Finding
	for i, reader := range r.Readers {
		obstacles := file.Loaded[i].Obstacles
		if o := reader.tooDeep(file.Path); o != nil {
			obstacles = append(slices.Clip(obstacles), *o)
		}
		for _, o := range obstacles {
			f := fromObstacle(o)
			f.Agent, f.File, f.Line, f.Column = reader.Agent, cmp.Or(f.File, file.Path), max(f.Line, 1), max(f.Column, 1)
			if j := explains(faults, f); j >= 0 && (stageOf(o.Cause) == Parsed || o.Cause == evidence.CutShort) {
				f.repeats = true
				objections[j] = append(objections[j], f.located(faults[j]))
			} else {
				others = append(others, f)
			}
		}
	}
	for j := range faults {
		var calm []string
		for i, reader := range r.Readers {
			if !file.Loaded[i].Has(evidence.Rejected) && !slices.ContainsFunc(objections[j], func(f Finding) bool { return f.Agent == reader.Agent && stageOf(f.Cause) == Parsed }) {
				calm = append(calm, reader.Title)
			}
		}
		if fault := &faults[j]; len(calm) > 0 && (fault.Severity == Error || len(objections[j]) > 0) && stageOf(fault.Cause) == Parsed {
			fault.Evidence += fmt.Sprintf(" It still loads in %s.", wording.List(calm))
		}
		for _, f := range objections[j] {
			if f.Severity.rank() < faults[j].Severity.rank() {
				faults[j].Severity = f.Severity
			}
		}
	}
	return append(faults, others...), objections
}

// folder returns the agent's skills folder that holds the file, or "".
func (r LintAgent) folder(path string) string {
	if !strings.Contains(path, "/.") {
		return ""
	}
	for _, kind := range r.Traits.Folders {
		if at := strings.LastIndex(path, "/"+kind+"/"); at >= 0 {
			return path[:at+len("/"+kind)]
		}
	}
	return ""
}

func (r LintAgent) tooDeep(path string) *evidence.Obstacle {
	root := r.folder(path)
	// A plugin may lie in a skills folder, with a skills folder of its own.
	if below := strings.TrimPrefix(path, root); root != "" && strings.Count(below, "/")-1 > r.Traits.Depth && !strings.Contains(below, "/skills/") {
		return &evidence.Obstacle{
			Cause: evidence.WrongLayout, Effect: evidence.Rejected,
			Evidence: fmt.Sprintf("It lies %d folders below %s, deeper than %s looks.", strings.Count(below, "/")-1, root, r.Title),
			Fix:      fmt.Sprintf("Move its folder directly under %s.", root),
		}
	}
	return nil
}

// reads reports whether the agent would get the file. One in no agent's own folder is meant for all.
func (r *LintRules) reads(reader LintAgent, path string) bool {
	return reader.folder(path) != "" || !slices.ContainsFunc(r.Readers, func(other LintAgent) bool { return other.folder(path) != "" })
}

// ignoredKey warns an author who counts on a key to keep the model away that some agents pass over it.
func (r *LintRules) ignoredKey(d *skilldoc.Document) []Finding {
	field := d.Field("disable-model-invocation")
	if field == nil || field.Text != "true" {
		return nil
	}
	var deaf []string
	for _, reader := range r.Readers {
		if !slices.Contains(reader.Traits.Keys, field.Key) && r.reads(reader, d.Path) {
			deaf = append(deaf, reader.Title)
		}
	}
	if len(deaf) == 0 {
		return nil
	}
	return []Finding{{
		Cause: evidence.ManualOnly, Rule: "ignored-key", Severity: Info, Certain: true, File: d.Path, Line: field.Line, Column: 1,
		Evidence: fmt.Sprintf("`%s` means nothing to %s.", field.Key, wording.List(deaf)),
		Fix:      "If the model must not pick the skill there either, use that agent's own switch.",
	}}
}
