// Package needs finds the idle skills that something else calls for: a used skill, a subagent, a hook,
// an instruction file or the user's own list. Such a skill is not pruned.
package needs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"example.com/st/evidence"
	"example.com/st/evidence/health"
)

// Text is something that an agent's model is told, or that tells it something.
type Text struct {
	// By names it in a few words, such as "the subagent auditor".
	By, File, Body string
	// Project and Plugin are those that it belongs to, if any.
	Project, Plugin string
	// Preloads are the skills that a subagent starts with.
	Preloads []string
	// Script is set for code, in which /name is a path and $name a variable. Excerpt is set if Body is only a part of File.
	Script, Excerpt bool
	// Logged is set for a hook's output, whose File is a log.
	Logged bool
}

// Finder marks the needs among one agent's skills.
type Finder struct {
	all []*health.SkillHealth
	// byName has the skills that load, by each name that they answer to.
	byName map[string][]*health.SkillHealth
	// pending are the used and kept skills whose own files are still to be read.
	pending []*health.SkillHealth
	// unused has the plugins that would go whole and of which nothing is in use, each with what its own texts call for. That counts once something else keeps the plugin.
	unused map[string][]heldNeed
}

type heldNeed struct {
	skill *health.SkillHealth
	need  health.Need
}

// NewFinder starts from the skills that are or may be in use. Keep has the names in the user's list, and the file that has each.
func NewFinder(h *health.Health, agent string, keep map[string]string) *Finder {
	f := &Finder{byName: map[string][]*health.SkillHealth{}, unused: map[string][]heldNeed{}}
	for _, v := range h.Skills {
		if v.Agent != agent || !v.Status.Idle() && (!v.MayBeInUse() || v.Status.Rank() > health.StatusNeverFired.Rank()) {
			continue
		}
		f.all = append(f.all, v)
		for _, name := range Names(&v.Skill) {
			f.byName[name] = append(f.byName[name], v)
		}
		if v.MayBeInUse() || h.Contains(v.LastTouched) {
			f.pending = append(f.pending, v)
		}
	}
	if h.Survey.Agent(agent).Traits.WholePlugins {
		f.findUnusedPlugins(h)
	}
	for _, name := range slices.Sorted(maps.Keys(keep)) {
		for _, v := range f.all {
			if plugin, _, _ := strings.Cut(v.Plugin, "@"); name == plugin || name == v.Plugin || slices.Contains(f.byName[name], v) {
				f.mark(v, health.Need{Reason: "in your [off] keep list", File: keep[name]})
			}
		}
	}
	return f
}

func (f *Finder) findUnusedPlugins(h *health.Health) {
	met := map[string]bool{"": true}
	for _, v := range f.all {
		if !met[v.Plugin] && len(h.SubagentsInUse(v)) == 0 {
			f.unused[v.Plugin] = nil
		}
		if met[v.Plugin] = true; v.MayBeInUse() || v.KeepBecause != "" {
			delete(f.unused, v.Plugin)
		}
	}
}

