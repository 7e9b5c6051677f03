package claude

import (
	"slices"
	"strings"

	"example.com/st/agents/chars"
	"example.com/st/evidence"
)

// bundledNames are the skills that one version or another ships inside the client.
// A listing reveals further ones: see markBundled.
func bundledNames() []string {
	return []string{
		"artifact-design", "batch", "claude-api", "code-review", "dataviz", "debug", "fewer-permission-prompts", "init", "insights",
		"keybindings-help", "less-permission-prompts", "loop", "plugin-authoring", "pr-comments", "review", "run", "schedule",
		"security-review", "simplify", "statusline", "update-config", "verify", "workflow-authoring",
	}
}

// unlistedNames ship inside the client too, but only the user can call them.
func unlistedNames() []string {
	return []string{"deep-research", "doctor", "run-skill-generator", "team-onboarding"}
}

// inListingOrder puts skills and commands first, then workflows by name, then what plugins and the account bring.
func inListingOrder(skills []*evidence.Skill) []*evidence.Skill {
	var own, pluginWorkflows, workflows, others []*evidence.Skill
	for _, skill := range skills {
		switch {
		case skill.Source == evidence.SourceWorkflow:
			workflows = append(workflows, skill)
		case isWorkflow(skill):
			pluginWorkflows = append(pluginWorkflows, skill)
		case skill.Source == evidence.SourcePlugin || skill.Source == evidence.SourceSynced:
			others = append(others, skill)
		default:
			own = append(own, skill)
		}
	}
	sortByName(workflows, func(skill **evidence.Skill) string { return (*skill).Name })
	return slices.Concat(own, pluginWorkflows, workflows, others)
}

// isOwnCommand reports whether a skill lies in a commands folder other than a plugin's.
func isOwnCommand(skill *evidence.Skill) bool {
	return skill.Source == evidence.SourceCommand || skill.Source == evidence.SourceAdmin && evidence.Within(skill.Path, managedDir()+commandsFolder)
}

// parseListing splits a skill_listing's text into entries. A description can span
// lines that look like entries, so names decides where older versions give none.
func parseListing(content string, names []string) evidence.Listing {
	var texts []string
	listing := evidence.Listing{Chars: chars.Count(content)}
	for line := range strings.Lines(content) {
		name, starts := entryName(strings.TrimSuffix(line, "\n"), names)
		if starts {
			listing.Entries, texts = append(listing.Entries, evidence.Entry{Name: name}), append(texts, line)
		} else if len(texts) > 0 {
			texts[len(texts)-1] += line
		}
	}
	for i, text := range texts {
		entry := &listing.Entries[i]
		text = strings.TrimSuffix(text, "\n")
		entry.Chars, entry.Tokens = chars.Count(text), tokens(text)
		_, entry.Description, _ = strings.Cut(unescaped(text[len("- ")+len(entry.Name):]), ": ")
	}
	markBundled(listing.Entries)
	return listing
}

func entryName(line string, names []string) (string, bool) {
	rest, ok := strings.CutPrefix(line, "- ")
	if !ok {
		return "", false
	}
	head, _, _ := strings.Cut(rest, ": ")
	bare, _, _ := strings.Cut(head, " (")
	for _, name := range []string{head, bare} {
		if slices.Contains(names, name) {
			return name, true
		}
	}
	return bare, len(names) == 0 && bare != ""
}

// markBundled finds the client's own skills. They stand together, so a name with no
// prefix between two known ones is one of them too. The longest such run is taken,
// since a user's skill may have a known name.
func markBundled(entries []evidence.Entry) {
	const widestGap = 4
	known := bundledNames()
	var best, run struct{ from, to, known int }
	for i, entry := range entries {
		if strings.Contains(entry.Name, ":") || i-run.to > widestGap {
			run.known = 0
		}
		if slices.Contains(known, entry.Name) {
			if run.known == 0 {
				run.from = i
			}
			run.to, run.known = i+1, run.known+1
			if run.known >= best.known {
				best = run
			}
		}
	}
	for i := best.from; i < best.to; i++ {
		entries[i].Bundled = true
	}
}
