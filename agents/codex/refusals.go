package codex

import (
	"fmt"
	"maps"
	"slices"

	"example.com/st/agents/discover"
	"example.com/st/evidence"
)

// refusesProfileSince is the first release, as 0.N, known to refuse a profile that config.toml selects.
const refusesProfileSince = 177

// applyRefusals disables the skills of a session here if the configuration keeps Codex from starting.
func (d *discovery) applyRefusals() {
	for at, l := range d.here {
		fault := d.faultOf(l)
		if fault == nil {
			continue
		}
		ofProject := l.path != d.configPath() && !evidence.Within(l.path, adminDir)
		// Codex checks types after it has merged the layers, so a stronger one may hide the fault.
		mayBeHidden := l.parses && slices.ContainsFunc(d.here[at+1:], func(l *layer) bool { return l.text != "" })
		for i := range d.inventory.Skills {
			skill, o := &d.inventory.Skills[i], discover.NoStart(d.Title(), l.path, fault)
			if o.Untested = mayBeHidden; ofProject && skill.Dir == "" {
				o.Project = d.search.Here().Project
			} else if ofProject && !slices.Contains(d.dirs, skill.Dir) {
				continue
			}
			// What followed from the file's missing values, such as a plugin that it does not name, is no cause of its own.
			skill.Obstacles = slices.DeleteFunc(skill.Obstacles, func(other evidence.Obstacle) bool { return l.fault != nil && other.File == l.path })
			skill.AddObstacle(o)
		}
	}
}

// faultOf returns what Codex refuses in a layer. A value counts only if no stronger layer replaces it.
func (d *discovery) faultOf(l *layer) error {
	if limit, from := setting(d.here, func(l *layer) *int { return l.Skills.MaxContextTokens }); from == l && limit < 1 {
		return fmt.Errorf("line %d: skills.max_context_tokens must be at least 1", l.line("max_context_tokens"))
	}
	replaced := slices.ContainsFunc(d.here[slices.Index(d.here, l)+1:], func(l *layer) bool { return l.Skills.Config != nil })
	if i := slices.IndexFunc(l.Skills.Config, skillRule.incomplete); i >= 0 && !replaced {
		return fmt.Errorf("entry %d of [[skills.config]] lacks enabled = true or false", i+1)
	}
	for _, dir := range slices.Sorted(maps.Keys(l.Projects)) {
		if level := l.Projects[dir].TrustLevel; level != "" && level != "trusted" && level != "untrusted" {
			return fmt.Errorf(`line %d: trust_level must be "trusted" or "untrusted"`, l.line(dir, "trust_level"))
		}
	}
	if l.Profile != nil && l.path == d.configPath() && !before(d.search.Version, refusesProfileSince) {
		return fmt.Errorf("line %d: a profile is now chosen with --profile, and has a file of its own", l.line("profile"))
	}
	return l.fault
}
