package diagnosis

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
)

// Lint joins what Check found in each file with the rules that need all of them.
func (r *LintRules) Lint(files []LintFile, checked [][]Finding) *Lint {
	lint := &Lint{Tokens: map[string]int{}}
	for i := range files {
		file := &files[i]
		linted := Linted{Path: file.Path, Skill: file.name()}
		for j, view := range file.Loaded {
			if reader := r.Readers[j]; file.Obstacle == nil && !view.Has(evidence.Rejected) && reader.tooDeep(file.Path) == nil {
				linted.LoadedBy = append(linted.LoadedBy, reader.Agent)
				if r.reads(reader, file.Path) {
					lint.Tokens[reader.Agent] += view.EntryTokens
				}
			}
		}
		lint.Files = append(lint.Files, linted)
	}
	lint.Findings = slices.Concat(slices.Concat(checked...), r.collisions(files))
	slices.SortStableFunc(lint.Findings, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, a.Column-b.Column)
	})
	lint.Findings = slices.DeleteFunc(append(lint.Findings, r.overBudget(files, lint.Tokens)...), func(f Finding) bool {
		return slices.Contains(r.Ignore, f.Rule) || slices.Contains(r.Ignore, string(f.Cause))
	})
	for i, f := range lint.Findings {
		switch {
		case i > 0 && f.Repeats(&lint.Findings[i-1]):
		case f.Severity == Error:
			lint.Errors++
		case f.Severity == Warning:
			lint.Warnings++
		}
	}
	lint.Passed = len(files) > 0 && lint.Errors == 0 && (!r.Strict || lint.Warnings == 0)
	return lint
}

// Repeats reports whether the finding is an agent's word on the same fault as the one before it, and no worse.
func (f *Finding) Repeats(before *Finding) bool {
	return f.Agent != "" && f.File == before.File && f.Line == before.Line && f.Column == before.Column && f.Rule == before.Rule &&
		(f.repeats || f.Severity == before.Severity)
}

// collisions finds two files of one name. Copies that only different agents read are no collision.
func (r *LintRules) collisions(files []LintFile) []Finding {
	var findings []Finding
	first := map[[2]string]*LintFile{}
	for i := range files {
		file := &files[i]
		if file.Document == nil {
			continue
		}
		// Neighbours collide wherever they go, and others if one agent gets both.
		scopes := []string{filepath.Dir(filepath.Dir(file.Path))}
		for _, reader := range r.Readers {
			if r.reads(reader, file.Path) {
				scopes = append(scopes, reader.Agent)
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

func collision(file, other *LintFile, neighbours bool) Finding {
	f := Finding{
		Cause: evidence.ShadowedBy, Rule: "name-collision", Severity: Warning, Certain: true, File: file.Path, Line: 1, Column: 1,
		Evidence: fmt.Sprintf("The name %q is also that of %s. An agent that gets both drops one, or cannot tell them apart.", file.name(), other.Path),
		Fix:      "Rename or remove one of the two.",
	}
	if neighbours {
		f.Severity = Error
	}
	if field := file.Document.Field("name"); field != nil {
		f.Line, f.Column = field.Line, field.Column
	}
	return f.of(&evidence.Skill{Name: file.name(), Path: file.Path})
}

// overBudget points at the dearest entry of each listing that is too large.
func (r *LintRules) overBudget(files []LintFile, tokens map[string]int) []Finding {
	var findings []Finding
	for i, reader := range r.Readers {
		if r.MaxTokens == 0 || tokens[reader.Agent] <= r.MaxTokens {
			continue
		}
		dearest := &evidence.Skill{}
		for _, file := range files {
			if file.Loaded != nil && file.Loaded[i].EntryTokens > dearest.EntryTokens && r.reads(reader, file.Path) {
				dearest = &file.Loaded[i]
			}
		}
		findings = append(findings, Finding{
			Cause: OverBudget, Severity: Error, Certain: true, File: dearest.Path, Line: 1, Column: 1,
			Evidence: fmt.Sprintf("The listing takes about %d tokens in %s, and the limit is %d. This entry is the largest, with %d.",
				tokens[reader.Agent], reader.Title, r.MaxTokens, dearest.EntryTokens),
			Fix: "Shorten the longest descriptions, or make rarely needed skills manual-only.",
		}.of(dearest))
	}
	return findings
}
