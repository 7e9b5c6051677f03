package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/st/evidence"
	"example.com/st/evidence/finding"
)

// namespace is the same for the files among which an agent needs each name once: those of a project's own folders, or of a plugin.
type namespace struct {
	agent, dir string
	ofProject  bool
	// plugin is the prefix that the names get.
	plugin string
}

func (r *Rules) namespace(reader Reader, path string) namespace {
	plugin := r.PluginAround(path)
	space := namespace{agent: reader.Agent.Agent, dir: plugin.Dir}
	if reader.Folder != "" && !evidence.Within(plugin.Dir, reader.Folder) {
		space.dir, space.ofProject = filepath.Dir(filepath.Dir(reader.Folder)), true
	} else if reader.Plugin != nil && reader.Plugin.Dir == plugin.Dir {
		space.plugin = reader.Plugin.Name
	}
	return space
}

// collisions finds two different files of one name that one agent would get.
func (r *Rules) collisions(files []File, originals []int) (findings []finding.Finding) {
	type key struct {
		namespace namespace
		name      string
	}
	first, reported := map[key]int{}, map[[2]int]bool{}
	for i := range files {
		file := &files[i]
		for j, view := range file.Loaded {
			// A command that only the user can type may have the name of a skill for the model.
			if !view.Loads() || file.command != "" && view.Has(evidence.Unlisted) {
				continue
			}
			k := key{r.namespace(file.Readers[j], file.Path), cmp.Or(file.command, view.Name)}
			// Projects keep a copy for each agent, and what one that was never run makes of several is not known.
			if file.Readers[j].Traits.NeverRun {
				k.namespace.dir = cmp.Or(file.Readers[j].Folder, k.namespace.dir)
			}
			if other, met := first[k]; !met {
				first[k] = i
			} else if pair := [2]int{originals[other], originals[i]}; pair[0] != pair[1] && !reported[pair] {
				findings, reported[pair] = append(findings, collision(k.name, file, &files[other])), true
			}
		}
	}
	return findings
}

func collision(name string, file, other *File) finding.Finding {
	f := finding.Finding{
		Cause: evidence.ShadowedBy, Rule: "name-collision", Severity: finding.Warning, Certain: true, File: file.Path, Line: 1, Column: 1,
		Evidence: fmt.Sprintf("The name %q is also that of %s. An agent that gets both drops one, or cannot tell them apart.", name, other.Path),
		Fix:      "Rename or remove one of the two.",
	}
	if (file.command == "") != (other.command == "") {
		// Authors keep a command beside the skill that replaces it.
		f.Severity = finding.Info
	} else if file.command == "" && filepath.Dir(filepath.Dir(file.Path)) == filepath.Dir(filepath.Dir(other.Path)) {
		f.Severity = finding.Error
	}
	if !slices.EqualFunc(file.Readers, other.Readers, func(a, b Reader) bool { return a.Agent.Agent == b.Agent.Agent }) {
		f.Fix = "Not all agents read both, so keep both: make one a link to the other, or rename it."
	}
	if field := file.Document.Field("name"); field != nil && field.Text == name {
		f.Line, f.Column = field.Line, field.Column
	}
	return f.Of(&evidence.Skill{Name: name, Path: file.Path})
}
