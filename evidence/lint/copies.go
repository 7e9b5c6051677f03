package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// Originals returns, for each file, the index of the one that it is a link to or a copy of, or else its own.
// The original is the one that is no link, and lies in no agent's own folder.
func (r *Rules) Originals(files []File) []int {
	order, distance := make([]int, len(files)), make([]int, len(files))
	for i, file := range files {
		order[i] = i
		if file.Document != nil && file.Document.RealPath != file.Path {
			distance[i] += 2
		}
		if folder, _ := r.agentFolder(file.Path); folder != "" {
			distance[i]++
		}
	}
	originals, first := slices.Clone(order), map[string]int{}
	slices.SortStableFunc(order, func(a, b int) int { return distance[a] - distance[b] })
	for _, i := range order {
		d := files[i].Document
		if d == nil {
			continue
		}
		keys := []string{d.RealPath, filepath.Join(d.Version, d.Stem)}
		for _, key := range keys {
			if original, met := first[key]; met {
				originals[i] = original
			}
		}
		for _, key := range keys {
			first[key] = originals[i]
		}
	}
	return originals
}

// takeFaults takes over a copy's faults that the file has too, with what further agents make of them.
func (f *File) takeFaults(copied *File) {
	copied.faults = slices.DeleteFunc(copied.faults, func(fault []finding.Finding) bool {
		head := fault[0]
		i := slices.IndexFunc(f.faults, func(own []finding.Finding) bool {
			return own[0].Rule == head.Rule && own[0].Line == head.Line && own[0].Column == head.Column && own[0].Fix == head.Fix && own[0].Agent == head.Agent
		})
		if i < 0 {
			return false
		}
		own := &f.faults[i][0]
		if head.Severity.Rank() < own.Severity.Rank() {
			own.Severity, own.Evidence = head.Severity, head.Evidence
		}
		path, file := own.Path, own.File
		for _, objection := range fault[1:] {
			if !slices.ContainsFunc(f.faults[i], func(known finding.Finding) bool { return known.Agent == objection.Agent }) {
				objection.Path, objection.File = path, file
				f.faults[i] = append(f.faults[i], objection)
			}
		}
		return true
	})
}

// moveToTarget reports a fault of a link's text in the file that has the text, if that was searched too.
func (r *Rules) moveToTarget(file *File, fault []finding.Finding) {
	head := &fault[0]
	aboutPlace := head.Cause == evidence.WrongLayout || head.Cause == evidence.NameClash || head.Rule == NameMismatch
	if file.Document == nil || aboutPlace || !evidence.WithinAny(file.Document.RealPath, r.Paths) {
		return
	}
	for i := range fault {
		if fault[i].File == file.Path {
			fault[i].File = file.Document.RealPath
		}
	}
	if file.linksToOtherKind() && head.Cause != evidence.BrokenLink {
		head.Evidence += fmt.Sprintf(" The link %s makes a skill of this file.", file.Path)
		if !file.Document.Fenced {
			head.Fix = "If it is no skill, remove that link. Otherwise: " + head.Fix
		}
	}
}

// linksToOtherKind reports whether it is a link that makes a skill of another kind of file, such as a command or a README.
func (f *File) linksToOtherKind() bool {
	return filepath.Base(f.Path) == evidence.SkillFile && !strings.EqualFold(filepath.Base(f.Document.RealPath), evidence.SkillFile)
}

// suggestTargets tells each dead link where its skill may have moved to: the only folder of its name.
func suggestTargets(files []File, originals []int) {
	folders := map[string][]string{}
	for i, file := range files {
		if d := file.Document; d != nil && originals[i] == i && d.RealPath == file.Path && file.command == "" {
			folders[d.Stem] = append(folders[d.Stem], filepath.Dir(file.Path))
		}
	}
	for _, file := range files {
		if same := folders[filepath.Base(filepath.Dir(file.Path))]; file.DeadLink && len(same) == 1 {
			file.faults[0][0].Fix = fmt.Sprintf("A skill of that name lies in %s. Link to it there, or remove the link.", same[0])
		}
	}
}
