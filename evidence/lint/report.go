package lint

import (
	"cmp"
	"fmt"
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
	Notes    int            `json:"notes"`
	// Earlier counts the faults that are left out because an earlier commit had them.
	Earlier int  `json:"earlier,omitzero"`
	Passed  bool `json:"passed"`
}

// FileResult says which agents' loaders take a file.
type FileResult struct {
	Path     string   `json:"path"`
	Skill    string   `json:"skill"`
	LoadedBy []string `json:"loaded_by"`
	Command  bool     `json:"command,omitzero"`
	DeadLink bool     `json:"dead_link,omitzero"`
	// CopyOf is the file that this one mirrors or links to, and under which their common faults are reported.
	CopyOf string `json:"copy_of,omitzero"`
}

// Report joins what Check found in each file with the rules that need all of them.
func (r *Rules) Report(files []File) *Report {
	report := &Report{Tokens: map[string]int{}}
	originals := r.Originals(files)
	for i, original := range originals {
		if original != i {
			files[original].takeFaults(&files[i])
		}
	}
	suggestTargets(files, originals)
	type entry struct {
		agent    string
		original int
	}
	counted := map[entry]bool{}
	for i := range files {
		file := &files[i]
		result := FileResult{Path: file.Path, Skill: file.name(), Command: file.command != "", DeadLink: file.DeadLink}
		if originals[i] != i {
			result.CopyOf = files[originals[i]].Path
		}
		for j, view := range file.Loaded {
			reader := file.Readers[j]
			// A skill in the agent's own folder of a plugin's repository does not depend on the plugin.
			refused := reader.Plugin != nil && reader.Plugin.Refused && reader.Folder == ""
			if file.Obstacle == nil && !refused && !view.Has(evidence.Rejected) && reader.tooDeep(file.Path) == nil {
				result.LoadedBy = append(result.LoadedBy, view.Agent)
				if e := (entry{view.Agent, originals[i]}); !counted[e] {
					counted[e] = true
					report.Tokens[view.Agent] += view.EntryTokens
				}
			}
		}
		report.Files, report.Findings = append(report.Files, result), append(report.Findings, slices.Concat(file.faults...)...)
	}
	report.Findings = slices.Concat(report.Findings, r.collisions(files, originals), r.Manifests)
	slices.SortStableFunc(report.Findings, func(a, b finding.Finding) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	report.Findings = slices.DeleteFunc(append(report.Findings, r.overBudget(files, report.Tokens)...), func(f finding.Finding) bool {
		return slices.Contains(r.Ignore, f.Rule) || slices.Contains(r.Ignore, string(f.Cause))
	})
	report.count(r.Strict)
	return report
}

func (r *Report) count(strict bool) {
	counts := map[finding.Severity]int{}
	for _, fault := range r.Faults() {
		counts[fault[0].Severity]++
	}
	r.Errors, r.Warnings, r.Notes = counts[finding.Error], counts[finding.Warning], counts[finding.Info]
	r.Passed = len(r.Files) > 0 && r.Errors == 0 && (!strict || r.Warnings == 0)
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

// overBudget points at the largest entry of each listing that is too large.
func (r *Rules) overBudget(files []File, tokens map[string]int) []finding.Finding {
	var findings []finding.Finding
	for _, reader := range r.Readers {
		if r.MaxTokens == 0 || tokens[reader.Agent] <= r.MaxTokens {
			continue
		}
		largest := &evidence.Skill{}
		for _, file := range files {
			for i, view := range file.Loaded {
				if view.Agent == reader.Agent && view.EntryTokens > largest.EntryTokens {
					largest = &file.Loaded[i]
				}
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
