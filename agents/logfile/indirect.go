package logfile

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/st/agents/jsonl"
	"example.com/st/evidence"
	"example.com/st/evidence/command"
	"example.com/st/evidence/secret"
)

var skillsNeedle, skillFileNeedle = jsonl.NewNeedle("skills/", 'k'), jsonl.NewNeedle(evidence.SkillFile, 'K')

// MayTouch reports whether a text has what the path of any skill's file has.
func MayTouch(text string) bool { return skillsNeedle.In(text) || skillFileNeedle.In(text) }

// Touch notes the files that a call reads or runs, and that may be a skill's. Each is noted once an hour.
func (r *Reading) Touch(step evidence.Step, at time.Time) {
	for _, file := range slices.Concat(step.Reads, step.Operands) {
		if !MayTouch(file) && !strings.Contains(file, "/skill/") || !path.IsAbs(file) || !command.IsFile(file, step.Dir) || r.firedLately(file, at) {
			continue
		}
		r.addIndirect(evidence.Use{ID: file + at.UTC().Format(" 2006-01-02 15"), Kind: evidence.Touch, Path: strings.Clone(file), Time: at})
	}
}

// firedLately reports whether the file is one of a skill that this log loaded within a day.
func (r *Reading) firedLately(file string, at time.Time) bool {
	return slices.ContainsFunc(r.Log.Uses, func(use evidence.Use) bool {
		return use.Path != "" && use.Kind != evidence.FailedCall && at.Sub(use.Time) < 24*time.Hour && evidence.Within(file, path.Dir(use.Path))
	})
}

func (r *Reading) addIndirect(use evidence.Use) {
	if !slices.ContainsFunc(r.Log.Indirect, func(known evidence.Use) bool { return known.ID == use.ID }) {
		r.Log.Indirect = append(r.Log.Indirect, use)
	}
}

var (
	frontmatter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)---\r?\n(\w[\w-]*:.*?\n)---`) })
	nameLine    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^name: *["']?([\w-]{1,64})["']?\s*$`) })
)

// Hook notes the skills whose whole files are in a text that a hook put into the context. The id is that of the record.
func (r *Reading) Hook(id, text string, at time.Time) {
	if r.VisitHook != nil {
		r.VisitHook(text)
	}
	if !strings.Contains(text, "\ndescription:") {
		return
	}
	for _, header := range frontmatter().FindAllStringSubmatch(text, -1) {
		if name := nameLine().FindStringSubmatch(header[1]); name != nil && strings.Contains(header[1], "description:") && !secret.Holds(name[1]) {
			r.addIndirect(evidence.Use{ID: id + "/" + name[1], Kind: evidence.HookPreload, Name: strings.Clone(name[1]), Time: at})
		}
	}
}

// WithoutSkillFiles leaves every SKILL.md out of a step's reads, for an agent in which to read one is a fire.
func WithoutSkillFiles(step evidence.Step) evidence.Step {
	isMain := func(file string) bool { return path.Base(file) == evidence.SkillFile }
	step.Reads, step.Operands = slices.DeleteFunc(step.Reads, isMain), slices.DeleteFunc(step.Operands, isMain)
	return step
}
