package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// Report is the verdict on a set of files.
type Report struct {
	// Findings are in the order of files and lines. What agents make of a fault follows it.
	Findings []finding.Finding `json:"findings"`
	Files    []FileResult      `json:"files"`
	// Tokens is each agent's listing of all the files.
	Tokens   map[string]int `json:"listing_tokens"`
	Errors   int            `json:"errors"`
	Warnings int            `json:"warnings"`
	Passed   bool           `json:"passed"`
}

// FileResult says which agents' loaders take a file.
type FileResult struct {
	Path     string   `json:"path"`
	Skill    string   `json:"skill"`
	LoadedBy []string `json:"loaded_by"`
}

// Report joins what Check found in each file with the rules that need all of them.
func (r *Rules) Report(files []File) *Report {
	report := &Report{Tokens: map[string]int{}}
	for i := range files {
		file := &files[i]
		result := FileResult{Path: file.Path, Skill: file.name()}
		for j, view := range file.Loaded {
			reader := r.Readers[j]
			// A skill in the agent's own folder of a plugin's repository does not depend on the plugin.
			if loads, inPlugin := r.Plugins[reader.Agent][r.pluginOf(file.Path)]; inPlugin && !loads && reader.folder(file.Path) == "" {
				continue
			}
			if file.Obstacle == nil && !view.Has(evidence.Rejected) && reader.tooDeep(file.Path) == nil {
				result.LoadedBy = append(result.LoadedBy, reader.Agent)
				if r.reads(reader, file.Path) {
					report.Tokens[reader.Agent] += view.EntryTokens
				}
			}
		}
		report.Files, report.Findings = append(report.Files, result), append(report.Findings, file.findings...)
	}
	report.Findings = slices.Concat(report.Findings, r.collisions(files), r.Manifests)
	slices.SortStableFunc(report.Findings, func(a, b finding.Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	})
	report.Findings = slices.DeleteFunc(append(report.Findings, r.overBudget(files, report.Tokens)...), func(f finding.Finding) bool {
		return slices.Contains(r.Ignore, f.Rule) || slices.Contains(r.Ignore, string(f.Cause))
	})
	for _, fault := range report.Faults() {
		switch fault[0].Severity {
		case finding.Error:
			report.Errors++
		case finding.Warning:
			report.Warnings++
		}
	}
	report.Passed = len(files) > 0 && report.Errors == 0 && (!r.Strict || report.Warnings == 0)
	return report
}

// Faults groups the findings: each fault comes first, followed by what agents make of it.
func (r *Report) Faults() (faults [][]finding.Finding) {
	for i, f := range r.Findings {
		if i == 0 || !repeats(f, r.Findings[i-1]) {
			faults = append(faults, nil)
		}
		faults[len(faults)-1] = append(faults[len(faults)-1], f)
	}
	return faults
}

// repeats reports whether a finding is an agent's word on the same fault as the one before it.
func repeats(f, before finding.Finding) bool {
	return f.Agent != "" && f.File == before.File && f.Line == before.Line && f.Column == before.Column && f.Rule == before.Rule &&
		(f.Repeated || f.Severity == before.Severity)
}

// collisions finds two files of one name. Copies that only different agents read are no collision.
func (r *Rules) collisions(files []File) []finding.Finding {
	var findings []finding.Finding
	first := map[[2]string]*File{}
	for i := range files {
		file := &files[i]
		if file.Document == nil {
			continue
		}
		// Skills in one folder always collide, and others only if one agent reads both. A plugin gives its own a prefix.
		scopes := []string{filepath.Dir(filepath.Dir(file.Path))}
		for _, reader := range r.Readers {
			if r.reads(reader, file.Path) {
				scopes = append(scopes, reader.Agent+r.pluginOf(file.Path))
			}
		}
		reported := false
		for n, scope := range scopes {
			key := [2]string{scope, file.name()}
			if other := first[key]; other == nil {
				first[key] = file
			} else if !reported && other.Document.RealPath != file.Document.RealPath {
				findings, reported = append(findings, collision(file, other, n == 0)), true
			}
		}
	}
	return findings
}

// pluginOf returns the innermost plugin's folder that holds a file, or "".
func (r *Rules) pluginOf(path string) (plugin string) {
	for _, plugins := range r.Plugins {
		for dir := range plugins {
			if evidence.Within(path, dir) && len(dir) > len(plugin) {
				plugin = dir
			}
		}
	}
	return plugin
}

func collision(file, other *File, neighbours bool) finding.Finding {
	f := finding.Finding{
		Cause: evidence.ShadowedBy, Rule: "name-collision", Severity: finding.Warning, Certain: true, File: file.Path, Line: 1, Column: 1,
		Evidence: fmt.Sprintf("The name %q is also that of %s. An agent that gets both drops one, or cannot tell them apart.", file.name(), other.Path),
		Fix:      "Rename or remove one of the two.",
	}
	if neighbours {
		f.Severity = finding.Error
	}
	if field := file.Document.Field("name"); field != nil {
		f.Line, f.Column = field.Line, field.Column
	}
	return f.Of(&evidence.Skill{Name: file.name(), Path: file.Path})
}

// overBudget points at the largest entry of each listing that is too large.
func (r *Rules) overBudget(files []File, tokens map[string]int) []finding.Finding {
	var findings []finding.Finding
	for i, reader := range r.Readers {
		if r.MaxTokens == 0 || tokens[reader.Agent] <= r.MaxTokens {
			continue
		}
		largest := &evidence.Skill{}
		for _, file := range files {
			if file.Loaded != nil && file.Loaded[i].EntryTokens > largest.EntryTokens && r.reads(reader, file.Path) {
				largest = &file.Loaded[i]
			}
		}
		findings = append(findings, finding.Finding{
			Cause: evidence.OverBudget, Severity: finding.Error, Certain: true, File: largest.Path, Line: 1, Column: 1,
			Evidence: fmt.Sprintf("The listing takes about %d tokens in %s, and the limit is %d. This entry is the largest, with %d.",
				tokens[reader.Agent], reader.Title, r.MaxTokens, largest.EntryTokens),
			Fix: "Shorten the longest descriptions, or make rarely needed skills manual-only.",
		}.Of(largest))
	}
	return findings
}
