// Package compare sets traced runs side by side: what each used, and what changed between them.
package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"example.com/st/evidence"
	"example.com/st/evidence/runs"
)

// Comparison sets runs side by side, oldest first.
type Comparison struct {
	Runs []*evidence.Run `json:"runs"`
	Rows []ComparisonRow `json:"files"`
	// Aligned is set when every row is.
	Aligned bool `json:"aligned"`
	// Edits are the changes to instruction files from each run to the next.
	Edits []InstructionEdit `json:"instruction_changes"`
	// Caveats are other differences that could explain a different result.
	Caveats []string `json:"caveats"`
}

// Usage is what one run did with one file.
type Usage string

// The usages.
const (
	Used Usage = "used"
	// Claimed is the model's word with nothing to bear it out.
	Claimed Usage = "claimed"
	Unused  Usage = "unused"
	// Unseen is a run in which nothing could have observed the file.
	Unseen Usage = "n/a"
)

// ComparisonRow is one file's usage in each run.
type ComparisonRow struct {
	Skill string        `json:"skill"`
	Name  string        `json:"name"`
	Kind  runs.FileKind `json:"kind"`
	Usage []Usage       `json:"usage"`
	// Result is "aligned" or "different", or "unknown" if a run could not tell.
	Result string `json:"result"`
}

// InstructionEdit is a change to an instruction file between two runs.
type InstructionEdit struct {
	Path string `json:"path"`
	From string `json:"from"`
	To   string `json:"to"`
	// Kind is "added", "removed" or "edited".
	Kind string `json:"change"`
	Diff string `json:"diff"`
}

// LatestByMode picks a project's latest finished run in each mode from runs that are newest first.
func LatestByMode(runs []*evidence.Run, project string) []*evidence.Run {
	var picked []*evidence.Run
	for _, run := range runs {
		if run.Project == project && run.Result != evidence.VerdictRunning && !slices.ContainsFunc(picked, func(r *evidence.Run) bool { return r.Mode == run.Mode }) {
			picked = append(picked, run)
		}
	}
	return picked
}

// Files returns the instruction files whose contents Runs needs.
func Files(recordings []*runs.Recording) (files []runs.InstructionFile) {
	for _, recording := range recordings {
		if recording.Snapshot != nil {
			files = append(files, recording.Snapshot.Files...)
		}
	}
	return files
}

// Runs sets the recordings side by side. A run may have no snapshot.
func Runs(recordings []*runs.Recording, contents runs.Contents) *Comparison {
	recordings = slices.Clone(recordings)
	slices.SortFunc(recordings, func(a, b *runs.Recording) int { return a.Started.Compare(b.Started) })
	c := &Comparison{Aligned: true}
	for i, recording := range recordings {
		c.Runs = append(c.Runs, &recording.Run)
		for _, row := range recording.Matrix {
			if row.Verdict.Judged() || row.Verdict == evidence.VerdictWorking {
				c.row(row, recordings).Usage[i] = usageOf(row)
			}
		}
		if i > 0 {
			c.addEdits(recordings[i-1], recording, contents)
		}
	}
	for i := range c.Rows {
		row := &c.Rows[i]
		known := slices.DeleteFunc(slices.Clone(row.Usage), func(u Usage) bool { return u == Unseen })
		switch {
		case len(slices.Compact(known)) > 1:
			row.Result = "different"
		case slices.Contains(row.Usage, Unseen):
			row.Result = "unknown"
		default:
			row.Result = "aligned"
		}
		c.Aligned = c.Aligned && row.Result == "aligned"
	}
	slices.SortFunc(c.Rows, func(a, b ComparisonRow) int {
		return cmp.Or(strings.Compare(a.Skill, b.Skill), cmp.Compare(b.Kind, a.Kind), strings.Compare(a.Name, b.Name))
	})
	c.caveat(recordings, "agents", func(r *runs.Recording) string { return r.Agent })
	c.caveat(recordings, "agent versions", func(r *runs.Recording) string { return r.Version })
	c.caveat(recordings, "models", func(r *runs.Recording) string { return r.Model })
	c.caveat(recordings, "commits", func(r *runs.Recording) string {
		head := cmp.Or(r.Snapshot, &runs.Snapshot{}).Head
		return head[:min(8, len(head))]
	})
	return c
}

func usageOf(row runs.MatrixRow) Usage {
	switch {
	case row.Log == runs.Seen || row.Probe == runs.Seen:
		return Used
	case row.Verdict == evidence.VerdictUnverified:
		return Unseen
	case row.Declared == runs.Seen || row.Declared == runs.Partial || row.Reflected == runs.Seen:
		return Claimed
	}
	return Unused
}

// row finds a file by its place in its skill, so that links and worktrees make no difference.
func (c *Comparison) row(of runs.MatrixRow, recordings []*runs.Recording) *ComparisonRow {
	name := of.Name
	if of.Kind == runs.KindSkill {
		name = evidence.SkillFile
	}
	i := slices.IndexFunc(c.Rows, func(r ComparisonRow) bool { return r.Skill == of.Skill && r.Name == name })
	if i >= 0 {
		return &c.Rows[i]
	}
	row := ComparisonRow{Skill: of.Skill, Name: name, Kind: of.Kind}
	for _, recording := range recordings {
		if recording.Log == evidence.LogUnderstood {
			row.Usage = append(row.Usage, Unused)
		} else {
			row.Usage = append(row.Usage, Unseen)
		}
	}
	c.Rows = append(c.Rows, row)
	return &c.Rows[len(c.Rows)-1]
}

func (c *Comparison) addEdits(from, to *runs.Recording, contents runs.Contents) {
	before, after := from.Snapshot, to.Snapshot
	if before == nil || after == nil {
		c.Caveats = append(c.Caveats, fmt.Sprintf("Instruction files cannot be compared between %s and %s: one has no snapshot.", from.ID, to.ID))
		return
	}
	// Worktrees of one project hold the same files under different tops.
	name := func(s *runs.Snapshot, file runs.InstructionFile) string {
		if evidence.Within(file.Path, s.Top) {
			return file.Path[len(s.Top)+1:]
		}
		return file.Path
	}
	hashes := map[string]*[2]string{}
	for i, s := range []*runs.Snapshot{before, after} {
		for _, file := range s.Files {
			hashes[name(s, file)] = cmp.Or(hashes[name(s, file)], &[2]string{})
			hashes[name(s, file)][i] = file.Hash
		}
	}
	first := len(c.Edits)
	for path, pair := range hashes {
		edit := InstructionEdit{Path: path, From: from.ID, To: to.ID, Kind: "edited"}
		switch {
		case pair[0] == pair[1]:
			continue
		case pair[0] != "" && pair[1] != "":
			edit.Diff = udiff.Unified(from.ID, to.ID, contents[pair[0]], contents[pair[1]])
		case from.Agent != to.Agent:
			continue // each agent has its own files
		case pair[0] == "":
			edit.Kind = "added"
		default:
			edit.Kind = "removed"
		}
		c.Edits = append(c.Edits, edit)
	}
	slices.SortFunc(c.Edits[first:], func(a, b InstructionEdit) int { return strings.Compare(a.Path, b.Path) })
}

func (c *Comparison) caveat(recordings []*runs.Recording, what string, of func(*runs.Recording) string) {
	var values []string
	for _, run := range recordings {
		if value := of(run); value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	if len(values) > 1 {
		c.Caveats = append(c.Caveats, fmt.Sprintf("The runs had different %s: %s.", what, strings.Join(values, ", ")))
	}
}