// Names lists what a text may call a skill.
func Names(skill *evidence.Skill) []string {
	names := append([]string{skill.Name, evidence.BareName(skill.Name)}, skill.Aliases...)
	if folder := skill.Folder(); folder != "" {
		names = append(names, path.Base(folder))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Next returns a used or kept skill whose texts have not been read, or nil when there is none. So needs are transitive.
func (f *Finder) Next() (v *health.SkillHealth) {
	if len(f.pending) > 0 {
		v, f.pending = f.pending[0], f.pending[1:]
	}
	return v
}

// Read marks the skills that a text calls for. Own is the skill that the text is of, or nil.
func (f *Finder) Read(text Text, own *health.SkillHealth) {
	for _, name := range text.Preloads {
		for _, v := range f.meant(name, &text) {
			f.call(v, health.Caller{Need: health.Need{Reason: "preloaded by " + text.By, File: text.File}, By: text.By, Plugin: text.Plugin, Name: name, Preloads: true})
		}
	}
	for _, mention := range Mentions(text.Body, text.Script, func(name string) bool { return len(f.answering(name)) > 0 }) {
		need := health.Need{Reason: "needed by " + text.By, File: text.File, Line: mention.Line}
		if text.Excerpt {
			need.Line = 0
		}
		if named := f.meant(mention.Name, &text); !slices.Contains(named, own) {
			for _, v := range named {
				f.call(v, health.Caller{Need: need, By: text.By, Plugin: text.Plugin, Name: mention.Name, Logged: text.Logged})
			}
		}
	}
}

func (f *Finder) call(v *health.SkillHealth, caller health.Caller) {
	if !slices.Contains(v.Callers, caller) {
		v.Callers = append(v.Callers, caller)
	}
	if held, unused := f.unused[v.Plugin]; unused && caller.Plugin == v.Plugin {
		f.unused[v.Plugin] = append(held, heldNeed{v, caller.Need})
	} else {
		f.mark(v, caller.Need)
	}
}

// answering returns the skills that answer to a name. Texts are written for several agents, so one may give a
// plugin's prefix to a skill that has none here: an extension's, or one that was linked or copied out of the plugin.
func (f *Finder) answering(name string) []*health.SkillHealth {
	prefix, bare, qualified := strings.Cut(name, ":")
	if found := f.byName[name]; found != nil || !qualified {
		return found
	}
	return slices.DeleteFunc(slices.Clone(f.byName[bare]), func(v *health.SkillHealth) bool {
		if plugin, _, _ := strings.Cut(v.Plugin, "@"); plugin != "" {
			return plugin != prefix
		}
		// A single word after a colon is as likely a script's name, as in test:deploy.
		return !strings.Contains(bare, "-") && !strings.Contains(v.RealPath, "/"+prefix+"/")
	})
}

// Idle lists the skills that could be pruned.
func (f *Finder) Idle() []*health.SkillHealth {
	return slices.DeleteFunc(slices.Clone(f.all), func(v *health.SkillHealth) bool { return !v.Status.Idle() })
}

// Quoting returns the hook's output that has most of the start of a skill's body, or nil. A line too short to be the skill's own proves nothing.
func Quoting(body string, outputs []Text) *Text {
	const shortestLine, mostLines = 20, 16
	var lines []string
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			if lines = append(lines, line); len(lines) == mostLines {
				break
			}
		}
	}
	for _, output := range outputs {
		if found := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !strings.Contains(output.Body, line) }); 2*len(found) > len(lines) {
			return &output
		}
	}
	return nil
}

// Preloaded marks a skill that a hook's output quotes, if there is one.
func (f *Finder) Preloaded(v *health.SkillHealth, output *Text) {
	if output != nil {
		f.mark(v, health.Need{Reason: "preloaded by a hook", File: output.File})
	}
}

// meant returns the skills that a text may mean by a name: those of its own plugin, or else those that have just that name, or else all that answer to it.
func (f *Finder) meant(name string, text *Text) []*health.SkillHealth {
	for _, fits := range []func(*health.SkillHealth) bool{
		func(v *health.SkillHealth) bool { return v.Plugin != "" && v.Plugin == text.Plugin },
		func(v *health.SkillHealth) bool { return v.Name == name },
		func(*health.SkillHealth) bool { return true },
	} {
		found := slices.DeleteFunc(slices.Clone(f.answering(name)), func(v *health.SkillHealth) bool {
			return !fits(v) || v.Project != "" && text.Project != "" && v.Project != text.Project && !evidence.Within(text.Project, v.Project)
		})
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func (f *Finder) mark(v *health.SkillHealth, need health.Need) {
	if !v.Status.Idle() || slices.ContainsFunc(v.NeededBy, func(known health.Need) bool { return known.Reason == need.Reason }) {
		return
	}
	if len(v.NeededBy) == 0 {
		f.pending = append(f.pending, v)
	}
	v.NeededBy, v.KeepBecause = append(v.NeededBy, need), cmp.Or(v.KeepBecause, need.Reason)
	held := f.unused[v.Plugin]
	delete(f.unused, v.Plugin)
	for _, each := range held {
		f.mark(each.skill, each.need)
	}
}
